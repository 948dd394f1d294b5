"""The picture in one cell of the scatter matrix."""

from functools import lru_cache

import numpy as np
from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from saracura.runtime.arrays import Floats
from saracura.stats.histogram import histogram
from saracura_app import theme
from saracura_app.plots.histogram import keys_of, sides
from saracura_app.plots.legend import missing_key
from saracura_app.plots.scatter.raster import mixed_order, paint_dots, pixel_colours, pixel_coordinates
from saracura_app.plots.scatter.styling import Styling

MAX_ROUND = 2000


class CellPainter:
    """Paints cells of one matrix, working out each attribute's coordinates only once."""

    def __init__(self, styling: Styling) -> None:
        self._styling, self._keys = styling, [*styling.keys, missing_key()]
        self._order = mixed_order(len(styling.data))
        self._kinds = styling.kinds[self._order]
        self._colours = pixel_colours(self._keys)[self._kinds]
        self._shares = lru_cache(24)(self._shares_of)

    def paint(self, painter: QPainter, area: QRect, across: int, up: int) -> None:
        painter.save()
        painter.setClipRect(area)
        painter.fillRect(area, QColor(theme.current().stripe))
        painter.setPen(QColor(theme.current().line))
        painter.drawRect(area.adjusted(0, 0, -1, -1))
        if across == up:
            self._histogram(painter, area, across)
        else:
            self._points(painter, area, self._shares(across, 0), self._shares(up, 1))
        painter.restore()

    def _shares_of(self, j: int, seed: int) -> Floats:
        coordinates, (low, high) = self._styling.coordinates(j, seed)
        return (coordinates[self._order] - low) / (high - low)

    def _points(self, painter: QPainter, area: QRect, x: Floats, y: Floats) -> None:
        width, height, size = area.width(), area.height(), self._styling.size
        if len(x) > MAX_ROUND:
            coordinates = pixel_coordinates(x, width, 0, width), pixel_coordinates(y, -height, height, height)
            paint_dots(painter, area, *coordinates, self._colours, size * 0.6)
            return
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        known = np.isfinite(x) & np.isfinite(y)
        width_of_pen = size * (0.55 if len(x) < 300 else 0.4)
        # The classes take turns, so that the last does not cover the others.
        for turn in np.array_split(np.flatnonzero(known), 1 + len(x) // 150):
            for kind in np.unique(self._kinds[turn]).tolist():
                rows = turn[self._kinds[turn] == kind]
                painter.setPen(QPen(theme.faded(self._keys[kind].colour, 0.8), width_of_pen, c=Qt.PenCapStyle.RoundCap))
                painter.drawPointsNp(area.left() + x[rows] * width, area.top() + (1 - y[rows]) * height)

    def _histogram(self, painter: QPainter, area: QRect, j: int) -> None:
        data = self._styling.data.with_class(self._styling.colour)
        bars = histogram(data, j)
        if not bars.heights.any():
            return
        lefts, rights = sides(bars)
        scale = 0.88 * area.width() / (rights[-1] - lefts[0])
        tops = np.cumsum(bars.heights, axis=1) * (0.9 * area.height() / bars.heights.sum(axis=1).max())
        # The tallest stack goes first, and each lower one covers its foot.
        for key, heights in reversed(list(zip(keys_of(bars, data), tops.T, strict=True))):
            for left, right, height in zip(lefts, rights, heights, strict=True):
                start = area.left() + 0.06 * area.width() + (left - lefts[0]) * scale
                width = max((right - left) * scale - 1, 1)
                painter.fillRect(QRectF(start, area.bottom() - height, width, height), key.colour)
