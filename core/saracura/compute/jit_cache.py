"""The folders in which numba keeps compiled kernels.

numba runs whatever machine code it finds there, so each folder has a checksum, and a damaged one is discarded.
"""

import os
import sys
from collections.abc import Iterable
from pathlib import Path

CHECKSUM = "checksum"


def cache_folder() -> Path:
    """Where compiled kernels are kept."""
    import platformdirs

    return Path(os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("saracura"), "kernels")


def fingerprint(files: Iterable[str | Path]) -> str:
    """A short hash that changes with the versions of Python and numba, and when any of these files is modified."""
    import hashlib
    from importlib.util import find_spec

    # Asking numba for its version would load it.
    numba = [spec.origin] if (spec := find_spec("numba")) and spec.origin else []
    stamps = [(file, os.stat(file).st_mtime_ns) for file in sorted(map(str, [*files, *numba]))]
    return hashlib.sha256(repr((sys.version, stamps)).encode()).hexdigest()[:16]


def is_filled(folder: Path) -> bool:
    """Whether a kernel was saved here to the end. numba loads only from a folder that it can write to."""
    return os.path.isfile(folder / CHECKSUM) and os.access(folder, os.W_OK)


def discard(folder: Path) -> None:
    """Remove as much of a kernel's folder as can be removed."""
    import shutil

    shutil.rmtree(folder, ignore_errors=True)


def discard_if_damaged(folder: Path) -> None:
    """Remove a kernel's folder unless its files are as they were when its checksum was written, or raise OSError."""
    import shutil

    if folder.exists() and not _is_intact(folder):
        shutil.rmtree(folder)


def write_checksum(folder: Path) -> None:
    """Record the present contents of a kernel's folder as the right ones."""
    if not _is_intact(folder):
        (folder / CHECKSUM).write_bytes(_compute_checksum(folder))


def _is_intact(folder: Path) -> bool:
    try:
        return (folder / CHECKSUM).read_bytes() == _compute_checksum(folder)
    except OSError:
        return False


def _compute_checksum(folder: Path) -> bytes:
    import hashlib

    digest = hashlib.sha256()
    for file in sorted(folder.glob("*/*.nb[ic]")):
        digest.update(file.read_bytes())
    return digest.digest()
