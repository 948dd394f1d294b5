"""A seeded user who clicks anything, in every window, on awkward tables, in a made-up language.

SHAKE_SEEDS=50-80 runs other seeds. A failure lists the last actions, and the same seed takes them again.
"""

import multiprocessing
import os
import sys
import time
from collections import Counter

import numpy as np
import psutil
import pyqtgraph
import pytest
from PIL import Image
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication
from shiboken6 import isValid

import saracura
from app.random_user.controls import dialog_on_top
from app.random_user.onlooker import NUMBER, Onlooker, check_exports, marked
from app.random_user.proofreader import Proofreader
from app.random_user.random_user import User
from awkward import awkward_tables
from clicks import PATIENCE
from pseudo_locale import to_english
from saracura.compute.jobs import Job
from saracura.runtime.errors import SaracuraError
from saracura.schemes import Scheme
from saracura_app.boundary.scheduler import LatestJobScheduler
from saracura_app.explorer.tabs import TITLES
from saracura_app.shell.window import Window
from saracura_app.widgets import files
from saracura_app.workspace.runner import Runner

ACTIONS = 2000
FIRST, LAST = map(int, os.environ.get("SHAKE_SEEDS", "1-1").split("-"))
# No job on these tables needs a tenth of this, but the first of its kind may have kernels to compile.
MAX_CPU_SECONDS = 120
# A window's timers up to this long belong to the action that started them.
MOMENT_MS = 300


class Shake:
    """Plays a user's actions from the event loop, which also turns inside dialogs.

    Between two actions either all work ends or the loop does not turn at all, so a seed always plays alike.
    """

    def __init__(self, user):
        self.proofreader = Proofreader(user.folder)
        self.user, self.onlooker, self.log, self.seen = user, Onlooker(self.proofreader), [], Counter()
        self._loop, self._fault, self._others = QEventLoop(), None, set(multiprocessing.active_children())
        self.during_runs = set()
        self._ticks = self._quiet = self._depth = 0
        self._wait, self._runners, self._owners = None, set(), []

    def play(self):
        def start(runner, *arguments, start=Runner.start, **keywords):
            start(runner, *arguments, **keywords)
            self._runners.add(runner)

        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(Runner, "start", start)
            patch.setattr(sys, "excepthook", self.note_fault)
            QTimer.singleShot(0, self._tick)
            self._loop.exec()
        if self._fault:
            self._fault.add_note("\n".join(["The last actions:", *self.log[-25:]]))
            raise self._fault

    def note_fault(self, _kind, error, _trace):
        # The program shows a SaracuraError that nobody caught in a message box, which bad input deserves.
        if not isinstance(error, SaracuraError):
            self._fault = self._fault or error

    def _tick(self):
        self._ticks += 1
        if self._fault or (len(self.log) >= ACTIONS and self._quiet > 1):
            self._leave()
            return
        QTimer.singleShot(0, self._tick)
        if self._quiet > 1:
            self._quiet, self._wait = 0, None
            self.onlooker.look()
            self._act()
        elif waited_for := self._running() or (self._quiet and self._stragglers()):
            self._quiet, self._wait = 0, self._wait or Wait()
            self._wait.go_on(waited_for)
        else:
            self._quiet += 1

    def _act(self):
        running = []
        while True:
            before = self._ticks, dialog_on_top()
            # Whatever waits for a save lets the loop turn.
            is_saving = any(each.blocks_close for each in running)
            # What is pasted must not bring one table's number into another.
            if NUMBER.search(text := QApplication.clipboard().text()):
                QApplication.clipboard().setText(NUMBER.sub("", text))
            text, action = self.user.next_action()
            self.log.append(text + "!" * self.user.is_hasty)
            self.seen[type(dialog_on_top() or self.user.window).__name__] += 1
            self.during_runs |= {text} if running else set()
            self._depth += 1
            try:
                action()
            finally:
                self._depth -= 1
            if text == "press Start":
                self.onlooker.note_start(self.user.window.tabs.currentWidget())
            if not self.user.is_hasty or is_saving or self._fault or before != (self._ticks, dialog_on_top()):
                return
            running = self._running()

    def _running(self):
        self._runners = {each for each in self._runners if isValid(each) and each.is_busy}
        return list(self._runners)

    def _stragglers(self):
        """Timers that will go on with an action, and processes that no open window owns."""
        timers = self.user.window.findChildren(QTimer) if self.user.window in Window.open_windows else []
        if self._unowned():
            self._owners = [each for window in Window.open_windows for each in window.findChildren(Runner)]
        return [*(each for each in timers if each.isActive() and _is_brief(each)), *self._unowned()]

    def _unowned(self):
        owned = {each.pid for each in self._owners if isValid(each)}
        return [each for each in set(multiprocessing.active_children()) - self._others if each.pid not in owned]

    def _leave(self):
        if dialog := dialog_on_top():
            dialog.hide()
        if dialog or self._depth:
            for runner in self._running():
                runner.close()
            QTimer.singleShot(0, self._tick)
        else:
            self._loop.quit()


class Wait:
    """Waiting is judged by the work done, not by the clock, so a slow or busy machine fails nothing."""

    def __init__(self):
        self._checked = self._last_work = time.monotonic()
        self._used, self._total = {}, 0

    def go_on(self, waited_for):
        time.sleep(0.004)
        if (now := time.monotonic()) < self._checked + 1:
            return
        self._checked = now
        for pid in {each.pid or os.getpid() for each in waited_for if isinstance(each, Runner)}:
            used = sum(psutil.Process(pid).cpu_times()[:2])
            if more := used - self._used.get(pid, used):
                self._total, self._last_work = self._total + more, now
            self._used[pid] = used
        assert self._total < MAX_CPU_SECONDS, f"This does not end: {_named(waited_for)}"
        assert now - self._last_work < PATIENCE / 1000, f"This hangs, or is left behind: {_named(waited_for)}"


def _named(waited_for):
    def call(job):
        arguments = (call(each) if isinstance(each, Job) else str(each)[:150] for each in job.arguments)
        return f"{getattr(job.function, '__qualname__', job.function)}({', '.join(arguments)})"

    return [call(each._running.job) if isinstance(each, Runner) else each for each in waited_for]


def _is_brief(timer):
    return timer.interval() <= MOMENT_MS and (timer.isSingleShot() or isinstance(timer.parent(), LatestJobScheduler))


@pytest.fixture
def quick_workers(monkeypatch):
    """Workers that are forked with their imports done. Dozens of fresh interpreters would take most of the time."""
    if "forkserver" in multiprocessing.get_all_start_methods():
        context = multiprocessing.get_context("forkserver")
        schemes = {kind.__module__ for kind in Scheme.available()}
        context.set_forkserver_preload(
            [*schemes, "saracura.storage.projects", "numba", "scipy.stats", "sklearn.tree", "pytest"]
        )
        monkeypatch.setattr(multiprocessing, "get_context", lambda _: context)


@pytest.fixture
def user(pseudo_language, desktop, quick_workers, tmp_path, monkeypatch, seed):
    """A user with a folder of tables and pictures, in a program in which nothing depends on the clock or on chance."""
    (folder := tmp_path / "files").mkdir()
    tables = {name: marked(data, number) for number, (name, data) in enumerate(awkward_tables().items())}
    for name, data in tables.items():
        saracura.write(data, folder / f"{name}.arff")
    for i, side in enumerate((1, 9, 20, 20)):
        (folder / f"class {i % 2}").mkdir(exist_ok=True)
        Image.fromarray(np.eye(side, dtype=np.uint8) * 80 * i).save(folder / f"class {i % 2}" / f"a&b {i}.png")
    user = User(seed, tables, folder)

    def ask(parent, question, answers, slowly=files.ask):
        discards = [key for key, caption in answers.items() if to_english(caption) == "Discard"]
        return discards[0] if user.is_hurried and discards else slowly(parent, question, answers)

    for name, answer in {"ask": ask, "ask_open": user.ask_open, "ask_save": user.ask_save}.items():
        monkeypatch.setattr(files, name, answer)
    monkeypatch.setattr("PySide6.QtWidgets.QFileDialog.getExistingDirectory", lambda *_: str(folder))
    monkeypatch.setattr("numpy.random.default_rng", lambda seed=0, make=np.random.default_rng: make(seed))
    monkeypatch.setattr("saracura_app.viewer.sheet.PATIENCE", MAX_CPU_SECONDS)
    monkeypatch.setattr("saracura_app.boundary.pane.REST_MS", 0)
    monkeypatch.setattr("saracura_app.boundary.pane.SECONDS_AT_REST", 0)
    monkeypatch.setitem(pyqtgraph.CONFIG_OPTIONS, "mouseRateLimit", 0)
    QApplication.clipboard().clear()
    return user


@pytest.mark.parametrize("seed", range(FIRST, LAST + 1))
def test_nothing_crashes_hangs_misleads_or_is_left_behind(user, qtbot):
    shake = Shake(user)
    shake.play()
    check_exports(user.folder)
    assert not (english := shake.proofreader.list_untranslated()), "\n".join(english)
    for window in list(Window.open_windows):
        window.may_close = lambda: True
        window.close()
    qtbot.waitUntil(lambda: not multiprocessing.active_children(), timeout=PATIENCE)

    # A user who got nowhere would prove nothing.
    assert {"Explorer", "Viewer", "BoundaryWindow", "Importer", "Manual"} <= shake.seen.keys()
    done = {each.removesuffix("!") for each in shake.log}
    assert {f"tab {title}" for title in TITLES.values()} | {"press Apply", "command Undo"} <= done
    assert {"switch", "press Stop"} <= shake.during_runs
    assert any(each.startswith("close") for each in shake.during_runs)
    assert sum(each.startswith("page") for each in done) >= 20
    assert shake.onlooker.results >= 20
