"""Best-first search, as in Kohavi and John, "Wrappers for feature subset selection" (1997)."""

from dataclasses import dataclass
from typing import Annotated, ClassVar, Literal

import numpy as np

from saracura.compute.jobs import progress
from saracura.data import Dataset
from saracura.runtime.arrays import Bools
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message
from saracura.schemes import Option
from saracura.schemes.families.selection import Evaluator, SearchResult, SubsetScorer, toggle
from saracura.selection.searches.base import Start, SubsetSearch, first_subset, make_result

MIN_GAIN = 1e-5
# Subsets may come again, so nothing but its patience ends a search.
MAX_PATIENCE = 1000


@dataclass(frozen=True)
class BestFirst(SubsetSearch):
    """Add or drop one attribute at a time, going back to earlier subsets when that stops helping."""

    weka_ignored: ClassVar = {"-S": True}

    direction: Annotated[
        Literal["backward", "forward", "both"],
        Option("Add to no attributes, drop from all of them, or do both from none.", flag="-D", words=("0", "1", "2")),
    ] = "forward"
    patience: Annotated[int, Option("Stop after this many steps in a row that bring nothing.", flag="-N", low=1)] = 5
    start: Start = ""

    def check_with(self, evaluator: Evaluator, data: Dataset) -> None:
        super().check_with(evaluator, data)
        if self.patience > MAX_PATIENCE:
            raise SaracuraError(
                Message("BestFirst can wait for at most {limit:,} steps that bring nothing.", limit=MAX_PATIENCE)
            )
        if self.direction == "backward" and not self.start:
            self._check_width(evaluator, data)

    def _search(self, scorer: SubsetScorer, data: Dataset) -> SearchResult:
        best = first_subset(data, self.start, self.direction == "backward")
        top = scorer.merit(best)
        queue: list[tuple[float, Bools]] = [(top, best)]
        stale = evaluated = 0
        while queue and stale < self.patience:
            progress(Message("Searching, with {attributes:,} attributes so far", attributes=best.sum()))
            _, subset = queue.pop(0)
            stale += 1
            for adding in {"forward": [True], "backward": [False], "both": [True, False]}[self.direction]:
                changes = np.flatnonzero(subset != adding)
                merits = scorer.neighbours(subset, changes)
                evaluated += len(changes)
                size = np.count_nonzero(subset)
                for i in np.flatnonzero(merits > top if adding else merits >= top):
                    if _improves(merits[i] - top, adding, bool(size - 1 < np.count_nonzero(best))):
                        top, best, stale = merits[i], toggle(subset, changes[i]), 0
                # As in Weka the queue is short, older subsets win ties, and one may come again by another way.
                queue += [
                    (merits[i], toggle(subset, changes[i])) for i in np.argsort(-merits, stable=True)[: self.patience]
                ]
                queue = sorted(queue, key=lambda entry: -entry[0])[: self.patience]
        return make_result(scorer, data, best, top, evaluated)


def _improves(gain: float, adding: bool, is_smaller: bool) -> bool:
    return gain > MIN_GAIN if adding else gain > 0 or (gain == 0 and is_smaller)
