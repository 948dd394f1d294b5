"""The layers of a boundary plot, and the symbols of its legend."""

from collections.abc import Iterable
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRect, QRectF
from PySide6.QtGui import (
    QColor,
    QImage,
    QPainter,
    QPainterPath,
    QPainterPathStroker,
    QPen,
)

from saracura.boundary.picture import Palette, Picture
from saracura.runtime.arrays import Array, Floats
from saracura_app.plots.items import Backdrop, in_pixels


class Regions(Backdrop):
    """A picture at its coordinates on the plane, so that it follows a zoom until the next one comes."""

    def __init__(self) -> None:
        super().__init__()
        self._shown: tuple[Picture, Array] | None = None

    def show_picture(self, picture: Picture | None, palette: Palette | None) -> None:
        self._shown = (picture, picture.to_argb(palette)) if picture and palette else None
        self.update()

    def paint(self, painter: QPainter, *_: Any) -> None:
        if not self._shown:
            return
        picture, pixels = self._shown
        (left, right), (bottom, top) = picture.view.x, picture.view.y
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        with in_pixels(painter) as point:
            area = QRectF(point.map(QPointF(left, top)), point.map(QPointF(right, bottom)))
            # On whole pixels, the picture is copied and not resampled.
            image = pg.functions.ndarray_to_qimage(pixels, QImage.Format.Format_RGB32)
            painter.drawImage(QRect(area.topLeft().toPoint(), area.size().toSize()), image)


class Strokes(Backdrop):
    """Lines that change at every frame."""

    def __init__(self, width: float, connect: str) -> None:
        super().__init__()
        self._width, self._connect = width, connect
        self._paths: list[tuple[QPainterPath, QColor]] = []

    def show_lines(self, lines: Iterable[tuple[tuple[Floats, Floats], QColor]]) -> None:
        self._paths = [(pg.arrayToQPath(x, y, self._connect), colour) for (x, y), colour in lines]
        self.update()

    def paint(self, painter: QPainter, *_: Any) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        with in_pixels(painter) as point:
            for path, colour in self._paths:
                painter.strokePath(point.map(path), QPen(colour, self._width))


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
