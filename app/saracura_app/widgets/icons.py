"""Icons made of pictures whose colours matter."""

from PySide6.QtGui import QIcon, QPixmap


def untinted(pixmap: QPixmap) -> QIcon:
    """An icon that keeps its colours when selected, where Qt would tint it."""
    icon = QIcon(pixmap)
    icon.addPixmap(pixmap, QIcon.Mode.Selected)
    return icon
