"""Markers. pyqtgraph's scatter plot takes longer to set up than a picture to paint, and spoils them in SVG."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPaintEngine, QPainter, QPen, QPixmap

from saracura.runtime.arrays import Floats, Ints
from saracura_app.plots.items import Backdrop, in_pixels


class Stamp(NamedTuple):
    """A symbol, with its colours as 0xAARRGGBB."""

    symbol: str
    size: float
    fill: int = 0
    outline: int = 0
    weight: float = 1

    def draw(self, painter: QPainter, x: float, y: float) -> None:
        painter.save()
        painter.translate(x, y)
        painter.scale(self.size, self.size)
        painter.setPen(QPen(QColor.fromRgba(self.outline), self.weight / self.size))
        painter.setBrush(QColor.fromRgba(self.fill))
        painter.drawPath(pg.graphicsItems.ScatterPlotItem.Symbols[self.symbol])
        painter.restore()


class Stamps(Backdrop):
    """Markers, each with a kind that picks its stamp. In SVG and PDF they are shapes, and elsewhere cached pixels."""

    def __init__(self) -> None:
        super().__init__()
        self.clear()

    def clear(self) -> None:
        self.show_stamps(np.empty(0), np.empty(0), [])

    def show_stamps(self, x: Floats, y: Floats, stamps: Sequence[Stamp], kinds: Ints | None = None) -> None:
        self._x, self._y, self._stamps = x, y, stamps
        self._kinds = np.zeros(len(x), np.int32) if kinds is None else kinds
        self.update()

    def dataBounds(self, axis: int, **_: Any) -> tuple[float, float] | None:
        values = (self._x, self._y)[axis][np.isfinite(self._x) & np.isfinite(self._y)]
        return (float(values.min()), float(values.max())) if len(values) else None

    def paint(self, painter: QPainter, *_: Any) -> None:
        if not len(self._x):
            return
        with in_pixels(painter) as point:
            x, y = self._x * point.m11() + point.dx(), self._y * point.m22() + point.dy()
            area = point.mapRect(self.boundingRect()).adjusted(-10, -10, 10, 10)
            seen = (x > area.left()) & (x < area.right()) & (y > area.top()) & (y < area.bottom())
            x, y, kinds = x[seen], y[seen], self._kinds[seen].tolist()
            if painter.paintEngine().type() != QPaintEngine.Type.Raster:
                for across, down, kind in zip(x.tolist(), y.tolist(), kinds, strict=True):
                    self._stamps[kind].draw(painter, across, down)
                return
            sprites = {kind: _sprite(self._stamps[kind], painter.device().devicePixelRatioF()) for kind in set(kinds)}
            for across, down, kind in zip(x.tolist(), y.tolist(), kinds, strict=True):
                sprite, half = sprites[kind]
                painter.drawPixmap(QPointF(across - half, down - half), sprite)


@lru_cache(256)
def _sprite(stamp: Stamp, ratio: float) -> tuple[QPixmap, int]:
    """The stamp as pixels, and half their side."""
    half = int(stamp.size * 0.6 + stamp.weight) + 1
    sprite = QPixmap(round(2 * half * ratio), round(2 * half * ratio))
    sprite.setDevicePixelRatio(ratio)
    sprite.fill(Qt.GlobalColor.transparent)
    with QPainter(sprite) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        stamp.draw(painter, half, half)
    return sprite, half
