"""What a boundary plot draws beneath its points, and the symbols of its legend."""

from collections.abc import Sequence
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRect, QRectF
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPainterPathStroker, QPolygonF

from saracura.boundary.picture import Palette, Picture
from saracura.data import Dataset
from saracura.runtime.arrays import Array, Floats
from saracura_app import theme


class _Backdrop(pg.GraphicsObject):  # type: ignore[misc]
    """Fills whatever is in view."""

    def boundingRect(self) -> QRectF:
        return QRectF(self.viewRect() or QRectF())

    def viewTransformChanged(self) -> None:
        super().viewTransformChanged()
        self.prepareGeometryChange()


class Regions(_Backdrop):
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
        painter.setWorldMatrixEnabled(False)
        # On whole pixels, the picture is copied and not resampled.
        painter.drawImage(
            QRect(area.topLeft().toPoint(), area.size().toSize()),
            pg.functions.ndarray_to_qimage(pixels, QImage.Format.Format_RGB32),
        )
        painter.setWorldMatrixEnabled(True)


class Hulls(_Backdrop):
    def __init__(self) -> None:
        super().__init__()
        self._shapes: list[tuple[QPolygonF, QColor]] = []

    def show_hulls(self, hulls: Sequence[tuple[Floats, Floats]], data: Dataset) -> None:
        shapes = [pg.functions.arrayToQPolygonF(x, y) for x, y in hulls]
        self._shapes = list(zip(shapes, theme.class_colours(data.class_attribute), strict=True)) if hulls else []
        self.update()

    def paint(self, painter: QPainter, *_: Any) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for shape, colour in self._shapes:
            painter.setPen(pg.mkPen(colour, width=2))
            painter.setBrush(theme.faded(colour, 0.12))
            painter.drawPolygon(shape)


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
