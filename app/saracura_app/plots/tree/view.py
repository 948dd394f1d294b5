"""A tree with its buttons, legend and export."""

import math
from pathlib import Path

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QWidget

from saracura.compute.jobs import Job
from saracura.models.trees.tree import TreeModel
from saracura.runtime.messages import tr
from saracura_app import theme
from saracura_app.plots.export import export_button, save_picture
from saracura_app.plots.legend import MAX_ON_PAPER, KeyLines, class_keys
from saracura_app.plots.legend_bar import LegendBar
from saracura_app.plots.tree.canvas import STEP, TreeCanvas
from saracura_app.plots.tree.picture import MAX_NODES
from saracura_app.widgets.basics import ElidedLabel, button, column, panel, row


class TreeView(QWidget):
    """Its owner puts `tools` into a row of its own controls, which leaves more height for the tree."""

    def __init__(self, name: str, hint: str = "") -> None:
        super().__init__()
        self.canvas, self.legend = TreeCanvas(name), LegendBar()
        self._hint = hint
        self._can_unfold = True
        self.caption = ElidedLabel(role="muted")
        self.fold_button = button(tr("Unfold all"), self._fold, "link")
        zoom_out = button("−", lambda: self.canvas.zoom(1 / STEP), "link", tr("Zoom out, as with the wheel"))
        zoom_in = button("+", lambda: self.canvas.zoom(STEP), "link", tr("Zoom in, as with the wheel"))
        zoom_out.setAccessibleName(tr("Zoom out"))
        zoom_in.setAccessibleName(tr("Zoom in"))
        fit = button(tr("Fit"), self.canvas.fit, "link", tr("Fit the tree to the window"))
        export = export_button(self, name, self.export)
        self.tools = panel(row(self.fold_button, zoom_out, zoom_in, fit, export, gap=0))
        column((self.canvas, 1), row((self.legend, 1), self.caption), parent=self, gap=2)
        self.canvas.redrawn.connect(self._report)

    def show_tree(self, model: TreeModel | None) -> None:
        self.legend.set_keys(class_keys(model.class_attribute, markers=False) if model else ())
        self.caption.setText("")
        self.canvas.show_tree(model)

    def export(self, path: Path) -> Job[None] | None:
        """Save all that is unfolded, whatever the zoom."""
        if not (picture := self.canvas.picture):
            return None
        bounds, width = picture.bounds, max(picture.bounds.width(), 260)
        legend = KeyLines(self.legend.legend.keys, width, MAX_ON_PAPER)

        def draw(painter: QPainter, area: QRectF) -> None:
            painter.fillRect(area, QColor(theme.current().surface))
            painter.translate(0, bounds.height())
            legend.paint(painter)
            painter.translate(width / 2 - bounds.center().x(), -bounds.bottom())
            picture.paint(painter, bounds)

        return Job(save_picture, path, QSize(math.ceil(width), math.ceil(bounds.height()) + legend.height + 8), draw)

    def _fold(self) -> None:
        (self.canvas.unfold_all if self._can_unfold else self.canvas.fold_up)()

    def _report(self) -> None:
        assert self.canvas.picture
        picture = self.canvas.picture
        shown, size = len(picture.boxes), len(picture.model.tree)
        self._can_unfold = shown < size and not picture.is_cut_short
        self.fold_button.setText(tr("Unfold all") if self._can_unfold else tr("Fold"))
        self.fold_button.setVisible(size > 1)
        caption = tr("{shown:,} of {count:,} node shown", "{shown:,} of {count:,} nodes shown", count=size, shown=shown)
        if picture.is_cut_short:
            caption = tr("{shown} (at most {limit:,} can be)", shown=caption, limit=MAX_NODES)
        self.caption.setText(caption if shown < size else self._hint)
