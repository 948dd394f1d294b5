"""Things about a table that make a result mean something other than it seems."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from saracura.data import Dataset
from saracura.evaluation.modes import SuppliedSet
from saracura.evaluation.result import Evaluation
from saracura.history.serial_numbers import leaks_class
from saracura.runtime.messages import Message


def list_cautions(result: Evaluation) -> Iterator[str]:
    training, scored = result.training, result.scored
    if not scored.attribute.is_nominal:
        return
    if scored.summary["ignored"] and scored.summary["total"]:
        yield (
            Message("As in Weka, rows with no class count against every class in the ROC and PRC areas.")
            if scored.curves_as_in_weka
            else Message("Rows with no class were left out of the ROC and PRC areas, where Weka counts them.")
        )
    if counter := _find_leaking_counter(training):
        yield Message(
            "'{counter}' rises by one from row to row, in class order. If it only counts the rows, remove it.",
            counter=counter,
        )
    if result.recipe.per_fold_steps and not isinstance(result.mode, SuppliedSet):
        removed = int((~np.isin(scored.actual, np.append(training.target, -1))).sum())
        if removed:
            first = result.recipe.per_fold_steps[0].step.describe()
            yield Message(
                "{count:,} test row is of a class that a later step removed from training. To leave it out of "
                "the test too, remove it before '{first}'.",
                "{count:,} test rows are of a class that a later step removed from training. To leave them out "
                "of the test too, remove them before '{first}'.",
                count=removed,
                first=first,
            )


def _find_leaking_counter(data: Dataset) -> str:
    """The name of an input that rises by one from row to row, while the classes come in runs."""
    head = data.take(range(min(3, len(data))))
    starts_so = (j for j in data.inputs if data.attributes[j].is_numeric and _is_counter(head.column(j).tolist()))
    return next(
        (data.attributes[j].name for j in starts_so if _is_counter(data.column(j).tolist()) and leaks_class(data, j)),
        "",
    )


def _is_counter(values: list[float]) -> bool:
    return all(after - before == 1 for before, after in pairwise(values))
