"""What happens on an error that we did not foresee: a dialog with the details, and the program goes on."""

import sys
import traceback

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QMessageBox

import saracura
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import tr, translate

_dialog: QMessageBox | None = None


def catch_unexpected() -> None:
    sys.excepthook = lambda _kind, error, _trace: show(error)


def show(error: BaseException) -> None:
    """Bad input gets its own sentence. Anything else is our fault."""
    global _dialog
    details = f"Saracura {saracura.__version__}, Python {sys.version}\n\n{''.join(traceback.format_exception(error))}"
    expected = isinstance(error, SaracuraError)
    if not expected:
        print(details, file=sys.stderr)
    # A fault in painting repeats with every frame.
    if _dialog and _dialog.isVisible():
        return
    text = (
        translate(error.message)
        if isinstance(error, SaracuraError)
        else tr("Something went wrong inside Saracura. Your data is unharmed, and you can go on.")
    )
    _dialog = QMessageBox(QMessageBox.Icon.Warning, "Saracura", text, QMessageBox.StandardButton.Ok)
    _dialog.setTextFormat(Qt.TextFormat.PlainText)
    if not expected:
        _dialog.setDetailedText(details)
        copy = _dialog.addButton(tr("Copy details"), QMessageBox.ButtonRole.ActionRole)
        copy.clicked.connect(lambda: QApplication.clipboard().setText(details))
    _dialog.open()
