"""The viewer's table as a dialog, for editing the Explorer's data."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialog, QMenuBar, QWidget

from saracura.history import Document
from saracura.runtime.messages import tr
from saracura_app.viewer.commands import Commands
from saracura_app.viewer.sheet import Sheet
from saracura_app.viewer.status import Status
from saracura_app.widgets import files
from saracura_app.widgets.basics import GAP, STRETCH, button, column, row
from saracura_app.workspace.session import Session


class EditDialog(QDialog):
    """Once it is accepted, `document` is the one that was given, with the edits as further steps."""

    def __init__(self, document: Document, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._given, self._session = document, Session(self)
        self._session.set_document(document)
        self.sheet, self.commands, status = Sheet(self._session), Commands(self), Status()
        for part in (self.commands, status):
            part.attach(self.sheet)
            part.turn_to(self.sheet)
        bar = QMenuBar(nativeMenuBar=False)
        for menu in self.commands.menus():
            bar.addMenu(menu)
        self.ok_button = button(tr("OK"), self.accept, "primary")
        self.ok_button.setMinimumWidth(72)
        top = row(*self.commands.tools(), STRETCH, self.ok_button, button(tr("Cancel"), self.reject), gap=4)
        column((column(top, (self.sheet, 1), margin=GAP, gap=4), 1), status, parent=self, gap=0).setMenuBar(bar)
        self.setWindowTitle(tr("Edit {name} — Saracura", name=document.data.name))
        self.setWindowFlag(Qt.WindowType.WindowMaximizeButtonHint)
        room = self.screen().availableGeometry()
        self.resize(min(1000, room.width()), min(640, room.height() - 60))
        self.sheet.setFocus()
        self.finished.connect(self._session.autosaver.release)

    @property
    def document(self) -> Document:
        return self._session.document

    def accept(self) -> None:
        if self.sheet.is_ready():
            super().accept()

    def reject(self) -> None:
        is_edited = not self.sheet.grid.finish_editing() or self.document.data is not self._given.data
        keeps = (
            files.ask(self, tr("Keep the changes to the table?"), {True: tr("Keep"), False: tr("Discard")})
            if is_edited
            else False
        )
        if keeps:
            self.accept()
        elif keeps is not None:
            self.sheet.runner.close()
            super().reject()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        # One Esc too many, after giving up a cell, must not close the table.
        if event.key() != Qt.Key.Key_Escape or self.document is self._given:
            super().keyPressEvent(event)
