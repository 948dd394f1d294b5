"""A process that runs jobs one at a time. Unlike a thread, it can be stopped mid-kernel, and it can crash alone."""

import multiprocessing
import os
import signal
import threading
import time
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from saracura.compute.channel import WindowEnd, WorkerEnd
from saracura.compute.jit import leave_compiling_to_others
from saracura.compute.jobs import Job, Listener, Partial, Progress
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message

R = TypeVar("R")

SECONDS_BETWEEN_REPORTS = 0.04


class Abandoned(BaseException):
    """The job's result is no longer wanted."""


class InternalError(Exception):
    """A fault of ours inside a job. Its text is the traceback."""


@dataclass(frozen=True)
class _Outcome:
    value: Any = None
    error: BaseException | None = None


class Worker:
    """One thread calls `run`; any other may call `abandon` and `kill`."""

    def __init__(self, warm_up: Callable[[], None] | None = None) -> None:
        context = multiprocessing.get_context("spawn")
        ours, theirs = context.Pipe()
        self._abandoned = context.RawValue("b", False)
        self._process = context.Process(target=_serve, args=(theirs, self._abandoned, warm_up), daemon=True)
        self._process.start()
        theirs.close()
        self._channel = WindowEnd(ours)

    @property
    def pid(self) -> int | None:
        return self._process.pid

    @property
    def is_alive(self) -> bool:
        return self._process.is_alive()

    def run(self, job: Job[R], listener: Listener) -> R:
        self._abandoned.value = False
        try:
            self._channel.send(job)
            while not isinstance(message := self._channel.receive(), _Outcome):
                listener(message)
        except (EOFError, OSError):
            self.kill()
            self._process.join()
            raise SaracuraError(
                Message(
                    "The process doing the work ended unexpectedly, perhaps for lack of memory. Your data is unharmed."
                )
            ) from None
        if message.error:
            raise message.error
        result: R = message.value
        return result

    def abandon(self) -> None:
        """Ask the running job to end at its next report of progress. The process stays warm."""
        self._abandoned.value = True

    def kill(self) -> None:
        self._process.kill()


def _serve(connection: Any, abandoned: Any, warm_up: Callable[[], None] | None) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    leave_compiling_to_others()
    channel = WorkerEnd(connection)
    last_report = 0.0

    def listen(message: Progress | Partial) -> None:
        nonlocal last_report
        if isinstance(message, Partial) or time.monotonic() - last_report > SECONDS_BETWEEN_REPORTS:
            channel.send(message)
            last_report = time.monotonic()
        if abandoned.value:
            raise Abandoned

    if warm_up and not connection.poll():
        warm_up()
    while True:
        try:
            job = channel.receive()
        except (EOFError, OSError):
            return
        try:
            channel.send(_Outcome(job.run(listen)))
        except (Exception, Abandoned) as error:
            channel.send(_Outcome(error=to_user_error(error)))


def to_user_error(error: BaseException) -> BaseException:
    """Convert an error from a job into one that can cross a pipe and be shown."""
    if isinstance(error, MemoryError):
        return SaracuraError(Message("There is not enough memory for this. Try it on a sample of the rows."))
    if isinstance(error, SaracuraError | Abandoned | InternalError):
        return error
    return InternalError("".join(traceback.format_exception(error)))


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)
