"""Transforms that put other attributes in the place of some, each made from the one that it replaces."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from saracura.data import Applied, Attribute, Dataset, Transform
from saracura.data.columns import entries, with_entries
from saracura.data.dataset import Column
from saracura.formats.limits import MAX_CELLS
from saracura.runtime.arrays import Array
from saracura.runtime.errors import SaracuraError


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
        need_room(len(old), len(self.attributes))
        return (with_entries(column, values) for values in self.convert(old))


@dataclass(frozen=True, eq=False)
class Lookup(Recoder):
    """Gives each label of a nominal attribute a new value."""

    table: tuple[int, ...] | tuple[str, ...]

    def convert(self, values: Array) -> Iterable[Array]:
        # The code of a missing value, -1, picks the blank at the end.
        return [np.array([*self.table, self.attributes[0].blank], self.attributes[0].dtype)[values]]


@dataclass(frozen=True, eq=False)
class Recode(Transform):
    recoders: tuple[Recoder, ...]

    def apply(self, data: Dataset) -> Dataset:
        recoders = {recoder.position: recoder for recoder in self.recoders}
        columns: list[tuple[Attribute, Column]] = []
        class_index = None
        for j, (attribute, column) in enumerate(zip(data.attributes, data.stored, strict=True)):
            if j == data.class_index:
                class_index = len(columns)
            if j in recoders:
                columns += zip(recoders[j].attributes, recoders[j].columns(column), strict=True)
            else:
                columns.append((attribute, column))
        return data.with_columns(columns, class_index) if recoders else data

    def sources(self, names: set[str], before: Dataset) -> set[str]:
        origins = {new.name: before.attributes[each.position].name for each in self.recoders for new in each.attributes}
        return {origins.get(name, name) for name in names}


def recoded(data: Dataset, recoders: Iterable[Recoder]) -> Applied:
    return Applied.of(Recode(tuple(recoders)), data)


def need_room(rows: int, attributes: int) -> None:
    """Refuse, before any is made, more new cells than a file may have."""
    if rows * attributes > MAX_CELLS:
        raise SaracuraError(
            f"This would make {rows:,} rows of {attributes:,} attributes, and a filter makes at most "
            f"{MAX_CELLS:,} cells."
        )
