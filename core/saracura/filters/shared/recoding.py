"""Transforms that put other attributes in the place of some, each made from the one that it replaces."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from saracura.data import Attribute, Dataset
from saracura.data.columns import entries, with_entries
from saracura.data.dataset import Column
from saracura.data.limits import check_dense_size
from saracura.history import Applied, Transform
from saracura.runtime.arrays import Array
from saracura.runtime.stored import stored


@dataclass(frozen=True, eq=False)
class Recoder(ABC):
    """Turns the attribute at `position` into `attributes`."""

    position: int
    attributes: tuple[Attribute, ...]

    @abstractmethod
    def convert(self, values: Array) -> Iterable[Array]:
        """The values of each new attribute. Each depends on the old value in its row alone."""

    def columns(self, column: Column) -> Iterable[Column]:
        old = entries(column)
        check_dense_size(len(old), len(self.attributes))
        return (with_entries(column, values) for values in self.convert(old))

    @classmethod
    def columns_of_all(cls, recoders: Sequence[Self], data: Dataset) -> Iterable[Iterable[Column]]:
        """The `columns` of each recoder. Some kinds can make them for many attributes at a time."""
        return (each.columns(data.stored[each.position]) for each in recoders)


@stored("recoder.lookup")
@dataclass(frozen=True, eq=False)
class Lookup(Recoder):
    """Gives each label of a nominal attribute a new value."""

    table: tuple[int, ...] | tuple[str, ...]

    def convert(self, values: Array) -> Iterable[Array]:
        # The code of a missing value, -1, picks the blank at the end.
        return [np.array([*self.table, self.attributes[0].missing_value], self.attributes[0].dtype)[values]]


@stored("transform.recode")
@dataclass(frozen=True, eq=False)
class Recode(Transform):
    recoders: tuple[Recoder, ...]
    """All of one kind, in the order of their positions."""

    def apply(self, data: Dataset) -> Dataset:
        if not self.recoders:
            return data
        attributes: list[Attribute] = []
        columns: list[Column] = []
        done, class_index = 0, data.class_index
        for recoder, made in zip(self.recoders, self.recoders[0].columns_of_all(self.recoders, data), strict=True):
            attributes += data.attributes[done : recoder.position] + recoder.attributes
            columns += data.stored[done : recoder.position]
            columns += made
            done = recoder.position + 1
            if class_index is not None and recoder.position < data.class_position:
                class_index += len(recoder.attributes) - 1
        attributes += data.attributes[done:]
        after = data.with_columns(zip(attributes, [*columns, *data.stored[done:]], strict=True), class_index)
        return after.with_roles(data.roles.inherit(self.formulas(data))) if data.roles.assigned else after

    def formulas(self, before: Dataset) -> dict[str, set[str]]:
        pairs = ((new.name, before.attributes[each.position].name) for each in self.recoders for new in each.attributes)
        return {new: {old} for new, old in pairs if new != old}

    def sources(self, names: set[str], before: Dataset) -> set[str]:
        origins = {new.name: before.attributes[each.position].name for each in self.recoders for new in each.attributes}
        return {origins.get(name, name) for name in names}


def recode(data: Dataset, recoders: Iterable[Recoder]) -> Applied:
    return Applied.of(Recode(tuple(recoders)), data)
