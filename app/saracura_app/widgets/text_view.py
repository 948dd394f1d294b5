"""A report or a model, as text in columns."""

from PySide6.QtGui import QFont, QFontDatabase
from PySide6.QtWidgets import QApplication, QPlainTextEdit, QWidget

from saracura.runtime.messages import tr, translate
from saracura_app.widgets import files
from saracura_app.widgets.basics import STRETCH, button, column, row

# Qt lays out about this much in 100 ms.
MAX_CHARACTERS = 300_000


def monospace() -> QFont:
    font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
    font.setPointSizeF(QApplication.font().pointSizeF())
    return font


class TextView(QWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.text, self._name = "", name
        self._view = QPlainTextEdit(
            readOnly=True, tabChangesFocus=True, lineWrapMode=QPlainTextEdit.LineWrapMode.NoWrap
        )
        self._view.setFont(monospace())
        self._view.setAccessibleName(translate(name))
        self._view.document().setDocumentMargin(10)
        copy = button(tr("Copy"), lambda: files.copy_text(self, self.text), "link")
        self.tools = row(STRETCH, copy, button(tr("Save text…"), self.save, "link"), gap=2)
        column(self.tools, (self._view, 1), parent=self, gap=4)

    def set_text(self, text: str) -> None:
        self.text = text = translate(text)
        if len(text) > MAX_CHARACTERS:
            half = MAX_CHARACTERS // 2
            gap = tr("[The middle is left out here. Copy and Save give all of it.]")
            text = f"{text[:half]}\n\n{gap}\n\n{text[-half:]}"
        self._view.setPlainText(text)

    def save(self) -> None:
        files.save_text(self, tr("Save the text"), self._name, self.text)
