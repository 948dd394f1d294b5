"""The Explorer: how soon it appears, and the longest that a click holds up its event loop."""

import os
import subprocess
import sys
import time
from pathlib import Path

from benchmarks.harness import ENVIRONMENT, Case, Timed, saved, table, weka_line
from saracura.schemes import Filter
from saracura_app import application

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
        self.qt, self.window, self.stalls = qt, window, {}

    def do(self, name, action):
        from saracura_app.widgets.runner import Runner

        longest, quiet_turns, turn = 0, 0, action
        while quiet_turns < 3:
            start = time.perf_counter()
            turn()
            longest, turn = max(longest, time.perf_counter() - start), self.qt.processEvents
            quiet_turns = 0 if any(runner.is_busy for runner in self.window.findChildren(Runner)) else quiet_turns + 1
            time.sleep(0.002)
        self.stalls[name] = longest

    def pages(self, title, bar):
        for i in range(bar.count()):
            self.do(f"{title}, {bar.tabText(i)}", lambda i=i: bar.setCurrentIndex(i))

    def work_in(self, title):
        self.do(title, lambda: self.window.tab(title))
        tab = self.window.tab(title)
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


def stalls(qt, rows):
    from saracura_app.explorer.tabs import TITLES
    from saracura_app.explorer.window import open_explorer

    window = open_explorer()
    watch, session, path = Watch(qt, window), window.session, saved(table(rows, 16, 4), ".parquet")
    # A person takes a moment over the start page, and the window uses it.
    for _ in range(1500):
        qt.processEvents()
        time.sleep(0.001)
    watch.do("Open", lambda: session.open(path))
    for title in TITLES.values():
        if title == "Associate":
            watch.do("Apply a filter", lambda: session.apply(Filter.parse("Discretize -B 2")))
        watch.work_in(title)
        if title == "Associate":
            watch.do("Undo", session.undo)
    window.may_close = lambda: True
    window.close()
    return watch.stalls


def cases(large):
    if not large:
        if os.environ.get("DISPLAY"):
            ours = appears([Path(sys.executable).with_name("saracura")], "^Saracura$")
            weka = appears(weka_line("weka.gui.explorer.Explorer"), "Weka Explorer")
            yield Case("The Explorer's window appears", ours, {"Weka": weka}, "1x")
        return
    found = stalls(application.start(offscreen=True), 1_000_000)
    over = sum(seconds > 0.1 for seconds in found.values())
    for name in sorted(found, key=found.get, reverse=True)[: max(over, 1)]:
        title = f"Longest stall of {len(found)} clicks on 1,000,000 rows: {name}"
        yield Case(title, lambda name=name: Timed(found[name]), goal="100 ms")
