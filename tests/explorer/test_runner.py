import threading

from PySide6.QtCore import QObject

from clicks import PATIENCE
from saracura.comparison.analysis import compare
from saracura.runtime.jobs import Job
from saracura.runtime.worker import Abandoned, Worker
from saracura_app.widgets.runner import Runner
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
