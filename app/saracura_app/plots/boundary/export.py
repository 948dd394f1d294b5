"""Saving boundary plots, from a window or without one."""

from collections.abc import Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QApplication, QLayout

from saracura.boundary.painting import Scene, paint, paint_finely
from saracura.compute.jobs import Job
from saracura.runtime.messages import translate
from saracura_app import theme
from saracura_app.plots.boundary.plot import BoundaryPlot, Layers
from saracura_app.plots.export import PNG_SCALE, make_picture_job
from saracura_app.plots.plot import BORDER

LONE_SIZE = QSize(680, 690)


def make_save_job(
    path: Path, plots: Sequence[BoundaryPlot], titles: Sequence[str], captions: Sequence[str]
) -> Job[None]:
    """Paint plots side by side, each under its title and its caption, and give the job of writing them."""

    def draw(painter: QPainter, area: QRectF) -> None:
        painter.fillRect(area, QColor(theme.current().surface))
        left = 0
        for (size, draw_plot), title, caption in zip(papers, titles, captions, strict=True):
            draw_plot(painter, QRectF(left, top, size.width(), size.height()))
            words = QRectF(left + 2 * BORDER, BORDER, size.width() - 2 * BORDER, line)
            _write(painter, words, title, theme.current().text, bold=True)
            _write(painter, words.translated(0, line), caption, theme.current().muted)
            left += size.width()

    line, papers = plots[0].fontMetrics().height() + 3, [plot.on_paper() for plot in plots]
    top = 2 * line
    width, height = sum(size.width() for size, _ in papers), max(size.height() for size, _ in papers)
    return make_picture_job(path, QSize(width, top + height), draw)


def save_scenes(path: Path, scenes: Sequence[Scene], captions: Sequence[str], square: bool) -> None:
    """Paint scenes here and now, each with all its points in view, and save them."""
    with ExitStack() as stack:
        plots = [stack.enter_context(closing(BoundaryPlot())) for _ in scenes]
        _paint_scenes(plots, scenes, square)
        make_save_job(path, plots, [scene.scheme.short_title() for scene in scenes], captions).run()


def _paint_scenes(plots: Sequence[BoundaryPlot], scenes: Sequence[Scene], square: bool) -> None:
    for plot, scene in zip(plots, scenes, strict=True):
        plot.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        if layout := plot.layout():
            # Or Qt complains on the terminal that it cannot pass a least size to a window system.
            layout.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        plot.resize(LONE_SIZE)
        plot.show()
        plot.show_axes(scene.data, scene.plane, square)
        plot.show_points(scene.data, scene.plane, Layers(hulls=scene.hulls))
        # A first painting completes the legend, and the room that this leaves is the size of the second.
        plot.show_painting(paint(replace(scene, view=replace(plot.view(), width=64, height=64))), scene.data)
    for plot in plots[1:]:
        plot.link(plots[0])
    QApplication.processEvents()
    for plot, scene in zip(plots, scenes, strict=True):
        plot.show_painting(paint_finely(replace(scene, view=plot.view(PNG_SCALE))), scene.data)


def _write(painter: QPainter, area: QRectF, text: str, colour: str, bold: bool = False) -> None:
    font = QApplication.font()
    font.setBold(bold)
    painter.setFont(font)
    painter.setPen(QColor(colour))
    line = painter.fontMetrics().elidedText(translate(text), Qt.TextElideMode.ElideRight, int(area.width()))
    painter.drawText(area, line)
