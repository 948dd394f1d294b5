"""The bars above a table: how its file was read, and what has just gone wrong."""

from PySide6.QtWidgets import QWidget

from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import join_messages, tr
from saracura_app.widgets.basics import column
from saracura_app.widgets.notice import Notice
from saracura_app.workspace.session import Session


class DataBars(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.error, self.choices = Notice(closable=True), Notice(closable=True)
        column(self.error, self.choices, parent=self, gap=4)
        session.failed.connect(self._show_error)
        session.warned.connect(lambda text: self.error.say(text, "warning"))
        session.changed.connect(self.error.hide)
        session.opened.connect(self._show_choices)

    def change_reading(self) -> None:
        """Open the preview in which the file can be read another way."""
        from saracura_app.shell.import_preview import ImportPreview

        reading = self._session.reading
        if reading and reading.path and (preview := ImportPreview(reading, self)).exec():
            self._session.open(reading.path, preview.options())

    def _show_error(self, error: SaracuraError) -> None:
        self.error.say(error.message, "error", self._session.quick_fixes(error))

    def _show_choices(self) -> None:
        if reading := self._session.reading:
            self.choices.say(
                join_messages(reading.notes), "info", {tr("Change…"): self.change_reading} if reading.path else {}
            )
        else:
            self.choices.hide()
