"""What the keys do in every window: Tab goes in the order in which it reads, and Enter presses a button."""

from collections.abc import Iterator
from itertools import pairwise

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QContextMenuEvent, QKeyEvent
from PySide6.QtWidgets import QApplication, QPushButton, QWidget


class Keyboard(QObject):
    """Watches whichever widget has the focus."""

    def __init__(self, application: QApplication) -> None:
        super().__init__(application)
        application.focusChanged.connect(self._follow)

    def _follow(self, old: QWidget | None, new: QWidget | None) -> None:
        if old:
            old.removeEventFilter(self)
        if new:
            new.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not (event.type() == QEvent.Type.KeyPress and isinstance(event, QKeyEvent) and isinstance(watched, QWidget)):
            return False
        if event.key() in (Qt.Key.Key_Tab, Qt.Key.Key_Backtab):
            # Qt's own order is that in which the widgets were made, and forms and pages come and go.
            for first, second in pairwise(list(_stops(watched.window()))):
                QWidget.setTabOrder(first, second)
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and isinstance(watched, QPushButton):
            watched.click()
            return True
        elif event.key() == Qt.Key.Key_F10 and event.modifiers() == Qt.KeyboardModifier.ShiftModifier:
            # For keyboards with no Menu key.
            at = watched.rect().center()
            QApplication.sendEvent(
                watched, QContextMenuEvent(QContextMenuEvent.Reason.Keyboard, at, watched.mapToGlobal(at))
            )
            return True
        return False


def _stops(parent: QWidget) -> Iterator[QWidget]:
    for line in _lines(parent):
        for widget in sorted(line, key=QWidget.x):
            if widget.focusPolicy() != Qt.FocusPolicy.NoFocus and not widget.focusProxy():
                yield widget
            yield from _stops(widget)


def _lines(parent: QWidget) -> list[list[QWidget]]:
    """The visible children from the top down, with those that stand side by side in one line."""
    children = [each for each in parent.children() if isinstance(each, QWidget)]
    lines: list[list[QWidget]] = []
    bottom = 0
    for child in sorted((each for each in children if each.isVisible() and not each.isWindow()), key=QWidget.y):
        if not lines or child.y() >= bottom:
            lines.append([])
        lines[-1].append(child)
        bottom = max(bottom, child.y() + child.height())
    return lines
