"""A saved model, and the rows that it labelled, as text."""

from collections.abc import Iterator

from saracura.models.pipeline import Pipeline
from saracura.reports.classification import key_figures
from saracura.runtime.numbers import rounded
from saracura.schemes import Model
from saracura.tasks.labelling import Labelled
from saracura.text.layout import one_line, section


def describe_model(model: Model) -> str:
    """A model's text, after a list of the steps that stand before it."""
    steps = [stage.step.describe() for stage in model.stages] if type(model) is Pipeline else []
    parts = [section("Steps before the model", steps)] if steps else []
    return "\n".join([*parts, section("Model", model.describe())])


def figures(labelled: Labelled) -> list[tuple[str, str]]:
    """The figures that need no training rows, each with its caption; none if no row's class is known."""
    found = key_figures(labelled.scored) if labelled.has_truth else []
    return [(figure, caption) for figure, caption in found if not caption.startswith("Relative")]


def report(labelled: Labelled, predictions: bool = True) -> str:
    parts = [section("Predictions", _lines(labelled))] if predictions else []
    if found := figures(labelled):
        parts.append(section("On the rows whose class is known", (f"{value:>14}  {name}" for value, name in found)))
    return "\n".join(parts)


def _lines(labelled: Labelled) -> Iterator[str]:
    predictions, rows = labelled.scored.predictions, labelled.rows
    attribute = predictions.attribute
    columns = [["Row", *map(str, rows.row_numbers.tolist())]]
    shown = [(each, rows.column(j)) for j, each in enumerate(rows.attributes) if each.is_string]
    for each, values in shown + [pair for pair in labelled.columns() if pair[0].name in ("Actual", "Predicted")]:
        texts = (rounded(value, 4) if each.kind == "numeric" else each.text(value) for value in values.tolist())
        columns.append([one_line(text or "?") for text in (each.name, *texts)])
    if attribute.is_nominal:
        columns.append(["Probability", *(rounded(best, 3) for best in predictions.scores.max(axis=1).tolist())])
    widths = [min(40, max(map(len, column))) for column in columns]
    for line in zip(*columns, strict=True):
        yield "  ".join(cell.ljust(width) for cell, width in zip(line, widths, strict=True)).rstrip()
