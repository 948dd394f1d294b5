"""Keeping the check of a session's data up to date, away from the window's thread."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from saracura.compute.jobs import Job
from saracura.history.role_steps import choose_class
from saracura_app.workspace.runner import Runner

if TYPE_CHECKING:
    from saracura.formats import Reading
    from saracura.history import Document
    from saracura.tasks.checks import Finding, Remedy
    from saracura_app.workspace.session import Session


class Checker(QObject):
    """Holds what the check found, what the user has dismissed of that, and the question of what to predict."""

    changed = Signal()

    def __init__(self, session: "Session") -> None:
        super().__init__(session)
        self._session, self._runner = session, Runner(self, process=False)
        self._found: tuple[Finding, ...] = ()
        self._checked: Document | None = None
        self._dismissed: set[tuple[str, str]] = set()
        self._candidates: list[str] = []
        self._may_ask = False
        session.opened.connect(self._begin)
        session.changed.connect(self._check)

    @property
    def findings(self) -> list["Finding"]:
        """The findings that have not been dismissed, worst first."""
        return [finding for finding in self._found if not _keys(finding) <= self._dismissed]

    @property
    def total(self) -> int:
        return len(self._found)

    @property
    def candidates(self) -> list[str]:
        """The likely classes, for as long as the question of what to predict stands."""
        return self._candidates if self._is_asking else []

    def dismiss(self, finding: "Finding") -> None:
        """Hide a finding until it concerns another attribute."""
        self._dismissed |= _keys(finding)
        self.changed.emit()

    def restore(self) -> None:
        self._dismissed.clear()
        self.changed.emit()

    def apply(self, remedy: "Remedy") -> None:
        # A remedy for an earlier table may name the wrong rows, and a double click would apply it twice.
        if self._checked is self._session.document and not self._session.runner.is_busy:
            self._session.apply(remedy.step)

    def answer(self, name: str | None) -> None:
        """Say what to predict."""
        self._session.apply_now(choose_class(self._session.data, name))

    @property
    def _is_asking(self) -> bool:
        data = self._session.data
        return self._may_ask and data.class_index is not None and not data.roles.chosen_class

    def _begin(self) -> None:
        from saracura.tasks.checks.classes import declares_class

        session = self._session
        self._found, self._candidates = (), []
        self._dismissed.clear()
        self._may_ask = bool(session.reading and not session.is_resumed and not declares_class(session.reading))
        self.changed.emit()

    def _check(self) -> None:
        def done(outcome: tuple[tuple["Finding", ...], list[str]]) -> None:
            (self._found, self._candidates), self._checked = outcome, document
            self.changed.emit()

        document = self._session.document
        self._runner.start(Job(_examine, document, self._session.reading, self._is_asking), done, key="check")


def _examine(document: "Document", reading: "Reading | None", ask: bool) -> tuple[tuple["Finding", ...], list[str]]:
    from saracura.tasks.checks import check
    from saracura.tasks.checks.classes import suggest_classes

    return check(document, reading), suggest_classes(document.data) if ask else []


def _keys(finding: "Finding") -> set[tuple[str, str]]:
    return {(finding.topic, name) for name in finding.names or ("",)}
