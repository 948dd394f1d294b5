"""The two families of attribute selection: evaluators say how good attributes are, and searches choose by that."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import ClassVar

import numpy as np

from saracura.data import Dataset
from saracura.history.transforms.projection import Projection
from saracura.runtime.arrays import Bools, Floats, Ints
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message
from saracura.runtime.stored import stored
from saracura.schemes.capabilities import Handles
from saracura.schemes.families.filter import Filter
from saracura.schemes.scheme import Scheme


@stored("selection.choice")
@dataclass(frozen=True, eq=False)
class SearchResult:
    """What a search found. Attributes are given by their positions in the table."""

    selected: Ints
    ranking: Ints = field(default_factory=lambda: np.empty(0, np.int64))
    """Best first, if the search ranks. `selected` is then its head."""
    merits: Floats = field(default_factory=lambda: np.empty(0))
    """The merit of each ranked attribute or, with no ranking, of each selected attribute by itself."""
    merit: float = np.nan
    """The merit of the best subset, if the search does not rank."""
    evaluated: int = 0
    """How many subsets were tried."""
    projection: Projection | None = None
    """The new attributes, if the evaluator makes some. Positions then refer to its `names`."""


@dataclass(frozen=True)
class Evaluator(Scheme):
    """A scheme that says how useful attributes are."""

    family = "evaluator"
    noun = Message("an evaluator")
    handles = Handles.ANY_INPUT | Handles.ANY_CLASS
    measure: ClassVar[str] = Message("Merit")
    """What the merits are, as the title of an axis."""

    @property
    @abstractmethod
    def default_search(self) -> str:
        """The search that goes with the evaluator unless another is named."""

    @property
    def is_supervised(self) -> bool:
        return bool(self.handles & Handles.ANY_CLASS)

    def check(self, data: Dataset) -> None:
        super().check(data)
        if not data.inputs:
            raise SaracuraError(
                Message("{name} has no attribute to choose from, besides the class and strings.", name=self.name)
            )

    def list_departures(self, data: Dataset) -> list[str]:
        """A note on each way in which the evaluator, on this table, does not do as Weka does."""
        return []

    def caution(self, choice: SearchResult) -> str:
        """What is likely to mislead in this result, if anything."""
        return ""

    def _check_rows(self, data: Dataset) -> None:
        self.check(data)
        if not data.weights[~data.missing(data.class_position)].any():
            name = data.class_attribute.name
            raise SaracuraError(
                Message(
                    "{scheme} has nothing to learn from: no row that counts has a value for '{name}'.",
                    scheme=self.name,
                    name=name,
                )
            )


@dataclass(frozen=True)
class AttributeEvaluator(Evaluator):
    """Scores each attribute."""

    group = "one attribute at a time"
    default_search = "Ranker"

    def scores(self, data: Dataset) -> Floats:
        """A merit for each of the table's `inputs`; higher is better. Rows with no class take no part."""
        self._check_rows(data)
        return self._scores(data.drop_unlabelled())

    @abstractmethod
    def _scores(self, data: Dataset) -> Floats: ...


@dataclass(frozen=True)
class ComponentEvaluator(Evaluator):
    """Makes new attributes, best first, in the place of the table's own."""

    group = "new attributes"
    handles = Handles.ANY_INPUT
    default_search = "Ranker"

    @abstractmethod
    def projection(self, data: Dataset) -> Projection: ...

    @abstractmethod
    def as_filter(self, count: int) -> Filter:
        """The filter that makes this many of the new attributes."""


class SubsetScorer(ABC):
    """Scores subsets of one table's `inputs`. A subset is a mask of the inputs."""

    @abstractmethod
    def merit(self, subset: Bools) -> float: ...

    def neighbours(self, subset: Bools, changes: Ints) -> Floats:
        """The merits of the subset with each of these inputs, in turn, put in or taken out."""
        return np.array([self.merit(toggle(subset, j)) for j in changes], np.float64)

    def complete(self, subset: Bools) -> Bools:
        """The subset to use, given the best that the search found."""
        return subset


@dataclass(frozen=True)
class SubsetEvaluator(Evaluator):
    """Scores sets of attributes."""

    group = "subsets"
    default_search = "BestFirst"
    max_attributes_for_full_set: ClassVar[int] = 3000
    """The limit on attributes for a search that passes through the set of them all, whose work grows with the
    square.
    """

    def make_scorer(self, data: Dataset) -> SubsetScorer:
        self._check_rows(data)
        return self._make_scorer(data)

    @abstractmethod
    def _make_scorer(self, data: Dataset) -> SubsetScorer: ...


@dataclass(frozen=True)
class Search(Scheme):
    """A way to choose attributes by what an evaluator says of them."""

    family = "search"
    noun = Message("a search")

    @abstractmethod
    def takes(self, evaluator: Evaluator) -> bool:
        """Whether the search can work with this kind of evaluator."""

    def check_with(self, evaluator: Evaluator, data: Dataset) -> None:
        """Raise, with the reason, if the search and the evaluator cannot work together on this data. Keep it quick."""
        if not self.takes(evaluator):
            raise SaracuraError(
                Message(
                    "{evaluator} cannot be used with {name}. Use {default_search}.",
                    evaluator=evaluator.name,
                    name=self.name,
                    default_search=evaluator.default_search,
                )
            )
        evaluator.check(data)

    def choose(self, evaluator: Evaluator, data: Dataset) -> SearchResult:
        self.check_with(evaluator, data)
        return self._choose(evaluator, data)

    @abstractmethod
    def _choose(self, evaluator: Evaluator, data: Dataset) -> SearchResult: ...


def toggle(subset: Bools, j: int) -> Bools:
    other = subset.copy()
    other[j] = not other[j]
    return other
