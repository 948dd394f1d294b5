"""What the searches share: their options, where a ranking is cut, and the shape of their answers."""

import sys
from abc import abstractmethod
from dataclasses import dataclass
from typing import Annotated, TypeAlias

import numpy as np

from saracura.data import Dataset
from saracura.data.ranges import select_range
from saracura.runtime.arrays import Bools, Floats, Ints
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message, join_messages
from saracura.schemes import Option
from saracura.schemes.families.selection import Evaluator, Search, SearchResult, SubsetEvaluator, SubsetScorer

Start: TypeAlias = Annotated[
    str,
    Option("The attributes to start from, by number or by name.", flag="-P", label="Start set", editor="attributes"),
]


@dataclass(frozen=True)
class RankingSearch(Search):
    """A search that can put the attributes in order, and keep the head of that order."""

    count: Annotated[
        int | None,
        Option("How many of the ranking to keep. Empty keeps all.", flag="-N", low=-1, label="Number to keep"),
    ] = None
    threshold: Annotated[
        float | None, Option("With no number to keep, keep only what scores above this.", flag="-T")
    ] = None

    def __post_init__(self) -> None:
        super().__post_init__()
        # These are Weka's ways to say "no limit".
        if self.count is not None and self.count < 0:
            object.__setattr__(self, "count", None)
        if self.threshold == -sys.float_info.max:
            object.__setattr__(self, "threshold", None)

    def _cut(self, ranking: Ints, merits: Floats, evaluated: int = 0) -> SearchResult:
        above = len(merits) if self.threshold is None else int(np.count_nonzero(merits > self.threshold))
        return SearchResult(
            ranking[: above if self.count is None else self.count], ranking, merits, evaluated=evaluated
        )


@dataclass(frozen=True)
class SubsetSearch(Search):
    """A search that moves from subset to subset, an attribute at a time."""

    def takes(self, evaluator: Evaluator) -> bool:
        return isinstance(evaluator, SubsetEvaluator)

    def _choose(self, evaluator: Evaluator, data: Dataset) -> SearchResult:
        assert isinstance(evaluator, SubsetEvaluator)
        return self._search(evaluator.make_scorer(data), data)

    @abstractmethod
    def _search(self, scorer: SubsetScorer, data: Dataset) -> SearchResult: ...

    def _check_width(self, evaluator: Evaluator, data: Dataset, ranks: bool = False) -> None:
        assert isinstance(evaluator, SubsetEvaluator)
        if len(data.inputs) > evaluator.max_attributes_for_full_set:
            names = {"evaluator": evaluator.name, "search": self.name}
            sizes = {"limit": evaluator.max_attributes_for_full_set, "attributes": len(data.inputs)}
            if ranks:
                cause = Message(
                    "With {evaluator}, {search} can rank at most {limit:,} attributes, and there are {attributes:,}.",
                    **names,
                    **sizes,
                )
            else:
                cause = Message(
                    "With {evaluator}, {search} can go backwards from at most {limit:,} attributes, and there are "
                    "{attributes:,}.",
                    **names,
                    **sizes,
                )
            cure = Message("Search forwards for a subset, or first keep a sample of the best attributes with Ranker.")
            raise SaracuraError(join_messages([cause, cure]))


def mask_listed(data: Dataset, attributes: str) -> Bools:
    """A mask of the inputs that the text lists."""
    return np.isin(data.inputs, select_range(attributes, data.positions) if attributes else [])


def first_subset(data: Dataset, start: str, backward: bool) -> Bools:
    return np.ones(len(data.inputs), np.bool_) if backward and not start else mask_listed(data, start)


def make_result(scorer: SubsetScorer, data: Dataset, best: Bools, merit: float, evaluated: int) -> SearchResult:
    members = np.flatnonzero(scorer.complete(best))
    alone = scorer.neighbours(np.zeros_like(best), members)
    return SearchResult(np.array(data.inputs)[members], merits=alone, merit=float(merit), evaluated=evaluated)
