"""What plots are drawn with: pyqtgraph's items, mended for fine screens and for SVG.

Its pens count the device's pixels, whatever the scale. In SVG that takes a feature which many programs lack, and leaves
coordinates in the data's units, cut to six digits. So for SVG these items work out their own on the page.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QBrush, QPaintEngine, QPainter, QPainterPath, QPen, QTransform

from saracura.runtime.arrays import Floats

MAX_JOINED, MAX_WIDENED = 12, 3000


@contextmanager
def in_pixels(painter: QPainter) -> Iterator[QTransform]:
    """Paint in pixels inside a `with` block, which gives the transform from the data's units."""
    point = painter.transform()
    painter.setWorldTransform(QTransform())
    yield point
    painter.setWorldTransform(point)


class Backdrop(pg.GraphicsObject):  # type: ignore[misc]
    """An item that fills whatever is in view."""

    def boundingRect(self) -> QRectF:
        return QRectF(self.viewRect() or QRectF())

    def viewTransformChanged(self) -> None:
        super().viewTransformChanged()
        self.prepareGeometryChange()


class Curve(pg.PlotCurveItem):  # type: ignore[misc]
    def __init__(self, x: Floats, y: Floats, pen: QPen) -> None:
        super().__init__(x, y, pen=pen, connect="finite")
        self._pen, is_opaque = pen, pen.color().alpha() == 255
        # Qt takes seconds over a crowd of wide lines that cross, so long curves and see-through ones stay fine.
        self._widens = is_opaque and len(x) <= MAX_WIDENED
        # Piece by piece is many times quicker, and the joints show only in dashed and see-through lines.
        if is_opaque and pen.style() == Qt.PenStyle.SolidLine and pen.widthF() > 1 and len(x) > MAX_JOINED:
            self.setSegmentedLineMode("on")

    def paint(self, painter: QPainter, *rest: Any) -> None:
        if is_svg(painter):
            _draw_on_page(painter, self.getPath(), self._pen)
        else:
            ratio = painter.device().devicePixelRatioF() if self._widens else 1
            self.opts["pen"].setWidthF(self._pen.widthF() * ratio)
            super().paint(painter, *rest)


class Bars(pg.BarGraphItem):  # type: ignore[misc]
    def paint(self, painter: QPainter, *rest: Any) -> None:
        if is_svg(painter):
            _draw_on_page(painter, self.shape(), self.opts["pen"], pg.mkBrush(self.opts["brush"]))
        else:
            super().paint(painter, *rest)


class Rule(pg.InfiniteLine):  # type: ignore[misc]
    def paint(self, painter: QPainter, *rest: Any) -> None:
        if is_svg(painter):
            path, extent = QPainterPath(), self.boundingRect()
            path.moveTo(extent.left(), 0)
            path.lineTo(extent.right(), 0)
            _draw_on_page(painter, path, self.pen)
        else:
            super().paint(painter, *rest)


def is_svg(painter: QPainter) -> bool:
    return painter.paintEngine().type() == QPaintEngine.Type.SVG


def _draw_on_page(painter: QPainter, path: QPainterPath, pen: QPen, brush: QBrush | None = None) -> None:
    with in_pixels(painter) as point:
        painter.setPen(pen)
        painter.setBrush(brush or QBrush())
        painter.drawPath(point.map(path))
