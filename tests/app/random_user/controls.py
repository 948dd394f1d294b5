"""Using any control at random, without letting the event loop turn."""

import os

from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QContextMenuEvent, QHelpEvent, QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractScrollArea,
    QApplication,
    QComboBox,
    QDialog,
    QLineEdit,
    QSlider,
    QTabBar,
)
from shiboken6 import isValid

from app.random_user.onlooker import MARK
from awkward import TYPED
from clicks import LEFT
from pseudo_locale import to_english

Key = Qt.Key
KEYS = [Key.Key_Down, Key.Key_Right, Key.Key_Return, Key.Key_Space, Key.Key_Delete, Key.Key_Escape, Key.Key_2]
CONTROLS = QAbstractButton | QComboBox | QSlider | QLineEdit | QAbstractScrollArea | QTabBar


def use(widget, random):
    if isinstance(widget, QAbstractButton):
        widget.click()
    elif isinstance(widget, QTabBar):
        widget.setCurrentIndex(random.choice([i for i in range(widget.count()) if widget.isTabVisible(i)] or [0]))
    elif isinstance(widget, QComboBox):
        if widget.count():
            widget.setCurrentIndex(random.randrange(widget.count()))
            widget.activated.emit(widget.currentIndex())
    elif isinstance(widget, QSlider):
        widget.setValue(widget.minimum() + round(random.random() * (widget.maximum() - widget.minimum())))
    elif isinstance(widget, QLineEdit):
        widget.selectAll()
        QTest.keyClick(widget, Key.Key_Backspace)
        QTest.keyClicks(widget, random.choice([*TYPED, "2", "3", "0,4", MARK]))
    else:
        use_mouse(widget, random)


def use_mouse(widget, random):
    area, draw = widget.viewport(), random.random
    start, end = (QPoint(int(draw() * area.width()), int(draw() ** 2 * area.height())) for _ in "se")
    gesture, key = (
        random.choice(["click", "click", "drag", "drag", "double", "menu"]),
        random.choice(KEYS),
    )
    end = end if gesture == "drag" else start
    events = [
        lambda: _move(area, start, Qt.MouseButton.NoButton),
        lambda: QApplication.sendEvent(area, QHelpEvent(QEvent.Type.ToolTip, start, area.mapToGlobal(start))),
        lambda: QTest.mousePress(area, LEFT, pos=start),
        lambda: _move(area, end, LEFT),
        lambda: QTest.mouseRelease(area, LEFT, pos=end),
        {
            "double": lambda: QTest.mouseDClick(area, LEFT, pos=end),
            "menu": lambda: QApplication.sendEvent(
                area, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, end, area.mapToGlobal(end))
            ),
        }.get(gesture, lambda: QTest.keyClick(widget, key)),
        *[lambda: QTest.mouseRelease(area, LEFT, pos=end)] * (gesture == "double"),
        # Space grabs what is under a plot's cursor, and a spray would go on by the clock until it let go.
        *[lambda: QTest.keyClick(widget, key)] * (key == Key.Key_Space and gesture in ("click", "drag")),
    ]
    for event in events:
        if isValid(area) and area.isVisible():
            event()


def dialog_on_top():
    """The menu or dialog that waits for an answer, modal or not."""
    top = QApplication.activePopupWidget() or QApplication.activeModalWidget()
    active = QApplication.activeWindow()
    return top or (active if isinstance(active, QDialog) and active.isVisible() else None)


def _move(area, place, buttons):
    """QTest's own move would let the event loop turn."""
    no_button, no_keys = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier
    move = QMouseEvent(QEvent.Type.MouseMove, place, area.mapToGlobal(place), no_button, buttons, no_keys)
    QApplication.sendEvent(area, move)


def commands_of(menu):
    for action in menu.actions():
        if inner := action.menu():
            inner.aboutToShow.emit()
            yield from commands_of(inner)
        elif action.isEnabled() and not action.isSeparator() and caption(action) != "Quit":
            yield action


def caption(control):
    """Without a shortcut's mark, the folder of a recent file, or what Undo and Redo name."""
    text = to_english(control.text()).replace("&", "")
    return text[:4] if text.startswith(("Undo: ", "Redo: ")) else text.rpartition(os.sep)[2]


def name_of(widget):
    name = widget.accessibleName() or (widget.text() if isinstance(widget, QAbstractButton) else "")
    return f"{type(widget).__name__} '{to_english(name)[:30]}' in {type(widget.parent()).__name__}"
