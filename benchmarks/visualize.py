"""Each plot at two sizes: its first picture, a frame under the hand, and its export.

Each job needs the one before, so they run here, and the cases only report.
"""

import time
from functools import partial
from itertools import cycle
from pathlib import Path
from statistics import median
from unittest.mock import patch

from PySide6.QtWidgets import QAbstractButton

from benchmarks.harness import SCRATCH, Case, Timed, table
from saracura.comparison.design import THESIS
from saracura.schemes import Classifier
from saracura_app.explorer.window import open_explorer
from saracura_app.plots.histogram import HistogramPlot
from saracura_app.shell import application
from saracura_app.widgets import files
from saracura_app.workspace.runner import Runner

PICTURE, REPORT = Path(SCRATCH.name, "picture.png"), Path(SCRATCH.name, "report.html")


class Stopwatch:
    """Times what is done in a window, and notes each job's longest turn of the event loop."""

    def __init__(self, window):
        self.window, self.stalls = window, {}

    def time(self, action, name=None, until=lambda: True):
        """Seconds until all work has ended and the result is painted."""
        runners, qt = self.window.findChildren(Runner), application.start()
        start, quiet_turns, turn = time.perf_counter(), 0, action
        while quiet_turns < 3:
            before = time.perf_counter()
            turn()
            if name:
                self.stalls[name] = max(self.stalls.get(name, 0), time.perf_counter() - before)
            turn, quiet_turns = qt.processEvents, quiet_turns + 1
            if any(runner.is_busy for runner in runners) or not until():
                quiet_turns = 0
                time.sleep(0.001)
        return time.perf_counter() - start

    def pause(self, seconds):
        end = time.monotonic() + seconds
        self.time(lambda: None, until=lambda: time.monotonic() > end)

    def cases(self, plot, size, first, frame, holder):
        """`holder` has the plot's Export button."""
        # Once untimed, for what is loaded on first use.
        self.time(first)
        jobs = {"first picture": (first, 1), "a frame": (frame, 5), "export": (button(holder, "Export…").click, 1)}
        for job, (action, times) in jobs.items():
            with patch.object(files, "ask_save", return_value=PICTURE):
                seconds = median(self.time(action, f"{plot}, {job}") for _ in range(times))
            yield Case(f"{plot}, {job}, {size}", partial(Timed, seconds), goal="33 ms" * (action is frame))

    def page(self, title, page, scheme=""):
        """Press Start, and give a page with the result's entry."""
        tab = self.window.tab(title)
        if scheme:
            tab.editor.enter(scheme)
        self.time(tab.start)
        return tab.view.page(page), tab.results.entries[-1]


def button(parent, text):
    return next(each for each in parent.findChildren(QAbstractButton) if each.text() == text)


def in_turn(function, *values):
    values = cycle(values)
    return lambda: function(next(values))


def pan(plot):
    return in_turn(lambda step: plot.item.vb.translateBy(x=step), 0.01, -0.01)


def of_the_table(watch, size):
    tab = watch.window.tab("Preprocess")
    plot = tab.findChild(HistogramPlot)
    yield from watch.cases("Histogram", size, tab.refresh, plot.canvas.viewport().update, plot)
    tab = watch.window.tab("Visualize")
    views = {
        "Scatter matrix": (tab.matrix, tab.matrix.matrix.viewport().update),
        "Scatter plot": (tab.scatter.plot, pan(tab.scatter.plot)),
        "Box plots": (tab.boxes, pan(tab.boxes.plot)),
        "Lines": (tab.lines, pan(tab.lines.plot)),
    }
    for index, (name, (holder, frame)) in enumerate(views.items()):
        tab.bar.setCurrentIndex(index)
        yield from watch.cases(name, size, tab.refresh, frame, holder)


def of_a_classifier(watch, size):
    def unfold():
        view.show_tree(None)
        view.show_tree(entry.result.model)
        view.canvas.unfold_all()

    button(watch.window.tab("Classify"), "Use training set").click()
    page, entry = watch.page("Classify", "Curves", "NaiveBayes")
    first, frame = partial(page.display_entries, [entry]), in_turn(page.slider.setValue, 300, 700)
    yield from watch.cases("Curves", size, first, frame, page.plot)
    page, entry = watch.page("Classify", "Tree", f"J48 -M {max(2, len(watch.window.session.data) // 5000)}")
    view = page.view
    yield from watch.cases("Unfolded tree", size, unfold, in_turn(view.canvas.zoom, 1.1, 1 / 1.1), view.tools)


def of_clusters(watch, size):
    page, entry = watch.page("Cluster", "Dendrogram", "HierarchicalClusterer -L WARD")
    first, frame = partial(page.display, entry.result), in_turn(page.count.setValue, 3, 8)
    yield from watch.cases("Dendrogram", size, first, frame, page.plot)


def of_a_comparison(watch, runs):
    watch.window.session.open_data(table(100, numeric=6))
    tab = watch.window.tab("Compare")
    tab.schemes.set_schemes(map(Classifier.parse, THESIS))
    tab.options.runs.enter(str(runs))
    tab.options.folds.enter("2")
    page, entry = watch.page("Compare", "Plots")
    page.kind.setCurrentText("Distribution functions")
    yield from watch.cases("Comparison", f"{runs} runs", partial(page.display, entry.result), pan(page.plot), page.plot)
    REPORT.unlink(missing_ok=True)
    with patch.object(files, "ask_save", return_value=REPORT):
        seconds = watch.time(button(tab.view.page("Verdicts"), "Export a report…").click, "report", REPORT.exists)
    yield Case(f"Comparison, the HTML report, {runs} runs", partial(Timed, seconds))


def cases(large):
    application.start(offscreen=True)
    # Up to 5,000 rows are drawn as markers, and more as dots.
    for rows in (100_000, 1_000_000) if large else (500, 5000):
        window, size = open_explorer(table(rows, numeric=6, classes=3)), f"{rows:,} rows"
        window.may_close = window.session.may_discard = lambda: True
        window.resize(1280, 720)
        watch = Stopwatch(window)
        watch.pause(1)  # in which the window loads what it will soon need
        yield from of_the_table(watch, size)
        yield from of_a_classifier(watch, size)
        if not large:
            yield from of_clusters(watch, size)
            yield from of_a_comparison(watch, rows // 50)
        name, seconds = max(watch.stalls.items(), key=lambda stall: stall[1])
        yield Case(f"Longest stall of the plots, {size}: {name}", partial(Timed, seconds), goal="100 ms")
        window.close()
