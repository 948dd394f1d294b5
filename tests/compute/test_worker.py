import os
import subprocess
import sys
import threading
import time

import numpy as np
import pytest

from saracura.compute.jobs import Job, Partial, parallel_map, report_partial
from saracura.compute.worker import InternalError, Worker
from saracura.data import Dataset
from saracura.evaluation.classify import cross_validate
from saracura.runtime.arrays import frozen
from saracura.runtime.errors import SaracuraError
from saracura.schemes import Classifier
from support import random_table, sample


@pytest.fixture
def worker():
    started = Worker()
    yield started
    started.kill()


def ignore(message):
    pass


def test_a_job_gives_the_same_result_there_as_here(worker):
    heard = []
    result = worker.run(Job(cross_validate, "J48", sample("iris")), heard.append)
    assert result.figures()["correct"] == 144
    assert heard


def test_partial_results_arrive(worker):
    heard = []
    worker.run(Job(report_partial, [1, 2]), heard.append)
    assert heard == [Partial([1, 2])]


def test_a_table_crosses_the_pipe_once(worker, monkeypatch):
    data, sent = random_table(0, rows=20_000), []
    connection = worker._channel._connection
    monkeypatch.setattr(connection, "send_bytes", lambda part, send=connection.send_bytes: sent.append(send(part)))
    worker.run(Job(len, data), ignore)
    first = len(sent)
    back = worker.run(Job(Dataset.with_class, data, 0), ignore)
    assert first == len(data.attributes) + 2
    assert len(sent) == first
    assert all(theirs is ours for theirs, ours in zip(back.stored, data.stored, strict=True))
    changed = data.replace_columns({0: (data.attributes[0], np.ones(len(data)))})
    assert worker.run(Job(Dataset.numbers, changed, 0), ignore).sum() == len(data)
    assert len(sent) == first + 1


def test_a_job_that_cannot_be_sent_does_not_spoil_the_next(worker):
    data = random_table(0, rows=200)
    with pytest.raises(TypeError, match="pickle"):
        worker.run(Job(print, data, threading.Lock()), ignore)
    assert worker.run(Job(len, data), ignore) == 200


def test_arrays_may_be_let_go_while_a_job_is_being_sent(worker, monkeypatch):
    arrays = [frozen(np.zeros(1000)) for _ in range(3)]
    worker.run(Job(len, arrays), ignore)
    # The window's thread can drop its last reference at any moment, such as between listing and looking up.
    monkeypatch.setattr(
        worker._channel._sent, "keys", lambda keys=worker._channel._sent.keys: (list(keys()), arrays.clear())[0]
    )
    assert worker.run(Job(divmod, 7, 2), ignore) == (3, 1)


def test_bad_input_keeps_its_message_and_its_cure(worker):
    with pytest.raises(SaracuraError, match="nominal class") as caught:
        worker.run(Job(Classifier.parse("J48").fit, sample("cpu")), ignore)
    assert caught.value.fix.filter.startswith("Discretize")


def test_a_fault_carries_its_traceback_and_the_worker_goes_on(worker):
    with pytest.raises(InternalError, match="ZeroDivisionError"):
        worker.run(Job(divmod, 1, 0), ignore)
    assert worker.run(Job(divmod, 7, 2), ignore) == (3, 1)


def test_a_killed_worker_gives_a_message(worker):
    threading.Timer(0.2, worker.kill).start()
    with pytest.raises(SaracuraError, match="ended unexpectedly"):
        worker.run(Job(time.sleep, 600), ignore)


def test_a_busy_worker_ends_with_its_parent():
    script = """
import os, threading, time
from saracura.compute.jobs import Job
from saracura.compute.worker import Worker
worker = Worker()
print(worker.run(Job(os.getpid), print), flush=True)
threading.Timer(0.1, os._exit, [0]).start()
worker.run(Job(time.sleep, 600), print)
"""
    # The worker inherits the output pipe, so this returns only once the worker has ended too.
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=120)
    assert int(done.stdout) != os.getpid()


def test_parallel_map_keeps_the_order_and_reports_progress():
    heard = []
    squares = Job(lambda: list(parallel_map(lambda x: x * x, range(20), "Squaring", 20))).run(heard.append)
    assert squares == [x * x for x in range(20)]
    assert [message.done for message in heard] == list(range(21))
