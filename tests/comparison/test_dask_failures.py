"""A scheduler and workers on loopback, each a process that the test can end or give another Saracura."""

import logging
import os
import pickle
import subprocess
import sys

import pytest
from distributed import Client

import saracura
from saracura.compute.jobs import Job, Partial, Progress
from saracura.runtime.errors import SaracuraError
from support import sample

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
RELEASES = [("__version__ = '0.0.1'", "has Saracura 0.0.1"), ("raise ModuleNotFoundError", "has no Saracura")]


class Cluster:
    def __init__(self, folder):
        self.folder, self.processes = folder, []
        file = str(folder / "scheduler.json")
        self.scheduler = self.start("scheduler", "--port", "0", "--scheduler-file", file)
        self.client = Client(scheduler_file=file, set_as_default=False)
        self.address = self.client.scheduler.address

    def start(self, *words, **environment):
        command = [sys.executable, "-m", "dask", *words, *LOOPBACK]
        self.processes.append(subprocess.Popen(command, env=os.environ | environment, stderr=subprocess.DEVNULL))
        return self.processes[-1]

    def add_worker(self, package=None):
        """`package` is the source of the worker's own `saracura`."""
        environment, count = {}, len(self.client.nthreads())
        if package:
            (self.folder / "saracura.py").write_text(package)
            environment["PYTHONPATH"] = str(self.folder)
        words = "--no-nanny", "--nthreads", "1", "--local-directory", str(self.folder)
        worker = self.start("worker", self.address, *words, **environment)
        self.client.wait_for_workers(count + 1, timeout=120)
        return worker

    def fail(self, message, after_three_runs=lambda: None):
        """Run a long comparison, which must fail with this message and keep the runs that had finished."""
        finished = []

        def listen(news):
            if isinstance(news, Partial) and isinstance(news.value, tuple):
                finished.append(news.value[0])
            if isinstance(news, Progress) and news.done == 3:
                after_three_runs()

        job = Job(saracura.compare, ["NaiveBayes"], sample("iris"), runs=200, scheduler=self.address)
        with pytest.raises(SaracuraError, match=message) as caught:
            job.run(listen)
        # A window gets the error through a pipe.
        assert list(pickle.loads(pickle.dumps(caught.value)).experiment.runs) == finished
        return len(finished)


@pytest.fixture
def cluster(tmp_path):
    started = Cluster(tmp_path)
    yield started
    started.client.close()
    for process in started.processes:
        process.kill()
        process.wait()


def test_the_last_worker_goes(cluster, monkeypatch):
    monkeypatch.setattr("saracura.comparison.dask_cluster.SECONDS_FOR_WORKERS", 0.5)
    assert cluster.fail("has no workers", cluster.add_worker().kill) >= 3


@pytest.mark.parametrize("how", ["kill", "terminate"])
def test_the_scheduler_goes(cluster, how, caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("distributed"), "propagate", True)
    cluster.add_worker()
    cluster.client.close()
    assert cluster.fail("connection to the scheduler .* was lost", getattr(cluster.scheduler, how)) >= 3
    assert "Traceback" not in caplog.text


@pytest.mark.parametrize(("package", "message"), RELEASES, ids=["another", "none"])
def test_a_worker_with_another_release_is_refused_whenever_it_joins(cluster, package, message):
    first = cluster.add_worker()

    def replace_worker():
        first.kill()
        while cluster.client.nthreads():
            pass
        cluster.add_worker(package)

    assert cluster.fail(message, replace_worker) >= 3
    cluster.add_worker()
    assert cluster.fail(message) == 0
