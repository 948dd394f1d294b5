"""A saved model, and the rows that it labelled, as text."""

from collections.abc import Iterator

from saracura.evaluation.tables import ACTUAL
from saracura.models.pipeline import Pipeline
from saracura.reports.classification import key_metrics
from saracura.runtime.numbers import format_rounded
from saracura.schemes import Model
from saracura.schemes.families.predictions import PREDICTED
from saracura.tasks.labelling import LabelledRows
from saracura.text.layout import one_line, section


def describe_model(model: Model) -> str:
    """A model's text, after a list of the steps that stand before it."""
    steps = [fitted.step.describe() for fitted in model.fitted_steps] if isinstance(model, Pipeline) else []
    parts = [section("Steps before the model", steps)] if steps else []
    return "\n".join([*parts, section("Model", model.describe())])


def labelling_metrics(labelled: LabelledRows) -> list[tuple[str, str]]:
    """The metrics that need no training rows, each with its caption; none if no row's class is known."""
    return key_metrics(labelled.scored, relative=False) if labelled.has_truth else []


def report(labelled: LabelledRows, predictions: bool = True) -> str:
    parts = [section("Predictions", _lines(labelled))] if predictions else []
    if found := labelling_metrics(labelled):
        parts.append(section("On the rows whose class is known", (f"{value:>14}  {name}" for value, name in found)))
    return "\n".join(parts)


def _lines(labelled: LabelledRows) -> Iterator[str]:
    predictions, rows = labelled.scored.predictions, labelled.rows
    attribute = predictions.attribute
    columns = [["Row", *map(str, rows.row_numbers.tolist())]]
    shown = [(each, rows.column(j)) for j, each in enumerate(rows.attributes) if each.is_string]
    for each, values in shown + [pair for pair in labelled.columns() if pair[0].name in (ACTUAL, PREDICTED)]:
        texts = (format_rounded(value, 4) if each.kind == "numeric" else each.text(value) for value in values.tolist())
        columns.append([one_line(text or "?") for text in (each.name, *texts)])
    if attribute.is_nominal:
        columns.append(["Probability", *(format_rounded(best, 3) for best in predictions.scores.max(axis=1).tolist())])
    widths = [min(40, max(map(len, column))) for column in columns]
    for line in zip(*columns, strict=True):
        yield "  ".join(cell.ljust(width) for cell, width in zip(line, widths, strict=True)).rstrip()
