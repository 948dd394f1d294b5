"""Asking for a file or a decision, and saying what was saved or copied."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QFileDialog, QMainWindow, QMessageBox, QWidget

from saracura.formats.saving import replacing
from saracura_app import settings

Kinds = Mapping[str, Sequence[str]]
"""The suffixes of each kind of file, by its description."""


def ask_open(parent: QWidget, title: str, kinds: Kinds) -> Path | None:
    everything = {"All supported files": [suffix for suffixes in kinds.values() for suffix in suffixes]}
    filters = [*_filters({**everything, **kinds} if len(kinds) > 1 else kinds), "All files (*)"]
    name, _ = QFileDialog.getOpenFileName(parent, title, _folder(), ";;".join(filters))
    return _remembered(Path(name)) if name else None


def ask_save(parent: QWidget, title: str, kinds: Kinds, name: str) -> Path | None:
    """Ask where to save. `name` is suggested, without a suffix; the kind that the user picks supplies one."""
    filters = dict(zip(_filters(kinds), kinds.values(), strict=True))
    suggested = Path(_folder(), re.sub(r'[\\/:*?"<>|\x00-\x1f]', "_", name)[:80])
    typed, kind = QFileDialog.getSaveFileName(parent, title, str(suggested), ";;".join(filters))
    if not typed:
        return None
    if typed.lower().endswith(tuple(suffix for suffixes in kinds.values() for suffix in suffixes)):
        return _remembered(Path(typed))
    path = Path(typed + filters.get(kind, next(iter(kinds.values())))[0])
    # The dialog has asked only about the name as it was typed.
    if path.exists() and not ask(parent, f"{path.name} exists already. Replace it?", "Replace"):
        return None
    return _remembered(path)


def save_text(parent: QWidget, title: str, name: str, text: str, kinds: Kinds | None = None) -> None:
    if path := ask_save(parent, title, kinds or {"Text": (".txt",)}, name):
        with replacing(path) as temporary:
            temporary.write_text(text, "utf-8")
        say_saved(parent, path)


def say_saved(widget: QWidget, path: Path) -> None:
    say(widget, f"Saved {path}")


def say(widget: QWidget, text: str) -> None:
    """Put a line in the status bar of the widget's window, for a few seconds."""
    if isinstance(window := widget.window(), QMainWindow):
        window.statusBar().showMessage(text, 8000)


def copy_text(widget: QWidget, text: str) -> None:
    QApplication.clipboard().setText(text)
    say(widget, "Copied to the clipboard.")


def ask(parent: QWidget, question: str, *answers: str) -> str | None:
    """The answer that the user picks, or None for Cancel."""
    box = QMessageBox(QMessageBox.Icon.Question, "Saracura", question, QMessageBox.StandardButton.Cancel, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    buttons = [box.addButton(answer, QMessageBox.ButtonRole.AcceptRole) for answer in answers]
    box.exec()
    box.deleteLater()
    return next((answer for answer, each in zip(answers, buttons, strict=True) if each is box.clickedButton()), None)


def _filters(kinds: Kinds) -> list[str]:
    return [f"{name} ({' '.join('*' + suffix for suffix in suffixes)})" for name, suffixes in kinds.items()]


def _folder() -> str:
    return settings.recall("folder", str(Path.home()))


def _remembered(path: Path) -> Path:
    settings.remember("folder", str(path.parent))
    return path
