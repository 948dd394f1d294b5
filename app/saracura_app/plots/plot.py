"""The one plot: axes with titles, a legend, tooltips and export, in the colours of the theme."""

import html
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from PySide6.QtCore import QEvent, QObject, QPoint, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QMouseEvent, QPainter
from PySide6.QtWidgets import QToolTip, QWidget

from saracura.data import Attribute, Kind
from saracura_app import theme
from saracura_app.plots.export import export_button, picture_bytes, save_picture
from saracura_app.plots.legend import Key, Legend
from saracura_app.widgets.basics import ElidedLabel, button, column, row, tip

pg.setConfigOptions(imageAxisOrder="row-major", antialias=True)

Span = tuple[float, float]


class Plot(QWidget):
    """Draw with the methods here, or add pyqtgraph items to `item`. Set `describe` to give tooltips."""

    def __init__(self, title: str, zoom: bool = True, heading: bool = True) -> None:
        super().__init__()
        self.describe: Callable[[float, float], str] | None = None
        """The tooltip at a place, given in the data's units."""
        self.canvas = pg.GraphicsLayoutWidget()
        self.canvas.setAccessibleName(title)
        self.canvas.setMinimumSize(160, 120)
        self.canvas.ci.setContentsMargins(0, 4, 8, 0)
        self.axes = {side: Axis(side) for side in ("bottom", "left")}
        self.item = self.canvas.addPlot(0, 0, axisItems=self.axes, enableMenu=False)
        self.item.hideButtons()
        self.item.setMouseEnabled(zoom, zoom)
        self.legend = Legend()
        self.canvas.ci.layout.addItem(self.legend, 1, 0)
        self.heading = ElidedLabel(title if heading else "", "heading")
        self._home: tuple[Any, Any] = (None, None)
        self._reset = button("Reset zoom", self.reset_zoom, "link")
        self.tools = row((self.heading, 1), self._reset, export_button(self, title, self.save), gap=2)
        column(self.tools, (self.canvas, 1), parent=self, gap=2)
        self._reset.hide()
        self.item.vb.sigRangeChangedManually.connect(self._reset.show)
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

    def set_range(self, x: Span | None = None, y: Span | None = None, zoomed: QRectF | None = None) -> None:
        """The view to return to and, unless `zoomed`, to start from. An axis with no range fits what is drawn."""
        self._home = (x, y)
        self.reset_zoom()
        if zoomed:
            self.item.setRange(zoomed, padding=0)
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
        """A curve, broken wherever a value is NaN. Move it later with its `setData(x, y)`."""
        pen = pg.mkPen(colour, width=width, style=Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine)
        return self.add(pg.PlotCurveItem(np.asarray(x, float), np.asarray(y, float), pen=pen, connect="finite"))

    def bars(self, x0: ArrayLike, x1: ArrayLike, y0: ArrayLike, y1: ArrayLike, colour: QColor | str) -> Any:
        """Rectangles, by their edges. A single number serves for all of them."""
        left, right, low, high = np.broadcast_arrays(*(np.atleast_1d(each).astype(float) for each in (x0, x1, y0, y1)))
        pen = pg.mkPen(theme.current().surface, width=0.5) if len(left) < 100 else pg.mkPen(None)
        return self.add(pg.BarGraphItem(x0=left, x1=right, y0=low, y1=high, brush=colour, pen=pen))

    def rule(self, at: float, vertical: bool = True, dragged: Callable[[float], object] | None = None) -> Any:
        """A line across the plot, which the user can drag if `dragged` is given. Move it with its `setValue`."""
        colours = theme.current()
        pen = pg.mkPen(colours.accent if dragged else colours.faint, width=2 if dragged else 1)
        pen.setStyle(Qt.PenStyle.DashLine)
        line = pg.InfiniteLine(
            at, 90 if vertical else 0, pen, bool(dragged), hoverPen=pg.mkPen(colours.accent, width=4)
        )
        if dragged:
            line.sigDragged.connect(lambda: dragged(line.value()))
            line.setCursor(Qt.CursorShape.SplitHCursor if vertical else Qt.CursorShape.SplitVCursor)
        self.item.addItem(line, ignoreBounds=True)
        return line

    def text(self, x: float, y: float, text: str, anchor: tuple[float, float] = (0.5, 0.5)) -> Any:
        item = pg.TextItem(text, theme.current().text, anchor=anchor)
        item.setPos(x, y)
        return self.add(item)

    def add(self, item: Any) -> Any:
        self.item.addItem(item)
        return item

    def save(self, path: Path) -> None:
        save_picture(path, self.canvas.viewport().size(), self._draw)

    def picture(self, suffix: str = ".png") -> bytes:
        # Axes find the room that they need only by being painted.
        for _ in range(2):
            self.grab()
            self.item.layout.activate()
            self.canvas.ci.layout.activate()
        return picture_bytes(suffix, self.canvas.viewport().size(), self._draw)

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

    def _draw(self, painter: QPainter, area: QRectF) -> None:
        scene = self.canvas.scene()
        # Told that it is an export, pyqtgraph draws markers as shapes rather than from cached pixels.
        items = [item for item in scene.items() if hasattr(item, "setExportMode")]
        for item in items:
            item.setExportMode(True, {"antialias": True, "painter": painter, "resolutionScale": 1.0})
        scene.prepareForPaint()
        self.canvas.render(painter, area, self.canvas.viewport().rect())
        for item in items:
            item.setExportMode(False)

    def _colour(self) -> None:
        self.canvas.setBackground(theme.current().surface)
        for axis in self.axes.values():
            axis.setPen(theme.current().border)
            axis.setTextPen(theme.current().muted)


class Axis(pg.AxisItem):  # type: ignore[misc]
    """Numbers, dates or labels."""

    def __init__(self, side: str) -> None:
        self.attribute = Attribute("")
        super().__init__(side, maxTickLength=4)
        self.enableAutoSIPrefix(False)
        self.setStyle(maxTickLevel=1, tickTextOffset=4, hideOverlappingLabels=False)

    def show_attribute(self, attribute: Attribute | str) -> None:
        self.attribute = Attribute(attribute) if isinstance(attribute, str) else attribute
        self.setLabel(html.escape(self.attribute.name[:80]), color=theme.current().muted)
        self.picture = None

    def tickValues(self, low: float, high: float, pixels: float) -> Any:
        low, high = sorted((low, high))
        if self.attribute.is_nominal:
            first, last = max(int(np.ceil(low)), 0), min(int(high // 1), len(self.attribute.labels) - 1)
            widest = max((len(text) for text in self.attribute.labels[first : last + 1][:200]), default=1)
            needed = 15 if self.orientation == "left" else 7 * min(widest, 12) + 10
            stride = max(1, int(np.ceil(needed * (high - low) / max(pixels, 1))))
            return [(stride, list(range(first, last + 1, stride)))]
        if self.attribute.kind is Kind.DATE:
            units = (1e3, 1e4, 6e4, 6e5, 36e5, 216e5, 864e5)
            wanted = (high - low) * (50 if self.orientation == "left" else 140) / max(pixels, 1)
            step = next((unit for unit in units if unit >= wanted), np.ceil(wanted / 864e5) * 864e5)
            return [(step, np.arange(np.ceil(low / step) * step, high, step).tolist())]
        return super().tickValues(low, high, pixels)

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> Any:
        if self.attribute.kind is Kind.DATE:
            return [self.attribute.text(value) for value in values]
        if not self.attribute.is_nominal:
            return super().tickStrings(values, scale, spacing)
        low, high = sorted(self.range)
        room = 230 if self.orientation == "left" else self.width() * spacing / max(high - low, 1e-9) - 6
        metrics = QFontMetrics(self.font())
        texts = (" ".join(self.attribute.labels[int(value)].split()) for value in values)
        return [metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, int(min(room, 300))) for text in texts]
