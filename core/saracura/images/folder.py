"""Finding the images in a folder, and the class of each."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Literal

import saracura_data
from saracura.compute.jobs import progress
from saracura.data.pictures import is_image_name
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message

Labelling = Literal["automatic", "subfolder", "name"]
TISSUES = Path(saracura_data.__file__).with_name("tissues")
"""Two tissue-like textures, drawn by scripts/make_tissues.py."""
MAX_FILES = 1_000_000
_CLUTTER = {"thumbs.db", "desktop.ini", "__macosx"}
# The start of a name: its first letters, or else all before the first mark, or else all before the last one.
_STARTS = (r"[^\W\d_]+", r"[^\W_]+", r".+(?=[\W_][^\W_])")


@dataclass(frozen=True)
class Folder:
    path: Path
    names: tuple[str, ...]
    """Each image's path inside the folder, in the order in which people count."""
    labels: tuple[str | None, ...]
    labelling: Labelling
    skipped: tuple[tuple[str, str], ...] = ()
    """Whatever else is there, with the reason for leaving it out."""

    @property
    def classes(self) -> dict[str, int]:
        """How many images each class has."""
        return dict(Counter(label for label in self.labels if label is not None))


def scan(path: Path | str, labelling: Labelling = "automatic") -> Folder:
    """List a folder and those inside it. Where there is no folder named `tissues`, that is the sample."""
    folder = Path(os.path.expanduser(path))
    if str(path) == "tissues" and not folder.is_dir():
        folder = TISSUES
    if not os.path.isdir(folder):
        raise SaracuraError(
            Message("{path} is not a folder.", path=path)
            if os.path.exists(folder)
            else Message("There is no folder {path}.", path=path)
        )
    if labelling not in ("automatic", "subfolder", "name"):
        raise SaracuraError(
            Message("Images are labelled by 'subfolder' or by 'name', not by '{labelling}'.", labelling=labelling)
        )
    found = []
    for entry in _walk(folder, "", {folder.resolve()}):
        found.append(entry)
        if len(found) > MAX_FILES:
            raise SaracuraError(
                Message(
                    "{path} holds more than {limit:,} files. Choose a folder inside it.", path=path, limit=MAX_FILES
                )
            )
    found.sort(key=lambda entry: _counting_order(entry[0]))
    names = tuple(name for name, problem in found if not problem)
    if not names:
        raise SaracuraError(Message("There are no PNG, JPEG, TIFF or BMP images in {path}.", path=path))
    labels = _subfolders(names)
    if labelling == "automatic":
        labelling = "subfolder" if len(set(labels) - {None}) > 1 else "name"
    skipped = tuple(entry for entry in found if entry[1])
    return Folder(folder.resolve(), names, labels if labelling == "subfolder" else _starts(names), labelling, skipped)


def _walk(root: Path, inside: str, seen: set[Path]) -> Iterator[tuple[str, str]]:
    """Each file's name, and what keeps it from being used."""
    progress(Message("Looking for images"))
    try:
        entries = sorted(os.scandir(root / inside), key=lambda entry: (entry.is_symlink(), entry.name))
    except OSError as error:
        yield inside, str(error.strerror).lower()
        return
    for entry in entries:
        name = inside + entry.name
        if entry.name.startswith(".") or entry.name.lower() in _CLUTTER:
            continue
        if (legible := name.encode(errors="replace").decode()) != name:
            yield legible, Message("its name is not valid text")
        elif not os.path.isdir(entry):
            yield (
                name,
                ""
                if is_image_name(name) and os.path.isfile(entry)
                else Message("it is not a PNG, JPEG, TIFF or BMP file"),
            )
        elif (real := Path(entry).resolve()) in seen:
            yield name, Message("it is a link to a folder that is read already")
        else:
            seen.add(real)
            yield from _walk(root, name + "/", seen)


def _counting_order(name: str) -> list[str | int]:
    return [int(part) if i % 2 else part for i, part in enumerate(re.split(r"(\d+)", name.casefold()))]


def _subfolders(names: tuple[str, ...]) -> tuple[str | None, ...]:
    """The first folder in which the paths differ, so that the one around an unpacked archive does not count."""
    paths = [name.split("/")[:-1] for name in names]
    depth, deepest = 0, max(map(len, paths))
    while depth < deepest - 1 and len({path[depth] for path in paths if len(path) > depth}) == 1:
        depth += 1
    return tuple(path[depth] if len(path) > depth else None for path in paths)


def _starts(names: tuple[str, ...]) -> tuple[str | None, ...]:
    """The shortest kind of start that tells some names apart and leaves some together."""
    stems = [PurePosixPath(name).stem for name in names]
    tried = []
    for pattern in _STARTS:
        spellings: dict[str, str] = {}
        starts = (re.match(pattern, stem) for stem in stems)
        tried.append(tuple(spellings.setdefault(each[0].casefold(), each[0]) if each else None for each in starts))
        if 1 < len(spellings) < len(names) - tried[-1].count(None):
            return tried[-1]
    return tried[0]
