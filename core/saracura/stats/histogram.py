"""How an attribute's values are spread, class by class."""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from saracura.data.attribute import MISSING, Attribute, Kind
from saracura.data.dataset import Dataset
from saracura.runtime.arrays import Floats, Ints
from saracura.runtime.messages import Message

MAX_BARS = 50
MAX_CLASSES = 20
DAY = 86_400_000


@dataclass(frozen=True, eq=False)
class Histogram:
    attribute: Attribute
    heights: Floats
    """The weight of the rows, as (n_bars, n_classes)."""
    classes: tuple[int, ...]
    """The class labels' positions. MISSING stands for the rows that have none of the others."""
    edges: Floats | None = None
    """Each bar runs from its edge up to, but not including, the next. None where each bar is one value."""
    bars: tuple[str, ...] = ()
    """What each bar holds, in words."""
    left_out: int = 0
    """How many labels, the rarest, have no bar."""


def histogram(data: Dataset, j: int) -> Histogram:
    """Bars for the known values of an attribute, parted by the class if that is nominal. Strings have none."""
    attribute, column = data.attributes[j], data.column(j)
    edges, left_out = None, 0
    if attribute.is_numeric:
        finite = np.isfinite(column)
        edges, names, is_discrete = _ranges(attribute, column[finite]) if finite.any() else (None, [], True)
        bars = np.where(finite, np.searchsorted([] if edges is None else edges, column, "right") - 1, MISSING)
        edges = None if is_discrete else edges
    elif attribute.is_nominal:
        shown, bars = _commonest(column, len(attribute.labels), MAX_BARS)
        names, left_out = [attribute.labels[code] for code in shown], len(attribute.labels) - len(shown)
    else:
        names, bars = [], np.full(len(data), MISSING)
    classes: list[int] = []
    parts = np.full(len(data), MISSING)
    if data.class_index is not None and data.class_attribute.is_nominal:
        classes, parts = _commonest(data.target, len(data.class_attribute.labels), MAX_CLASSES)
    # Index 0 of each axis takes the rows with no bar, or with no class.
    size = (len(names) + 1, len(classes) + 1)
    cells = np.bincount((bars + 1) * size[1] + parts + 1, data.weights, size[0] * size[1])
    heights = np.roll(cells.astype(np.float64).reshape(size)[1:], -1, axis=1)
    if not classes or heights[:, -1].any():
        classes.append(MISSING)
    return Histogram(attribute, heights[:, : len(classes)], tuple(classes), edges, tuple(names), left_out)


def _commonest(codes: Ints, size: int, limit: int) -> tuple[list[int], Ints]:
    """The commonest labels, up to `limit` and in their own order, and each row's index among them."""
    if size <= limit:
        return list(range(size)), codes
    shown = np.sort(np.argsort(-np.bincount(codes + 1, minlength=size + 1)[1:], kind="stable")[:limit])
    indices = np.full(size + 1, MISSING)
    indices[shown] = np.arange(limit)
    return shown.tolist(), indices[codes]


def _ranges(attribute: Attribute, values: Floats) -> tuple[Floats, list[str], bool]:
    """Edges at round numbers, for about twice the cube root of the number of values in bars (Rice's rule).

    The bars' names come with the edges, and whether each bar is one value, as it is for a few whole numbers.
    """
    low, high = float(values.min()), float(values.max())
    unit = DAY if attribute.kind is Kind.DATE and (high - low > 3 * DAY or not (values % DAY).any()) else 1
    whole = not np.modf(values / unit)[0].any() and max(-low, high) < 1e15
    if low == high or (whole and (high - low) / unit <= 30):
        half = unit / 2 if whole else max(abs(low) / 20, 1e-300)
        centres = low + unit * np.arange((high - low) // unit + 1)
        return np.append(centres - half, high + half), [attribute.caption(value) or "" for value in centres], True
    count = min(max(2 * len(values) ** (1 / 3), 6), MAX_BARS)
    # A bar cannot be finer than the numbers themselves.
    wanted = max(high / count - low / count, max(-low, high) * 1e-13, 1e-300) / unit
    power = math.floor(math.log10(wanted))
    step = min((1, 2, 5, 10), key=lambda each: abs(math.log(each * 10.0**power / wanted)))
    width = step * 10.0**power * unit
    # Through text, so that the edge 0.3 is the very number that a file's 0.3 is.
    steps = range(math.floor(low / width) - 1, math.floor(high / width) + 3)
    edges = np.array([float(f"{k * step * unit}e{power}") for k in steps])
    edges = edges[np.searchsorted(edges, low, "right") - 1 : np.searchsorted(edges, high, "right") + 1]
    texts = [attribute.caption(edge) for edge in edges]
    return edges, [Message("{low} to under {high}", low=low, high=high) for low, high in pairwise(texts)], False
