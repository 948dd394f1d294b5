"""One table being edited: the grid, the bars above it, and the way that edits reach the Session."""

import time
from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QCoreApplication, QEvent, Qt, Signal
from PySide6.QtWidgets import QWidget

from saracura.compute.jobs import Job
from saracura.data import Kind
from saracura.editing import typed_text
from saracura.editing.retype import RetypeTransform, read_date
from saracura.history import Document, Step
from saracura.history.edits.base import CompoundEdit
from saracura.history.edits.cells import SetCells
from saracura.history.edits.view import SortedView
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message, join_messages, tr, translate
from saracura_app.shell.autosave_notice import AutosaveNotice
from saracura_app.shell.data_bars import DataBars
from saracura_app.viewer.find_bar import FindBar
from saracura_app.viewer.grid import Grid
from saracura_app.widgets.basics import GAP, button, column, label, panel, row
from saracura_app.widgets.notice import Notice
from saracura_app.widgets.run_bar import Activity
from saracura_app.workspace.runner import Runner
from saracura_app.workspace.session import Session

R = TypeVar("R")
# Work that ends within this many seconds seems to be done on the spot, and no key overtakes it.
PATIENCE = 0.08
NO_ATTRIBUTES = Message(
    "This table is empty.\nInsert an attribute, or paste cells from a spreadsheet with their headings."
)


class Sheet(QWidget):
    said = Signal(str)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self.runner = session, Runner(self, process=False)
        self.grid, self.bars = Grid(self._enter), DataBars(session)
        self.find_bar, self.notes = FindBar(self.grid), Notice(closable=True)
        self._hint = label(NO_ATTRIBUTES, "muted")
        self._hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        column(self._hint, parent=self.grid.viewport())
        self._busy = panel(row((Activity(self.runner, flat=True), 1), button(tr("Stop"), self.runner.stop, "link")))
        self._busy.hide()
        notices = AutosaveNotice(session.autosaver), self.bars, self.notes
        column(*notices, self.find_bar, (self.grid, 1), self._busy, parent=self, gap=GAP // 2)
        self.setFocusProxy(self.grid)
        self.grid.moved.connect(self._prepare_for_dates)
        self.runner.failed.connect(session.failed)
        self.runner.busy_changed.connect(self._show_busy)
        session.opened.connect(lambda: self.grid.show_view(SortedView(session.data)))
        session.changed.connect(self.notes.hide)
        session.changed.connect(self._refresh)
        self._refresh()

    def is_ready(self) -> bool:
        """Take what is being typed, and say whether a command may follow."""
        if self.runner.is_busy:
            self.said.emit(tr("Still working on the last change."))
        return not self.runner.is_busy and self.grid.finish_editing()

    def work(
        self, job: Job[R], done: Callable[[R], object], failed: Callable[[SaracuraError], object] | None = None
    ) -> None:
        """Run a job on a thread. If it is not done in a moment, the window carries on and shows progress."""
        self.runner.start(job, done, failed)
        deadline = time.perf_counter() + PATIENCE
        while self.runner.is_busy and time.perf_counter() < deadline:
            time.sleep(0.0005)
            QCoreApplication.sendPostedEvents(self.runner, QEvent.Type.MetaCall)
        self._busy.setVisible(self.runner.is_busy)

    def apply(
        self,
        step: Step | Callable[[], Step],
        then: Callable[[], object] | None = None,
        failed: Callable[[SaracuraError], object] | None = None,
    ) -> None:
        """Add a step, or the one that a slow function makes."""

        def done(document: Document) -> None:
            step, change = document.history[-1]
            self.said.emit(translate(step.describe()))
            remarks = change.transform.reading_notes if isinstance(change.transform, RetypeTransform) else ()
            self.notes.say(join_messages(step.notes if isinstance(step, CompoundEdit) else remarks))
            if then:
                then()

        self._change(lambda document: document.apply(step() if callable(step) else step), done, failed)

    def undo(self) -> None:
        if self.session.document.can_undo:
            self._change(Document.undo, lambda document: self._reveal(document, is_undone=True))

    def redo(self) -> None:
        if self.session.document.can_redo:
            self._change(Document.redo, lambda document: self._reveal(document, is_undone=False))

    def sort(self, j: int | None, descending: bool = False) -> None:
        """Sort the view. The data keeps its order."""
        self.work(Job(self.grid.view.sorted, j, descending), self.grid.show_view)

    def _change(
        self,
        change: Callable[[Document], Document],
        then: Callable[[Document], object],
        failed: Callable[[SaracuraError], object] | None = None,
    ) -> None:
        def changed() -> tuple[Document, SortedView]:
            after = change(before)
            return after, view.of(after.data)

        def done(result: tuple[Document, SortedView]) -> None:
            # The file may have been read afresh meanwhile.
            if self.session.document is before:
                self.grid.show_view(result[1])
                self.session.set_document(result[0])
                then(result[0])

        before, view = self.session.document, self.grid.view
        self.work(Job(changed), done, failed)

    def _enter(self, text: str, adds_label: bool) -> None:
        if self.runner.is_busy:
            raise SaracuraError(Message("The last change is still under way. Try again when it is done."))
        row, j = self.grid.cursor_at
        edit = typed_text.type_into_cells(self.grid.view, [(range(row, row + 1), range(j, j + 1))], text, adds_label)
        self.session.set_document(self.session.document.apply(edit))

    def _reveal(self, document: Document, is_undone: bool) -> None:
        step = document.history[document.cursor if is_undone else document.cursor - 1][0]
        text = step.describe()
        self.said.emit(tr("Undone: {text}", text=text) if is_undone else tr("Redone: {text}", text=text))
        if isinstance(step, SetCells) and len(step.rows):
            self.grid.go_to(self.grid.view.row_of(int(step.rows[0])), document.data.index(step.names[0]))

    def _refresh(self) -> None:
        if self.grid.view.data is not self.session.data:
            self.grid.show_view(self.grid.view.of(self.session.data))
        self._hint.setVisible(not self.session.data.attributes)

    def _prepare_for_dates(self) -> None:
        """The first date to be read loads polars, which is too slow for the window's thread."""
        if self.grid.view.data.attributes and self.grid.attribute.kind is Kind.DATE:
            self.grid.moved.disconnect(self._prepare_for_dates)
            Runner(self, process=False).start(Job(read_date, "2000-01-01"), lambda _: None)

    def _show_busy(self, busy: bool) -> None:
        if not busy:
            self._busy.hide()
