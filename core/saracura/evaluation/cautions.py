"""Things about a table that make a result mean something other than it seems."""

from collections.abc import Iterator

import numpy as np

from saracura.data import Dataset
from saracura.evaluation.modes import SuppliedSet
from saracura.evaluation.result import Evaluation
from saracura.runtime.numbers import counted

FEWEST_ROWS = 20


def cautions(result: Evaluation) -> Iterator[str]:
    training, scored = result.training, result.scored
    if not scored.attribute.is_nominal:
        return
    if counter := _telling_counter(training):
        yield f"'{counter}' only counts the rows, and they are in class order, so it gives the class away. Remove it."
    if result.recipe.late and not isinstance(result.mode, SuppliedSet):
        removed = int((~np.isin(scored.actual, np.append(training.target, -1))).sum())
        if removed:
            first = result.recipe.late[0].step.describe()
            yield (
                f"{counted(removed, 'test row is', 'test rows are')} of a class that a later step removed from "
                f"training. To leave them out of the test too, remove them before '{first}'."
            )


def _telling_counter(data: Dataset) -> str:
    """The name of an input that rises by one from row to row, if the class changes far more seldom than by chance."""
    if len(data) < FEWEST_ROWS:
        return ""
    shares = np.bincount(data.target + 1) / len(data)
    if np.mean(np.diff(data.target) != 0) >= (1 - (shares**2).sum()) / 3:
        return ""
    numeric = (j for j in data.inputs if data.attributes[j].is_numeric)
    starts_so = (j for j in numeric if (np.diff(data.cells(j, np.arange(3))) == 1).all())
    return next((data.attributes[j].name for j in starts_so if (np.diff(data.column(j)) == 1).all()), "")
