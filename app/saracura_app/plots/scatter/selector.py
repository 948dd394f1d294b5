"""Selecting points on a plot by dragging a rectangle or a lasso around them."""

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPen, QPolygonF
from PySide6.QtWidgets import QGraphicsPolygonItem

from saracura.runtime.arrays import Bools, Floats
from saracura_app import theme
from saracura_app.plots.plot import Plot
from saracura_app.plots.scatter.raster import pixel_coordinates

PRESSES = (QEvent.Type.MouseButtonPress, QEvent.Type.MouseButtonDblClick)


class Selector(QObject):
    """While `shape` is "rectangle" or "lasso", a drag with the left button outlines an area rather than panning."""

    outlined = Signal(bool)
    """An outline is complete. The flag says whether Shift was held, to add to the selection."""

    def __init__(self, plot: Plot) -> None:
        super().__init__(plot)
        self.shape = ""
        self._plot = plot
        self._path: list[QPointF] = []
        self._outline = QGraphicsPolygonItem()
        self._outline.setZValue(1000)
        self._outline.hide()
        plot.canvas.setRenderHint(QPainter.RenderHint.Antialiasing)
        plot.canvas.scene().addItem(self._outline)
        plot.canvas.viewport().installEventFilter(self)

    def inside(self, x: Floats, y: Floats) -> Bools:
        """Which points lie within the last outline. It is filled in at the screen's resolution and then looked up."""
        view = self._plot.item.vb
        area = self._outline.polygon().boundingRect().intersected(view.sceneBoundingRect()).toAlignedRect()
        mask = QImage(area.width() + 2, area.height() + 2, QImage.Format.Format_RGB32)
        mask.fill(Qt.GlobalColor.black)
        with QPainter(mask) as painter:
            painter.setClipRect(1, 1, area.width(), area.height())
            painter.translate(1 - area.left(), 1 - area.top())
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(Qt.GlobalColor.white)
            painter.drawPolygon(self._outline.polygon(), Qt.FillRule.WindingFill)
        filled = np.frombuffer(mask.constBits(), np.uint32).reshape(mask.height(), mask.width()) & 1 == 1
        point = view.childGroup.sceneTransform()
        across = pixel_coordinates(x, point.m11(), point.dx() - area.left(), area.width())
        found: Bools = filled[pixel_coordinates(y, point.m22(), point.dy() - area.top(), area.height()), across]
        return found

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not (isinstance(event, QMouseEvent) and self.shape):
            return False
        point = self._plot.canvas.mapToScene(event.position().toPoint())
        if event.type() in PRESSES and event.button() == Qt.MouseButton.LeftButton:
            self._path = [point]
            self._outline.setPen(QPen(QColor(theme.current().accent), 1.5))
            self._outline.setBrush(theme.faded(theme.current().accent, 0.12))
        elif not self._path:
            return False
        self._path.append(point)
        is_box = self.shape == "rectangle"
        self._outline.setPolygon(QPolygonF(QRectF(self._path[0], point)) if is_box else QPolygonF(self._path))
        self._outline.setVisible(event.type() != QEvent.Type.MouseButtonRelease)
        if event.type() == QEvent.Type.MouseButtonRelease:
            self._path = []
            self.outlined.emit(bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier))
        return True
