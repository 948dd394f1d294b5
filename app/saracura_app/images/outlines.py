"""An image with its objects outlined, where a click adds or removes a marker."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtGui import QColor, QKeySequence
from PySide6.QtWidgets import QWidget

from saracura.compute.jobs import Job
from saracura.images.features import Markers, Shapes
from saracura.images.views import OutlinedImage, outline, toggle_marker
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message, tr
from saracura_app.plots.legend import Key
from saracura_app.plots.picture import PicturePlot
from saracura_app.widgets.basics import STRETCH, action, button, check_box, column, label, row
from saracura_app.widgets.notice import Notice
from saracura_app.workspace.runner import Runner

OUTLINE, NEIGHBOURS, MARKER = KEYS = (
    Key(Message("Outline"), QColor("#00b368"), "-"),
    Key(Message("Neighbours"), QColor("#2f86c9"), "-"),
    Key(Message("Marker"), QColor("#d55e00"), "o"),
)
HINT = Message("Click an object to add a marker, or a marker to remove it. The wheel zooms.")


@dataclass
class History:
    """One image's markers, change by change. None stands for the automatic ones."""

    past: list[Markers | None] = field(default_factory=lambda: [None])
    undone: list[Markers | None] = field(default_factory=list)


class OutlineView(QWidget):
    edited = Signal()

    def __init__(self, runner: Runner) -> None:
        super().__init__()
        self._runner = runner
        self._subject: tuple[Path, Shapes] | None = None
        self._history = History()
        self._drawn: list[Any] = []
        self.outlined: OutlinedImage | None = None
        self.plot, self.notice = PicturePlot(tr("Outlines")), Notice()
        self.plot.clicked.connect(self.toggle)
        for axis in self.plot.axes.values():
            axis.hide()
        self._graph = check_box(tr("Neighbours"), True, self._draw, tr("Join the objects that lie next to each other."))
        self._undo, self._redo = button(tr("Undo"), self.undo), button(tr("Redo"), self.redo)
        self._reset = button(
            tr("Automatic markers"), lambda: self._change(None), help=tr("Drop the changes to this image.")
        )
        action(self, tr("Undo"), self.undo, QKeySequence.StandardKey.Undo)
        action(self, tr("Redo"), self.redo).setShortcuts([QKeySequence("Ctrl+Shift+Z"), QKeySequence("Ctrl+Y")])
        tools = row(self._undo, self._redo, self._reset, STRETCH, self._graph)
        column((self.plot, 1), self.notice, label(HINT, "muted", wrap=True), tools, parent=self, gap=6)

    def show_image(self, path: Path, shapes: Shapes, history: History) -> None:
        self._subject, self._history, self.outlined = (path, shapes), history, None
        self.plot.reset()
        self.plot.heading.setText("")
        self._follow()

    def toggle(self, row: float, column: float, reach: float) -> None:
        if self.outlined:
            now = self._history.past[-1]
            self._change(toggle_marker(self.outlined.automatic if now is None else now, row, column, reach))

    def undo(self) -> None:
        if len(self._history.past) > 1:
            self._history.undone.append(self._history.past.pop())
            self._announce()

    def redo(self) -> None:
        if self._history.undone:
            self._history.past.append(self._history.undone.pop())
            self._announce()

    def _change(self, markers: Markers | None) -> None:
        self._history.past.append(markers)
        self._history.undone.clear()
        self._announce()

    def _announce(self) -> None:
        self._follow()
        self._draw()
        self.edited.emit()

    def _follow(self) -> None:
        past = self._history.past
        self._undo.setEnabled(len(past) > 1)
        self._redo.setEnabled(bool(self._history.undone))
        self._reset.setEnabled(past[-1] is not None)
        if self._subject:
            self._runner.start(Job(outline, *self._subject, past[-1]), self._show, self._fail, key="preview")

    def _show(self, outlined: OutlinedImage) -> None:
        if self.outlined is None:
            self.plot.show_picture(outlined.picture, outlined.shape, KEYS)
            self._drawn = []
        self.outlined = outlined
        count = outlined.objects
        self.plot.heading.setText(
            tr("{count:,} dark object", "{count:,} dark objects", count=count)
            if outlined.is_dark
            else tr("{count:,} light object", "{count:,} light objects", count=count)
        )
        unused = tr(
            "Nothing stands out from the ground at {count:,} marker.",
            "Nothing stands out from the ground at {count:,} markers.",
            count=outlined.unused,
        )
        self.notice.say(unused if outlined.unused else "")
        self._draw()

    def _fail(self, error: SaracuraError) -> None:
        self.notice.say(error.message, "warning")

    def _draw(self) -> None:
        """The markers are those of this moment, even while their outlines are on the way."""
        if not (outlined := self.outlined):
            return
        for item in self._drawn:
            self.plot.item.removeItem(item)
        markers = outlined.automatic if self._history.past[-1] is None else self._history.past[-1]
        graph = outlined.graph if self._graph.isChecked() else outlined.graph[:0]
        # Qt draws wide lines far more slowly.
        width = 2 if len(outlined.outlines) < 12_000 else 1
        self._drawn = [
            self.plot.line(graph[:, 1], graph[:, 0], NEIGHBOURS.colour, 1),
            self.plot.line(outlined.outlines[:, 1], outlined.outlines[:, 0], OUTLINE.colour, width),
            self.plot.dots(np.array(markers, float).reshape(-1, 2), MARKER.colour),
        ]
