"""The bar that offers the work which a crash left behind."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer

from saracura.compute.jobs import Job
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import tr
from saracura_app.widgets.notice import Notice
from saracura_app.workspace import recovery
from saracura_app.workspace.recovery import AutosaveScheduler, RecoveryFolder
from saracura_app.workspace.runner import Runner
from saracura_app.workspace.session import Session

if TYPE_CHECKING:
    from saracura.storage.projects import Project


class RecoveryOffer(Notice):
    """Offers each copy in turn, once its window is up. `restore` opens one, and then calls `hand_to`."""

    def __init__(self, restore: Callable[[RecoveryFolder], object]) -> None:
        super().__init__()
        self._restore = restore
        self._leftovers: list[RecoveryFolder] = []
        QTimer.singleShot(0, self, self.look)

    def look(self) -> None:
        self._leftovers += recovery.find_recovery_folders()
        self._offer_next()

    def hand_to(self, recovery_folder: RecoveryFolder, autosaver: AutosaveScheduler) -> None:
        autosaver.adopt(recovery_folder)
        self.withdraw(recovery_folder)

    def withdraw(self, recovery_folder: RecoveryFolder) -> None:
        self._leftovers = [each for each in self._leftovers if each is not recovery_folder]
        self._offer_next()

    def show_damage(self, recovery_folder: RecoveryFolder, error: SaracuraError) -> None:
        """Say why an autosave could not be restored."""
        actions = {
            tr("Discard it"): partial(self._discard, recovery_folder),
            tr("Ask next time"): partial(self.withdraw, recovery_folder),
        }
        self.say(tr("The unsaved work cannot be restored. {error}", error=error), "error", actions)

    def _discard(self, recovery_folder: RecoveryFolder) -> None:
        recovery_folder.discard()
        self.withdraw(recovery_folder)

    def _offer_next(self) -> None:
        if not self._leftovers:
            self.hide()
            return
        first = self._leftovers[0]
        actions = {tr("Restore it"): lambda: self._restore(first), tr("Discard it"): lambda: self._discard(first)}
        self.say(tr("Saracura did not close properly. {kept}", kept=first.describe()), "warning", actions)


class TableOffer(RecoveryOffer):
    """For a window that holds only tables. The Explorer's work goes back to the Explorer, with its results."""

    def __init__(self, runner: Runner, session: Callable[[], Session]) -> None:
        super().__init__(self._load)
        self._runner, self._session = runner, session

    def _load(self, recovery_folder: RecoveryFolder) -> None:
        from saracura.storage.autosave import load_autosave

        def done(project: "Project") -> None:
            if recovery_folder not in self._leftovers:
                return
            if project.current_tab:
                from saracura_app.explorer.window import open_explorer

                self.withdraw(recovery_folder)
                open_explorer().projects.open(recovery_folder.path, recovery_folder)
            elif (session := self._session()).may_discard():
                session.resume(project.document, project.reading, is_saved=False)
                self.hand_to(recovery_folder, session.autosaver)

        self._runner.start(Job(load_autosave, recovery_folder.path), done, partial(self.show_damage, recovery_folder))
