"""A real Dask scheduler and two worker processes, all on loopback."""

import os
import signal
import socket

import pytest
from distributed import LocalCluster

import saracura
from saracura.compute.jobs import Job, Progress
from saracura.runtime.errors import SaracuraError
from support import sample

SCHEMES = ["J48", "NaiveBayes"]


@pytest.fixture(scope="module")
def cluster():
    settings = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(**settings) as started:
        yield started


@pytest.mark.parametrize("kill", [False, True], ids=["whole", "a worker killed"])
def test_a_cluster_gives_the_same_figures(cluster, kill):
    killed = []

    def listen(message):
        if kill and isinstance(message, Progress) and message.done == 10:
            killed.append(next(iter(cluster.workers.values())).pid)
            os.kill(killed[0], signal.SIGKILL)

    tables = [sample("glass"), sample("labor")]
    there = Job(saracura.compare, SCHEMES, tables, runs=5, scheduler=cluster.scheduler_address).run(listen)
    here = saracura.compare(SCHEMES, tables, runs=5)
    assert len(killed) == kill
    assert {task: run.folds.tolist() for task, run in there.experiment.runs.items()} == {
        task: run.folds.tolist() for task, run in here.experiment.runs.items()
    }


def test_a_scheduler_that_does_not_answer_gives_a_message(monkeypatch):
    monkeypatch.setattr("saracura.comparison.dask_cluster.SECONDS_TO_ANSWER", 0.3)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(SaracuraError, match="No Dask scheduler answers"):
            saracura.compare(SCHEMES, sample("iris"), scheduler=f"tcp://127.0.0.1:{deaf.getsockname()[1]}")
