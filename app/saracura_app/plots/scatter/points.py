"""Scatter plots of any size: a few points are drawn as markers, and many are painted into an image."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtGui import QColor

from saracura.data import Attribute, Dataset
from saracura.runtime.arrays import Array, Floats, Ints, frozen
from saracura.runtime.messages import format_number, tr, translate
from saracura_app import theme
from saracura_app.plots.items import Backdrop, in_pixels
from saracura_app.plots.legend import Key, missing_key
from saracura_app.plots.plot import Plot
from saracura_app.plots.scatter.raster import mixed_order, paint_dots, pixel_colours, pixel_coordinates
from saracura_app.plots.scatter.stamps import Stamp, Stamps

MAX_MARKERS = 5000
REACH = 8
SHADES = 32


class Points:
    """Points on a plot. Each has a `kind`, which picks its colour and marker from `keys`; -1 is grey."""

    def __init__(
        self, plot: Plot, x: Floats, y: Floats, keys: Sequence[Key], kinds: Ints | None = None, size: float = 8
    ) -> None:
        self._plot, self._x, self._y, self._size = plot, x, y, size
        self._kinds = np.zeros(len(x), np.int32) if kinds is None else kinds
        self._keys = [*keys, missing_key()]
        known, rows = np.isfinite(x) & np.isfinite(y), np.arange(len(x)) if kinds is None else mixed_order(len(x))
        rows = rows if known.all() else rows[known[rows]]
        if len(rows) <= MAX_MARKERS:
            self.item = plot.add(self._markers(rows))
        else:
            self.item = plot.add(_Raster(x[rows], y[rows], pixel_colours(self._keys)[self._kinds[rows]], size))

    def nearest(self, x: float, y: float) -> int | None:
        """The point under the mouse, if there is one."""
        return nearest(self._plot, self._x, self._y, x, y)

    def _markers(self, rows: Ints) -> Stamps:
        markers, outline = Stamps(), QColor(theme.current().surface).rgba()
        fills = ((key.symbol, theme.faded(key.colour, 0.85).rgba()) for key in self._keys)
        stamps = [Stamp(symbol, self._size, fill, outline, 0.6) for symbol, fill in fills]
        markers.show_stamps(self._x[rows], self._y[rows], stamps, self._kinds[rows])
        return markers


def nearest(plot: Plot, x: Floats, y: Floats, at_x: float, at_y: float) -> int | None:
    """Which of these points is within reach of a position, if any is."""
    width, height = plot.item.vb.viewPixelSize()
    near = np.flatnonzero(np.abs(x - at_x) <= REACH * width)
    distances = np.nan_to_num(np.hypot((x[near] - at_x) / width, (y[near] - at_y) / height), nan=np.inf)
    return int(near[distances.argmin()]) if len(near) and distances.min() <= REACH else None


class _Raster(Backdrop):
    def __init__(self, x: Floats, y: Floats, colours: Any, size: float) -> None:
        super().__init__()
        self._x, self._y, self._colours, self._size = x, y, colours, size
        self._bounds = (float(x.min()), float(x.max())), (float(y.min()), float(y.max()))

    def dataBounds(self, axis: int, **_: Any) -> tuple[float, float]:
        return self._bounds[axis]

    def paint(self, painter: Any, *_: Any) -> None:
        with in_pixels(painter) as point:
            area = point.mapRect(self.boundingRect()).toAlignedRect()
            across = pixel_coordinates(self._x, point.m11(), point.dx() - area.left(), area.width())
            down = pixel_coordinates(self._y, point.m22(), point.dy() - area.top(), area.height())
            paint_dots(painter, area, across, down, self._colours, self._size)


def colour_scale(values: Floats) -> tuple[list[Key], Ints, list[Key]]:
    """Colours for numbers: the keys and kinds for `Points`, and a few keys for the legend."""
    known = np.isfinite(values)
    low, high = (float(values[known].min()), float(values[known].max())) if known.any() else (0.0, 0.0)
    scale = pg.colormap.get("viridis")
    levels = np.linspace(low, high, SHADES)
    keys = [
        Key(format_number(level, ".3g"), scale.mapToQColor(0.1 + 0.8 * i / SHADES), "o")
        for i, level in enumerate(levels)
    ]
    shares = np.where(known, values - low, 0) / ((high - low) or 1)
    kinds = np.where(known, np.rint(shares * (SHADES - 1)), -1).astype(np.int32)
    return keys, kinds, [keys[i] for i in ((0, 8, 16, 23, 31) if high > low else (0,))]


class Marker:
    """A ring that marks one point."""

    def __init__(self, plot: Plot) -> None:
        self._item = plot.add(Stamps())

    def move_to(self, x: float, y: float) -> None:
        ring = Stamp("o", 13, outline=QColor(theme.current().text).rgba(), weight=2)
        self._item.show_stamps(np.array([x]), np.array([y]), [ring])


def to_coordinates(attribute: Attribute, values: Array, seed: int = 0, spread: float = 0.5) -> Floats:
    """Stored values as coordinates on an axis. Rows with one label are jittered, or they would hide each other."""
    if not attribute.is_nominal:
        return values
    return np.where(attribute.missing(values), np.nan, values + spread * noise(len(values), seed))


@lru_cache(4)
def noise(count: int, seed: int) -> Floats:
    """The same numbers from -0.5 to 0.5 each time, so that jittered points hold still."""
    return frozen(np.random.default_rng(seed).random(count) - 0.5)


def row_details(data: Dataset, row: int, limit: int = 14) -> str:
    """A row as the text of a tooltip, with its names and its class first."""
    first = sorted(range(len(data.attributes)), key=lambda j: (not data.attributes[j].is_string, j != data.class_index))
    values = ((data.attributes[j], data.cells(j, np.array([row]))[0]) for j in first[:limit])
    lines = [f"{attribute.name}: {translate(attribute.caption(value) or '?')[:60]}" for attribute, value in values]
    return "\n".join([tr("Row {row}", row=data.row_numbers[row]), *lines, *(["…"] if len(first) > limit else [])])
