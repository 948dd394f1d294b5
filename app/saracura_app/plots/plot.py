"""The one plot: axes with titles, a legend, tooltips and export, in the colours of the theme."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from PySide6.QtCore import QEvent, QObject, QPoint, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter
from PySide6.QtWidgets import QToolTip, QWidget

from saracura.compute.jobs import Job
from saracura.data import Attribute
from saracura.runtime.messages import tr, translate
from saracura_app import theme
from saracura_app.plots.axis import Axis
from saracura_app.plots.export import Draw, export_button, make_picture_job, picture_bytes
from saracura_app.plots.items import Bars, Curve, Rule
from saracura_app.plots.legend import MAX_ON_PAPER, Key, KeyLines, Legend
from saracura_app.plots.pointer import KeyboardCursor
from saracura_app.widgets.basics import ElidedLabel, button, column, row, tip

pg.setConfigOptions(imageAxisOrder="row-major", antialias=True)

Span = tuple[float, float]
BORDER = 10


class Plot(QWidget):
    """Draw with the methods here, or add pyqtgraph items to `item`. Set `describe` to give tooltips."""

    zoomed = Signal()
    """The user has zoomed, panned or gone back to the whole."""

    def __init__(self, title: str, zoom: bool = True, heading: bool = True) -> None:
        super().__init__()
        self.describe: Callable[[float, float], str] | None = None
        """The tooltip at a point, given in the data's units."""
        self.canvas = pg.GraphicsLayoutWidget()
        self.canvas.setAccessibleName(translate(title))
        self.canvas.setMinimumSize(160, 120)
        self.canvas.ci.setContentsMargins(0, 6, 16, 0)
        self.axes = {side: Axis(side) for side in ("bottom", "left")}
        self.item = self.canvas.addPlot(0, 0, axisItems=self.axes, enableMenu=False)
        self.item.hideButtons()
        self.item.setMouseEnabled(zoom, zoom)
        self.legend = Legend()
        self.canvas.ci.layout.addItem(self.legend, 1, 0)
        self.heading = ElidedLabel(title if heading else "", "heading")
        self._home: tuple[Any, Any] = (None, None)
        self._reset = button(tr("Reset zoom"), self.reset_zoom, "link")
        self.tools = row((self.heading, 1), self._reset, export_button(self, title, self.export), gap=2)
        column(self.tools, (self.canvas, 1), parent=self, gap=2)
        self.pointer = KeyboardCursor(self.canvas, self.item.vb)
        self._reset.hide()
        self.item.vb.sigRangeChangedManually.connect(self._reset.show)
        for signal in (self.item.vb.sigRangeChangedManually, self._reset.clicked):
            signal.connect(lambda *_: self.zoomed.emit())
        self.canvas.viewport().installEventFilter(self)
        theme.events.changed.connect(self._colour)
        self._colour()

    def reset(self, x: Attribute | str = "", y: Attribute | str = "", keys: Sequence[Key] = ()) -> None:
        """Start a new picture. An axis is a title, or an attribute whose labels or dates become its ticks."""
        self.item.clear()
        self.describe = None
        self.axes["bottom"].show_attribute(x)
        self.axes["left"].show_attribute(y)
        self.legend.set_keys(keys)
        self.set_range()

    def say(self, text: str) -> None:
        """Put a text where the picture would be."""
        self.text(0.5, 0.5, text)
        self.set_range((0, 1), (0, 1))
        for axis in self.axes.values():
            axis.show_attribute(Attribute.nominal(axis.attribute.name, ()))

    def set_range(self, x: Span | None = None, y: Span | None = None) -> None:
        """The view to start from and return to. An axis with no range fits what is drawn."""
        self._home = (x, y)
        self.reset_zoom()

    def zoom_to(self, area: QRectF | None) -> None:
        """Take on a `zoomed_range`."""
        if area is None:
            self.reset_zoom()
        else:
            self.item.setRange(area, padding=0)
            self._reset.show()

    def zoomed_range(self) -> QRectF | None:
        """What is in view, if the user has zoomed or panned."""
        return None if self._reset.isHidden() else QRectF(self.item.vb.viewRect())

    def reset_zoom(self) -> None:
        x, y = self._home
        self.item.enableAutoRange(x=x is None, y=y is None)
        if x or y:
            self.item.setRange(xRange=x, yRange=y, padding=0.02)
        self._reset.hide()

    def line(self, x: ArrayLike, y: ArrayLike, colour: QColor | str, width: float = 2, dashed: bool = False) -> Any:
        """A curve, broken wherever a value is NaN."""
        pen = pg.mkPen(colour, width=width, style=Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine)
        return self.add(Curve(np.asarray(x, float), np.asarray(y, float), pen))

    def bars(self, x0: ArrayLike, x1: ArrayLike, y0: ArrayLike, y1: ArrayLike, colour: QColor | str) -> Any:
        """Rectangles, by their edges. A single number serves for all of them."""
        left, right, low, high = np.broadcast_arrays(*(np.atleast_1d(each).astype(float) for each in (x0, x1, y0, y1)))
        pen = pg.mkPen(theme.current().surface, width=0.5) if len(left) < 100 else pg.mkPen(None)
        return self.add(Bars(x0=left, x1=right, y0=low, y1=high, brush=colour, pen=pen))

    def rule(self, at: float, vertical: bool = True, dragged: Callable[[float], object] | None = None) -> Any:
        """A line across the plot, which the user can drag if `dragged` is given. Move it with its `setValue`."""
        colours, width = theme.current(), (2 if dragged else 1) * self.devicePixelRatioF()
        pen = pg.mkPen(colours.accent if dragged else colours.faint, width=width, style=Qt.PenStyle.DashLine)
        hovered = pg.mkPen(colours.accent, width=2 * width)
        line = Rule(at, 90 if vertical else 0, pen, bool(dragged), hoverPen=hovered)
        if dragged:
            line.sigDragged.connect(lambda: dragged(line.value()))
            line.setCursor(Qt.CursorShape.SplitHCursor if vertical else Qt.CursorShape.SplitVCursor)
        self.item.addItem(line, ignoreBounds=True)
        return line

    def text(self, x: float, y: float, text: str, anchor: tuple[float, float] = (0.5, 0.5)) -> Any:
        item = pg.TextItem(translate(text), theme.current().text, anchor=anchor)
        item.setPos(x, y)
        return self.add(item)

    def add(self, item: Any) -> Any:
        self.item.addItem(item)
        return item

    def export(self, path: Path) -> Job[None] | None:
        return make_picture_job(path, *self.on_paper())

    def picture(self, suffix: str = ".png") -> bytes:
        # Axes find the room that they need only by being painted.
        for _ in range(2):
            self.grab()
            self.item.layout.activate()
            self.canvas.ci.layout.activate()
        return picture_bytes(suffix, *self.on_paper())

    def on_paper(self) -> tuple[QSize, Draw]:
        """The picture for an export. It has the keys that the legend had no room for, too."""

        def draw(painter: QPainter, area: QRectF) -> None:
            painter.save()
            painter.fillRect(area, QColor(theme.current().surface))
            painter.translate(area.topLeft() + QPointF(BORDER, BORDER))
            self._render(painter)
            painter.translate(0, top)
            keys.paint(painter)
            painter.restore()

        width, top = self.canvas.viewport().width(), round(self.legend.y())
        keys = KeyLines(self.legend.keys, width, MAX_ON_PAPER)
        return QSize(width + 2 * BORDER, top + keys.height + 2 * BORDER), draw

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QMouseEvent) and event.type() == QEvent.Type.MouseMove and not event.buttons():
            self._hover(event.position().toPoint())
        # The scene would answer this with an empty tooltip, and so hide ours.
        return event.type() == QEvent.Type.ToolTip

    def _hover(self, at: QPoint) -> None:
        place, text = self.canvas.mapToScene(at), ""
        if self.describe and self.item.vb.sceneBoundingRect().contains(place):
            point = self.item.vb.mapSceneToView(place)
            text = self.describe(point.x(), point.y())
        QToolTip.showText(self.canvas.mapToGlobal(at), tip(text), self.canvas)

    def _render(self, painter: QPainter) -> None:
        """All but the legend."""
        scene, whole = self.canvas.scene(), self.canvas.viewport().rect()
        self.legend.setOpacity(0)
        scene.prepareForPaint()
        self.canvas.render(painter, QRectF(whole), whole)
        self.legend.setOpacity(1)

    def _colour(self) -> None:
        self.canvas.setBackground(theme.current().surface)
        for axis in self.axes.values():
            axis.setPen(theme.current().faint)
            axis.setTextPen(theme.current().muted)
