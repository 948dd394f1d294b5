"""A plot of an image, whose units are its pixels."""

from collections.abc import Sequence
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor

from saracura.runtime.arrays import Array, Floats
from saracura.runtime.messages import tr
from saracura_app.plots.legend import Key
from saracura_app.plots.plot import Plot
from saracura_app.plots.scatter.stamps import Stamp, Stamps

CLICK_REACH = 8


class PicturePlot(Plot):
    clicked = Signal(float, float, float)
    """A click on the image: its row and column, and how many of the image's pixels still count as near."""

    def __init__(self, title: str, zoom: bool = True) -> None:
        super().__init__(title, zoom, heading=False)
        self._area = QRectF()
        self.item.invertY(True)
        self.item.setAspectLocked(True)
        self.canvas.scene().sigMouseClicked.connect(self._click)

    def show_picture(self, pixels: Array, shape: tuple[int, ...], keys: Sequence[Key], first: int = 0) -> None:
        """Start afresh with RGB pixels, stretched to `shape`. Rows and columns count from `first`."""
        self.reset(tr("Column"), tr("Row"), keys)
        self._area = area = QRectF(first - 0.5, first - 0.5, shape[1], shape[0])
        self.add(pg.ImageItem(pixels, axisOrder="row-major", levels=(0, 255), rect=area, autoDownsample=True))
        self.set_range((area.left(), area.right()), (area.top(), area.bottom()))
        for side, count in (("left", shape[0]), ("bottom", shape[1])):
            # The plot is wider than the image, and there are no pixels beside it.
            self.axes[side].setTicks([[(k, str(k)) for k in range(first, first + count, 1 + (count - 1) // 16)]])

    def dots(self, points: Floats, colour: QColor) -> Any:
        """Markers at these (row, column), ringed so that they show on any ground."""
        dots = Stamps()
        dots.show_stamps(points[:, 1], points[:, 0], [Stamp("o", 8, colour.rgba(), QColor("white").rgba(), 1.2)])
        return self.add(dots)

    def _click(self, event: Any) -> None:
        view = self.item.vb
        point = view.mapSceneToView(event.scenePos())
        is_inside = self._area.contains(point) and view.sceneBoundingRect().contains(event.scenePos())
        if is_inside and event.button() == Qt.MouseButton.LeftButton:
            self.clicked.emit(point.y(), point.x(), CLICK_REACH * view.viewPixelSize()[0])
