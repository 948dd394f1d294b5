"""Indicator attributes. The order by class mean is that of Breiman, Friedman, Olshen and Stone, CART (1984)."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Annotated, TypeAlias

import numpy as np

from saracura.data import MISSING, Applied, Attribute, Dataset, SparseColumn
from saracura.data.dataset import Column
from saracura.data.room import need_room
from saracura.filters.common import ATTRIBUTE_WEIGHTS, Attributes, Invert, picked
from saracura.filters.recoding import Recoder, recoded
from saracura.runtime.arrays import Array, Bools, Ints, frozen
from saracura.runtime.errors import SaracuraError
from saracura.runtime.stored import stored
from saracura.schemes import Filter, Handles, Option

AsNominal: TypeAlias = Annotated[
    bool, Option("Give the new attributes the labels f and t in place of 0 and 1.", flag="-N", label="Keep nominal")
]
SplitPairs: TypeAlias = Annotated[
    bool, Option("Make an attribute for each label even where there are only two.", flag="-A", label="Split pairs too")
]

# Past both of these, an attribute's indicators are nearly all zeros and worth keeping sparse.
MANY_LABELS = 32
MANY_CELLS = 4_000_000
# Each name on a ladder lists all the later labels, so their length grows with the square of this.
MOST_RUNGS = 10_000


@stored("recoder.one_hot")
@dataclass(frozen=True, eq=False)
class Indicators(Recoder):
    """One attribute for each label from `first` on: 1 in the rows that have it."""

    first: int = 0

    def convert(self, values: Array) -> Iterable[Array]:
        return _flags(
            self.attributes,
            values == np.arange(self.first, self.first + len(self.attributes), dtype=np.int32)[:, None],
            values,
        )

    def columns(self, column: Column) -> Iterable[Column]:
        count = len(self.attributes)
        if isinstance(column, SparseColumn) or count < MANY_LABELS or count * len(column) < MANY_CELLS:
            return super().columns(column)
        return self._sparse(column)

    def _sparse(self, codes: Array) -> Iterator[SparseColumn]:
        order = np.argsort(codes, kind="stable").astype(np.int32)
        missing, *groups = np.split(order, np.searchsorted(codes[order], np.arange(len(self.attributes))))
        need_room(len(missing), len(self.attributes))
        for attribute, group in zip(self.attributes, groups, strict=True):
            rows = np.sort(np.concatenate((group, missing)))
            values = np.where(codes[rows] == MISSING, attribute.blank, 1).astype(attribute.dtype)
            yield SparseColumn(len(codes), rows, values)


@stored("recoder.cumulative")
@dataclass(frozen=True, eq=False)
class Ladder(Recoder):
    """The k-th attribute is 1 in the rows whose label has a rank above k."""

    ranks: Ints

    def convert(self, values: Array) -> Iterable[Array]:
        ranks = np.append(self.ranks, 0)[values]
        return _flags(self.attributes, ranks > np.arange(len(self.attributes))[:, None], values)


@dataclass(frozen=True)
class NominalToBinary(Filter):
    """Turn each nominal attribute into attributes of 0 and 1, one for each label.

    An attribute with two labels becomes a single one, which is 1 for the second label. The class is left alone.
    """

    group = "unsupervised attribute"
    weka_ignored = ATTRIBUTE_WEIGHTS

    attributes: Attributes = "first-last"
    invert: Invert = False
    as_nominal: AsNominal = False
    split_pairs: SplitPairs = False

    def _fit(self, data: Dataset) -> Applied:
        nominal = [j for j in picked(data, self.attributes, self.invert) if data.attributes[j].is_nominal]
        return recoded(data, filter(None, (self._indicators(j, data.attributes[j]) for j in nominal)))

    def _indicators(self, j: int, old: Attribute) -> Indicators | None:
        names = [f"{old.name}={label}" for label in old.labels]
        if len(names) > 2 or self.split_pairs:
            return Indicators(j, tuple(_binary(name, self.as_nominal) for name in names))
        return None if self.as_nominal else Indicators(j, (Attribute(names[1] if names[1:] else old.name),), first=1)


@dataclass(frozen=True)
class SupervisedNominalToBinary(Filter):
    """Turn each nominal attribute into attributes of 0 and 1 that follow a numeric class.

    The labels are put in order of their class mean, and each new attribute stands for "this label or a later one".
    With a nominal class there is simply one attribute for each label.
    """

    name = "supervised.NominalToBinary"
    group = "supervised attribute"
    handles = Handles.ANY_INPUT | Handles.ANY_CLASS
    weka_ignored = ATTRIBUTE_WEIGHTS

    as_nominal: AsNominal = False
    split_pairs: SplitPairs = False

    @property
    def leaks(self) -> bool:
        return True

    def _fit(self, data: Dataset) -> Applied:
        if data.class_attribute.is_nominal:
            return NominalToBinary(as_nominal=self.as_nominal, split_pairs=self.split_pairs).fit(data)
        return recoded(data, (self._ladder(data, j) for j in data.inputs if data.attributes[j].is_nominal))

    def _ladder(self, data: Dataset, j: int) -> Ladder:
        old, order = data.attributes[j], _by_class_mean(data, j)
        if len(order) > MOST_RUNGS:
            raise SaracuraError(
                f"{self.name} takes at most {MOST_RUNGS:,} labels, and '{old.name}' has {len(order):,}. "
                "If it only names the rows, remove it."
            )
        labels = [old.labels[code] for code in order.tolist()]
        names = (f"{old.name}={','.join(labels[k:])}" for k in range(1, len(labels)))
        return Ladder(j, tuple(_binary(name, self.as_nominal) for name in names), np.argsort(order))


def _by_class_mean(data: Dataset, j: int) -> Ints:
    """The labels in order of rising class mean. One that no row has takes the mean of all."""
    codes, target, size = data.column(j), data.target, len(data.attributes[j].labels)
    rows = (codes != MISSING) & ~np.isnan(target)
    weights = np.bincount(codes[rows], data.weights[rows], size)
    sums = np.bincount(codes[rows], (data.weights * target)[rows], size)
    overall = sums.sum() / weights.sum() if weights.any() else 0.0
    return np.argsort(np.divide(sums, weights, out=np.full(size, overall), where=weights > 0), kind="stable")


def _binary(name: str, nominal: bool) -> Attribute:
    return Attribute.nominal(name, "ft") if nominal else Attribute(name)


def _flags(attributes: tuple[Attribute, ...], truths: Bools, codes: Ints) -> Array:
    """A line of 0 and 1 for each of the attributes, which are of one kind, missing where the old code is."""
    if not attributes:
        return truths
    flags = truths.astype(attributes[0].dtype)
    flags[:, np.flatnonzero(codes == MISSING)] = attributes[0].blank
    return frozen(flags)
