"""The Boundary Visualizer's window."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QCloseEvent, QKeySequence
from PySide6.QtWidgets import QMenu

from saracura.boundary.edits import append_gesture
from saracura.boundary.presets import DEFAULT_PRESET, PRESETS, blank_canvas, preset
from saracura.data import Dataset
from saracura.history import Document
from saracura.history.steps import SetClass
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import tr
from saracura_app.boundary.pane import Pane
from saracura_app.boundary.plane_picker import PlanePicker
from saracura_app.boundary.point_editor import PointEditor, Tool
from saracura_app.boundary.scheme_picker import SchemePicker
from saracura_app.boundary.toolbox import Toolbox
from saracura_app.plots.boundary.export import make_save_job
from saracura_app.plots.export import ask_path
from saracura_app.shell.autosave_notice import AutosaveNotice
from saracura_app.shell.data_bars import DataBars
from saracura_app.shell.help_menu import add_help_menu
from saracura_app.shell.open_menus import add_open_menus
from saracura_app.shell.recovery_offer import TableOffer
from saracura_app.shell.undo_actions import add_undo_actions
from saracura_app.shell.window import Window
from saracura_app.widgets import files
from saracura_app.widgets.basics import MARGIN, STRETCH, action, button, card, column, label, panel, row, splitter
from saracura_app.widgets.notice import Notice
from saracura_app.widgets.run_bar import add_activity
from saracura_app.workspace.runner import Runner
from saracura_app.workspace.session import Session
from saracura_data import SAMPLES

Key = QKeySequence.StandardKey
HOVER_MS = 800


class Points(Session):
    title = ""
    """What the table was called where it came from."""

    @property
    def name(self) -> str:
        return super().name if self.path or not self.title else self.title

    @property
    def is_modified(self) -> bool:
        """Whether the points have been edited. A preset or the Explorer's table is not lost by closing."""
        return super().is_modified and not all(isinstance(step, SetClass) for step in self.document.steps)


class BoundaryWindow(Window):
    def __init__(self) -> None:
        super().__init__(1280, 800)
        self.session = session = Points(self)
        self.hand = PointEditor(session)
        self.toolbox, self.planes = Toolbox(session, self.hand), PlanePicker(session)
        self.schemes = SchemePicker(self._training)
        self.panes: list[Pane] = []
        self.reason, self._help = Notice(), label()
        self.offer = TableOffer(session.runner, lambda: session)
        self._writer = Runner(self, process=False)
        self._origin: Document | None = None
        self._is_canvas = False
        self._axes: object = None
        self._stage, self._no_picture = row(), card(STRETCH, self.reason, STRETCH)
        self._stage.addWidget(self._no_picture)
        self._lay_out()
        self._add_menus()
        session.opened.connect(self._begin)
        session.saved.connect(self._name)
        session.said.connect(partial(files.say, self))
        for signal in (session.changed, self.planes.changed, self.schemes.changed, self.toolbox.layers_changed):
            signal.connect(self._update)
        self.hand.drafted.connect(self._show_draft)
        self.toolbox.tool_changed.connect(self._show_tool)

    @property
    def shown_panes(self) -> list[Pane]:
        return [pane for pane in self.panes if not pane.isHidden()]

    def open_preset(self, name: str = "") -> None:
        """Start from one of the presets or, with no name, from a blank canvas."""
        if self.open_document(Document(preset(name) if name else blank_canvas()), is_canvas=True) and not name:
            self.toolbox.choose(Tool.ADD)

    def open_document(self, document: Document, name: str = "", is_canvas: bool = False) -> bool:
        """Start from a table that may have been through some steps. A canvas has the same units on both axes."""
        self.session.open_data(document.data)
        if is_open := self.session.data is document.data:
            # Only a history with steps that leak is of use to cross-validation.
            self._origin = document if any(step.leaks for step in document.steps) else None
            self._is_canvas, self.session.title = is_canvas, name
            self._update()
        return is_open

    def send_to_explorer(self) -> None:
        from saracura_app.explorer.window import open_explorer

        if not self._origin:
            open_explorer(self.session.data)
        elif (session := open_explorer().session).may_discard():
            # Without its steps, the Explorer could not know that the rows would leak into a test.
            session.resume(append_gesture(self._origin, self.session.data), None, is_saved=False)

    def ask_export(self) -> None:
        if self.shown_panes and (path := ask_path(self, tr("Boundary"))):
            self.export(path)

    def export(self, path: Path) -> None:
        def save() -> None:
            waiting.pop()
            if waiting:
                return
            captions = ["; ".join(filter(None, (pane.errors.text, pane.estimate.text))) for pane in panes]
            job = make_save_job(path, [pane.plot for pane in panes], [pane.title.text() for pane in panes], captions)
            self._writer.start(job, lambda _: files.say_saved(self, path), self.session.failed.emit, blocks_close=True)

        panes = self.shown_panes
        waiting = list(panes)
        self.session.said.emit(tr("Painting the picture for export…"))
        for pane in panes:
            pane.sharpen(save)

    def may_close(self) -> bool:
        return self.session.may_discard()

    def open_dropped(self, paths: list[Path]) -> None:
        self.session.open(paths[0])

    def closeEvent(self, event: QCloseEvent) -> None:
        super().closeEvent(event)
        if event.isAccepted():
            for pane in self.panes:
                pane.rest()

    def _lay_out(self) -> None:
        presets = button(tr("Presets"))
        presets.setMenu(self._presets(QMenu(tr("&Presets"), self)))
        sources = row((button(tr("Open file…"), self.session.ask_open), 1), (presets, 1))
        side = panel(sources, self.planes, (self.schemes, 1))
        side.setMinimumWidth(250)
        split = splitter(side, panel(self._stage), sizes=(280, 760))
        split.setStretchFactor(1, 1)
        body = row((split, 1), self.toolbox, gap=10)
        rest = column(DataBars(self.session), (body, 1), gap=0)
        self.setCentralWidget(panel(self.offer, AutosaveNotice(self.session.autosaver), (rest, 1), margin=MARGIN - 2))
        status = self.statusBar()
        status.setSizeGripEnabled(False)
        add_activity(status, self.session.runner)
        status.addWidget(self._help, 1)
        status.addPermanentWidget(button(tr("Save points…"), self.session.save_as, "link"))
        status.addPermanentWidget(button(tr("Send to the Explorer"), self.send_to_explorer, "link"))

    def _presets(self, menu: QMenu) -> QMenu:
        action(menu, tr("Blank canvas"), self.open_preset)
        menu.addSeparator()
        for name in PRESETS:
            action(menu, name, partial(self.open_preset, name))
        menu.addSeparator()
        action(menu, tr("Iris petals"), partial(self.session.open, SAMPLES["iris.2D"].path))
        return menu

    def _add_menus(self) -> None:
        session, bar = self.session, self.menuBar()
        file, edit = bar.addMenu(tr("&File")), bar.addMenu(tr("&Edit"))
        action(file, tr("&New window"), open_boundary, Key.New)
        action(file, tr("&Open file…"), session.ask_open, Key.Open)
        add_open_menus(file, session.open)
        self._presets(file.addMenu(tr("&Presets")))
        file.addSeparator()
        action(file, tr("&Save points…"), session.save_as, Key.Save)
        action(file, tr("Send to the E&xplorer"), self.send_to_explorer)
        action(file, tr("&Export the picture…"), self.ask_export, "Ctrl+E")
        file.addSeparator()
        action(file, tr("&Close"), self.close, "Ctrl+W")
        add_undo_actions(edit, session.undo_stack)
        edit.addSeparator()
        for tool in Tool:
            action(edit, tool.title, partial(self.toolbox.choose, tool), tool.keys)
        add_help_menu(self, lambda: "boundary")

    def _add_pane(self) -> None:
        self.panes.append(pane := Pane())
        pane.plot.export_asked.connect(self.export)
        self._stage.addWidget(pane, 1)
        self.hand.attach(pane.plot)
        for other in self.panes[:-1]:
            pane.plot.link(other.plot)
        self._show_tool()

    def _training(self) -> Dataset | None:
        return self.planes.plane.apply(self.session.data) if self.shown_panes else None

    def _begin(self) -> None:
        self._axes, self._origin, self._is_canvas, self.session.title = None, None, False, ""
        self.planes.start_afresh()

    def _update(self) -> None:
        data, schemes = self.hand.data, self.schemes.schemes
        self._name()
        try:
            plane = self.planes.follow(data)
        except SaracuraError as error:
            self._refuse(error)
            return
        self._no_picture.hide()
        self.reason.hide()
        self.toolbox.show_classes(data.class_attribute)
        while len(self.panes) < len(schemes):
            self._add_pane()
        axes, self._axes = self._axes, (plane.x, plane.y, self._is_canvas, len(schemes))
        for pane, scheme in zip(self.panes, [*schemes, None], strict=False):
            pane.setVisible(scheme is not None)
            pane.origin = self._origin
            if axes != self._axes:
                pane.rest()
                pane.plot.show_axes(data, plane, self._is_canvas)
            if scheme:
                pane.show_scheme(scheme, data, plane, self.toolbox.layers)

    def _show_draft(self) -> None:
        for pane, scheme in zip(self.shown_panes, self.schemes.schemes, strict=True):
            pane.show_scheme(scheme, self.hand.data, self.planes.plane, self.toolbox.layers)

    def _refuse(self, error: SaracuraError) -> None:
        self._axes = None
        for pane in self.panes:
            pane.rest()
            pane.hide()
        self.toolbox.show_classes(None)
        self.reason.say(error.message, "warning", self.session.quick_fixes(error))
        self._no_picture.show()

    def _show_tool(self) -> None:
        tool = self.hand.tool
        self._help.setText(tool.help)
        for pane in self.panes:
            shape = Qt.CursorShape.OpenHandCursor if tool is Tool.MOVE else Qt.CursorShape.CrossCursor
            pane.plot.canvas.viewport().setCursor(shape)
            # Probabilities that followed the mouse would hide the place where it is about to draw.
            pane.hover_timer.setInterval(0 if tool is Tool.MOVE else HOVER_MS)

    def _name(self) -> None:
        mark = "*" if self.session.is_modified else ""
        self.setWindowTitle(tr("{name}{mark} — Boundary Visualizer — Saracura", name=self.session.name, mark=mark))


def open_boundary(session: Session | None = None) -> BoundaryWindow:
    """Open another window, on the session's table if it has one."""
    window = BoundaryWindow()
    if session and session.is_open:
        window.open_document(session.document, session.name)
    else:
        window.open_preset(DEFAULT_PRESET)
    window.bring_up()
    return window
