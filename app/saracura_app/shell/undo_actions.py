"""The Undo and Redo items of a menu, which name what they would undo and redo."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QFontMetrics, QKeySequence
from PySide6.QtWidgets import QApplication, QMenu

from saracura.runtime.messages import tr, translate
from saracura_app.widgets.basics import action, literal
from saracura_app.workspace.undo_stack import UndoStack

MAX_TEXT_WIDTH = 380


def add_undo_actions(menu: QMenu, stack: UndoStack) -> None:
    def update() -> None:
        update_undo_actions(undo, redo, stack)

    undo, redo = (
        action(menu, tr("&Undo"), stack.undo, QKeySequence.StandardKey.Undo),
        action(menu, tr("&Redo"), stack.redo),
    )
    redo.setShortcuts([QKeySequence("Ctrl+Shift+Z"), QKeySequence("Ctrl+Y")])
    stack.changed.connect(update)
    update()


def update_undo_actions(undo: QAction, redo: QAction, stack: UndoStack | None) -> None:
    texts = (translate(stack.undo_text), translate(stack.redo_text)) if stack else ("", "")
    metrics = QFontMetrics(QApplication.font())
    for item, verb, text in zip((undo, redo), (tr("&Undo"), tr("&Redo")), texts, strict=True):
        # A menu would take a tab for the start of the shortcut.
        short = metrics.elidedText(" ".join(text[:300].split()), Qt.TextElideMode.ElideRight, MAX_TEXT_WIDTH)
        item.setText(f"{verb}: {literal(short)}" if text else verb)
        item.setEnabled(bool(text))
