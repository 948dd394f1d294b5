"""A classifier's regions with the training points on top, and the mouse's events among them."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPointF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent

from saracura.boundary.edits import Pointer
from saracura.boundary.painting import Painting
from saracura.boundary.picture import Colour, Palette
from saracura.boundary.plane import Plane, Viewport
from saracura.data import Dataset
from saracura.runtime.arrays import Ints
from saracura.runtime.messages import tr
from saracura_app import theme
from saracura_app.plots.boundary.items import Regions, Strokes
from saracura_app.plots.export import Draw
from saracura_app.plots.legend import Key, class_keys, missing_key
from saracura_app.plots.plot import Plot
from saracura_app.plots.scatter.points import MAX_MARKERS, Points
from saracura_app.plots.scatter.stamps import Stamp, Stamps

FEW_POINTS = 400


@dataclass(frozen=True)
class Layers:
    """What is drawn over the regions."""

    points: bool = True
    errors: bool = True
    support: bool = True
    margins: bool = True
    hulls: bool = False


class BoundaryPlot(Plot):
    view_changed = Signal()
    export_asked = Signal(object)
    """A path. An export needs a sharper picture first, and takes in the plot beside this one."""
    pressed = Signal(object, bool)
    """Gives a Pointer, and whether it was the right button. A listener that takes the gesture sets `is_held`."""
    dragged = Signal(object)
    released = Signal()
    hovered = Signal(object)
    """Gives a Pointer, or None once the mouse has left."""

    def __init__(self) -> None:
        self.is_held = False
        super().__init__(tr("Boundary"), heading=False)
        self.data, self.plane = Dataset.build([], []), Plane("", "")
        self.layers = Layers()
        self.painting: Painting | None = None
        self._painted = self.data
        self.has_margins = False
        self.axes["left"].setWidth(52)
        self.item.vb.setBorder(theme.current().line)
        self.item.vb.disableAutoRange()
        self._regions = self._layer(Regions(), -3)
        self._hulls = self._layer(Strokes(2, "all"), -2)
        self._margins = self._layer(Strokes(1, "pairs"), -1)
        self._points, self._support, self._errors, self._brush = (self._layer(Stamps(), z) for z in range(4))
        self._crowd: Points | None = None
        self.item.vb.sigRangeChanged.connect(lambda: self.view_changed.emit())
        self.item.vb.sigResized.connect(lambda: self.view_changed.emit())
        theme.events.changed.connect(self.redraw)

    def view(self, scale: float = 0) -> Viewport:
        """What is in sight, in the pixels of the screen or at another scale."""
        scale, box = scale or self.devicePixelRatioF(), self.item.vb
        x, y = box.viewRange()
        width, height = (max(2, round(side * scale)) for side in (box.width(), box.height()))
        return Viewport((x[0], x[1]), (y[0], y[1]), width, height, max(1, round(scale)))

    def show_axes(self, data: Dataset, plane: Plane, square: bool = False) -> None:
        """Start again, with every point in view. A `square` plot has the same units on both axes."""
        self.is_held = False
        self.show_painting(None, data)
        self._name_axes(data, plane)
        box, (x, y) = self.item.vb, plane.home(data)
        box.setAspectLocked(square)
        # Zooming stops well before numbers run out of digits.
        min_range = [max(high - low, abs(low), abs(high)) * 1e-9 for low, high in (x, y)]
        max_range = [(high - low) * 1e4 for low, high in (x, y)]
        box.setLimits(minXRange=min_range[0], minYRange=min_range[1], maxXRange=max_range[0], maxYRange=max_range[1])
        self.set_range(x, y)

    def show_points(self, data: Dataset, plane: Plane, layers: Layers) -> None:
        self.data, self.plane, self.layers = data, plane, layers
        self._points.clear()
        if self._crowd:
            self.item.removeItem(self._crowd.item)
            self._crowd = None
        keys, (x, y), colours = class_keys(data.class_attribute), plane.coordinates(data), theme.current()
        if layers.points and np.count_nonzero(np.isfinite(x + y)) > MAX_MARKERS:
            self._crowd = Points(self, x, y, keys, data.target, 7)
        elif layers.points:
            # A point lies on ground of its own colour, so it needs an outline. The last key is for a missing class.
            outline = theme.faded(colours.text, 0.6 if len(data) <= FEW_POINTS else 0.3).rgba()
            shapes = [*keys, missing_key()]
            stamps = [Stamp(key.symbol, self._point_size, key.colour.rgba(), outline) for key in shapes]
            self._points.show_stamps(x, y, stamps, data.target)
        self._list_keys()

    def show_painting(self, painting: Painting | None, data: Dataset) -> None:
        """Show the picture of a model that was fitted to `data`, which may be a moment behind the points."""
        self.painting, self._painted = painting, data
        colours, layers = theme.current(), self.layers
        picture, marks = (painting.picture, painting.marks) if painting else (None, None)
        self.has_margins = marks.support is not None if marks else self.has_margins
        self._regions.show_picture(picture, palette(data) if picture else None)
        hulls = painting.hulls if painting and layers.hulls else ()
        self._hulls.show_lines(zip(hulls, theme.class_colours(data.class_attribute), strict=True) if hulls else ())
        dashes = [picture.margins] if picture and layers.margins else []
        self._margins.show_lines((each, theme.faded(colours.text, 0.8)) for each in dashes)
        support = marks.support if marks and layers.support else None
        self._mark(
            self._support, support, Stamp("o", self._point_size + 8, outline=theme.faded(colours.text, 0.45).rgba())
        )
        wrong = marks.wrong if marks and layers.errors else None
        self._mark(self._errors, wrong, Stamp("cross", self._point_size + 4, QColor(colours.text).rgba()))
        self._list_keys()

    def show_brush(self, pointer: Pointer | None, reach: float) -> None:
        """Show a ring of this many pixels around the pointer."""
        if pointer and reach:
            ring = Stamp(
                "o", 2 * reach, theme.faded(theme.current().text, 0.07).rgba(), QColor(theme.current().muted).rgba()
            )
            self._brush.show_stamps(np.array([pointer.x]), np.array([pointer.y]), [ring])
        self._brush.setVisible(bool(pointer and reach))

    def redraw(self) -> None:
        if self.data.attributes:
            self.item.vb.setBorder(theme.current().line)
            self._name_axes(self.data, self.plane)
            self.show_points(self.data, self.plane, self.layers)
            self.show_painting(self.painting, self._painted)

    def pixel_of(self, x: float, y: float) -> QPointF:
        """Where a point of the plane is in the canvas."""
        point: QPointF = self.canvas.viewportTransform().map(self.item.vb.mapViewToScene(QPointF(x, y)))
        return point

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if kind == QEvent.Type.Leave:
            self.hovered.emit(None)
        if not isinstance(event, QMouseEvent):
            return super().eventFilter(watched, event)
        pointer, inside = self._pointer_at(event.position())
        if self.is_held:
            # A dialog may have taken the release, so any event with no button down ends the gesture.
            if not event.buttons():
                self.is_held = False
                self.released.emit()
                self._list_keys()
            elif kind == QEvent.Type.MouseMove:
                self.dragged.emit(pointer)
            return True
        if kind == QEvent.Type.MouseMove:
            if not event.buttons():
                self.hovered.emit(pointer if inside else None)
        elif kind != QEvent.Type.MouseButtonRelease and inside and event.button() != Qt.MouseButton.MiddleButton:
            self.pressed.emit(pointer, event.button() == Qt.MouseButton.RightButton)
        return self.is_held

    def export(self, path: Path) -> None:
        self.export_asked.emit(path)

    def on_paper(self) -> tuple[QSize, Draw]:
        self._brush.hide()
        return super().on_paper()

    def link(self, other: "BoundaryPlot") -> None:
        """Have each of the two show what the other is zoomed to."""
        for one, follower in ((self, other), (other, self)):
            one.zoomed.connect(partial(follower._zoom_like, one))
            one.legend.geometryChanged.connect(partial(follower._line_up, one))
            follower._line_up(one)

    def _line_up(self, other: "BoundaryPlot") -> None:
        """Leave as much room for the legend as the other does, so that both pictures have one size."""
        self.canvas.ci.layout.setRowMinimumHeight(1, other.legend.maximumHeight())

    def _zoom_like(self, other: "BoundaryPlot") -> None:
        self.zoom_to(other.zoomed_range())

    @property
    def _point_size(self) -> int:
        return 10 if len(self.data) <= FEW_POINTS else 7 if len(self.data) <= 2000 else 5

    def _layer(self, item: Any, depth: int) -> Any:
        item.setZValue(depth)
        self.item.addItem(item, ignoreBounds=True)
        return item

    def _name_axes(self, data: Dataset, plane: Plane) -> None:
        for side, name in (("bottom", plane.x), ("left", plane.y)):
            self.axes[side].show_attribute(data.attributes[data.index(name)])

    def _pointer_at(self, at: QPointF) -> tuple[Pointer, bool]:
        """The point under the mouse, kept within the plot, and whether the mouse is there."""
        box = self.item.vb
        area, at = box.mapRectToScene(box.rect()), self.canvas.mapToScene(at.toPoint())
        kept = QPointF(min(max(at.x(), area.left()), area.right()), min(max(at.y(), area.top()), area.bottom()))
        point, view = box.mapSceneToView(kept), self.view(1)
        size = (view.x[1] - view.x[0]) / view.width, (view.y[1] - view.y[0]) / view.height
        return Pointer(point.x(), point.y(), *size), kept == at

    def _mark(self, item: Stamps, rows: Ints | None, stamp: Stamp) -> None:
        if rows is None or not self.layers.points or not 0 < len(rows) <= MAX_MARKERS:
            item.clear()
            return
        # While a point is dragged, its mark keeps up with it.
        x, y = self.plane.coordinates(self.data if len(self.data) == len(self._painted) else self._painted)
        item.show_stamps(x[rows], y[rows], [stamp])

    def _list_keys(self) -> None:
        # A legend that grew a line would move the plot under the mouse.
        if self.is_held or not self.data.attributes:
            return
        layers, ink = self.layers, QColor(theme.current().text)
        extras = (
            (tr("misclassified"), "cross", layers.points and layers.errors),
            (tr("support vector"), "ring", layers.points and layers.support and self.has_margins),
            (tr("margin"), "dashes", layers.margins and self.has_margins),
            (tr("unclassified"), "hatching", self.painting and self.painting.picture.has_unclassified),
        )
        keys = class_keys(self.data.class_attribute) + [Key(text, ink, shape) for text, shape, on in extras if on]
        if keys != self.legend.keys:
            self.legend.set_keys(keys)


def palette(data: Dataset) -> Palette:
    def channels(colour: QColor | str) -> Colour:
        colour = QColor(colour)
        return colour.red(), colour.green(), colour.blue()

    colours, classes = theme.current(), theme.class_colours(data.class_attribute)
    return Palette(tuple(map(channels, classes)), channels(colours.surface), channels(colours.text))
