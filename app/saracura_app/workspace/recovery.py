"""Autosaves of unsaved work, which outlive a crash and are offered at the next start."""

import os
import shutil
import tempfile
import time
import zipfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import platformdirs
from PySide6.QtCore import QLockFile, QObject, QTimer, Signal

from saracura.compute.jobs import Job
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message, date_text, tr, translate
from saracura_app.workspace.runner import Runner

if TYPE_CHECKING:
    from saracura.storage.autosave import Autosaver
    from saracura.storage.projects import Project

# COPY and INDEX are the names that `saracura.storage.autosave` writes. It is too slow to import while a window starts.
COPY, INDEX, NAME, LOCK = "work.saracura", "work.jsonl", "name.txt", "lock"
MILLISECONDS_OF_REST = 1500
MILLISECONDS_TO_RETRY = 5000


def home() -> Path:
    return Path(platformdirs.user_state_dir("saracura"), "unsaved")


class AutosaveScheduler(QObject):
    """Autosaves what `unsaved` gives, shortly after each `touch`. It gives None when all is saved.

    Later changes never put off an autosave that is due. One that falls due while another is written follows it at once.
    """

    problem_changed = Signal(str)
    """Why autosaves fail, or nothing once they work again or are no longer needed."""

    def __init__(self, parent: QObject, unsaved: Callable[[], "Project | None"]) -> None:
        super().__init__(parent)
        self.unsaved = unsaved
        self.problem = ""
        self._held: RecoveryFolder | None = None
        self._is_due = False
        self._runner = Runner(self, process=False)
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._autosave)

    def touch(self) -> None:
        if not self._timer.isActive():
            self._timer.start(MILLISECONDS_OF_REST)

    def release(self) -> None:
        """The work is saved, or the user has let it go."""
        self._timer.stop()
        self._is_due = False
        self._runner.close()
        self._report("")
        if self._held:
            self._held.discard()
            self._held = None

    def adopt(self, recovery_folder: "RecoveryFolder") -> None:
        """Go on with an autosave that has just been restored."""
        self.release()
        self._held = recovery_folder

    def _autosave(self) -> None:
        self._is_due = self._runner.is_busy
        if self._is_due:
            return
        self._timer.stop()
        if (project := self.unsaved()) is None:
            self.release()
            return
        try:
            self._held = self._held or _claim_new()
        except OSError as error:
            self._fail(_explain(error))
        else:
            self._runner.start(Job(self._held.write, project), self._succeed, self._fail)

    def _succeed(self, _: object) -> None:
        self._report("")
        if self._is_due:
            self._autosave()

    def _fail(self, error: SaracuraError) -> None:
        # The message names a file that the user has never heard of. Its cause is enough.
        self._report(translate((_explain(error.__cause__) if isinstance(error.__cause__, OSError) else error).message))
        self._is_due = False
        self._timer.start(MILLISECONDS_TO_RETRY)

    def _report(self, problem: str) -> None:
        if problem != self.problem:
            self.problem = problem
            self.problem_changed.emit(problem)


@dataclass(frozen=True)
class RecoveryFolder:
    """A folder with an autosave in it, locked for as long as this process has a use for it."""

    folder: Path
    lock: QLockFile

    @property
    def path(self) -> Path:
        """The newest autosave or, failing that, one that was whole but not yet renamed. It may not exist."""
        named = [each for each in (self.folder / COPY, self.folder / INDEX) if os.path.isfile(each)]
        found = named or filter(zipfile.is_zipfile, self.folder.glob(f".*{Path(COPY).suffix}"))
        return max(found, key=_modified, default=self.folder / COPY)

    def describe(self) -> str:
        name = ""
        with suppress(OSError):
            name = " ".join((self.folder / NAME).read_text("utf-8", "replace")[:80].split())
        moment = date_text(time.strftime("%Y-%m-%d %H:%M", time.localtime(_modified(self.path))))
        if name and name.isprintable():
            return tr("Unsaved work on {name}, from {moment}, was kept.", name=name, moment=moment)
        return tr("Unsaved work from {moment} was kept.", moment=moment)

    def write(self, project: "Project") -> None:
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise _explain(error) from None
        # The work matters more than its name.
        with suppress(OSError):
            (self.folder / NAME).write_text(project.document.data.name[:80], "utf-8", "replace")
        self._autosaver.write(project)

    def discard(self) -> None:
        self.lock.unlock()
        shutil.rmtree(self.folder, ignore_errors=True)

    @cached_property
    def _autosaver(self) -> "Autosaver":
        from saracura.storage.autosave import Autosaver

        return Autosaver(self.folder)


def find_recovery_folders() -> list[RecoveryFolder]:
    """The autosaves whose program is no longer running, the newest first."""
    found = []
    for each in filter(None, map(_claim, filter(os.path.isdir, home().glob("*")))):
        if os.path.isfile(each.path):
            found.append(each)
        else:
            each.discard()
    return sorted(found, key=lambda each: -_modified(each.path))


def _claim(folder: Path) -> RecoveryFolder | None:
    """Lock a folder, or give None if a running program has it. On a full or read-only disk, no lock is needed."""
    lock = QLockFile(str(folder / LOCK))
    lock.setStaleLockTime(0)  # a lock goes stale with its process, never with age
    if lock.tryLock(0) or lock.error() != QLockFile.LockError.LockFailedError:
        return RecoveryFolder(folder, lock)
    pid, _, _ = lock.getLockInfo()
    # A power cut can leave a lock that names no process, and so would never go stale.
    return RecoveryFolder(folder, lock) if pid <= 0 and lock.removeStaleLockFile() and lock.tryLock(0) else None


def _claim_new() -> RecoveryFolder:
    home().mkdir(parents=True, exist_ok=True)
    if (claimed := _claim(Path(tempfile.mkdtemp(dir=home())))) is None:
        raise OSError(tr("another program has locked its folder"))
    return claimed


def _modified(path: Path) -> float:
    try:
        return path.stat().st_mtime
    except OSError:
        return 0


def _explain(error: OSError) -> SaracuraError:
    cause = error.strerror or str(error)
    return SaracuraError(
        Message("{folder} cannot be written to: {cause}.", folder=home(), cause=cause[:1].lower() + cause[1:])
    )
