"""Makes Tab go through every window in the order in which it reads. Qt's own order is that of the widgets' making."""

from collections.abc import Iterator
from itertools import pairwise

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QWidget


class TabOrder(QObject):
    """Watches the widget that has the focus, and puts its window in order just before Tab moves on."""

    def __init__(self, application: QApplication) -> None:
        super().__init__(application)
        application.focusChanged.connect(self._follow)

    def _follow(self, old: QWidget | None, new: QWidget | None) -> None:
        if old:
            old.removeEventFilter(self)
        if new:
            new.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        is_key = isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress
        if is_key and isinstance(watched, QWidget) and event.key() in (Qt.Key.Key_Tab, Qt.Key.Key_Backtab):  # type: ignore[attr-defined]
            for first, second in pairwise(list(_stops(watched.window()))):
                QWidget.setTabOrder(first, second)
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
