"""Keeping a worker on the newest of a stream of jobs."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from saracura.boundary.jobs import announced
from saracura.compute.jobs import Job
from saracura.runtime.errors import SaracuraError
from saracura_app.workspace.runner import Runner

# Seconds for which an outdated job may run: once it has shown something, when it has not, and before it is killed.
GRACE, PATIENCE, LIMIT = 0.08, 0.7, 1.5
KEY = "follow"


@dataclass
class Wish:
    job: Job[Any]
    show: Callable[[Any], object]
    """Gets the partial results too."""
    topic: object
    """A job that will not end is killed only for one on another topic, since the same again would be as slow."""
    is_extra: bool = False
    """Any other wish takes its place at once."""
    started: float = 0
    has_shown: bool = False


class Follower(QObject):
    """A hand moves faster than pictures come. Were each job abandoned for the next, none would ever be seen.

    So the newest wish waits for a quick job to end, a slow one is abandoned, and one that does not listen is killed.
    """

    failed = Signal(SaracuraError)
    rested = Signal()
    """The newest wish is fulfilled."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.runner = Runner(self)
        self._started: Wish | None = None
        self._newest: Wish | None = None
        self._in_worker: Wish | None = None
        self._timer = QTimer(self, interval=40)
        self._timer.timeout.connect(self._advance)
        self.runner.busy_changed.connect(self._note_idle)

    @property
    def is_busy(self) -> bool:
        return self._newest is not None

    @property
    def is_behind(self) -> bool:
        """Whether more than an extra is still to come."""
        return bool(self._newest and not self._newest.is_extra)

    def want(self, wish: Wish) -> None:
        self._newest = wish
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
        wish, now = self._newest, time.monotonic()
        if not wish:
            return
        if wish is self._started and not self.runner.is_busy:
            # The job met a fault of ours, which the runner has reported.
            self.forget()
            self.rested.emit()
            return
        stuck = self._in_worker
        if stuck and stuck.topic != wish.topic and now - stuck.started > LIMIT:
            self.runner.stop()
            self._started = None
        last = self._started
        if last is wish or (
            last and not last.is_extra and now - last.started < (GRACE if last.has_shown else PATIENCE)
        ):
            return
        self._started, wish.started = wish, now
        self.runner.start(
            Job(announced, wish.job),
            lambda result: self._end(wish, lambda: wish.show(result)),
            lambda error: self._end(wish, lambda: self.failed.emit(error) if wish is self._newest else None),
            lambda result: self._hear(wish, result),
            KEY,
            live=True,
        )

    def _hear(self, wish: Wish, result: Any) -> None:
        if result is None:
            self._in_worker, wish.started = wish, time.monotonic()
        else:
            wish.has_shown = True
            wish.show(result)

    def _note_idle(self, busy: bool) -> None:
        if not busy:
            self._in_worker = None

    def _end(self, wish: Wish, report: Callable[[], object]) -> None:
        self._in_worker = None
        if wish is self._started:
            self._started = None
        # The worker starts on the next picture before this one is drawn.
        if wish is not self._newest:
            self._advance()
        report()
        if wish is self._newest:
            self._newest = None
            self._timer.stop()
            self.rested.emit()
