"""What the classifiers that wrap other classifiers share."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Annotated, Any, TypeAlias

import numpy as np

from saracura.compute.java_random import JavaRandom
from saracura.compute.jit import fast, kernel
from saracura.data import Dataset
from saracura.history import Document
from saracura.history.arguments import table_of
from saracura.runtime.arrays import Floats, Ints
from saracura.runtime.stored import require
from saracura.schemes import Classifier, Handles, Model, Option, Scheme, Trainer

Wrapped: TypeAlias = Annotated[Classifier, Option("The classifier inside.", flag="-W", trailing=True)]
Seed: TypeAlias = Annotated[int, Option("Decides the random draws.", flag="-S")]


@dataclass(frozen=True)
class Wrapper(Classifier):
    group = "meta"
    handles = Handles.ANY_INPUT | Handles.ANY_CLASS

    def check_members(self, members: Iterable[Classifier], data: Dataset) -> None:
        """A member that cannot take weights will be given a sample, so weights are no reason to refuse."""
        Classifier.check(self, data)
        for member in members:
            member.check(data if takes_weights(member) or not data.is_weighted else unweighted(data))


@dataclass(frozen=True)
class AllRowsWrapper(Wrapper):
    """Its `_fit` is also given the rows that have no class, as Weka's is."""

    def fit(self, data: Dataset | Document) -> Model:
        self.check(data := table_of(data))
        return self._fit_checked(data)

    def trainer(self, data: Dataset) -> Trainer:
        self.check(data)
        return lambda rows: self._fit_checked(data.take(rows))

    def _fit_checked(self, data: Dataset) -> Model:
        self._need_rows(int((~data.missing(data.class_position)).sum()), data)
        return self._fit(data)


class Reweighable(ABC):
    """A classifier with no seed that can share work, such as sorting, between fits that differ only in weights."""

    @abstractmethod
    def reweigher(self, data: Dataset) -> Callable[[Floats], Model]:
        """A function that fits on all the rows, which have a known class, with the weights that it is given."""


@dataclass(frozen=True, eq=False)
class Committee(Model):
    members: tuple[Model, ...]

    def validate(self) -> None:
        headers = {(each.header.attributes, each.header.class_index) for each in (self, *self.members)}
        require(self.members, len(headers) == 1)

    def required(self) -> set[str]:
        return set().union(*(member.required() for member in self.members))

    def scores(self, data: Dataset) -> Floats:
        return self.combined(member.scores(data) for member in self.members)

    def scores_in_order(self, data: Dataset) -> Floats:
        return self.combined(member.scores_in_order(data) for member in self.members)

    def combined(self, answers: Iterable[Floats]) -> Floats:
        """One answer from those of the members, in their order. Unless told otherwise, it is their average."""
        sums: Any = 0.0
        counts: Any = 0
        for scores in answers:
            given = ~np.isnan(scores)
            sums, counts = sums + np.where(given, scores, 0), counts + given
        if self.class_attribute.is_nominal:
            return normalized(sums)
        means: Floats = sums / np.where(counts, counts, np.nan)
        return means


def normalized(scores: Floats) -> Floats:
    """Each line as shares of its sum, which is taken from left to right as in Weka. A line of zeros stays so."""
    totals = scores.cumsum(axis=1)[:, -1:]
    shares: Floats = scores / np.where(totals > 0, totals, 1)
    return shares


def certain(labels: Ints, scores: Floats) -> Floats:
    """All of each row's probability for its label. A row that `scores` leave unclassified stays so."""
    chances = np.zeros(scores.shape)
    chances[np.arange(len(labels)), labels] = scores.any(axis=1)
    return chances


def takes_weights(scheme: Scheme) -> bool:
    return Handles.WEIGHTS in scheme.handles


def unweighted(data: Dataset) -> Dataset:
    return data.with_weights(np.ones(len(data)))


def reseeded(member: Classifier, seed: int) -> Classifier:
    """The member with this seed, if it has a seed of the kind that Weka's wrappers set."""
    has_seed = any(field.name == "seed" and field.option.flag == "-S" for field in member.fields())
    changes: dict[str, Any] = {"seed": seed} if has_seed else {}
    return replace(member, **changes)


def fit_weighted(member: Classifier, data: Dataset, seed: int) -> Model:
    """Fit on the rows or, if the member cannot take their weights, on a sample that follows the weights."""
    if takes_weights(member) or not data.is_weighted:
        return member.fit(data)
    return member.fit(sample(data, JavaRandom(seed)))


def sample(data: Dataset, random: JavaRandom) -> Dataset:
    """As many rows again, each of weight 1."""
    return unweighted(data.take(draw(data.weights, len(data), random)))


def draw(weights: Floats, count: int, random: JavaRandom) -> Ints:
    """Positions drawn with replacement, in proportion to their weights, by Walker's (1977) alias method."""
    size, total = len(weights), weights.cumsum()[-1]
    spots = size * random.reals(count)
    slots = spots.astype(np.int64)
    if np.ptp(weights) == 0:
        return slots
    kept, aliases = size * (weights / total), np.arange(size)
    order = np.concatenate((np.flatnonzero(kept < 1), np.flatnonzero(kept >= 1)[::-1]))
    fast(_fill_slots, 3 * size)(kept, aliases, order, int((kept < 1).sum()))
    return np.where(spots < (kept + np.arange(size))[slots], slots, aliases[slots])


@kernel
def _fill_slots(kept: Floats, aliases: Ints, order: Ints, donor: int) -> None:
    # Each light row's slot is topped up by a heavy row, which then takes its turn if that has made it light.
    for place in range(len(order)):
        if place >= donor or donor == len(order):
            break
        light, heavy = order[place], order[donor]
        aliases[light] = heavy
        kept[heavy] += kept[light] - 1
        if kept[heavy] < 1:
            donor += 1
