"""Saving a file so that a failure half-way leaves the old one whole."""

import glob
import os
import stat
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message

Stamp = tuple[int, int, int]

_ABANDONED_SECONDS = 3600


@contextmanager
def replacing(path: str | Path) -> Iterator[Path]:
    """Yield a temporary path, with the same suffix, which takes the place of `path` once it has been written."""
    target = Path(os.path.realpath(os.path.expanduser(path)))
    start = f".{target.stem[:40]}-saving-"
    temporary = target.with_name(f"{start}{os.urandom(4).hex()}{Path(path).suffix}")
    _remove_leftovers(target.parent, f"{glob.escape(start)}{'[0-9a-f]' * 8}{glob.escape(Path(path).suffix)}")
    try:
        if target.exists() and not target.is_file():
            raise SaracuraError(Message("{path} cannot be saved: it is a folder or a device, not a file.", path=path))
        # A rename needs only the folder's permission, and would replace a file that was marked read-only.
        if target.exists() and not os.access(target, os.W_OK):
            raise SaracuraError(Message("{path} cannot be saved: it is read-only.", path=path))
        temporary.touch(0o600 if target.exists() else 0o666, exist_ok=False)
        yield temporary
        with temporary.open("rb+") as written:
            os.fsync(written.fileno())
        if target.exists():
            temporary.chmod(stat.S_IMODE(target.stat().st_mode))
        os.replace(temporary, target)
    except OSError as error:
        if not target.parent.is_dir():
            raise SaracuraError(Message("{path} cannot be saved: its folder does not exist.", path=path)) from error
        cause = error.strerror or str(error)
        raise SaracuraError(
            Message("{path} cannot be saved: {cause}.", path=path, cause=cause[:1].lower() + cause[1:])
        ) from error
    finally:
        with suppress(OSError):
            temporary.unlink()


def _remove_leftovers(folder: Path, pattern: str) -> None:
    """A save that was killed leaves its temporary file. A fresh one may belong to a save that is still going on."""
    with suppress(OSError):
        for recovery_folder in folder.glob(pattern):
            if time.time() - recovery_folder.stat().st_mtime > _ABANDONED_SECONDS:
                recovery_folder.unlink()


def stamp(path: str | Path) -> Stamp | None:
    """A value that differs once the file has been changed or replaced; None if there is no file."""
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino
