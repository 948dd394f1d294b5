"""Icons made of pictures whose colours matter."""

from PySide6.QtGui import QIcon, QPixmap


def untinted(pixmap: QPixmap) -> QIcon:
    """Qt would wash it in the colour of the selection."""
    icon = QIcon(pixmap)
    icon.addPixmap(pixmap, QIcon.Mode.Selected)
    return icon
