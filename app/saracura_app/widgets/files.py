"""Asking for a file or a decision, and saying what was saved or copied."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from enum import Enum, auto
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QEventLoop, Qt
from PySide6.QtWidgets import QApplication, QFileDialog, QMainWindow, QMessageBox, QWidget

from saracura.compute.jobs import Job
from saracura.formats.overwriting import KnownFile, describe_losses, find_losses
from saracura.formats.saving import replacing
from saracura.runtime.messages import tr, translate
from saracura_app import settings
from saracura_app.workspace.runner import Runner

T = TypeVar("T")
Kinds = Mapping[str, Sequence[str]]
"""The suffixes of each kind of file, by its description."""


def ask_open(parent: QWidget, title: str, kinds: Kinds) -> Path | None:
    everything: Kinds = {tr("All supported files"): [suffix for suffixes in kinds.values() for suffix in suffixes]}
    filters = [*_filters({**everything, **kinds} if len(kinds) > 1 else kinds), *_filters({tr("All files"): [""]})]
    name, _ = QFileDialog.getOpenFileName(parent, translate(title), _folder(), ";;".join(filters))
    return _remembered(Path(name)) if name else None


def ask_save(parent: QWidget, title: str, kinds: Kinds, name: str, check_losses: bool = True) -> Path | None:
    """Ask where to save. `name` is suggested, without a suffix; the kind that the user picks supplies one.

    A caller that turns `check_losses` off calls `may_overwrite` itself, with the files that it knows.
    """
    path = _ask_name(parent, title, kinds, name)
    return path if path and (not check_losses or may_overwrite(parent, path)) else None


def may_overwrite(parent: QWidget, path: Path, known: Iterable[KnownFile] = ()) -> bool:
    """Say whether a file may be replaced, after asking the user if anything would be lost with it."""
    if not os.path.exists(path):
        return True
    # A large file takes seconds to look through, during which the window goes on painting.
    runner, loop = Runner(parent, process=False), QEventLoop()
    outcome: list[list[str]] = []
    runner.start(Job(find_losses, path, tuple(known)), outcome.append)
    runner.busy_changed.connect(loop.quit)
    QApplication.setOverrideCursor(Qt.CursorShape.WaitCursor)
    loop.exec(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
    QApplication.restoreOverrideCursor()
    runner.deleteLater()
    if not outcome:
        return False
    (losses,) = outcome
    question = tr("{losses}\n\nReplace it anyway?", losses=describe_losses(path.name, losses)) if losses else ""
    return not losses or confirm(parent, question, tr("Replace"))


def _ask_name(parent: QWidget, title: str, kinds: Kinds, name: str) -> Path | None:
    filters = dict(zip(_filters(kinds), kinds.values(), strict=True))
    suggested = Path(_folder(), re.sub(r'[\\/:*?"<>|\x00-\x1f]', "_", translate(name))[:80])
    typed, kind = QFileDialog.getSaveFileName(parent, translate(title), str(suggested), ";;".join(filters))
    if not typed:
        return None
    if typed.lower().endswith(tuple(suffix for suffixes in kinds.values() for suffix in suffixes)):
        return _remembered(Path(typed))
    path = Path(typed + filters.get(kind, next(iter(kinds.values())))[0])
    # The dialog has asked only about the name as it was typed.
    if path.exists() and not confirm(parent, tr("{path} exists already. Replace it?", path=path.name), tr("Replace")):
        return None
    return _remembered(path)


def save_text(parent: QWidget, title: str, name: str, text: str, kinds: Kinds | None = None) -> None:
    if path := ask_save(parent, title, kinds or {tr("Text"): (".txt",)}, name):
        with replacing(path) as temporary:
            temporary.write_text(text, "utf-8")
        say_saved(parent, path)


def say_saved(widget: QWidget, path: Path) -> None:
    say(widget, tr("Saved {path}", path=path))


def say(widget: QWidget, text: str) -> None:
    """Put a line in the status bar of the widget's window, for a few seconds."""
    if isinstance(window := widget.window(), QMainWindow):
        window.statusBar().showMessage(translate(text), 8000)


def copy_text(widget: QWidget, text: str) -> None:
    QApplication.clipboard().setText(text)
    say(widget, tr("Copied to the clipboard."))


def confirm(parent: QWidget, question: str, yes: str) -> bool:
    """Whether the user presses the button `yes` rather than Cancel."""
    return ask(parent, question, {True: yes}) or False


class SaveChoice(Enum):
    SAVE = auto()
    DISCARD = auto()


def ask_to_save(parent: QWidget, question: str) -> SaveChoice | None:
    return ask(parent, question, {SaveChoice.SAVE: tr("Save"), SaveChoice.DISCARD: tr("Discard")})


def ask(parent: QWidget, question: str, answers: Mapping[T, str]) -> T | None:
    """The key of the answer that the user gives, or None for Cancel."""
    cancel = QMessageBox.StandardButton.Cancel
    box = QMessageBox(QMessageBox.Icon.Question, "Saracura", translate(question), cancel, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    buttons = [box.addButton(translate(caption), QMessageBox.ButtonRole.AcceptRole) for caption in answers.values()]
    # Enter must never agree to a loss. A lone answer is always one; of several, the first saves or keeps.
    if len(buttons) == 1:
        box.setDefaultButton(QMessageBox.StandardButton.Cancel)
    box.exec()
    box.deleteLater()
    return next((answer for answer, each in zip(answers, buttons, strict=True) if each is box.clickedButton()), None)


def _filters(kinds: Kinds) -> list[str]:
    return [f"{translate(name)} ({' '.join('*' + suffix for suffix in suffixes)})" for name, suffixes in kinds.items()]


def _folder() -> str:
    return settings.recall("folder", str(Path.home()))


def _remembered(path: Path) -> Path:
    settings.remember("folder", str(path.parent))
    return path
