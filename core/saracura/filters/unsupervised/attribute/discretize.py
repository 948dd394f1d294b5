"""Cutting numeric attributes into ranges."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from saracura.compute.jit import fast, kernel
from saracura.data import Dataset
from saracura.data.blocks import measure_columns
from saracura.data.columns import known_values, min_and_max
from saracura.filters.shared.binning import Binary, Cuts, Decimals, Numbered, discretize, find_bins
from saracura.filters.shared.common import ATTRIBUTE_WEIGHTS, Attributes, IncludeClass, Invert, pick_attributes
from saracura.history import Applied
from saracura.runtime.arrays import Floats, Ints
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message
from saracura.schemes import Filter, Option

MAX_BINS = 100_000
MAX_LABELS = 10_000_000
# The best number of bins is found by trying each.
MAX_TRIED = 1000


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
    bins: Annotated[int, Option("How many ranges to make.", flag="-B", low=1, high=MAX_BINS)] = 10
    equal_frequency: Annotated[bool, Option("Give the ranges equally many rows, not equal widths.", flag="-F")] = False
    rows_per_bin: Annotated[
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
        numeric = data.numeric_among(pick_attributes(data, self.attributes, self.invert, self.include_class))
        if self.equal_frequency:
            cuts = [
                _equal_frequency(*known_values(data, j, finite=True), self.bins, self.rows_per_bin) for j in numeric
            ]
        else:
            cuts = self._equal_widths(data, numeric)
        return discretize(data, numeric, cuts, self.binary, self.numbered, self.decimals)

    def _equal_widths(self, data: Dataset, numeric: list[int]) -> list[Cuts]:
        if (count := self.bins * len(numeric)) > MAX_LABELS:
            raise SaracuraError(
                Message(
                    "That would make {count:,} bins in all, and the limit is {limit:,}. Ask for fewer.",
                    count=count,
                    limit=MAX_LABELS,
                )
            )
        if self.find_bins and min(self.bins, data.weights.sum() / 2) > MAX_TRIED:
            raise SaracuraError(
                Message("Discretize can look for the best number among at most {limit:,} bins.", limit=MAX_TRIED)
            )
        lows, highs = measure_columns(data, numeric, min_and_max).T[:, :, None]
        with np.errstate(over="ignore"):
            cuts: list[Cuts] = (lows + (highs - lows) / self.bins * np.arange(1.0, self.bins)).tolist()
        for index in np.flatnonzero(lows == highs).tolist():
            cuts[index] = []
        if not self.find_bins:
            return cuts
        return [_keep_best_cuts(own, *known_values(data, j, finite=True)) for j, own in zip(numeric, cuts, strict=True)]


def _keep_best_cuts(cuts: Cuts, values: Floats, weights: Floats) -> Cuts:
    # A bin with less than two rows rules a number out, so there is no need to try more than the rows can fill.
    max_cuts = int(min(len(cuts), weights.sum() / 2))
    # Weka does not widen the bins that it keeps: the top one takes all the rest.
    return (
        cuts[: min(range(max_cuts + 1), key=lambda kept: _leave_one_out_loss(values, weights, kept + 1))]
        if max_cuts
        else []
    )


def _leave_one_out_loss(values: Floats, weights: Floats, count: int) -> float:
    """How unlikely each value is under the histogram of all the others."""
    low, high = values.min(), values.max()
    width = (high - low) / count
    # As in Weka, the largest value is lost where rounding leaves it above the top bin.
    (codes,) = find_bins(values[None], [(low + width * np.arange(1.0, count + 1)).tolist()])
    filled = np.bincount(codes, weights, count)[:count]
    return np.inf if filled.min() < 2 else float(-(filled * np.log((filled - 1) / width)).sum())


def _equal_frequency(values: Floats, weights: Floats, count: int, rows_per_bin: float) -> Cuts:
    if not len(values):
        return []
    if (weights == 1).all():
        distinct, repeats = np.unique(values, return_counts=True)
        totals = repeats.astype(np.float64)
    else:
        distinct, inverse = np.unique(values, return_inverse=True)
        totals = np.bincount(inverse, weights).astype(np.float64)
    total = float(totals.sum())
    target, count = (
        (rows_per_bin, int(min(total / rows_per_bin, 1e15)) + 1) if rows_per_bin > 0 else (total / count, count)
    )
    last_values = np.empty(len(distinct), np.int64)
    last_values = last_values[: fast(_close_bins, 5 * len(totals))(totals, total, target, count, last_values)]
    return tuple(((distinct[last_values] + distinct[last_values + 1]) / 2).tolist())


@kernel
def _close_bins(weights: Floats, rest: float, target: float, count: int, last_values: Ints) -> int:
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
            last_values[closed] = unused
            filled -= before
            before, unused = filled, i
        else:
            last_values[closed] = i
            filled, before, unused = 0.0, 0.0, -1
        closed += 1
        target = (rest + filled) / (count - closed)
    if closed < count - 1 and unused >= 0:
        last_values[closed] = unused
        closed += 1
    return closed
