"""File > Generate faces."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QGridLayout, QWidget

from saracura.compute.jobs import Job
from saracura.data import Dataset
from saracura.images.faces import Faces
from saracura.images.rows import RowPictures
from saracura.runtime.messages import Message, tr
from saracura_app.images.form import SettingsForm
from saracura_app.widgets.basics import MARGIN, STRETCH, button, card, column, label, row
from saracura_app.widgets.notice import Notice
from saracura_app.widgets.tables.thumbnails import as_image, framed
from saracura_app.workspace.runner import Runner
from saracura_app.workspace.session import Session

ACROSS, SHOWN, SIDE = 6, 24, 63
ABOUT = Message("Happy and sad faces of 7 by 7 pixels, each moved at random. Every pixel becomes an attribute.")


class FacesDialog(QDialog):
    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Generate faces"))
        self._session, self._runner = session, Runner(self, process=False)
        self.form, self.notice = SettingsForm(Faces()), Notice()
        self.form.changed.connect(self._preview)
        self._runner.failed.connect(lambda error: self.notice.say(error.message, "error"))
        self._faces = [label() for _ in range(SHOWN)]
        grid = QGridLayout()
        for k, name in enumerate((tr("Happy"), tr("Sad"))):
            grid.addWidget(label(name, "heading"), 3 * k, 0, 1, ACROSS)
        for i, face in enumerate(self._faces):
            face.setFixedSize(SIDE, SIDE)
            grid.addWidget(face, 3 * (i % 2) + 1 + i // 2 // ACROSS, i // 2 % ACROSS)
        self._generate = button(tr("Generate"), self._start, "primary")
        self._generate.setDefault(True)
        settings = card(self.form, STRETCH)
        settings.setMinimumWidth(280)
        buttons = row(STRETCH, self._generate, button(tr("Cancel"), self.reject))
        body = row(settings, card(grid, STRETCH), gap=MARGIN)
        column(label(ABOUT, "muted", wrap=True), (body, 1), self.notice, buttons, parent=self, margin=MARGIN)
        self.finished.connect(self._runner.close)
        self._preview()

    def _preview(self) -> None:
        self.notice.say(self.form.problem, "error")
        self._generate.setEnabled(not self.form.problem)
        first = replace(self.form.value, count=min(self.form.value.count, SHOWN)).generate()
        pictures = RowPictures.of(first, first)
        for i, face in enumerate(self._faces):
            pixels = pictures.pixels(i) if pictures and i < len(first) else None
            face.setPixmap(framed(None if pixels is None else as_image(pixels), SIDE, self.devicePixelRatioF()))

    def _start(self) -> None:
        self._runner.start(Job(self.form.value.generate), self._open, key="faces")

    def _open(self, data: Dataset) -> None:
        self._session.open_data(data)
        if self._session.document.source is data:
            # The same settings give the same faces again, so there is nothing to ask about until they are changed.
            self._session.mark_saved(data)
            self.accept()


def generate_faces(session: Session, window: QWidget) -> FacesDialog:
    """The dialog is kept, so that the next experiment starts from the last one's settings."""
    dialog = window.findChild(FacesDialog, options=Qt.FindChildOption.FindDirectChildrenOnly)
    dialog = dialog or FacesDialog(session, window)
    dialog.open()
    return dialog
