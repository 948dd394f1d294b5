"""The Explorer: how soon it appears, how long its work takes, and the longest that a click holds up its event loop."""

import gc
import os
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from unittest import mock

from PySide6.QtCore import QObject

import saracura
from benchmarks.harness import ENVIRONMENT, SCRATCH, Case, Timed, saved, table, weka_line
from saracura.schemes import Filter
from saracura_app import main
from saracura_app.explorer.tabs import TITLES
from saracura_app.explorer.window import open_explorer
from saracura_app.shell import application
from saracura_app.workspace.runner import Runner, compile_when_idle

SCHEMES = {"Classify": "J48 -M 200", "Cluster": "SimpleKMeans -N 3", "Anomalies": "InterquartileRange"}


def appears(line, title):
    """Seconds until a window with this title is on the screen. It needs a display, and xdotool."""

    def run():
        start = time.perf_counter()
        with subprocess.Popen(line, env=ENVIRONMENT, stderr=subprocess.DEVNULL) as process:
            while subprocess.run(
                ["xdotool", "search", "--onlyvisible", "--name", title], capture_output=True
            ).returncode:
                time.sleep(0.01)
            seconds = time.perf_counter() - start
            process.kill()
        return Timed(seconds)

    return run


class Watch:
    """Does things in a window, and notes the longest turn of the event loop until all work has ended."""

    def __init__(self, qt, window):
        self.qt, self.window, self.stalls, self.waits = qt, window, {}, {}

    def do(self, name, action):
        longest, quiet_turns, turn, begun = 0, 0, action, time.perf_counter()
        while quiet_turns < 3:
            start = time.perf_counter()
            turn()
            longest, turn = max(longest, time.perf_counter() - start), self.qt.processEvents
            quiet_turns = 0 if any(runner.is_busy for runner in self.window.findChildren(Runner)) else quiet_turns + 1
            time.sleep(0.002)
        self.stalls[name], self.waits[name] = longest, time.perf_counter() - begun

    def close(self):
        self.window.may_close = lambda: True
        self.window.close()

    def pause(self, seconds):
        end = time.perf_counter() + seconds
        while time.perf_counter() < end:
            self.qt.processEvents()
            time.sleep(0.001)

    def pages(self, title, bar):
        for i in range(bar.count()):
            self.do(f"{title}, {bar.tabText(i)}", lambda i=i: bar.setCurrentIndex(i))

    def work_in(self, title):
        self.do(title, lambda: self.window.tab(title))
        tab = self.window.tab(title)
        # The tab's worker warms up while a person reads the options.
        self.pause(1)
        if title in SCHEMES:
            self.do(f"{title}, choosing", lambda: tab.editor.enter(SCHEMES[title]))
        if title == "Compare":
            tab.schemes.set_schemes(tab.schemes.schemes[1:] * 2)
            tab.options.runs.enter("2")
        if hasattr(tab, "run_bar"):
            self.do(f"{title}, Start", tab.start)
            self.pages(title, tab.view.bar)
        else:
            self.pages(title, tab.pages if title == "Preprocess" else tab.bar)


def watched(qt, data):
    window = open_explorer()
    watch, session, path = Watch(qt, window), window.session, saved(data, ".parquet")
    # A person takes a moment over the start page, and the window uses it.
    watch.pause(1.5)
    watch.do("Open", lambda: session.open(path))
    for title in TITLES.values():
        if title == "Associate":
            watch.do("Apply a filter", lambda: session.apply(Filter.parse("Discretize -B 2")))
        watch.work_in(title)
        if title == "Associate":
            watch.do("Undo", session.undo)
    watch.do("Normalize", lambda: session.apply(Filter.parse("Normalize")))
    watch.close()
    return watch


def first_start(qt, scheme, sample):
    """From Start to the result, just after an install: nothing is compiled, and the window is five seconds old."""

    def run():
        with mock.patch.dict(os.environ, NUMBA_CACHE_DIR=tempfile.mkdtemp(dir=SCRATCH.name)):
            watch = Watch(qt, open_explorer(saracura.read(sample)))
            compile_when_idle(idle := QObject())
            tab = watch.window.tab("Classify")
            tab.editor.enter(scheme)
            watch.pause(5)
            watch.do("Start", tab.start)
            idle.findChild(Runner).close()
            watch.close()
        return Timed(watch.waits["Start"])

    return run


def cases(large):
    gc.set_threshold(main.OBJECTS_BETWEEN_COLLECTIONS)
    qt = application.start(offscreen=True)
    if not large:
        if os.environ.get("DISPLAY"):
            ours = appears([Path(sys.executable).with_name("saracura")], "^Saracura$")
            weka = appears(weka_line("weka.gui.explorer.Explorer"), "Weka Explorer")
            yield Case("The Explorer's window appears", ours, {"Weka": weka}, "1x")
        for scheme, sample in (("J48", "iris"), ("J48", "credit-g"), ("SMO", "diabetes")):
            yield Case(f"First Start after an install, {scheme}, {sample}", first_start(qt, scheme, sample))
    for data in (table(1_000_000, 16, 4), table(200, 20_000)) if large else (table(100_000, 16, 4),):
        size = f"{len(data):,} x {len(data.inputs):,}"
        watch = watched(qt, data)
        stalls = sorted(watch.stalls.items(), key=lambda pair: -pair[1])
        for name, seconds in stalls[: max(sum(seconds > 0.1 for _, seconds in stalls), 1)]:
            yield Case(f"Longest stall of {len(stalls)} clicks, {size}: {name}", partial(Timed, seconds), goal="100 ms")
        for name, seconds in watch.waits.items():
            if name in ("Open", "Normalize") or name.endswith("Start"):
                scheme = SCHEMES.get(name.partition(",")[0])
                yield Case(f"{name}{f' ({scheme})' if scheme else ''} in the window, {size}", partial(Timed, seconds))
