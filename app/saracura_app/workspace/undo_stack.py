"""One order of undo for a table's steps and for the changes that are no steps, such as deleting a result."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from saracura.runtime.messages import tr

if TYPE_CHECKING:
    from saracura_app.workspace.session import Session


@dataclass(eq=False)
class Command:
    """A change that is not a step of the table."""

    text: str
    redo: Callable[[], object]
    undo: Callable[[], object]
    cursor: int = 0
    """How many of the table's steps come before it."""


class UndoStack(QObject):
    """The steps stay in the session's Document, which the step list and dialogs move too. Commands go between them."""

    changed = Signal()

    def __init__(self, session: "Session") -> None:
        super().__init__(session)
        self._session, self._history = session, session.document.history
        self._done: list[Command] = []
        self._undone: list[Command] = []
        session.changed.connect(self._follow)

    @property
    def undo_text(self) -> str:
        """What Undo would take back; empty if there is nothing."""
        if command := self._next_undo():
            return command.text
        return self._describe_step(self._session.cursor - 1)

    @property
    def redo_text(self) -> str:
        """What Redo would do again; empty if there is nothing."""
        if command := self._next_redo():
            return command.text
        return self._describe_step(self._session.cursor)

    def push(self, command: Command) -> None:
        """Carry out a command, and make it the next to be undone."""
        self._undone.clear()
        self._do(command)
        self.changed.emit()

    def undo(self) -> None:
        if not (text := self.undo_text):
            return
        if command := self._next_undo():
            self._undone.append(self._done.pop())
            command.undo()
        else:
            self._session.undo()
        self._announce(tr("Undone: {text}", text=text))

    def redo(self) -> None:
        if not (text := self.redo_text):
            return
        if self._next_redo():
            self._do(self._undone.pop())
        else:
            self._session.redo()
        self._announce(tr("Redone: {text}", text=text))

    def clear(self) -> None:
        """Forget the commands, because what they changed has gone."""
        self._done, self._undone = [], []
        self.changed.emit()

    def _do(self, command: Command) -> None:
        command.cursor = self._session.cursor
        self._done.append(command)
        command.redo()

    def _announce(self, text: str) -> None:
        self._session.said.emit(text)
        self.changed.emit()

    def _next_undo(self) -> Command | None:
        return self._done[-1] if self._done and self._done[-1].cursor >= self._session.cursor else None

    def _next_redo(self) -> Command | None:
        return self._undone[-1] if self._undone and self._undone[-1].cursor <= self._session.cursor else None

    def _describe_step(self, index: int) -> str:
        history = self._session.document.history
        return history[index][0].describe() if 0 <= index < len(history) else ""

    def _follow(self) -> None:
        """Steps that were taken back some other way, or replaced, no longer come before any command."""
        history, cursor = self._session.document.history, self._session.cursor
        if history is not self._history:
            shared = 0
            while shared < min(len(history), len(self._history)) and history[shared][1] is self._history[shared][1]:
                shared += 1
            self._history, cursor = history, min(cursor, shared)
            self._undone.clear()
        for command in self._done:
            command.cursor = min(command.cursor, cursor)
        self.changed.emit()
