"""Recoders that end in a fixed list of labels, which the values of new rows may fall outside."""

from collections.abc import Iterable
from dataclasses import dataclass

from saracura.data import Dataset, matching
from saracura.filters.shared.recoding import Recode, Recoder
from saracura.history import Applied
from saracura.runtime.stored import stored


@stored("transform.relabel")
@dataclass(frozen=True, eq=False)
class Relabel(Recode):
    """Each recoder makes one attribute, in which a value with no label is missing."""

    def notes(self, data: Dataset) -> list[str]:
        after = self.apply(data)
        losses = (
            (each.position, after.missing(each.position) & ~data.missing(each.position)) for each in self.recoders
        )
        return [matching.describe_unseen(data.attributes[j].name, data, j, lost) for j, lost in losses if lost.any()]


def relabel(data: Dataset, recoders: Iterable[Recoder]) -> Applied:
    return Applied.of(Relabel(tuple(recoders)), data)
