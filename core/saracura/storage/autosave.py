"""Autosaves of a project, whose cost follows the size of the change and not that of the project.

A small project is an ordinary project file. A large one is an index in JSON Lines beside uncompressed .npz files,
each with the arrays that were new at one autosave.
"""

import json
import os
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

import numpy as np

from saracura.compute.jobs import progress
from saracura.formats.saving import replacing
from saracura.runtime.arrays import Array
from saracura.runtime.messages import Message
from saracura.storage.archive import treat_errors_as_damage
from saracura.storage.contents import Contents
from saracura.storage.decoder import decode
from saracura.storage.encoder import encode
from saracura.storage.migrations import migrate
from saracura.storage.projects import Project, exercise_project, load_project, save_project

PROJECT, INDEX = "work.saracura", "work.jsonl"
MAX_COMPRESSED_VALUES = 1_000_000
TEXTS_AT_ONCE = 20_000


class Autosaver:
    """Writes one project after another into a folder. Each takes the last one's place only once it is whole."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        # The file and key of each array, by its id. The array is held, so that no other takes that id.
        self._written: dict[int, tuple[str, str, Array]] = {}

    def write(self, project: Project) -> None:
        contents = encode(project)
        texts = sum(len(entry.get("texts", ())) for entry in contents.objects)
        if texts + sum(array.size for array in contents.arrays.values()) <= MAX_COMPRESSED_VALUES:
            save_project(project, self._folder / PROJECT)
            self._written = {}
            self._remove_all_but({PROJECT})
            return
        self._write_new(list(contents.arrays.values()))
        locations = {name: self._written[id(array)][:2] for name, array in contents.arrays.items()}
        with replacing(self._folder / INDEX) as temporary, temporary.open("w", encoding="ascii") as file:
            for entry in (
                {"root": contents.root, "versions": contents.versions, "arrays": locations},
                *contents.objects,
            ):
                file.writelines(_encode_line(entry))
        self._remove_all_but({INDEX, *(name for name, _ in locations.values())})

    def _write_new(self, arrays: list[Array]) -> None:
        present = {path.name for path in self._folder.glob("*.npz")}
        kept = {id(each): old for each in arrays if (old := self._written.get(id(each))) and old[0] in present}
        name = f"{os.urandom(8).hex()}.npz"
        if new := {f"a{i}": each for i, each in enumerate(arrays) if id(each) not in kept}:
            progress(Message("Autosaving"))
            with replacing(self._folder / name) as temporary:
                np.savez(temporary, allow_pickle=False, **new)
        self._written = kept | {id(each): (name, key, each) for key, each in new.items()}

    def _remove_all_but(self, names: set[str]) -> None:
        for path in (self._folder / PROJECT, self._folder / INDEX, *self._folder.glob("*.npz")):
            if path.name not in names:
                with suppress(OSError):
                    path.unlink()


def _encode_line(entry: dict[str, Any]) -> Iterator[str]:
    """A line of JSON, in pieces. One call for a long column of strings would keep the GIL from the window."""
    if texts := entry.get("texts"):
        rest = {key: value for key, value in entry.items() if key != "texts"}
        yield json.dumps(rest | {"texts": []}).removesuffix("]}")
        for start in range(0, len(texts), TEXTS_AT_ONCE):
            yield "," * bool(start) + json.dumps(texts[start : start + TEXTS_AT_ONCE])[1:-1]
        yield "]}\n"
    else:
        yield f"{json.dumps(entry)}\n"


def load_autosave(path: Path) -> Project:
    """The project in an index or a project file."""
    if path.name != INDEX:
        return load_project(path)
    with treat_errors_as_damage(path), ExitStack() as stack:
        head, *objects = map(json.loads, stack.enter_context(path.open(encoding="ascii")))
        names = {name for name, _ in head["arrays"].values()}
        archives = {name: stack.enter_context(zipfile.ZipFile(path.with_name(name))) for name in names}

        contents = Contents(head["root"], objects, head["versions"])
        for array, (name, key) in head["arrays"].items():
            with archives[name].open(f"{key}.npy") as member:
                contents.arrays[array] = np.lib.format.read_array(member, allow_pickle=False)
        migrate(contents)
        project: Project = decode(contents, Project)
        exercise_project(project)
    return project
