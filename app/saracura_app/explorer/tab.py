"""What every tab of the Explorer is."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from saracura_app.workspace.runner import Runner
from saracura_app.workspace.session import Session
from saracura_app.workspace.state import set_state, state_of

if TYPE_CHECKING:
    from saracura.storage.projects import TabState


class Tab(QWidget):
    """A tab follows the session's data, but does no work for it while hidden."""

    results_changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.controls: dict[str, object] = {}
        """The controls whose settings a project file keeps. The keys are part of that format."""
        self._is_stale = True
        session.changed.connect(self._data_changed)

    def refresh(self) -> None:
        """Show the session's data as it is now."""

    def kept_results(self) -> Sequence[Any]:
        """The entries of the tab's result list."""
        return ()

    def state(self) -> "TabState":
        from saracura.storage.projects import ResultEntry, TabState

        settings = {key: state_of(control) for key, control in self.controls.items()}
        return TabState(settings, tuple(ResultEntry(**vars(entry)) for entry in self.kept_results()))

    def set_state(self, state: "TabState") -> None:
        self._catch_up()
        for key, control in self.controls.items():
            if key in state.settings:
                set_state(control, state.settings[key])

    def retire(self) -> None:
        for runner in self.findChildren(Runner):
            runner.close()
        self.session.changed.disconnect(self._data_changed)
        self.deleteLater()

    def showEvent(self, event: QShowEvent) -> None:
        self._catch_up()

    def _catch_up(self) -> None:
        if self._is_stale:
            self._is_stale = False
            self.refresh()

    def _data_changed(self) -> None:
        self._is_stale = not self.isVisible()
        if not self._is_stale:
            self.refresh()
