"""A short list whose lines have a few parts each."""

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QHeaderView, QTreeWidget


class Lines(QTreeWidget):
    """The first column takes the width that the others leave."""

    def __init__(self, name: str, columns: int) -> None:
        super().__init__(columnCount=columns)
        self.setAccessibleName(name)
        self.setProperty("role", "lines")
        self.setHeaderHidden(True)
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)

    def sizeHint(self) -> QSize:
        return QSize(200, 3 * (self.fontMetrics().height() + 4) + 7)

    def minimumSizeHint(self) -> QSize:
        return QSize(100, self.sizeHint().height())
