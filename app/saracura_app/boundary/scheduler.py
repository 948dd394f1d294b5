"""Coalescing the repaint requests of a drag, so that the worker is always on the newest."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from saracura.boundary.jobs import announce_and_run
from saracura.compute.jobs import Job
from saracura.runtime.errors import SaracuraError
from saracura_app.workspace.runner import Runner

# Seconds for which an outdated job may run: once it has shown something, when it has not, and before it is killed.
GRACE, PATIENCE, LIMIT = 0.08, 0.7, 1.5
KEY = "follow"


@dataclass
class Request:
    job: Job[Any]
    show: Callable[[Any], object]
    """The callback for the result, which gets the partial results too."""
    topic: object
    """A job that will not end is killed only for one on another topic, since the same again would be as slow."""
    is_extra: bool = False
    """Whether the request is an optional refinement, which any other replaces at once."""
    started: float = 0
    has_shown: bool = False


class LatestJobScheduler(QObject):
    """Runs the newest of a stream of requests, which a drag makes faster than they can be finished.

    Were each job abandoned for the next, no picture would ever be seen. So the newest request waits for a quick job to
    end, a slow one is abandoned, and one that does not listen is killed.
    """

    failed = Signal(SaracuraError)
    settled = Signal()
    """Emitted when the newest request is finished."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.runner = Runner(self)
        self._started: Request | None = None
        self._newest: Request | None = None
        self._in_worker: Request | None = None
        self._timer = QTimer(self, interval=40)
        self._timer.timeout.connect(self._advance)
        self.runner.busy_changed.connect(self._note_idle)

    @property
    def is_busy(self) -> bool:
        return self._newest is not None

    @property
    def is_behind(self) -> bool:
        """Whether a request that is no extra is still to come."""
        return bool(self._newest and not self._newest.is_extra)

    def submit(self, request: Request) -> None:
        self._newest = request
        self._timer.start()
        self._advance()

    def forget(self) -> None:
        self._started = self._newest = None
        self._timer.stop()
        self.runner.drop(KEY)

    def stop(self) -> None:
        self.forget()
        self.runner.stop()

    def _advance(self) -> None:
        request, now = self._newest, time.monotonic()
        if not request:
            return
        if request is self._started and not self.runner.is_busy:
            # The job met a fault of ours, which the runner has reported.
            self.forget()
            self.settled.emit()
            return
        stuck = self._in_worker
        if stuck and stuck.topic != request.topic and now - stuck.started > LIMIT:
            self.runner.stop()
            self._started = None
        last = self._started
        if last is request or (
            last and not last.is_extra and now - last.started < (GRACE if last.has_shown else PATIENCE)
        ):
            return
        self._started, request.started = request, now
        self.runner.start(
            Job(announce_and_run, request.job),
            lambda result: self._end(request, lambda: request.show(result)),
            lambda error: self._end(request, lambda: self.failed.emit(error) if request is self._newest else None),
            lambda result: self._hear(request, result),
            KEY,
            live=True,
        )

    def _hear(self, request: Request, result: Any) -> None:
        if result is None:
            self._in_worker, request.started = request, time.monotonic()
        else:
            request.has_shown = True
            request.show(result)

    def _note_idle(self, busy: bool) -> None:
        if not busy:
            self._in_worker = None

    def _end(self, request: Request, report: Callable[[], object]) -> None:
        self._in_worker = None
        if request is self._started:
            self._started = None
        # The worker starts on the next picture before this one is drawn.
        if request is not self._newest:
            self._advance()
        report()
        if request is self._newest:
            self._newest = None
            self._timer.stop()
            self.settled.emit()
