import threading

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QLineEdit, QWidget

from clicks import PATIENCE
from saracura.comparison.analysis import compare
from saracura.compute.jobs import Job
from saracura.compute.worker import Abandoned, Worker
from saracura_app.widgets.basics import column
from saracura_app.widgets.run_bar import RunBar
from saracura_app.workspace.runner import Runner
from support import sample


def test_a_job_that_is_dropped_before_it_begins_is_not_run_to_its_end(qtbot, monkeypatch):
    dropped, endings, results = threading.Event(), [], []

    def run_late(worker, job, listener, run=Worker.run):
        dropped.wait()
        try:
            return run(worker, job, listener)
        except Abandoned as ending:
            endings.append(ending)
            raise

    monkeypatch.setattr(Worker, "run", run_late)
    parent = QObject()
    runner = Runner(parent)
    runner.start(Job(compare, ["ZeroR"], sample("iris"), runs=1000), results.append, key="long")
    runner.drop("long")
    dropped.set()
    qtbot.waitUntil(lambda: not runner.is_busy, timeout=PATIENCE)
    runner.close()
    assert (len(endings), results) == (1, [])


def test_the_keyboard_stays_with_start_and_stop(qtbot):
    window, go_on = QWidget(), threading.Event()
    runner = Runner(window, process=False)
    bar = RunBar(runner, lambda: runner.start(Job(go_on.wait), print))
    column(QLineEdit(), bar, parent=window)
    qtbot.addWidget(window)
    with qtbot.waitActive(window):
        window.show()
    bar.start_button.setFocus()
    bar.start_button.click()
    assert bar.stop_button.hasFocus()
    go_on.set()
    qtbot.waitUntil(bar.start_button.hasFocus, timeout=PATIENCE)
