"""Outliers as text."""

import numpy as np

from saracura.data.tabulate import tabulate, yes_or_no
from saracura.evaluation.curves import Curve
from saracura.reports.clustering import class_note, left_out
from saracura.reports.tables import as_text, cell_text
from saracura.runtime.messages import Message, join_messages
from saracura.runtime.numbers import fixed_numeral, format_exact
from saracura.runtime.phrases import count_rows
from saracura.tasks.anomalies import Anomalies, rates
from saracura.text.layout import run_information, section

MIN_LISTED = 10
MAX_LISTED = 200
SCORE, OUTLIER, REASON = Message("Score"), Message("Outlier"), Message("Oddest values")


def report(result: Anomalies, threshold: float | None = None, label: int | None = None) -> str:
    """A report on the outliers. `label` is the class label that marks the true ones; by default, the rarest."""
    threshold = result.scheme.threshold if threshold is None else threshold
    label, data, count = result.rarest if label is None else label, result.data, result.count_above(threshold)
    parts = [run_information(result.scheme, data, **left_out(data, result.model.space))]
    parts.append(section("Model", result.model.describe()))
    summary = [
        f"Outliers: {count:,} of {count_rows(len(data))} score above {format_exact(threshold)}.",
        *class_note(data),
    ]
    if label is not None:
        summary += [
            "",
            f"If the true outliers have {data.class_attribute.name} = {data.class_attribute.labels[label]}:",
        ]
        summary += [f"{name:<14}{value}" for value, name in metrics_against_class(result.curve(label), threshold)]
    rows = result.order[: min(max(count, MIN_LISTED), MAX_LISTED)]
    title = "Rows, oddest first" if len(rows) == len(data) else f"The {len(rows)} oddest rows"
    names = {f"{each.name} ": data.cells(j, rows) for j, each in enumerate(data.attributes) if each.is_string}
    columns = {"Row": data.row_numbers[rows], **dict(list(names.items())[:1]), SCORE: result.scores[rows]}
    columns[OUTLIER] = yes_or_no(result.scores[rows] > threshold)
    columns[REASON] = np.array([reason_text(result, row) for row in rows], object)
    return "\n".join([*parts, section("Summary", summary), section(title, as_text(tabulate(columns), {SCORE: 4}))])


def metrics_against_class(curve: Curve, threshold: float) -> list[tuple[str, str]]:
    metrics = zip(
        (curve.roc_area, *rates(curve, threshold)),
        (Message("ROC area"), Message("Sensitivity"), Message("Specificity")),
        strict=True,
    )
    return [(fixed_numeral(value, 3), name) for value, name in metrics]


def reason_text(result: Anomalies, row: int) -> str:
    """The values that add most to a row's score, in order."""
    data, rows = result.data, np.array([row])
    pairs = ((data.attributes[j], data.cells(j, rows)[0]) for j in result.culprits(row))
    return join_messages(
        (
            Message("{name} = {value}", name=attribute.name, value=cell_text(attribute, value))
            for attribute, value in pairs
        ),
        "; ",
    )
