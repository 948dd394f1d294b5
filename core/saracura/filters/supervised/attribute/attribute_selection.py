"""Keeping the attributes that a search chooses."""

from dataclasses import dataclass, field
from functools import cache
from typing import Annotated

from saracura.data import Dataset
from saracura.filters.shared.selecting import keep_attributes
from saracura.history import Applied
from saracura.history.transforms.projection import non_inputs
from saracura.schemes import Filter, Option
from saracura.schemes.families.selection import Evaluator, Search


@cache
def _unnamed_search() -> Search:
    """One object, so that a search that was left out can be told from a BestFirst that was asked for."""
    return Search.parse("BestFirst")


@dataclass(frozen=True)
class AttributeSelection(Filter):
    """Keep only the attributes that an evaluator and a search choose.

    They come in the order of their rank, if they have one, and then the class. Strings, which name the rows, stay in
    front. When a classifier is tested, the choice is made again on each training set, so that nothing leaks.
    """

    group = "supervised attribute"

    evaluator: Annotated[Evaluator, Option("What says how good attributes are.", flag="-E")] = field(
        default_factory=lambda: Evaluator.parse("CfsSubsetEval")
    )
    search: Annotated[Search, Option("How to choose by what the evaluator says.", flag="-S")] = field(
        default_factory=_unnamed_search
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.search is _unnamed_search() and not self.search.takes(self.evaluator):
            object.__setattr__(self, "search", Search.parse(self.evaluator.default_search))

    @property
    def leaks(self) -> bool:
        return self.evaluator.is_supervised

    def check(self, data: Dataset) -> None:
        self.search.check_with(self.evaluator, data)

    def _fit(self, data: Dataset) -> Applied:
        choice = self.search.choose(self.evaluator, data)
        if choice.projection:
            return Applied.of(choice.projection.first(len(choice.selected)), data)
        *others, target = non_inputs(data)
        return keep_attributes(data, [*others, *choice.selected.tolist(), target])
