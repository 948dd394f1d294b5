"""The layers of a boundary plot, and the symbols of its legend."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QImage,
    QPainter,
    QPainterPath,
    QPainterPathStroker,
    QPen,
    QPixmap,
    QTransform,
)

from saracura.boundary.picture import Palette, Picture
from saracura.runtime.arrays import Array, Floats, Ints
from saracura_app.plots.points import Backdrop


class Regions(Backdrop):
    """A picture in its place on the plane, so that it follows a zoom until the next one comes."""

    def __init__(self) -> None:
        super().__init__()
        self._shown: tuple[Picture, Array] | None = None

    def show_picture(self, picture: Picture | None, palette: Palette | None) -> None:
        self._shown = (picture, picture.coloured(palette)) if picture and palette else None
        self.update()

    def paint(self, painter: QPainter, *_: Any) -> None:
        if not self._shown:
            return
        picture, pixels = self._shown
        (left, right), (bottom, top) = picture.view.x, picture.view.y
        place = painter.transform()
        area = QRectF(place.map(QPointF(left, top)), place.map(QPointF(right, bottom)))
        painter.setWorldTransform(QTransform())
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        # On whole pixels, the picture is copied and not resampled.
        painter.drawImage(
            QRect(area.topLeft().toPoint(), area.size().toSize()),
            pg.functions.ndarray_to_qimage(pixels, QImage.Format.Format_RGB32),
        )
        painter.setWorldTransform(place)


class Strokes(Backdrop):
    """Lines whose width grows with the resolution, as that of pyqtgraph's pens does not."""

    def __init__(self, width: float, connect: str) -> None:
        super().__init__()
        self._width, self._connect = width, connect
        self._paths: list[tuple[QPainterPath, QColor]] = []

    def show_lines(self, lines: Iterable[tuple[tuple[Floats, Floats], QColor]]) -> None:
        self._paths = [(pg.arrayToQPath(x, y, self._connect), colour) for (x, y), colour in lines]
        self.update()

    def paint(self, painter: QPainter, *_: Any) -> None:
        place = painter.transform()
        painter.setWorldTransform(QTransform())
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for path, colour in self._paths:
            painter.strokePath(place.map(path), QPen(colour, self._width))
        painter.setWorldTransform(place)


class Stamp(NamedTuple):
    """A symbol, with its colours as 0xAARRGGBB."""

    symbol: str
    size: float
    fill: int = 0
    outline: int = 0

    def draw(self, painter: QPainter, x: float, y: float) -> None:
        painter.save()
        painter.translate(x, y)
        painter.scale(self.size, self.size)
        painter.setPen(QPen(QColor.fromRgba(self.outline), 1 / self.size))
        painter.setBrush(QColor.fromRgba(self.fill))
        painter.drawPath(pg.graphicsItems.ScatterPlotItem.Symbols[self.symbol])
        painter.restore()


class Stamps(Backdrop):
    """Symbols that change at every frame. pyqtgraph's scatter plot takes longer to set up than a picture to paint."""

    def __init__(self) -> None:
        super().__init__()
        self._is_export = False
        self.clear()

    def clear(self) -> None:
        self.show_stamps(np.empty(0), np.empty(0), [])

    def show_stamps(self, x: Floats, y: Floats, stamps: Sequence[Stamp], kinds: Ints | None = None) -> None:
        self._x, self._y, self._stamps = x, y, stamps
        self._kinds = np.zeros(len(x), np.int32) if kinds is None else kinds
        self.update()

    def setExportMode(self, export: bool, *_: object) -> None:
        self._is_export = export

    def paint(self, painter: QPainter, *_: Any) -> None:
        if not len(self._x):
            return
        place = painter.transform()
        x, y = self._x * place.m11() + place.dx(), self._y * place.m22() + place.dy()
        area = place.mapRect(self.boundingRect()).adjusted(-10, -10, 10, 10)
        seen = (x > area.left()) & (x < area.right()) & (y > area.top()) & (y < area.bottom())
        points = zip(x[seen].tolist(), y[seen].tolist(), self._kinds[seen].tolist(), strict=True)
        painter.setWorldTransform(QTransform())
        if self._is_export:
            for across, down, kind in points:
                self._stamps[kind].draw(painter, across, down)
        else:
            sprites = [_sprite(stamp, painter.device().devicePixelRatioF()) for stamp in self._stamps]
            for across, down, kind in points:
                sprite, half = sprites[kind]
                painter.drawPixmap(round(across) - half, round(down) - half, sprite)
        painter.setWorldTransform(place)


@lru_cache(256)
def _sprite(stamp: Stamp, ratio: float) -> tuple[QPixmap, int]:
    """The stamp as pixels, and half their side."""
    half = int(stamp.size * 0.6) + 2
    sprite = QPixmap(round(2 * half * ratio), round(2 * half * ratio))
    sprite.setDevicePixelRatio(ratio)
    sprite.fill(Qt.GlobalColor.transparent)
    with QPainter(sprite) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        stamp.draw(painter, half, half)
    return sprite, half


def _stroked(width: float, *lines: tuple[float, float, float, float]) -> QPainterPath:
    path, stroker = QPainterPath(), QPainterPathStroker()
    for x0, y0, x1, y1 in lines:
        path.moveTo(x0, y0)
        path.lineTo(x1, y1)
    stroker.setWidth(width)
    return stroker.createStroke(path)


def _ring() -> QPainterPath:
    path = QPainterPath()
    for radius in (0.6, 0.49):
        path.addEllipse(QPointF(), radius, radius)
    return path


pg.graphicsItems.ScatterPlotItem.Symbols.update(
    cross=_stroked(0.13, (-0.4, -0.4, 0.4, 0.4), (-0.4, 0.4, 0.4, -0.4)),
    dashes=_stroked(0.12, (-0.6, 0, -0.2, 0), (0.25, 0, 0.65, 0)),
    hatching=_stroked(0.08, (-0.5, 0, 0, -0.5), (-0.5, 0.5, 0.5, -0.5), (0, 0.5, 0.5, 0)),
    ring=_ring(),
)
