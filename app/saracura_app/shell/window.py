"""What every top-level window does: remember its size, take dropped files, and leave no process behind."""

from pathlib import Path
from typing import ClassVar

from PySide6.QtCore import QByteArray, QEventLoop, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow

from saracura_app import settings
from saracura_app.workspace.recovery import AutosaveScheduler
from saracura_app.workspace.runner import Runner


class Window(QMainWindow):
    open_windows: ClassVar[list["Window"]] = []
    """Qt does not keep a window alive that has no parent, so this does."""

    def __init__(self, width: int = 1240, height: int = 780) -> None:
        super().__init__()
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setAcceptDrops(True)
        room = self.screen().availableGeometry()
        self.resize(min(width, room.width()), min(height, room.height() - 30))
        self.restoreGeometry(QByteArray.fromBase64(settings.recall(self._key, "").encode()))
        self.open_windows.append(self)

    def may_close(self) -> bool:
        """Ask about unsaved work."""
        return True

    def open_dropped(self, paths: list[Path]) -> None:
        """Open files that were dropped on the window."""

    def bring_up(self) -> None:
        self.show()
        self.raise_()
        self.activateWindow()

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.may_close():
            event.ignore()
            return
        while any(runner.blocks_close for runner in self.findChildren(Runner)):
            QEventLoop().processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
        settings.remember(self._key, self.saveGeometry().toBase64().toStdString())
        for autosaver in self.findChildren(AutosaveScheduler):
            autosaver.release()
        for runner in self.findChildren(Runner):
            runner.close()
        if self in self.open_windows:
            self.open_windows.remove(self)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        self.open_dropped([Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()])

    @property
    def _key(self) -> str:
        return f"geometry/{type(self).__name__}"
