"""Turning cuts into nominal attributes, labelled as in Weka."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count, pairwise

import numpy as np

from saracura.data import MISSING, Attribute
from saracura.filters.recoding import Recoder
from saracura.runtime.arrays import Array, Floats, Ints
from saracura.runtime.numbers import rounded


@dataclass(frozen=True, eq=False)
class Bins(Recoder):
    """One attribute for all the cuts, or one for each."""

    cuts: tuple[float, ...]

    def convert(self, values: Array) -> Iterator[Array]:
        for cuts in [self.cuts] if len(self.attributes) == 1 else zip(self.cuts):
            yield binned(values, np.array(cuts))


def binned(values: Floats, cuts: Floats) -> Ints:
    """Each value's bin. One that equals a cut goes below it."""
    if len(cuts) < 50 and len(values) > 5000:
        # A few passes without branches beat a binary search for each value.
        above = np.zeros(len(values), np.int8)
        for cut in cuts:
            above += (values > cut).view(np.int8)
        codes = above.astype(np.int32)
    else:
        codes = cuts.searchsorted(values).astype(np.int32)
    codes[np.isnan(values)] = MISSING
    return codes


def bins(position: int, name: str, cuts: Floats, binary: bool, numbered: bool, decimals: int) -> Bins:
    """The recoder that cuts an attribute at these rising places."""
    places = tuple(dict.fromkeys(cuts.tolist()))
    parts = {f"{name}_{k}": (cut,) for k, cut in enumerate(places, 1)} if binary and places else {name: places}
    attributes = (Attribute.nominal(part, _labels(own, numbered, decimals)) for part, own in parts.items())
    return Bins(position, tuple(attributes), places)


def _labels(cuts: tuple[float, ...], numbered: bool, decimals: int) -> list[str]:
    if not cuts:
        return ["'All'"]
    if numbered:
        return [f"'B{k + 1}of{len(cuts) + 1}'" for k in range(len(cuts) + 1)]
    # Weka gives up when two labels come out the same. More decimals tell them apart.
    attempts = (_ranges(cuts, more) for more in count(decimals))
    return next(labels for labels in attempts if len(set(labels)) == len(labels))


def _ranges(cuts: tuple[float, ...], decimals: int) -> list[str]:
    ends = ["-inf", *(rounded(cut, decimals) for cut in cuts)]
    return [*(f"'({low}-{high}]'" for low, high in pairwise(ends)), f"'({ends[-1]}-inf)'"]
