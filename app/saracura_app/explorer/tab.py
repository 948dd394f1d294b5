"""What every tab of the Explorer is."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from saracura_app.session import Session


class Tab(QWidget):
    """A tab follows the session's data, but does no work for it while hidden."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self._is_stale = True
        session.changed.connect(self._data_changed)

    def refresh(self) -> None:
        """Show the session's data as it is now."""

    def showEvent(self, event: QShowEvent) -> None:
        if self._is_stale:
            self._is_stale = False
            self.refresh()

    def _data_changed(self) -> None:
        self._is_stale = not self.isVisible()
        if not self._is_stale:
            self.refresh()
