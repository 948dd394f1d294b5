"""Turning cuts into nominal attributes, labelled as in Weka."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice, pairwise, zip_longest
from typing import Annotated, Self, TypeAlias

import numpy as np

from saracura.data import MISSING, Attribute, Dataset, Kind
from saracura.data.blocks import convert_columns
from saracura.data.columns import known_values
from saracura.data.dataset import Column
from saracura.filters.shared.recoding import Recoder, recode
from saracura.formats.limits import MAX_ATTRIBUTES
from saracura.history import Applied
from saracura.runtime.arrays import Array, Floats, Ints
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message
from saracura.runtime.numbers import format_all_rounded, format_rounded
from saracura.runtime.stored import stored
from saracura.schemes import Option
from saracura.stats.histogram import DAY
from saracura.text.dates import SECOND, format_date

Cuts: TypeAlias = Sequence[float]
"""The ascending thresholds at which to cut one attribute."""


@stored("recoder.bins")
@dataclass(frozen=True, eq=False)
class Bins(Recoder):
    """One attribute for all the cuts, or one for each."""

    cuts: tuple[float, ...]

    def convert(self, values: Array) -> Iterable[Array]:
        cuts = [self.cuts] if len(self.attributes) == 1 else list(zip(self.cuts))
        return find_bins(np.broadcast_to(values, (len(cuts), len(values))), cuts)

    @classmethod
    def columns_of_all(cls, recoders: Sequence[Self], data: Dataset) -> Iterable[Iterable[Column]]:
        def convert(block: Floats, indices: Ints) -> Ints:
            return find_bins(block, [recoders[index].cuts for index in indices.tolist()])

        if any(len(each.attributes) > 1 for each in recoders):
            return super().columns_of_all(recoders, data)
        return zip(convert_columns(data, [each.position for each in recoders], convert))


def find_bins(block: Floats, cuts: Sequence[Cuts]) -> Ints:
    """Each value's bin, by the cuts of its column of the block. A value that equals a cut goes below it."""
    if max(map(len, cuts)) < 50 and block.size > 5000:
        # A few passes without branches beat a binary search for each value.
        above = np.zeros(block.shape, np.int8)
        for cut in zip_longest(*cuts, fillvalue=np.inf):
            above += (block > np.array(cut)[:, None]).view(np.int8)
        codes = above.astype(np.int32)
    else:
        codes = np.array([np.searchsorted(own, column) for own, column in zip(cuts, block, strict=True)], np.int32)
    codes[np.isnan(block)] = MISSING
    return codes


def make_bins(
    data: Dataset, positions: Sequence[int], cuts: Iterable[Cuts], binary: bool, numbered: bool, decimals: int
) -> Iterator[Bins]:
    """The recoders that cut these attributes. The class stays one attribute, even with `binary`."""
    indices = [tuple(dict.fromkeys(own)) for own in cuts]
    texts = iter(format_all_rounded(np.fromiter(chain.from_iterable(indices), np.float64), decimals))
    for j, own in zip(positions, indices, strict=True):
        name, ends = data.attributes[j].name, list(islice(texts, len(own)))
        is_date = data.attributes[j].kind is Kind.DATE
        # A hyphen between two dates would be lost among their own.
        ends, dash = (_format_date_cuts(own, known_values(data, j)[0]), " to ") if is_date else (ends, "-")
        if binary and own and j != data.class_index:
            parts = (Attribute.nominal(f"{name}_{k}", _labels([end], numbered, dash)) for k, end in enumerate(ends, 1))
            yield Bins(j, tuple(parts), own)
        else:
            ends = ends if numbered or len(set(ends)) == len(ends) else _format_distinctly(np.array(own), decimals)
            yield Bins(j, (Attribute.nominal(name, _labels(ends, numbered, dash)),), own)


def _labels(ends: list[str], numbered: bool, dash: str = "-") -> list[str]:
    if not ends:
        return ["'All'"]
    if numbered:
        return [f"'B{k + 1}of{len(ends) + 1}'" for k in range(len(ends) + 1)]
    return [f"'({low}{dash}{high}]'" for low, high in pairwise(["-inf", *ends])] + [f"'({ends[-1]}{dash}inf)'"]


def _format_date_cuts(cuts: Cuts, values: Floats) -> list[str]:
    """The cuts as days if the values are whole days, or else as seconds, and more finely where two would be alike."""
    for unit in (DAY, SECOND):
        # Rounded down to the values' own unit, a cut has the same values on each side.
        if not (values % unit).any() and len(set(ends := [format_date(cut // 1, unit) for cut in cuts])) == len(ends):
            return ends
    return [format_date(cut // 1, 1) for cut in cuts]


def _format_distinctly(cuts: Floats, decimals: int) -> list[str]:
    """The cuts with as many more decimals as it takes for no two labels to be the same. Weka gives up instead."""
    while len(set(labels := _labels(ends := format_all_rounded(cuts, decimals), False))) < len(labels):
        # Until the closest three cuts part, which may take hundreds of decimals, the others need no new look.
        first = int(np.argmin(cuts[2:] - cuts[:-2]))
        decimals += 1
        while format_rounded(cuts[first], decimals) == format_rounded(cuts[first + 2], decimals):
            decimals += 1
    return ends


Binary = Annotated[
    bool, Option("Make a two-label attribute for each cut, which keeps the order.", flag="-D", label="Make binary")
]
Numbered = Annotated[bool, Option("Label the bins B1of3, B2of3 and so on.", flag="-Y", label="Number the bins")]
Decimals = Annotated[int, Option("The most decimals in a label.", flag="-precision", low=0, high=30)]


def discretize(
    data: Dataset, positions: list[int], cuts: list[Cuts], binary: bool, numbered: bool, decimals: int
) -> Applied:
    if binary and (count := sum(map(len, cuts))) > MAX_ATTRIBUTES:
        raise SaracuraError(
            Message(
                "That would make {count:,} attributes, and the limit is {limit:,}.", count=count, limit=MAX_ATTRIBUTES
            )
        )
    return recode(data, make_bins(data, positions, cuts, binary, numbered, decimals))
