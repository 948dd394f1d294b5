"""Deciding which of a model's steps new rows have been through already, for test sets and rows to label alike.

Rows are raw unless their attribute names, their labels or the scale of their values show otherwise.
"""

import math
from collections.abc import Collection, Sequence
from itertools import pairwise

import numpy as np

from saracura.data.attribute import MISSING
from saracura.data.dataset import Dataset
from saracura.data.matching import find_attributes, match
from saracura.history.recipe import FittedStep
from saracura.history.steps import ValueRanges
from saracura.runtime.arrays import Floats
from saracura.runtime.errors import AmbiguousRows, SaracuraError
from saracura.runtime.messages import Message
from saracura.runtime.phrases import list_all

MAX_SAMPLE_CELLS = 200_000
MAX_OUTSIDE = 0.06
"""The share of a table's own values that may lie outside its ranges, since real attributes have long tails."""
MARGIN = 0.1
"""The share of a range's width by which new values may pass it and still be ordinary."""


def count_applied(
    fitted_steps: Sequence[FittedStep],
    learned_from: Dataset,
    required: Collection[str],
    rows: Dataset,
    filtered: bool | None,
) -> int:
    """How many of the first steps the rows have been through, and so must skip.

    `learned_from` is the header after all the steps, of which the learner needs the attributes in `required`.
    `filtered` is the user's word on the matter. Edits by hand are not filters: people rename and relabel to make their
    table fit another file, so raw rows may still skip those.
    """
    rescalings = {i: ranges for i, fitted in enumerate(fitted_steps) if (ranges := _value_ranges(fitted))}
    filters = [i for i, fitted in enumerate(fitted_steps) if fitted.transform and fitted.step.is_filter]
    sample = _sample(rows)
    headers = [*(fitted.before for fitted in fitted_steps), learned_from]
    needs = [set(required)]
    for fitted in reversed(fitted_steps):
        needs.insert(0, fitted.transform.sources(needs[0], fitted.before) if fitted.transform else needs[0])
    class_name = learned_from.class_attribute.name

    def best_entry(start: int, end: int) -> int | None:
        """The first step from `start` to `end` before which the rows' names and labels fit best."""
        best, min_misfits = None, math.inf
        for i in range(start, end):
            if i == start or fitted_steps[i - 1].transform:
                misfits = _count_misfits(sample, headers[i], needs[i] - {class_name}, class_name)
                best, min_misfits = (i, misfits) if misfits < min_misfits else (best, min_misfits)
                if not min_misfits:
                    break
        return best

    if not filters or filtered is False:
        return best_entry(0, min(filters, default=len(fitted_steps)) + 1) or 0
    if filtered:
        return best_entry(max(rescalings, default=filters[0]) + 1, len(headers)) or len(fitted_steps)
    entry = best_entry(0, len(headers))
    if entry is None or not rescalings:
        return entry or 0
    # Names and labels cannot tell the two sides of a rescaling apart, so the values must.
    spans = list(pairwise([0, *(i + 1 for i in rescalings), len(headers)]))
    assumed = sum(i < entry for i in rescalings)
    with np.errstate(all="ignore"):
        scale = _find_scale(*_values_and_ranges(sample, fitted_steps, rescalings), assumed)
    entry = entry if scale == assumed else None if scale is None else best_entry(*spans[scale])
    if entry is None:
        names = list_all([fitted_steps[i].step.describe().split()[0] for i in rescalings])
        error = AmbiguousRows(
            Message("The new rows may or may not have been through {names} already. Say which.", names=names)
        )
        error.add_note("Pass filtered=True or filtered=False.")
        raise error
    return entry


def _value_ranges(fitted: FittedStep) -> ValueRanges | None:
    return fitted.step.value_ranges(fitted.transform) if fitted.transform else None


def _sample(rows: Dataset) -> Dataset:
    size = max(20, min(2000, MAX_SAMPLE_CELLS // max(len(rows.attributes), 1)))
    return rows if len(rows) <= size else rows.take(np.linspace(0, len(rows) - 1, size).astype(np.int64))


def _count_misfits(rows: Dataset, header: Dataset, required: set[str], class_name: str) -> float:
    """How many of the attributes that matter lose most of their values under this header. Infinite if one is absent."""
    try:
        matched, _ = match(rows, header, required)
    except SaracuraError:
        return math.inf
    found = find_attributes(rows, header)
    misfits = sum(
        2 * (~matched.missing(j)).sum() < (~rows.missing(found[j])).sum()
        for name, j in header.positions.items()
        if (name in required or name == class_name) and found[j] != MISSING and header.attributes[j].is_nominal
    )
    # A class that was renamed by hand is found only after that edit.
    return float(misfits) + 0.5 * (header.class_index is None or found[header.class_index] == MISSING)


def _values_and_ranges(
    rows: Dataset, fitted_steps: Sequence[FittedStep], rescalings: dict[int, ValueRanges]
) -> tuple[Floats, Floats]:
    """The rows' rescaled attributes, (n_attributes, n_rows), and their training ranges, (n_scales, n_attributes, 2).

    Scale 0 is the raw one, and each rescaling leads to the next.
    """
    ranges: dict[int, Floats] = {}
    for scale, (i, rescaling) in enumerate(rescalings.items(), 1):
        found = np.array(find_attributes(rows, fitted_steps[i].before))[rescaling.indices]
        for j, before, after in zip(found.tolist(), rescaling.before, rescaling.after, strict=True):
            if j != MISSING and rows.attributes[j].is_numeric:
                ranges.setdefault(j, np.tile(before, (len(rescalings) + 1, 1)))[scale:] = after
    by_attribute = np.array(list(ranges.values())).reshape(len(ranges), len(rescalings) + 1, 2)
    return rows.by_attribute(list(ranges)), by_attribute.swapaxes(0, 1)


def _find_scale(values: Floats, ranges: Floats, assumed: int) -> int | None:
    """The scale on which the values lie: the `assumed` one unless they show another. None if that is unsure."""
    # Zeros fill sparse tables on most scales, and would drown the values that tell.
    telling = np.isfinite(values) & (values != 0)
    if not telling.any():
        return assumed
    low, high = ranges[..., :1], ranges[..., 1:]
    width = high - low
    # Each value's distance from the middle of each scale's range, in widths: (n_scales, n_attributes, n_rows).
    offsets = np.where(np.isfinite(values), (values - (low + high) / 2) / width, 0)
    outside = (telling & (abs(offsets) > 0.5 + MARGIN)).sum(axis=(1, 2)) / telling.sum()
    # Raw rows that have drifted may fall inside another scale's range too, but they do not spread over it.
    is_spread = (np.fmax.reduce(values, axis=1) - np.fmin.reduce(values, axis=1) >= width[..., 0] / 4).mean(1) >= 0.5
    # Values from 0 to 1 also lie within 0 to 100, so ask on which scale they are likelier, by Student's t with eight
    # degrees of freedom, six deviations wide. Whole numbers are left out: rescaling hardly makes them.
    fractions = telling & (values != np.rint(values))
    log_densities = -np.log(width) - 4.5 * np.log1p((6 * offsets) ** 2 / 6)
    log_odds = ((log_densities - log_densities[assumed]) * fractions).sum(axis=(1, 2))
    best = int(np.where(outside <= outside.min() + MAX_OUTSIDE, log_odds, -np.inf).argmax())
    if outside[assumed] - outside[best] >= 0.1:
        return best if outside[best] <= outside[assumed] / 4 and is_spread[best] else None
    if outside[best] > MAX_OUTSIDE or log_odds[best] < max(math.log(50), 0.15 * fractions.sum()):
        return assumed
    is_centred = abs(offsets[best].mean(axis=1)).mean() < 0.05
    return best if is_centred and is_spread[best] and values.shape[1] >= 20 else None
