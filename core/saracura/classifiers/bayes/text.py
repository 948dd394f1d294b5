"""NaiveBayes's model as Weka prints it."""

import math

import numpy as np

from saracura.classifiers.bayes.estimators import Estimators
from saracura.data import Dataset, Kind
from saracura.runtime.arrays import Floats
from saracura.runtime.numbers import format_all_rounded, format_like_java
from saracura.stats.histogram import DAY
from saracura.text.dates import format_date

NORMAL_FIELDS = ("mean", "std. dev.", "weight sum", "precision")


def format_naive_bayes(header: Dataset, priors: Floats, found: Estimators) -> str:
    classes = list(header.class_attribute.labels)
    counts, totals, curves = iter(found.label_counts), iter(found.label_totals), zip(*found[2:], strict=True)
    lines = [("Attribute", classes), ("", [f"({each})" for each in format_all_rounded(priors, 2)])]
    for attribute in (header.attributes[j] for j in header.inputs):
        if attribute.is_nominal:
            rows = [*zip(attribute.labels, counts, strict=False), ("[total]", next(totals))]
            cells = [(name, list(map(format_like_java, row))) for name, row in rows]
        elif attribute.kind is Kind.DATE:
            cells = _format_date_curves(*next(curves))
        else:
            cells = [(name, format_all_rounded(row, 4)) for name, row in zip(NORMAL_FIELDS, next(curves), strict=True)]
        lines += [(attribute.name, []), *((f"  {name}", row) for name, row in cells), ("", [])]
    left = max(12, *(len(name) for name, _ in lines)) + 3
    # Weka sizes its columns by the means. Where the digits of other cells would then run together, ours are wider.
    sizes = np.fmax(np.abs(found.means), found.precisions).ravel()
    widths = [7 if size < 1 else 6 + int(math.log10(size)) for size in sizes if size < math.inf]
    width = max(*map(len, classes), *widths, *(len(cell.lstrip("-")) for _, row in lines for cell in row)) + 1

    def lay_out(name: str, row: list[str], indent: int = left) -> str:
        return name.ljust(indent) + "".join(cell.rjust(width) for cell in row) if row else name

    heading = [lay_out(*line, left - 1) for line in [("", ["Class"]), *lines[:2]]]
    rule = "=" * (left + width * len(priors))
    return "\n".join(["Naive Bayes Classifier", "", *heading, rule, *(lay_out(*line) for line in lines[2:]), ""])


def _format_date_curves(
    means: Floats, deviations: Floats, weights: Floats, precisions: Floats
) -> list[tuple[str, list[str]]]:
    return [
        ("mean", [format_date(mean) if weight else "?" for mean, weight in zip(means, weights, strict=True)]),
        ("std. dev., days", format_all_rounded(deviations / DAY, 4)),
        ("weight sum", format_all_rounded(weights, 4)),
        ("precision, days", format_all_rounded(precisions / DAY, 4)),
    ]
