"""A seeded user who clicks anything, in every window, on awkward tables.

SHAKE_SEEDS=50-80 runs other seeds.
"""

import multiprocessing
import os
import random
import time

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractScrollArea,
    QApplication,
    QComboBox,
    QDialog,
    QLabel,
    QLineEdit,
    QMenu,
    QPushButton,
    QSlider,
    QTabBar,
    QWidget,
)
from shiboken6 import isValid

import saracura
from clicks import LEFT, PATIENCE
from saracura.data import Attribute, Dataset, Kind
from saracura.runtime.errors import SaracuraError
from saracura_app.explorer.window import open_explorer
from saracura_app.widgets import files
from saracura_app.widgets.run_bar import RunBar
from saracura_app.widgets.runner import Runner
from saracura_app.widgets.scheme_editor import SchemeEditor
from saracura_app.widgets.window import Window
from support import random_table, sample

MARKUP = "<b>x</b>"
NAMES = [MARKUP, "=1+1", "a'b\"c", "a&b"]
TYPED = [*NAMES, "", "0", "1", "2", "3", "0,4", "-1", "1e308", "?", "2024-02-30"]
KEYS = [Qt.Key.Key_Down, Qt.Key.Key_Right, Qt.Key.Key_Return, Qt.Key.Key_Space, Qt.Key.Key_Delete, Qt.Key.Key_Escape]
ACTIONS = 500
FIRST, LAST = map(int, os.environ.get("SHAKE_SEEDS", "2-3").split("-"))


def awkward_tables():
    plain, values = random_table(0, rows=30), np.arange(30)
    kinds = [Kind.NUMERIC, Kind.STRING, Kind.DATE]
    hostile = [*map(Attribute, NAMES[1:], kinds), Attribute.nominal(MARKUP, NAMES)]
    extreme = {0: (Attribute("huge"), (values - 9) * 1e300), 1: (Attribute("tiny"), values * 1e-300)}
    return [
        plain.take([]),
        plain.take([0]),
        plain.take(plain.target == 0),
        plain.select([plain.class_index]),
        random_table(1, rows=20, missing=1),
        random_table(2, rows=30, classes=0, missing=0.2, weighted=True),
        plain.replaced(extreme),
        plain.replaced({5: (Attribute.nominal("many", map(str, range(1000))), values * 33)}),
        Dataset.build(hostile, [values, np.resize(NAMES, 30).astype(object), values * 1e10, values % 4], name=MARKUP),
        sample("tempo"),
        sample("iris.2D"),
    ]


class Monkey:
    def __init__(self, seed, folder):
        self.random, self.folder, self.tables, self.log = random.Random(seed), folder, awkward_tables(), []
        # A dialog or a menu runs an event loop of its own, so it is answered from a timer.
        self.timer = QTimer(interval=5)
        self.timer.timeout.connect(self.answer)
        self.timer.start()

    def act(self):
        if not Window.open_windows:
            open_explorer(self.random.choice(self.tables))
        window = self.random.choice(Window.open_windows)
        moves = [self.touch] * 14 + [self.start, self.turn] * 3 + [self.command, self.choose] * 2 + [self.switch]
        self.random.choice(moves)(window)
        if self.random.random() < 0.01 or len(Window.open_windows) > 3:
            self.random.choice(Window.open_windows).close()
        # Either all work ends before the next action or none is heard from, so that a seed always plays alike.
        if self.random.random() < 0.8:
            self.settle()

    def settle(self):
        quiet, deadline = 0, time.monotonic() + 8
        while quiet < 2:
            QTest.qWait(1)
            busy = [each for window in Window.open_windows for each in window.findChildren(Runner) if each.is_busy]
            quiet = 0 if busy else quiet + 1
            # Whoever has asked for a very long run presses Stop in the end.
            for runner in busy if time.monotonic() > deadline else ():
                runner.stop()

    def pick(self, parent, *kinds):
        found = [each for kind in kinds for each in parent.findChildren(kind) if each.isVisible() and each.isEnabled()]
        return self.random.choice(found) if found else None

    def switch(self, _):
        self.log.append("switch")
        open_explorer(self.random.choice(self.tables))

    def turn(self, window):
        if (bar := self.pick(window, QTabBar)) and bar.count():
            bar.setCurrentIndex(self.random.randrange(bar.count()))
            self.log.append(f"turn to {bar.tabText(bar.currentIndex())}")

    def choose(self, window):
        if editor := self.pick(window, SchemeEditor):
            editor.set_scheme(self.random.choice(editor._family.available())())
            self.log.append(f"choose {editor.scheme.name}")

    def start(self, window):
        if bar := self.pick(window, RunBar):
            self.log.append("start")
            bar.start_button.click()

    def command(self, window):
        menus = [menu for menu in window.findChildren(QMenu) if isValid(menu)]
        actions = [each for menu in menus for each in menu.actions() if each.isEnabled() and not each.menu()]
        if actions and "Quit" not in (action := self.random.choice(actions)).text():
            self.log.append(f"command {action.text()}")
            action.trigger()

    def touch(self, parent):
        widget = self.pick(parent, QAbstractButton, QComboBox, QSlider, QLineEdit, QAbstractScrollArea)
        self.log.append(
            f"touch {type(widget).__name__} {widget and (widget.accessibleName() or widget.property('text'))}"
        )
        if isinstance(widget, QAbstractButton):
            widget.click()
        elif isinstance(widget, QComboBox) and widget.count():
            widget.setCurrentIndex(self.random.randrange(widget.count()))
            widget.activated.emit(widget.currentIndex())
        elif isinstance(widget, QSlider):
            widget.setValue(self.random.randint(widget.minimum(), widget.maximum()))
        elif isinstance(widget, QLineEdit) and "scheduler" not in widget.accessibleName():
            widget.selectAll()
            QTest.keyClicks(widget, self.random.choice(TYPED))
        elif isinstance(widget, QAbstractScrollArea):
            area = widget.viewport()
            start, end = (
                QPoint(self.random.randint(0, area.width()), self.random.randint(0, area.height() // 2)) for _ in "se"
            )
            QTest.mouseMove(area, start)
            for event, place in ((QTest.mousePress, start), (QTest.mouseRelease, self.random.choice([start, end]))):
                if isValid(area):
                    event(area, LEFT, pos=place)
            if isValid(widget):
                QTest.keyClick(widget, self.random.choice(KEYS))

    def answer(self):
        if popup := QApplication.activePopupWidget():
            chosen = [each for each in popup.actions() if each.isEnabled()]
            popup.hide()
            if chosen:
                action = self.random.choice(chosen)
                QTimer.singleShot(0, action, action.trigger)
        elif isinstance(dialog := QApplication.activeModalWidget(), QDialog):
            self.look(dialog)
            # What is touched may open another dialog, which the timer must be free to answer.
            move = self.random.choice([type(dialog).reject, self.press, self.press, *[self.touch] * 3])
            QTimer.singleShot(0, dialog, lambda: move(dialog))

    def press(self, dialog):
        if found := self.pick(dialog, QPushButton):
            found.click()

    def look(self, window):
        """No name may be shown as markup."""
        for widget in window.findChildren(QWidget):
            assert MARKUP not in widget.toolTip()
            if isinstance(widget, QLabel) and MARKUP in widget.text():
                assert widget.textFormat() == Qt.TextFormat.PlainText

    def ask_save(self, parent, title, kinds, name):
        return self.folder / f"{self.random.randrange(3)}{self.random.choice(list(kinds.values()))[0]}"

    def ask_open(self, parent, title, kinds):
        return self.random.choice(sorted(path for path in self.folder.iterdir() if not path.name.startswith(".")))


@pytest.mark.parametrize("seed", range(FIRST, LAST + 1))
def test_nothing_crashes_hangs_or_is_left_behind(desktop, qtbot, tmp_path, monkeypatch, seed):
    (folder := tmp_path / "files").mkdir()
    monkey = Monkey(seed, folder)
    saracura.write(monkey.random.choice(monkey.tables), folder / "table.arff")
    monkeypatch.setattr(files, "ask_save", monkey.ask_save)
    monkeypatch.setattr(files, "ask_open", monkey.ask_open)
    monkeypatch.setattr("PySide6.QtWidgets.QFileDialog.getExistingDirectory", lambda *_: str(folder))
    try:
        with qtbot.captureExceptions() as raised:
            for step in range(ACTIONS):
                monkey.act()
                # Bad input may end in a message box, which is how the program shows a SaracuraError that nobody caught.
                if faults := [error for _, error, _ in raised if not isinstance(error, SaracuraError)]:
                    raise AssertionError(f"after {monkey.log[-8:]}") from faults[0]
                if step % 25 == 0:
                    for window in Window.open_windows:
                        monkey.look(window)
    finally:
        monkey.timer.stop()
    for window in list(Window.open_windows):
        window.may_close = lambda: True
        window.close()
    qtbot.waitUntil(lambda: not multiprocessing.active_children(), timeout=PATIENCE)
