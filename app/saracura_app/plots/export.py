"""Saving a picture as PNG, SVG or PDF."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QRect, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QImage, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QApplication, QPushButton, QWidget

from saracura.formats.saving import replacing
from saracura.runtime.errors import SaracuraError
from saracura_app.widgets import files
from saracura_app.widgets.basics import button

KINDS = {"PNG image": (".png",), "SVG drawing": (".svg",), "PDF document": (".pdf",)}
PNG_SCALE = 2
MOST_PIXELS = 60_000_000

Draw = Callable[[QPainter, QRectF], None]
"""Paints the whole picture into a rectangle."""


def export_button(parent: QWidget, name: str, save: Callable[[Path], None]) -> QPushButton:
    def ask() -> None:
        if path := files.ask_save(parent, "Export the picture", KINDS, name):
            save(path)

    return button("Export…", ask, "link", "Save as PNG, SVG or PDF")


def save_picture(path: Path, size: QSize, draw: Draw) -> None:
    content = picture_bytes(path.suffix.lower(), size, draw)
    with replacing(path) as temporary:
        temporary.write_bytes(content)


def picture_bytes(suffix: str, size: QSize, draw: Draw) -> bytes:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    # Text keeps its size against the drawing only at the screen's own resolution.
    dots = round(QApplication.primaryScreen().logicalDotsPerInch())
    device: QImage | QSvgGenerator | QPdfWriter
    if suffix == ".png":
        scale = min(PNG_SCALE, (MOST_PIXELS / max(size.width() * size.height(), 1)) ** 0.5)
        device = QImage(size * scale, QImage.Format.Format_ARGB32_Premultiplied)
        device.setDevicePixelRatio(scale)
        device.fill(Qt.GlobalColor.transparent)
    elif suffix == ".svg":
        device = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # the default, SVG Tiny, cannot clip
        device.setOutputDevice(buffer)
        device.setResolution(dots)
        device.setSize(size)
        device.setViewBox(QRect(0, 0, size.width(), size.height()))
    elif suffix == ".pdf":
        device = QPdfWriter(buffer)
        device.setResolution(dots)
        device.setPageSize(QPageSize(QSizeF(size) * 72 / dots, QPageSize.Unit.Point, "", _EXACT))
        device.setPageMargins(QMarginsF())
    else:
        raise SaracuraError(f"A picture is saved as .png, .svg or .pdf, not as '{suffix}'.")
    with QPainter(device) as painter:
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.TextAntialiasing)
        draw(painter, QRectF(0, 0, size.width(), size.height()))
    if isinstance(device, QImage):
        device.save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())


_EXACT = QPageSize.SizeMatchPolicy.ExactMatch
