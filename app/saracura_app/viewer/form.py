"""A small dialog that makes an edit out of its fields, and stays open with the reason if that is refused."""

from collections.abc import Callable, Iterable, Mapping

from PySide6.QtWidgets import QComboBox, QDialog, QFormLayout, QLineEdit, QWidget

from saracura.history import Step
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import translate
from saracura_app.viewer.sheet import Sheet
from saracura_app.widgets.basics import MARGIN, column, combo, dialog_buttons, label
from saracura_app.widgets.notice import Notice

MAX_OFFERED = 1000


class Form(QDialog):
    """`make` reads the fields and gives the edit. `then` follows once that is done."""

    def __init__(
        self,
        sheet: Sheet,
        title: str,
        fields: Mapping[str, QWidget],
        make: Callable[[], Step],
        note: str = "",
        then: Callable[[], object] | None = None,
        parent: QWidget | None = None,
    ) -> None:
        super().__init__(parent or sheet)
        self._sheet, self._make, self._then = sheet, make, then
        self.fields, self.problem = fields, Notice()
        self.setWindowTitle(translate(title))
        self.setMinimumWidth(420)
        self.lines = QFormLayout(verticalSpacing=8, horizontalSpacing=12)
        for name, field in fields.items():
            field.setAccessibleName(translate(name))
            self.lines.addRow(translate(name), field)
        notes = [label(note, "muted", wrap=True)] if note else []
        column(self.lines, *notes, self.problem, dialog_buttons(self), parent=self, margin=MARGIN + 4, gap=MARGIN)
        self.finished.connect(self.deleteLater)
        self.open()

    def accept(self) -> None:
        try:
            edit = self._make()
        except SaracuraError as error:
            self._refuse(error)
        else:
            if not self._sheet.runner.is_busy:
                self._sheet.apply(edit, self._succeed, self._refuse)

    def reject(self) -> None:
        self._sheet.runner.stop()
        super().reject()

    def _succeed(self) -> None:
        super().accept()
        if self._then:
            self._then()

    def _refuse(self, error: SaracuraError) -> None:
        self.problem.say(error.message, "error")
        self.resize(self.width(), max(self.height(), self.heightForWidth(self.width())))


def text_box(text: str = "", hint: str = "") -> QLineEdit:
    box = QLineEdit(text, placeholderText=hint)
    box.selectAll()
    return box


def value_box(offered: Iterable[str], text: str = "") -> QComboBox:
    """A box for any value, which offers some, and the mark of a missing one."""
    box = combo("", [*list(offered)[:MAX_OFFERED], "?"])
    box.setEditable(True)
    box.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
    # Completing would turn a new label into an old one that starts the same way.
    box.setCompleter(None)  # type: ignore[arg-type]
    box.setEditText(text)
    if line := box.lineEdit():
        line.selectAll()
    return box
