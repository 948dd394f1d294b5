"""A legend by itself, for pictures that are not one plot."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QGraphicsScene, QGraphicsView

from saracura_app.plots.legend import Key, Legend


class LegendBar(QGraphicsView):
    def __init__(self) -> None:
        super().__init__()
        self.legend = Legend()
        self.setScene(QGraphicsScene(self))
        self.scene().addItem(self.legend)
        self.setAccessibleName("Legend")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.set_keys(())

    def set_keys(self, keys: Sequence[Key]) -> None:
        self.legend.resize(self.width(), 0)
        self.legend.set_keys(keys)
        height = self.legend.maximumHeight()
        self.setSceneRect(0, 0, self.width(), height)
        self.setFixedHeight(round(height))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.set_keys(self.legend.keys)
