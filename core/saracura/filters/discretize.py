"""Cutting numeric attributes into ranges."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from saracura.data import Applied, Dataset
from saracura.data.blocks import measured
from saracura.data.columns import ends, known
from saracura.filters.binning import binned, bins
from saracura.filters.common import ATTRIBUTE_WEIGHTS, Attributes, IncludeClass, Invert, picked
from saracura.filters.entropy_cuts import entropy_cuts
from saracura.filters.recoding import recoded
from saracura.runtime.arrays import Floats, Ints
from saracura.runtime.kernels import fast, kernel
from saracura.schemes import Filter, Handles, Option

MOST_BINS = 100_000

Binary = Annotated[
    bool, Option("Make a two-label attribute for each cut, which keeps the order.", flag="-D", label="Make binary")
]
Numbered = Annotated[bool, Option("Label the bins B1of3, B2of3 and so on.", flag="-Y", label="Number the bins")]
Decimals = Annotated[int, Option("The most decimals in a label.", flag="-precision", low=0, high=30)]


@dataclass(frozen=True)
class Discretize(Filter):
    """Cut numeric attributes into ranges of equal width, or with equally many rows.

    A value that equals a cut goes into the lower range. The class plays no part; supervised.Discretize uses it to
    place the cuts.
    """

    group = "unsupervised attribute"
    weka_ignored = ATTRIBUTE_WEIGHTS

    attributes: Attributes = "first-last"
    invert: Invert = False
    bins: Annotated[int, Option("How many ranges to make.", flag="-B", low=1, high=MOST_BINS)] = 10
    equal_frequency: Annotated[bool, Option("Give the ranges equally many rows, not equal widths.", flag="-F")] = False
    rows_a_bin: Annotated[
        float,
        Option(
            "With equal frequency: how many rows each range should hold. -1 goes by the number of bins.",
            flag="-M",
            low=-1,
            label="Rows in a bin",
        ),
    ] = -1.0
    find_bins: Annotated[
        bool,
        Option(
            "With equal widths: merge the top bins if fewer describe the values better.", flag="-O", label="Best number"
        ),
    ] = False
    binary: Binary = False
    numbered: Numbered = False
    decimals: Decimals = 6
    include_class: IncludeClass = False

    def _fit(self, data: Dataset) -> Applied:
        numeric = _numeric(data, picked(data, self.attributes, self.invert, self.include_class))
        return _cut(self, data, numeric, self._cuts(data, numeric))

    def _cuts(self, data: Dataset, numeric: list[int]) -> Iterable[Floats]:
        columns = (known(data, j, finite=True) for j in numeric)
        if self.equal_frequency:
            return (_equal_frequency(*column, self.bins, self.rows_a_bin) for column in columns)
        steps, ranges = np.arange(1.0, self.bins), measured(data, numeric, ends).tolist()
        cuts = (low + (high - low) / self.bins * steps if low < high else steps[:0] for low, high in ranges)
        return map(_worth_keeping, cuts, columns) if self.find_bins else cuts


@dataclass(frozen=True)
class SupervisedDiscretize(Filter):
    """Cut numeric attributes into the ranges that best tell the classes apart.

    Each cut is the one that leaves least class entropy, and is made only if it saves more bits than it costs (Fayyad
    and Irani, 1993). An attribute with no such cut gets the one label 'All'. Classify finds the cuts again inside
    each training fold.
    """

    name = "supervised.Discretize"
    group = "supervised attribute"
    handles = Handles.ANY_INPUT | Handles.NOMINAL_CLASS
    weka_ignored = ATTRIBUTE_WEIGHTS

    attributes: Attributes = "first-last"
    invert: Invert = False
    better_encoding: Annotated[
        bool, Option("Charge a cut by the number of distinct values, not of rows.", flag="-E")
    ] = False
    kononenko: Annotated[
        bool, Option("Decide whether a cut pays by Kononenko's rule (1995).", flag="-K", label="Kononenko's rule")
    ] = False
    binary: Binary = False
    numbered: Numbered = False
    decimals: Decimals = 6

    @property
    def leaks(self) -> bool:
        return True

    def _fit(self, data: Dataset) -> Applied:
        numeric = _numeric(data, picked(data, self.attributes, self.invert))
        return _cut(self, data, numeric, entropy_cuts(data, numeric, self.better_encoding, self.kononenko))


def _numeric(data: Dataset, positions: list[int]) -> list[int]:
    return [j for j in positions if data.attributes[j].is_numeric]


def _cut(
    how: Discretize | SupervisedDiscretize, data: Dataset, positions: list[int], cuts: Iterable[Floats]
) -> Applied:
    recoders = (
        bins(j, data.attributes[j].name, own, how.binary and j != data.class_index, how.numbered, how.decimals)
        for j, own in zip(positions, cuts, strict=True)
    )
    return recoded(data, recoders)


def _worth_keeping(cuts: Floats, column: tuple[Floats, Floats]) -> Floats:
    # Weka does not widen the bins that it keeps: the top one takes all the rest.
    return cuts[: min(range(len(cuts) + 1), key=lambda kept: _surprise(*column, kept + 1))] if len(cuts) else cuts


def _surprise(values: Floats, weights: Floats, count: int) -> float:
    """How unlikely each value is under the histogram of all the others."""
    low, high = values.min(), values.max()
    width = (high - low) / count
    # As in Weka, the largest value is lost where rounding leaves it above the top bin.
    filled = np.bincount(binned(values, low + width * np.arange(1.0, count + 1)), weights, count)[:count]
    return np.inf if filled.min() < 2 else float(-(filled * np.log((filled - 1) / width)).sum())


def _equal_frequency(values: Floats, weights: Floats, count: int, rows_a_bin: float) -> Floats:
    if not len(values):
        return values
    if (weights == 1).all():
        distinct, repeats = np.unique(values, return_counts=True)
        totals = repeats.astype(np.float64)
    else:
        distinct, inverse = np.unique(values, return_inverse=True)
        totals = np.bincount(inverse, weights).astype(np.float64)
    total = float(totals.sum())
    target, count = (rows_a_bin, int(min(total / rows_a_bin, 1e15)) + 1) if rows_a_bin > 0 else (total / count, count)
    places = np.empty(len(distinct), np.int64)
    places = places[: fast(_close_bins, 5 * len(totals))(totals, total, target, count, places)]
    return (distinct[places] + distinct[places + 1]) / 2


@kernel
def _close_bins(weights: Floats, rest: float, target: float, count: int, places: Ints) -> int:
    """Note the last distinct value of each bin but the top one, and say how many were noted."""
    closed, filled, before, unused = 0, 0.0, 0.0, -1
    for i in range(len(weights) - 1):
        if closed >= count - 1:
            break
        filled += weights[i]
        rest -= weights[i]
        if filled < target:
            before, unused = filled, i
            continue
        if unused >= 0 and target - before < filled - target:
            places[closed] = unused
            filled -= before
            before, unused = filled, i
        else:
            places[closed] = i
            filled, before, unused = 0.0, 0.0, -1
        closed += 1
        target = (rest + filled) / (count - closed)
    if closed < count - 1 and unused >= 0:
        places[closed] = unused
        closed += 1
    return closed
