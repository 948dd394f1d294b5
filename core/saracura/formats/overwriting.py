"""What replacing a file would lose. Windows, commands and `write` all ask here before they save."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from saracura.data import Dataset
from saracura.formats.options import ReadOptions
from saracura.formats.saving import Stamp, stamp
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message, join_messages

_CHANGES = Message("those changes")


class Extent(NamedTuple):
    """How much of a file became a table, and how it was read."""

    rows: int
    columns: int
    options: ReadOptions

    @classmethod
    def of(cls, data: Dataset, options: ReadOptions) -> "Extent":
        return cls(len(data), len(data.attributes) + data.is_weighted, options)


@dataclass(frozen=True)
class KnownFile:
    """A file as it was when it was read or written."""

    path: Path
    stamp: Stamp | None
    extent: Extent | None = None
    """None if all of the file is accounted for, as when it has just been written."""

    @classmethod
    def of(cls, path: str | Path) -> "KnownFile":
        """The file as it is now. Call this before reading, so that a change during the reading counts as one."""
        path = real_path(path)
        return cls(path, stamp(path))


def real_path(path: str | Path) -> Path:
    return Path(os.path.realpath(os.path.expanduser(path)))


def is_same_file(one: str | Path, other: str | Path) -> bool:
    """Whether two spellings name one file, which need not exist yet."""
    one, other = real_path(one), real_path(other)
    try:
        return one.samefile(other)
    except OSError:
        return one == other


def find_losses(path: str | Path, known: Iterable[KnownFile] = ()) -> list[str]:
    """A phrase for each thing that would go with the file, beyond one plain table. `known` has the newest first."""
    target = real_path(path)
    if not os.path.isfile(target) or not target.stat().st_size:
        return []
    from saracura.formats.extras import find_extras

    earlier = next((each for each in known if is_same_file(each.path, target)), None)
    if earlier is None:
        return find_extras(path)
    if earlier.stamp != stamp(target):
        return [_CHANGES, *find_extras(path)]
    return find_extras(path, earlier.extent) if earlier.extent else []


def describe_losses(path: str | Path, losses: list[str]) -> str:
    """What `find_losses` found, as the user is told it."""
    *others, last = losses
    lost = Message("{others}; and {last}", others=join_messages(others, "; "), last=last) if others else last
    if _CHANGES in losses:
        return Message(
            "{path} has changed on disk since it was read. Replacing it would lose {lost}.", path=path, lost=lost
        )
    return Message("Replacing {path} would lose {lost}.", path=path, lost=lost)


def check_overwrite(path: str | Path, known: Iterable[KnownFile], consent: str) -> None:
    """Refuse to replace a file if anything would be lost. `consent` is the flag or keyword that allows it."""
    if losses := find_losses(path, known):
        raise SaracuraError(
            Message(
                "{losses} Choose another name, or add {consent} to replace it.",
                losses=describe_losses(path, losses),
                consent=consent,
            )
        )
