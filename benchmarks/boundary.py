"""The Boundary Visualizer: from moving a point to the picture on screen, through a real pane and its worker.

Weka is timed beside it when there is a display for its window.
"""

import os
import statistics
import time
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path

import numpy as np

from benchmarks.harness import Case, Timed, saved, weka_command
from saracura.boundary import edits
from saracura.boundary.painting import Scene, paint
from saracura.boundary.plane import Plane
from saracura.boundary.presets import preset
from saracura.compute.jit import compiling
from saracura.data import Dataset
from saracura.schemes import Classifier
from saracura_app.shell import application

SIDE = 600
SCHEMES = {
    "SMO, linear": "weka.classifiers.functions.SMO",
    "SMO, RBF": 'weka.classifiers.functions.SMO -C 10 -K "weka.classifiers.functions.supportVector.RBFKernel -G 10"',
    "J48": "weka.classifiers.trees.J48",
    "IBk": "weka.classifiers.lazy.IBk",
    "NaiveBayes": "weka.classifiers.bayes.NaiveBayes",
}


def cases(large: bool) -> Iterator[Case]:
    data = preset("Blobs", 5000 if large else 150)
    for name, scheme in SCHEMES.items():
        ours = partial(median_edit, scheme, data, finished=not large)
        if large:
            yield Case(f"Boundary, {name}, 5,000 points: edit to first picture", ours, goal="100 ms")
        else:
            peers = {"Weka": partial(weka, scheme, data)} if os.environ.get("DISPLAY") else {}
            yield Case(f"Boundary, {name}, 150 points: edit to finished picture", ours, peers, goal="16 ms")


@cache
def pane():
    application.start(offscreen=True)
    from saracura_app.boundary.pane import Pane

    pane = Pane()
    pane.layout().setSizeConstraint(pane.layout().SizeConstraint.SetNoConstraint)
    pane.resize(700, 800)
    pane.show()
    return pane


def wait(until: Callable[[], object]) -> None:
    from PySide6.QtCore import QEventLoop

    while not until():
        if not pane().painter.is_busy:
            raise RuntimeError(pane().notice.text or "No picture came.")
        QEventLoop().processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)


@cache
def median_edit(text: str, data: Dataset, finished: bool) -> Timed:
    from saracura_app.plots.boundary.plot import Layers

    def edit() -> float:
        before, start = plot.painting, time.perf_counter()
        row = int(random.integers(len(data)))
        x, y = (values[row] + random.normal(0, 0.5) for values in plane.coordinates(data))
        pane().show_scheme(scheme, edits.move_point(data, plane, row, edits.Pointer(x, y, 0.02, 0.02)), plane, Layers())
        wait(lambda: plot.painting is not before and not (finished and plot.painting.picture.is_coarse))
        plot.canvas.viewport().repaint()
        seconds = time.perf_counter() - start
        wait(lambda: not pane().painter.is_busy)
        return seconds

    scheme, plane, plot, random = Classifier.parse(text), Plane.of(data), pane().plot, np.random.default_rng(0)
    plot.show_axes(data, plane)
    # As after an install, once the first window has filled the cache of kernels.
    with compiling(True):
        paint(Scene(scheme, data, plane, plot.view()))
    # The worker warms up, and the legend settles the plot's size.
    end = time.perf_counter() + 2
    while time.perf_counter() < end:
        edit()
        view = plot.view()
        pane().resize(pane().width() + SIDE - view.width, pane().height() + SIDE - view.height)
    seconds = statistics.median(edit() for _ in range(51 if finished else 11))
    assert plot.painting.picture.codes.shape == (SIDE, SIDE)
    pane().rest()
    return Timed(seconds)


@cache
def weka(scheme: str, data: Dataset) -> Timed:
    return Timed(float(weka_command(Path(__file__).with_name("BoundaryTimer.java"), saved(data), scheme).split()[-1]))
