"""Saving a picture as PNG, SVG or PDF."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QRect, QRectF, QSize, QSizeF
from PySide6.QtGui import QFontInfo, QImage, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QApplication, QPushButton, QWidget

from saracura.compute.jobs import Job
from saracura.formats.saving import replacing
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message, tr
from saracura_app import theme
from saracura_app.shell import faults
from saracura_app.widgets import files
from saracura_app.widgets.basics import button
from saracura_app.workspace.runner import Runner

KINDS: files.Kinds = {
    Message("PNG image"): (".png",),
    Message("SVG drawing"): (".svg",),
    Message("PDF document"): (".pdf",),
}
PNG_SCALE = 2
MAX_PIXELS = 60_000_000

Draw = Callable[[QPainter, QRectF], None]
"""Paints the whole picture into a rectangle."""


def export_button(parent: QWidget, name: str, export: Callable[[Path], Job[None] | None]) -> QPushButton:
    """`export` gives the work that is left for a thread, or None if it sees to everything itself."""

    def ask() -> None:
        if (path := ask_path(parent, name)) and (job := export(path)):
            runner.start(job, lambda _: files.say_saved(parent, path), faults.show, blocks_close=True)

    runner = Runner(parent, process=False)
    return button(tr("Export…"), ask, "link", tr("Save as PNG, SVG or PDF"))


def ask_path(parent: QWidget, name: str) -> Path | None:
    return files.ask_save(parent, tr("Export the picture"), KINDS, name)


def save_picture(path: Path, size: QSize, draw: Draw) -> None:
    """It may run on any thread, if `draw` touches no widget."""
    make_picture_job(path, size, draw).run()


def make_picture_job(path: Path, size: QSize, draw: Draw) -> Job[None]:
    """Paint a picture now, and give the job of writing it. Packing a PNG takes longer than painting it."""
    return Job(_write, path, _painted(path.suffix.lower(), size, draw))


def picture_bytes(suffix: str, size: QSize, draw: Draw) -> bytes:
    return _packed(_painted(suffix, size, draw))


def _painted(suffix: str, size: QSize, draw: Draw) -> QImage | bytes:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    device = _device(suffix, size, buffer)
    with QPainter(device) as painter:
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.TextAntialiasing)
        draw(painter, QRectF(0, 0, size.width(), size.height()))
    if isinstance(device, QImage):
        return device
    content = bytes(buffer.data().data())
    return _with_known_font(content) if suffix == ".svg" else content


def _device(suffix: str, size: QSize, buffer: QBuffer) -> QImage | QSvgGenerator | QPdfWriter:
    # Text keeps its size against the drawing only at the screen's own resolution.
    dots = round(QApplication.primaryScreen().logicalDotsPerInch())
    if suffix == ".png":
        scale = min(PNG_SCALE, (MAX_PIXELS / max(size.width() * size.height(), 1)) ** 0.5)
        image = QImage(size * scale, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(scale)
        image.fill(theme.current().surface)
        return image
    if suffix == ".svg":
        drawing = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # the default, SVG Tiny, cannot clip
        drawing.setOutputDevice(buffer)
        drawing.setResolution(dots)
        drawing.setSize(size)
        drawing.setViewBox(QRect(0, 0, size.width(), size.height()))
        return drawing
    if suffix == ".pdf":
        document, exactly = QPdfWriter(buffer), QPageSize.SizeMatchPolicy.ExactMatch
        document.setResolution(dots)
        document.setPageSize(QPageSize(QSizeF(size) * 72 / dots, QPageSize.Unit.Point, "", exactly))
        document.setPageMargins(QMarginsF())
        return document
    raise SaracuraError(Message("A picture is saved as .png, .svg or .pdf, not as '{suffix}'.", suffix=suffix))


def _with_known_font(svg: bytes) -> bytes:
    """Qt writes its own alias for the font, such as "Sans Serif", which no other program knows."""
    font = QApplication.font()
    known = f'font-family="{QFontInfo(font).family()}, Arial, sans-serif"'
    return svg.replace(f'font-family="{font.family()}"'.encode(), known.encode())


def _packed(picture: QImage | bytes) -> bytes:
    if isinstance(picture, bytes):
        return picture
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    picture.save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())


def _write(path: Path, picture: QImage | bytes) -> None:
    content = _packed(picture)
    with replacing(path) as temporary:
        temporary.write_bytes(content)
