"""The table that a window is working on: opening it, changing it, saving it, and never losing it."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QEventLoop, QObject, Signal
from PySide6.QtWidgets import QWidget

from saracura import formats, warm_up
from saracura.compute.jobs import Job
from saracura.data import Dataset
from saracura.formats.overwriting import Extent, KnownFile
from saracura.history import Applied, Document, Step
from saracura.history.role_steps import SetCodedClass, choose_class
from saracura.runtime.errors import Fix, SaracuraError
from saracura.runtime.messages import Message, join_messages, tr
from saracura.schemes import Classifier, Filter
from saracura_app.shell.open_menus import remember_file
from saracura_app.widgets import files
from saracura_app.workspace.checker import Checker
from saracura_app.workspace.recovery import AutosaveScheduler
from saracura_app.workspace.runner import Runner
from saracura_app.workspace.undo_stack import UndoStack
from saracura_data import SAMPLES

if TYPE_CHECKING:
    from saracura.storage.projects import Project

PROJECT = ".saracura"
# Up to this many cells, undo and redo are done at once rather than on a thread.
FEW_CELLS = 500_000


class Session(QObject):
    """Holds a Document. Whatever shows it listens to `changed`; whatever changes it calls `apply`."""

    changed = Signal()
    opened = Signal()
    """Emitted when another table has replaced the last. `changed` follows."""
    saved = Signal()
    failed = Signal(SaracuraError)
    warned = Signal(str)
    said = Signal(str)
    """A line for the status bar."""
    rereading_asked = Signal()
    """Emitted when the user wants the file read another way."""

    def __init__(self, window: QWidget, runner: Runner | None = None) -> None:
        super().__init__(window)
        self._window = window
        self.runner = runner or Runner(self, warm=warm_up.get_ready_to_read)
        self._mover = Runner(self, process=False)
        self._bound_for: int | None = None
        self.document = Document(Dataset.build([], []))
        self.is_open = False
        self.is_resumed = False
        """Whether the document came from a project."""
        self.classifiers: Callable[[], list[Classifier]] = list
        """Gives the classifiers that have results, for one tab to offer what was tried in another."""
        self.reading: formats.Reading | None = None
        self.path: Path | None = None
        self._stored: Dataset | None = self.document.data
        self._known: list[KnownFile] = []
        self._is_own_file = False
        self.open_project: Callable[[Path], None] = _open_in_explorer
        self.autosaver = AutosaveScheduler(self, self._unsaved)
        self.changed.connect(self._stay)
        self.undo_stack = UndoStack(self)
        self.changed.connect(self.autosaver.touch)
        self.saved.connect(self.autosaver.touch)

    @cached_property
    def checker(self) -> Checker:
        """The check of the data. It runs only in a window that asks for it, before a table is opened."""
        return Checker(self)

    @property
    def data(self) -> Dataset:
        return self.document.data

    @property
    def name(self) -> str:
        return self.path.name if self.path else self.data.name

    @property
    def choices(self) -> formats.ReadOptions:
        """How the file was read."""
        return self.reading.options if self.reading else formats.ReadOptions()

    @property
    def is_modified(self) -> bool:
        """Whether a save would write anything new. No file holds the choice of class."""
        return self._stored is None or not _same_cells(self.data, self._stored)

    # Opening

    def ask_open(self) -> None:
        if path := files.ask_open(self._window, tr("Open file"), {**formats.READ_SUFFIXES, tr("Project"): (PROJECT,)}):
            self.open(path)

    def open(self, path: Path | str, options: formats.ReadOptions | None = None) -> None:
        if Path(path).suffix.lower() == PROJECT:
            self.open_project(Path(path))
        else:
            self.load(Job(formats.load, path, options or formats.ReadOptions()), path)

    def load(self, job: Job[formats.Reading], path: Path | str | None = None) -> None:
        """Open what a job reads, from `path` if it reads a file."""

        def done(reading: formats.Reading) -> None:
            # The user may have gone on editing while the file was read.
            if self.document is asked_about or self.may_discard():
                self._begin(reading.data, reading, known)

        if self.may_discard():
            asked_about, known = self.document, KnownFile.of(path) if path else None
            self.runner.start(job, done, self.failed.emit, key=f"open {id(self)}")

    def open_data(self, data: Dataset) -> None:
        """Open a table that is in no file yet."""
        if self.may_discard():
            self._begin(data, None)

    def resume(self, document: Document, reading: formats.Reading | None, is_saved: bool) -> None:
        """Take up a document from a project, with its steps. Save then asks for a name."""
        self._known, self.is_resumed = [], True
        self.undo_stack.clear()
        self.document, self.reading, self.is_open = document, reading, True
        self.path, self._is_own_file, self._stored = None, False, document.data if is_saved else None
        self.opened.emit()
        self.changed.emit()

    def _begin(self, data: Dataset, reading: formats.Reading | None, known: KnownFile | None = None) -> None:
        self._known = [replace(known, extent=Extent.of(data, reading.options))] if known and reading else []
        self.document, self.reading, self.is_open = Document(data), reading, True
        self.path, self.is_resumed = reading.path if reading else None, False
        self._stored = data if self.path else None
        is_sample = any(self.path == sample.path for sample in SAMPLES.values())
        # A file of another format is another program's, so Save asks for a name.
        is_arff = bool(self.path and self.path.name.lower().endswith(formats.READ_SUFFIXES["ARFF"]))
        self._is_own_file = is_arff and not is_sample
        if self.path and not is_sample:
            remember_file(self.path)
        self.opened.emit()
        self.changed.emit()

    # Changing

    def apply(self, step: Step, failed: Callable[[SaracuraError], object] | None = None) -> None:
        """Fit a step in the worker, and add it to the document."""

        def done(outcome: Applied) -> None:
            if self.data is data:
                self.set_document(self.document.apply(step, outcome))
            else:
                self.failed.emit(
                    SaracuraError(Message("The data changed while '{step}' ran. Apply it again.", step=step.describe()))
                )

        if step.needs_nominal_class and self.data.class_index is not None:
            choice = choose_class(self.data, self.data.class_attribute.name)
            if isinstance(choice, SetCodedClass):
                self.apply_now(choice)
        data = self.data
        self.runner.start(Job(step.fit_transform, data), done, self.for_this_table(failed or self.failed.emit))

    def for_this_table(self, failed: Callable[[SaracuraError], object]) -> Callable[[SaracuraError], object]:
        """Passes on a job's error. If the table has changed by then, it says so, and drops the cure."""
        data = self.data
        return lambda error: failed(
            error if self.data is data else SaracuraError(Message("On the earlier table: {error}", error=error))
        )

    def apply_now(self, step: Step) -> None:
        """Add a step that takes no time, such as choosing the class."""
        try:
            self.set_document(self.document.apply(step))
        except SaracuraError as error:
            self.failed.emit(error)

    def quick_fixes(self, error: SaracuraError) -> dict[str, Callable[[], None]]:
        """The buttons to show beside an error."""
        fix: Fix | None = error.fix
        return {fix.label: lambda: self.apply(Filter.parse(fix.filter))} if fix else {}

    @property
    def cursor(self) -> int:
        """How many steps count as done. While an undo or redo is under way, the document has yet to get there."""
        return self.document.cursor if self._bound_for is None else self._bound_for

    def undo(self) -> None:
        self.go_to(self.cursor - 1)

    def redo(self) -> None:
        self.go_to(self.cursor + 1)

    def go_to(self, cursor: int) -> None:
        """Undo or redo until this many steps are done."""
        document = self.document
        if max(rows * attributes for rows, attributes in document.sizes) <= FEW_CELLS:
            self.set_document(document.at(cursor))
        else:
            self._bound_for = max(0, min(cursor, len(document.history)))
            self._mover.start(Job(document.at, cursor), self.set_document, key="move")

    def set_document(self, document: Document) -> None:
        self.document = document
        self.changed.emit()

    def _stay(self) -> None:
        """Any change overtakes an undo or redo that is still under way."""
        self._mover.drop("move")
        self._bound_for = None

    # Saving

    def save(self, wait: bool = False) -> None:
        if self.path and self._is_own_file:
            self.save_to(self.path, wait)
        else:
            self.save_as(wait)

    def save_as(self, wait: bool = False) -> None:
        name = self.path.name.removesuffix(".gz").rpartition(".")[0] if self.path else self.data.name
        if path := files.ask_save(self._window, tr("Save as"), formats.WRITE_SUFFIXES, name, False):
            self.save_to(path, wait)

    def save_to(self, path: Path, wait: bool = False) -> None:
        def done() -> None:
            if self.document.source is source:
                self.path, self._is_own_file = path, True
                remember_file(path)
                self.mark_saved(data)

        if not self.may_overwrite(path):
            return
        data, source = self.data, self.document.source
        self.write(Job(formats.save, data, path), path, done)
        if wait:
            self.finish_saving()

    def write(self, job: Job[Any], path: Path, whole: Callable[[], None] = lambda: None) -> None:
        """Run a job that writes a file, and say how it went. It may return sentences on what the file cannot hold.

        A file that cannot hold everything is only an export, so `whole` is not called.
        """

        def done(losses: tuple[str, ...] | None) -> None:
            self.note_file(KnownFile.of(path))
            self.said.emit(tr("Saved {path}", path=path))
            if losses:
                self.warned.emit(tr("Saved {path}. {losses}", path=path.name, losses=join_messages(losses)))
            else:
                whole()

        self.runner.start(job, done, self.failed.emit, blocks_close=True)

    def mark_saved(self, data: Dataset) -> None:
        self._stored = data
        self.saved.emit()

    def finish_saving(self) -> None:
        while self.runner.blocks_close:
            QEventLoop().processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)

    def note_file(self, file: KnownFile) -> None:
        """Remember a file that was written or read whole, so that saving over it asks only if it has changed."""
        self._known = [file, *(each for each in self._known if each.path != file.path)]

    def may_overwrite(self, path: Path) -> bool:
        """Ask, if the file holds more than was read from it or written to it here."""
        # A save that is under way would look like someone else's change.
        self.finish_saving()
        return files.may_overwrite(self._window, path, self._known)

    def may_discard(self) -> bool:
        """Ask about unsaved changes, if there are any, and say whether the table may now go."""
        self.finish_saving()
        if not self.is_modified:
            return True
        answer = files.ask_to_save(self._window, tr("Save the changes to {name}?", name=self.name))
        if answer is files.SaveChoice.SAVE:
            self.save(wait=True)
        return answer is files.SaveChoice.DISCARD or not self.is_modified

    def _unsaved(self) -> "Project | None":
        if not (self.is_modified and self.data.attributes):
            return None
        from saracura.storage.projects import Project

        return Project(self.document, self.reading)


def _open_in_explorer(path: Path) -> None:
    from saracura_app.explorer.window import open_explorer

    open_explorer().session.open(path)


def _same_cells(one: Dataset, other: Dataset) -> bool:
    return one is other or (
        (one.attributes, one.name, one.comment) == (other.attributes, other.name, other.comment)
        and one.weights is other.weights
        and all(a is b for a, b in zip(one.stored, other.stored, strict=True))
    )
