"""What the classifiers that wrap other classifiers share."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Annotated, Any, TypeAlias

import numpy as np

from saracura.compute.java_random import JavaRandom
from saracura.compute.jit import fast, kernel
from saracura.data import Dataset
from saracura.history.arguments import Table, as_dataset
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
        """Raise if a member cannot take the data. Weights are no reason, since such a member is given a sample."""
        Classifier.check(self, data)
        for member in members:
            member.check(data if takes_weights(member) or not data.is_weighted else drop_weights(data))


@dataclass(frozen=True)
class AllRowsClassifier(Classifier):
    """A classifier whose `_fit` is also given the rows that have no class, as Weka's is."""

    def fit(self, data: Table) -> Model:
        self.check(data := as_dataset(data))
        return self._fit_checked(data)

    def trainer(self, data: Dataset) -> Trainer:
        self.check(data)
        return lambda rows: self._fit_checked(data.take(rows))

    def _fit_checked(self, data: Dataset) -> Model:
        self._check_has_rows(int((~data.missing(data.class_position)).sum()), data)
        return self._fit(data)


@dataclass(frozen=True, eq=False)
class Ensemble(Model):
    members: tuple[Model, ...]

    def validate(self) -> None:
        headers = {(each.header.attributes, each.header.class_index) for each in (self, *self.members)}
        require(self.members, len(headers) == 1)

    def required_attributes(self) -> set[str]:
        return set().union(*(member.required_attributes() for member in self.members))

    def scores(self, data: Dataset) -> Floats:
        return self.combine(member.scores(data) for member in self.members)

    def scores_in_order(self, data: Dataset) -> Floats:
        return self.combine(member.scores_in_order(data) for member in self.members)

    def combine(self, answers: Iterable[Floats]) -> Floats:
        """Combine the members' scores, given in their order. By default they are averaged."""
        sums: Any = 0.0
        counts: Any = 0
        for scores in answers:
            given = ~np.isnan(scores)
            sums, counts = sums + np.where(given, scores, 0), counts + given
        if self.class_attribute.is_nominal:
            return normalize_scores(sums)
        means: Floats = sums / np.where(counts, counts, np.nan)
        return means


def normalize_scores(scores: Floats) -> Floats:
    """Divide each row by its sum, which is taken from left to right as in Weka. A row of zeros stays so."""
    totals = scores.cumsum(axis=1)[:, -1:]
    shares: Floats = scores / np.where(totals > 0, totals, 1)
    return shares


def one_hot_scores(labels: Ints, scores: Floats) -> Floats:
    """Scores that give all of each row's probability to its label. A row that `scores` leave unclassified stays so."""
    chances = np.zeros(scores.shape)
    chances[np.arange(len(labels)), labels] = scores.any(axis=1)
    return chances


def takes_weights(scheme: Scheme) -> bool:
    return Handles.WEIGHTS in scheme.handles


def drop_weights(data: Dataset) -> Dataset:
    return data.with_weights(np.ones(len(data)))


def reseed(member: Classifier, seed: int) -> Classifier:
    """The member with this seed, if it has a seed of the kind that Weka's wrappers set."""
    has_seed = any(field.name == "seed" and field.option.flag == "-S" for field in member.fields())
    changes: dict[str, Any] = {"seed": seed} if has_seed else {}
    return replace(member, **changes)


def fit_weighted(member: Classifier, data: Dataset, seed: int) -> Model:
    """Fit on the rows or, if the member cannot take their weights, on a sample that follows the weights."""
    if takes_weights(member) or not data.is_weighted:
        return member.fit(data)
    return member.fit(draw_bootstrap(data, JavaRandom(seed)))


def draw_bootstrap(data: Dataset, random: JavaRandom) -> Dataset:
    """A bootstrap sample that follows the weights: as many rows again, each of weight 1."""
    return drop_weights(data.take(draw(data.weights, len(data), random)))


def draw(weights: Floats, count: int, random: JavaRandom) -> Ints:
    """Positions drawn with replacement, in proportion to their weights, by Walker's (1977) alias method."""
    size, total = len(weights), weights.cumsum()[-1]
    spots = size * random.draw_uniform(count)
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
    for index in range(len(order)):
        if index >= donor or donor == len(order):
            break
        light, heavy = order[index], order[donor]
        aliases[light] = heavy
        kept[heavy] += kept[light] - 1
        if kept[heavy] < 1:
            donor += 1
