"""Copies of unsaved work, which outlive a crash and are offered at the next start."""

import os
import shutil
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import platformdirs
from PySide6.QtCore import QLockFile, QObject, QTimer

from saracura.runtime.errors import SaracuraError
from saracura.runtime.jobs import Job
from saracura_app.widgets.runner import Runner

if TYPE_CHECKING:
    from saracura.project import Project

COPY, NAME, LOCK = "work.saracura", "name.txt", "lock"
MILLISECONDS_OF_REST = 1500


def home() -> Path:
    return Path(platformdirs.user_state_dir("saracura"), "unsaved")


class Keeper(QObject):
    """Keeps a copy of what `unsaved` gives, shortly after each `touch`. It gives None when all is saved."""

    def __init__(self, parent: QObject, unsaved: Callable[[], "Project | None"]) -> None:
        super().__init__(parent)
        self.unsaved = unsaved
        self._held: Leftover | None = None
        self._runner = Runner(self, process=False)
        self._timer = QTimer(self, singleShot=True, interval=MILLISECONDS_OF_REST)
        self._timer.timeout.connect(self._copy)

    def touch(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def release(self) -> None:
        """The work is saved, or the user has let it go."""
        self._timer.stop()
        self._runner.close()
        if self._held:
            self._held.discard()
            self._held = None

    def adopt(self, leftover: "Leftover") -> None:
        """Go on with a copy that has just been restored."""
        self.release()
        self._held = leftover

    def _copy(self) -> None:
        def finished(_: object) -> None:
            # Copying a large table must not keep a core busy.
            self._timer.setInterval(max(MILLISECONDS_OF_REST, int(10_000 * (time.monotonic() - start))))

        start = time.monotonic()
        if self._runner.is_busy:
            self._timer.start()
        elif (project := self.unsaved()) is None:
            self.release()
        elif held := self._held or _claim_new():
            self._held = held
            # A full disk must not interrupt the user every few seconds. Their own next save will say so.
            self._runner.start(Job(_write, project, held.folder), finished, finished)


@dataclass(frozen=True)
class Leftover:
    """A folder with a copy in it, locked for as long as this process has a use for it."""

    folder: Path
    lock: QLockFile

    @property
    def path(self) -> Path:
        return self.folder / COPY

    def describe(self) -> str:
        moment = time.strftime("%d %b at %H:%M", time.localtime(self.path.stat().st_mtime))
        return f"Unsaved work on {(self.folder / NAME).read_text('utf-8')}, from {moment}, was kept."

    def discard(self) -> None:
        self.lock.unlock()
        shutil.rmtree(self.folder, ignore_errors=True)


def leftovers() -> list[Leftover]:
    """The copies whose program is no longer running, the newest first."""
    found = list(filter(None, map(_claim, home().glob("*"))))
    for each in found:
        if not each.path.exists():
            each.discard()
    return sorted((each for each in found if each.path.exists()), key=lambda each: -os.path.getmtime(each.path))


def _claim(folder: Path) -> Leftover | None:
    lock = QLockFile(str(folder / LOCK))
    lock.setStaleLockTime(0)  # a lock goes stale with its process, never with age
    return Leftover(folder, lock) if lock.tryLock(0) else None


def _claim_new() -> Leftover | None:
    try:
        home().mkdir(parents=True, exist_ok=True)
        return _claim(Path(tempfile.mkdtemp(dir=home())))
    except OSError:
        return None


def _write(project: "Project", folder: Path) -> None:
    from saracura.project import save_project

    try:
        (folder / NAME).write_text(project.document.data.name[:80], "utf-8", "replace")
    except OSError as error:
        raise SaracuraError(str(error)) from None
    save_project(project, folder / COPY)
