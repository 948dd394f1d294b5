"""Forward selection and backward elimination: Caruana and Freitag, "Greedy attribute selection" (1994)."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, ClassVar

import numpy as np

from saracura.compute.jobs import progress
from saracura.data import Dataset
from saracura.runtime.arrays import Bools
from saracura.runtime.messages import Message
from saracura.schemes import Option
from saracura.schemes.families.selection import Evaluator, SearchResult, SubsetScorer, toggle
from saracura.selection.searches.base import RankingSearch, Start, SubsetSearch, first_subset, make_result


@dataclass(frozen=True)
class GreedyStepwise(SubsetSearch, RankingSearch):
    """Add or drop the one attribute that helps most, until none helps.

    Asked for a ranking, it goes on to the end and lists the attributes as they were added or, backwards, the
    last to be dropped first. Each then has the merit of itself together with all above it.
    """

    weka_ignored: ClassVar = {"-D": False}

    backward: Annotated[bool, Option("Drop from all the attributes.", flag="-B", label="Search backwards")] = False
    conservative: Annotated[
        bool, Option("Go on adding while the merit does not fall.", flag="-C", label="Add on ties too")
    ] = False
    ranking: Annotated[bool, Option("Put all the attributes in order.", flag="-R", label="Make a ranking")] = False
    start: Start = ""

    def check_with(self, evaluator: Evaluator, data: Dataset) -> None:
        super().check_with(evaluator, data)
        if self.ranking or (self.backward and not self.start):
            self._check_width(evaluator, data, self.ranking)

    def _search(self, scorer: SubsetScorer, data: Dataset) -> SearchResult:
        best = first_subset(data, self.start, self.backward)
        if self.ranking:
            return self._rank(scorer, data, best)
        top, evaluated = scorer.merit(best), 0
        for j, merit, tried in self._steps(scorer, best):
            evaluated += tried
            if merit < top or (merit == top and not self._takes_ties):
                break
            top, best = merit, toggle(best, j)
        return make_result(scorer, data, best, top, evaluated)

    def _rank(self, scorer: SubsetScorer, data: Dataset, start: Bools) -> SearchResult:
        steps = list(self._steps(scorer, start))
        ranking, merits = [data.inputs[j] for j, _, _ in steps], [merit for _, merit, _ in steps]
        if self.backward:
            # Weka lists the first to be dropped first, and so would keep the worst.
            ranking, merits = ranking[::-1], [scorer.merit(start), *merits][-2::-1]
        return self._cut(np.array(ranking, np.int64), np.array(merits), sum(tried for _, _, tried in steps))

    @property
    def _takes_ties(self) -> bool:
        return self.backward or self.conservative

    def _steps(self, scorer: SubsetScorer, subset: Bools) -> Iterator[tuple[int, float, int]]:
        """The best change at each step, the merit after it, and how many changes were tried."""
        while len(changes := np.flatnonzero(subset == self.backward)):
            progress(Message("Searching, with {attributes:,} attributes so far", attributes=subset.sum()))
            merits = scorer.neighbours(subset, changes)
            i = np.flatnonzero(merits == merits.max())[-1 if self._takes_ties else 0]
            yield int(changes[i]), float(merits[i]), len(changes)
            subset = toggle(subset, changes[i])
