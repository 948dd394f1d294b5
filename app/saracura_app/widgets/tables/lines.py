"""A short list whose lines have a few parts each."""

from PySide6.QtCore import QSize
from PySide6.QtGui import QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QTreeWidget

from saracura.runtime.messages import translate


class Lines(QTreeWidget):
    """The first column takes the width that the others leave."""

    def __init__(self, name: str, columns: int) -> None:
        super().__init__(columnCount=columns)
        self.setAccessibleName(translate(name))
        self.setProperty("role", "lines")
        self.setHeaderHidden(True)
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self.header().setMinimumSectionSize(1)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        # A click below the last line would leave nothing selected, and so nothing to show.
        if self.indexAt(event.position().toPoint()).isValid():
            super().mousePressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.scrollTo(self.currentIndex())

    def sizeHint(self) -> QSize:
        return QSize(200, 3 * (self.fontMetrics().height() + 4) + 7)

    def minimumSizeHint(self) -> QSize:
        return QSize(100, self.sizeHint().height())
