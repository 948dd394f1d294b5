"""A legend by itself, for pictures that are not one plot."""

from collections.abc import Sequence

from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from saracura.runtime.messages import tr
from saracura_app.plots.legend import Key, KeyLines


class LegendBar(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName(tr("Legend"))
        self.set_keys(())

    def set_keys(self, keys: Sequence[Key]) -> None:
        self.legend = KeyLines(keys, self.width())
        self.setFixedHeight(self.legend.height)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self.legend.paint(painter)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.set_keys(self.legend.keys)
