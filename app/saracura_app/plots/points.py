"""Scatter plots of any size: a few points are drawn as markers, and many are painted into an image."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor

from saracura.data import Attribute, Dataset
from saracura.runtime.arrays import Array, Floats, Ints
from saracura_app import theme
from saracura_app.plots.legend import Key
from saracura_app.plots.plot import Plot

MOST_MARKERS = 5000
REACH = 8
SHADES = 32


class Points:
    """Points on a plot. Each has a `kind`, which picks its colour and marker from `keys`; -1 is grey."""

    def __init__(
        self, plot: Plot, x: Floats, y: Floats, keys: Sequence[Key], kinds: Ints | None = None, size: float = 8
    ) -> None:
        self._view, self._x, self._y, self._size = plot.item.vb, x, y, size
        self._kinds = np.zeros(len(x), np.int32) if kinds is None else kinds
        self._keys = [*keys, Key("", QColor(theme.current().faint), "o")]
        known = np.flatnonzero(np.isfinite(x) & np.isfinite(y))
        if len(known) <= MOST_MARKERS:
            self.item = plot.add(self._markers(known))
        else:
            self.item = plot.add(_Raster(x[known], y[known], self._colours()[self._kinds[known]], size))

    def nearest(self, x: float, y: float) -> int | None:
        """The point under the mouse, if there is one."""
        width, height = self._view.viewPixelSize()
        near = np.flatnonzero(np.abs(self._x - x) <= REACH * width)
        distances = np.nan_to_num(np.hypot((self._x[near] - x) / width, (self._y[near] - y) / height), nan=np.inf)
        return int(near[distances.argmin()]) if len(near) and distances.min() <= REACH else None

    def _markers(self, rows: Ints) -> Any:
        # pyqtgraph caches a marker by the identity of its brush, so points of a kind must share one.
        brushes = [pg.mkBrush(theme.faded(key.colour, 0.85)) for key in self._keys]
        kinds = self._kinds[rows].tolist()
        return pg.ScatterPlotItem(
            self._x[rows],
            self._y[rows],
            size=self._size,
            pen=pg.mkPen(theme.current().surface, width=0.6),
            brush=[brushes[kind] for kind in kinds],
            symbol=[self._keys[kind].symbol for kind in kinds],
        )

    def _colours(self) -> Any:
        return np.array([key.colour.rgba() for key in self._keys], np.uint32)


class _Raster(pg.GraphicsObject):  # type: ignore[misc]
    def __init__(self, x: Floats, y: Floats, colours: Any, size: float) -> None:
        super().__init__()
        self._x, self._y, self._colours, self._dot = x, y, colours, max(1, round(size / 3))
        self._bounds = (float(x.min()), float(x.max())), (float(y.min()), float(y.max()))

    def dataBounds(self, axis: int, **_: Any) -> tuple[float, float]:
        return self._bounds[axis]

    def boundingRect(self) -> QRectF:
        return QRectF(self.viewRect() or QRectF())

    def viewTransformChanged(self) -> None:
        super().viewTransformChanged()
        self.prepareGeometryChange()

    def paint(self, painter: Any, *_: Any) -> None:
        place = painter.transform()
        area = place.mapRect(self.boundingRect()).toAlignedRect()
        width, height = area.width(), area.height()
        # Points outside the view land on a frame of spare pixels, which is cut off.
        across = np.clip(self._x * place.m11() + (place.dx() - area.left() + 1), 0, width + 1).astype(np.int32)
        down = np.clip(self._y * place.m22() + (place.dy() - area.top() + 1), 0, height + 1).astype(np.int32)
        framed = np.zeros((height + 2, width + 2), np.uint32)
        framed.ravel()[down * (width + 2) + across] = self._colours
        pixels = np.ascontiguousarray(framed[1:-1, 1:-1])
        image = pg.functions.ndarray_to_qimage(pixels, pg.QtGui.QImage.Format.Format_ARGB32_Premultiplied)
        painter.setWorldMatrixEnabled(False)
        for dx in range(self._dot):
            for dy in range(self._dot):
                painter.drawImage(area.left() + dx - self._dot // 2, area.top() + dy - self._dot // 2, image)
        painter.setWorldMatrixEnabled(True)


def shaded(values: Floats) -> tuple[list[Key], Ints, list[Key]]:
    """Colours for numbers: the keys and kinds for `Points`, and a few keys for the legend."""
    known = np.isfinite(values)
    low, high = (float(values[known].min()), float(values[known].max())) if known.any() else (0.0, 0.0)
    scale = pg.colormap.get("viridis")
    levels = np.linspace(low, high, SHADES)
    keys = [Key(f"{level:.3g}", scale.mapToQColor(0.1 + 0.8 * i / SHADES), "o") for i, level in enumerate(levels)]
    shares = np.where(known, values - low, 0) / ((high - low) or 1)
    kinds = np.where(known, np.rint(shares * (SHADES - 1)), -1).astype(np.int32)
    return keys, kinds, [keys[i] for i in ((0, 8, 16, 23, 31) if high > low else (0,))]


class Marker:
    """A ring that points at one place."""

    def __init__(self, plot: Plot) -> None:
        self._item = plot.add(pg.ScatterPlotItem(size=13, pen=pg.mkPen(theme.current().text, width=2), brush=None))

    def move_to(self, x: float, y: float) -> None:
        self._item.setData(*(([x], [y]) if np.isfinite([x, y]).all() else ([], [])))


def placed(attribute: Attribute, values: Array, seed: int = 0, spread: float = 0.5) -> Floats:
    """Stored values as places on an axis. Rows with the same label are spread about it, or they would hide each other."""
    if not attribute.is_nominal:
        return values
    return np.where(
        attribute.missing(values), np.nan, values + spread * (np.random.default_rng(seed).random(len(values)) - 0.5)
    )


def row_details(data: Dataset, row: int, most: int = 14) -> str:
    """A row as the text of a tooltip, with its names and its class first."""
    first = sorted(range(len(data.attributes)), key=lambda j: (not data.attributes[j].is_string, j != data.class_index))
    lines = [f"{data.attributes[j].name}: {(data.text(row, j) or '?')[:60]}" for j in first[:most]]
    return "\n".join([f"Row {data.row_numbers[row]}", *lines, *(["…"] if len(first) > most else [])])
