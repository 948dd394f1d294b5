"""Saving and opening the whole of an Explorer's work, and bringing it back after a crash."""

from enum import Enum, auto
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtGui import QColor

from saracura.compute.jobs import Job
from saracura.formats.overwriting import KnownFile
from saracura.runtime.messages import Message, tr
from saracura_app import theme
from saracura_app.explorer.tabs import Tabs
from saracura_app.shell.open_menus import remember_file
from saracura_app.shell.recovery_offer import RecoveryOffer
from saracura_app.widgets import files
from saracura_app.workspace import recovery
from saracura_app.workspace.session import PROJECT, Session

if TYPE_CHECKING:
    from saracura.storage.projects import Project


class _Choice(Enum):
    PROJECT = auto()
    DATA = auto()
    DISCARD = auto()


KINDS: files.Kinds = {Message("Saracura project"): (PROJECT,)}


class Projects(QObject):
    def __init__(self, session: Session, tabs: Tabs) -> None:
        super().__init__(tabs)
        self._session, self._tabs = session, tabs
        self.path: Path | None = None
        self.offer = RecoveryOffer(lambda recovery_folder: self.open(recovery_folder.path, recovery_folder))
        self._saved_results: set[object] = set()
        session.autosaver.unsaved = lambda: self.snapshot() if session.is_modified or self.has_new_results else None
        session.open_project = self.open
        session.opened.connect(self._forget_path)
        tabs.results_changed.connect(session.autosaver.touch)

    @property
    def has_new_results(self) -> bool:
        return not self._tabs.results() <= self._saved_results

    def snapshot(self) -> "Project":
        from saracura.storage.projects import Project

        session, tabs = self._session, self._tabs
        return Project(session.document, session.reading, tabs.states(), tabs.current, theme.chosen_colours())

    def may_discard(self) -> bool:
        """Ask about unsaved changes and results, and say whether they may now go."""
        session = self._session
        session.finish_saving()
        if not self.has_new_results:
            return session.may_discard()
        answers = {
            _Choice.PROJECT: tr("Save project"),
            _Choice.DATA: tr("Save only the data"),
            _Choice.DISCARD: tr("Discard"),
        }
        question = tr("Save the changes to {name} and the results? A project file holds everything.", name=session.name)
        if not session.is_modified:
            question = tr("Save the results? A project file holds everything.")
            del answers[_Choice.DATA]
        answer = files.ask(self._tabs, question, answers)
        if answer is _Choice.DATA:
            session.save(wait=True)
            return not session.is_modified
        if answer is _Choice.PROJECT:
            self.save()
            session.finish_saving()
        return answer is _Choice.DISCARD or not self.has_new_results

    def save(self) -> None:
        if self.path:
            self.save_to(self.path)
        else:
            self.save_as()

    def save_as(self) -> None:
        if path := files.ask_save(self._tabs, tr("Save project"), KINDS, self._session.data.name, False):
            self.save_to(path)

    def save_to(self, path: Path) -> None:
        from saracura.storage.projects import save_project

        def done() -> None:
            self._saved_results = results
            if self._session.document.source is project.document.source:
                self._note(path)
                self._session.mark_saved(project.document.data)

        if not self._session.may_overwrite(path):
            return
        project, results = self.snapshot(), self._tabs.results()
        self._session.write(Job(save_project, project, path), path, done)

    def ask_open(self) -> None:
        if path := files.ask_open(self._tabs, tr("Open project"), KINDS):
            self.open(path)

    def open(self, path: Path, recovery_folder: recovery.RecoveryFolder | None = None) -> None:
        from saracura.storage.autosave import load_autosave
        from saracura.storage.projects import load_project

        def done(project: "Project") -> None:
            # The user may have gone on working while the file was read.
            if asked_about == (session.document, self._tabs.results()) or self.may_discard():
                self._show(project, None if recovery_folder else path)
                if recovery_folder:
                    self.offer.hand_to(recovery_folder, session.autosaver)
                else:
                    session.note_file(known)

        session = self._session
        if self.may_discard():
            asked_about, known = (session.document, self._tabs.results()), KnownFile.of(path)
            failed = partial(self.offer.show_damage, recovery_folder) if recovery_folder else session.failed.emit
            session.runner.start(Job(load_autosave if recovery_folder else load_project, path), done, failed)

    def _show(self, project: "Project", path: Path | None) -> None:
        for label, colour in project.colours.items():
            theme.choose_colour(label, QColor(colour))
        self._tabs.restore(project.tabs)
        self._session.resume(project.document, project.reading, is_saved=path is not None)
        self._tabs.turn_to(project.current_tab)
        self._saved_results = self._tabs.results() if path else set()
        if path:
            self._note(path)
            self._session.saved.emit()

    def _note(self, path: Path) -> None:
        self.path = path
        remember_file(path)

    def _forget_path(self) -> None:
        self.path = None
