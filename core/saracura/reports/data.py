"""A table's description: a line for each attribute, the statistics behind it, and what a check of the data found."""

from collections.abc import Sequence
from typing import Any

from saracura.data import Dataset, Kind, Role
from saracura.runtime.messages import Message, numeral
from saracura.runtime.numbers import format_rounded
from saracura.stats.summary import Summary
from saracura.tasks.checks.finding import Findings, quote_for_shell
from saracura.text.layout import one_line

MAX_LABELS = 6
WIDEST_NAME = 32


def data_report(data: Dataset, summaries: Sequence[Summary]) -> str:
    target = "none" if data.class_index is None else data.class_attribute.name
    facts = {"Relation": data.name, "Instances": len(data), "Attributes": len(data.attributes), "Class": target}
    if data.is_weighted:
        facts["Sum of weights"] = format_rounded(data.weights.sum(), 3)
    rows = [("No.", "Name", "Type", "Role", "Missing", "Distinct", "Unique", "Values")]
    for j, each in enumerate(summaries, 1):
        counts = share(each.missing, each.rows), str(each.distinct), str(each.unique)
        words = one_line(each.attribute.name), each.attribute.kind.value, data.role(j - 1).value
        rows.append((str(j), *words, *counts, _values(each)))
    widths = [min(max(map(len, column)), WIDEST_NAME) for column in zip(*rows, strict=True)]
    lines = [f"{name + ':':<16}{value}" for name, value in facts.items()]
    table = ("  ".join(map("{:{}{}}".format, row, "><<<>>><", widths)).rstrip() for row in rows)
    return "\n".join([*lines, "", *table])


def data_statistics(data: Dataset, summaries: Sequence[Summary]) -> dict[str, Any]:
    """A table's description as plain values. NaN stands for a statistic that does not exist."""
    return {
        "relation": data.name,
        "rows": len(data),
        "total_weight": float(data.weights.sum()),
        "class": None if data.class_index is None else data.class_attribute.name,
        "attributes": [_figures(each, data.role(j)) for j, each in enumerate(summaries)],
    }


def check_report(data: Dataset, findings: Findings, likely_classes: Sequence[str]) -> str:
    """The findings of a check, each with the flags that fix it. It is empty for a clean table."""
    lines = [repr(findings)] if findings else []
    if likely_classes and likely_classes[0] != data.class_attribute.name:
        last, likely = one_line(data.class_attribute.name), likely_classes[0]
        question = f"- '{last}' is the class only because it stands last."
        lines.insert(0, f"{question}\n    Predict '{one_line(likely)}': --class {quote_for_shell(likely)}")
    return "\n".join(["=== Data check ===", "", *lines]) if lines else ""


def check_statistics(findings: Findings, likely_classes: Sequence[str]) -> dict[str, Any]:
    """The same as plain values."""
    described = [
        {
            "topic": finding.topic.value,
            "text": str(finding.text),
            "attributes": list(finding.names),
            "fixes": [{"label": str(each.label), "flags": list(each.flags)} for each in finding.remedies],
        }
        for finding in findings
    ]
    return {"findings": described, "likely_classes": list(likely_classes)}


def statistics(summary: Summary) -> dict[str, str]:
    """A numeric or date attribute's statistics as people read them, under Weka's names."""
    if summary.attribute.kind is Kind.DATE:
        dates = summary.minimum, summary.maximum, summary.mean - summary.mean % 1000
        days = Message("{number} days", number=_number(summary.deviation / 86400000))
        texts = [*(summary.attribute.caption(each) or "?" for each in dates), days]
    else:
        texts = list(map(_number, (summary.minimum, summary.maximum, summary.mean, summary.deviation)))
    return dict(zip((Message("Minimum"), Message("Maximum"), Message("Mean"), Message("StdDev")), texts, strict=True))


def share(count: float, total: float) -> str:
    """A count with its percentage, which says 0% and 100% only when they are exact."""
    if not count:
        return "0"
    percent = round(100 * count / total)
    words = "<1" if percent == 0 else ">99" if percent == 100 and count < total else percent
    return numeral(f"{count:,.0f} ({words}%)")


def _number(value: float) -> str:
    # Weka's three decimals, except where they would hide a small number or spell out a huge one.
    return numeral(f"{value:.3g}" if 0 < abs(value) < 0.01 or abs(value) >= 1e15 else format_rounded(value, 3))


def _values(summary: Summary) -> str:
    if summary.counts is None:
        return "{} to {}, mean {}, deviation {}".format(*statistics(summary).values()) if summary.distinct else ""
    pairs = zip(summary.labels[:MAX_LABELS], summary.counts.tolist(), strict=False)
    shown = [f"{one_line(label)[:WIDEST_NAME]} ({count})" for label, count in pairs]
    more = (len(summary.attribute.labels) or summary.distinct) - len(shown)
    return ", ".join(shown) + (f" and {more} more" if more else "")


def _figures(summary: Summary, role: Role) -> dict[str, Any]:
    attribute = summary.attribute
    values: dict[str, Any] = {"name": attribute.name, "type": attribute.kind.value, "role": role.value}
    values |= {"missing": summary.missing, "distinct": summary.distinct, "unique": summary.unique}
    if attribute.is_numeric:
        values |= {name: getattr(summary, name) for name in ("minimum", "maximum", "mean", "deviation")}
    elif summary.counts is not None and summary.weights is not None:
        values |= {"labels": list(summary.labels), "counts": summary.counts.tolist()}
        values["weights"] = summary.weights.tolist()
    return values
