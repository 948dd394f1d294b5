"""Running jobs away from the window's thread, and hearing back from them as signals."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QTimer, Signal
from shiboken6 import isValid

from saracura import warm_up
from saracura.compute.jit import leave_compiling_to_others
from saracura.compute.jobs import Job, Partial, Progress
from saracura.compute.worker import Abandoned, Worker, to_user_error
from saracura.runtime.errors import SaracuraError

R = TypeVar("R")


@dataclass(eq=False)
class _Task:
    job: Job[Any]
    done: Callable[[Any], object]
    failed: Callable[[SaracuraError], object] | None
    partial: Callable[[Any], object] | None
    key: str
    blocks_close: bool
    wanted: bool = True


class Runner(QObject):
    """Runs jobs in turn, in a warm process of its own. All callbacks come on the window's thread.

    With `process=False` it uses only a thread, which suits short numpy work on results that are already here.
    """

    busy_changed = Signal(bool)
    progressed = Signal(Progress)
    failed = Signal(SaracuraError)
    """Emitted when a job that has no `failed` of its own meets bad input."""
    _heard = Signal(object, object)
    _ended = Signal(object, object, object)

    def __init__(self, parent: QObject, process: bool = True, warm: Callable[[], None] = warm_up.get_ready) -> None:
        super().__init__(parent)
        self._uses_process, self._warm = process, warm
        self._workers: list[Worker] = []
        self._waiting: list[_Task] = []
        self._running: _Task | None = None
        self._heard.connect(self._hear)
        self._ended.connect(self._end)
        workers = self._workers
        self.destroyed.connect(lambda: _kill(workers))

    @property
    def is_busy(self) -> bool:
        return bool(self._running or self._waiting)

    @property
    def blocks_close(self) -> bool:
        """Whether a job, such as a save, should be waited for before the window closes."""
        return any(task and task.blocks_close for task in (self._running, *self._waiting))

    @property
    def pid(self) -> int | None:
        return self._workers[0].pid if self._workers else None

    def start(
        self,
        job: Job[R],
        done: Callable[[R], object],
        failed: Callable[[SaracuraError], object] | None = None,
        partial: Callable[[Any], object] | None = None,
        key: str = "",
        live: bool = False,
        blocks_close: bool = False,
    ) -> None:
        """Queue a job. It supersedes earlier ones with the same `key`, whose results are dropped.

        A `live` job follows a moving mouse, so what the running one still delivers is shown meanwhile. Either way the
        running one is asked to end at its next report of progress. A job that `blocks_close` is waited for.
        """
        was_busy = self.is_busy
        if key:
            self.drop(key, live)
        self._waiting.append(_Task(job, done, failed, partial, key, blocks_close))
        self._next()
        if not was_busy:
            self.busy_changed.emit(True)

    def drop(self, key: str, live: bool = False) -> None:
        """Forget the jobs with this key."""
        self._waiting = [task for task in self._waiting if task.key != key]
        if self._running and self._running.key == key:
            self._running.wanted &= live
            for worker in self._workers:
                worker.abandon()

    def warm_up(self) -> None:
        """Have the process ready before the first job."""
        if self._uses_process and not (self._workers and self._workers[0].is_alive):
            self._workers[:] = [Worker(self._warm)]

    def stop(self) -> None:
        """End every job at once. A fresh process warms up for the next."""
        if self.is_busy:
            self.close()
            self.warm_up()

    def close(self) -> None:
        was_busy = self.is_busy
        if self._running:
            self._running.wanted = False
        self._running, self._waiting = None, []
        _kill(self._workers)
        if was_busy:
            self.busy_changed.emit(False)

    def _next(self) -> None:
        if self._waiting and not self._running:
            self.warm_up()
            self._running = self._waiting.pop(0)
            threading.Thread(target=self._run, args=(self._running, *self._workers), daemon=True).start()

    def _run(self, task: _Task, worker: Worker | None = None) -> None:
        def listen(message: Progress | Partial) -> None:
            if task.wanted and isValid(self):
                self._heard.emit(task, message)
            elif worker:
                # It may have been dropped before the worker had begun it, and so have missed the request.
                worker.abandon()
            else:
                raise Abandoned

        result, error = None, None
        try:
            result = worker.run(task.job, listen) if worker else task.job.run(listen)
        except (Exception, Abandoned) as caught:
            error = to_user_error(caught)
        if isValid(self):
            self._ended.emit(task, _Box(result), error)

    def _hear(self, task: _Task, message: Progress | Partial) -> None:
        if isinstance(message, Progress):
            if task is self._running:
                self.progressed.emit(message)
        elif task.wanted and task.partial:
            task.partial(message.value)

    def _end(self, task: _Task, result: "_Box", error: BaseException | None) -> None:
        if task is not self._running:
            return
        self._running = None
        self._next()
        if not self.is_busy:
            self.busy_changed.emit(False)
        if not task.wanted or isinstance(error, Abandoned):
            return
        if error is None:
            task.done(result.value)
        elif isinstance(error, SaracuraError):
            (task.failed or self.failed.emit)(error)
        else:
            raise error


@dataclass
class _Box:
    """Keeps Qt from converting a list or a dict on its way through a signal."""

    value: Any


def _kill(workers: list[Worker]) -> None:
    while workers:
        workers.pop().kill()


def compile_when_idle(parent: QObject) -> None:
    """Fill the cache of compiled kernels in a process of low priority, so that nobody waits for the compiler."""
    leave_compiling_to_others()
    if not warm_up.is_compiled():
        runner = Runner(parent)
        QTimer.singleShot(300, runner, lambda: runner.start(Job(warm_up.compile_all), lambda _: runner.close()))
