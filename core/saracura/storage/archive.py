"""Saracura's own files: a zip of one JSON document and some .npy arrays. docs/file-format.md has the details."""

import hashlib
import io
import json
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

import saracura
from saracura.formats.saving import replacing
from saracura.runtime.arrays import Array
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message, join_messages
from saracura.runtime.phrases import quote_briefly
from saracura.storage.contents import Contents, NewerRelease
from saracura.storage.decoder import check_types, decode
from saracura.storage.encoder import encode
from saracura.storage.format_1 import migrate_format_1
from saracura.storage.migrations import migrate

T = TypeVar("T")

VERSION = 2
CONTENTS, CHECKSUM = "saracura.json", "checksum.txt"
_KINDS = {"model": Message("a Saracura model file"), "project": Message("a Saracura project file")}
MAX_BYTES = 8 << 30
MAX_JSON_BYTES = 512 << 20


def write_archive(path: Path, kind: str, value: object) -> None:
    """Store a value in a file of some kind, such as "model". The same value always gives the same bytes."""
    contents = encode(value)
    if not isinstance(value, tuple):
        # A field that belies its annotation must fail now, while the value still exists, and not on opening.
        check_types(contents, type(value))
    head = {"format": VERSION, "kind": kind, "release": saracura.__version__, "versions": contents.versions}
    text = json.dumps(head | {"root": contents.root, "objects": contents.objects}, allow_nan=False).encode()
    _check_size(path, len(text), len(text) + sum(array.nbytes + 128 for array in contents.arrays.values()))
    digest = hashlib.sha256()
    with replacing(path) as temporary, zipfile.ZipFile(temporary, "w") as archive:

        def add(name: str, content: bytes) -> None:
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, compresslevel=1)
            digest.update(content)

        add(CONTENTS, text)
        for name, array in contents.arrays.items():
            np.save(buffer := io.BytesIO(), array, allow_pickle=False)
            add(name, buffer.getvalue())
        add(CHECKSUM, digest.hexdigest().encode())


def read_archive(path: Path, kind: str, root: type[T]) -> T:
    """The value in a file of this kind. Nothing but `root` and what its fields declare is ever built."""
    with _opened(path, kind) as archive, treat_errors_as_damage(path):
        _check_size(path, archive.getinfo(CONTENTS).file_size, sum(each.file_size for each in archive.infolist()))
        digest = hashlib.sha256(text := _member(archive, CONTENTS))
        head = json.loads(text)
        _check_head(path, head, kind)
        contents = Contents(head["root"], head["objects"], head.get("versions", {}))
        for name in dict.fromkeys(entry["array"] for entry in contents.objects if "array" in entry):
            digest.update(content := _member(archive, name))
            contents.arrays[name] = _array(content)
        if digest.hexdigest().encode() != _member(archive, CHECKSUM):
            raise _damaged(path)
        try:
            if head["format"] == 1:
                migrate_format_1(contents)
            migrate(contents)
            value: T = decode(contents, root)
        except NewerRelease as error:
            raise SaracuraError(
                Message(
                    "'{path}' needs {missing}, which Saracura {version} does not have. It was saved by Saracura "
                    "{release}; open it with that release or a newer one.",
                    path=path.name,
                    missing=quote_briefly(str(error), 200),
                    version=saracura.__version__,
                    release=head["release"],
                )
            ) from None
        return value


@contextmanager
def treat_errors_as_damage(path: Path) -> Iterator[None]:
    """Whatever goes wrong in here, short of a fault of the machine or the install, is put down to the file."""
    try:
        yield
    except (SaracuraError, MemoryError, ImportError):
        raise
    except Exception as error:
        raise _damaged(path) from error


def _opened(path: Path, kind: str) -> zipfile.ZipFile:
    try:
        with path.open("rb") as file:
            start = file.read(30 + len(CONTENTS))
    except OSError as error:
        raise SaracuraError(Message("Cannot open '{path}': {cause}.", path=path, cause=error.strerror)) from None
    with suppress(SaracuraError), treat_errors_as_damage(path):
        archive = zipfile.ZipFile(path)
        if CONTENTS in archive.namelist():
            return archive
        archive.close()
    # The name of a zip's first member ends its first header, and so outlives the loss of the rest.
    if start.endswith(CONTENTS.encode()):
        raise _damaged(path)
    hint = Message("It looks like one of Weka's, which only Weka can open.") if start.startswith(b"\xac\xed") else ""
    raise SaracuraError(join_messages([Message("'{path}' is not {kind}.", path=path.name, kind=_KINDS[kind]), hint]))


def _check_head(path: Path, head: dict[str, Any], kind: str) -> None:
    if head["format"] > VERSION:
        raise SaracuraError(
            Message(
                "'{path}' was saved by a newer Saracura, in format {format}, and this one reads up to format "
                "{version}. Update Saracura to open it.",
                path=path.name,
                format=head["format"],
                version=VERSION,
            )
        )
    if head["kind"] != kind:
        found = _KINDS.get(head["kind"], head["kind"])
        raise SaracuraError(
            Message("'{path}' is {found}, not {wanted}.", path=path.name, found=found, wanted=_KINDS[kind])
        )


def _check_size(path: Path, json_bytes: int, all_bytes: int) -> None:
    if json_bytes > MAX_JSON_BYTES or all_bytes > MAX_BYTES:
        raise SaracuraError(
            Message(
                "'{path}' is too large: unpacked, a file may hold {limit} GB, of which {other_limit} MB may be text.",
                path=path.name,
                limit=MAX_BYTES >> 30,
                other_limit=MAX_JSON_BYTES >> 20,
            )
        )


def _member(archive: zipfile.ZipFile, name: str) -> bytes:
    # Asking for the stated size keeps a member from unpacking to more than that.
    with archive.open(name) as member:
        return member.read(archive.getinfo(name).file_size)


def _array(content: bytes) -> Array:
    """The array in a .npy file. numpy's own reader would first set aside all the memory that the header claims."""
    start = content.index(b"\n", 10) + 1
    shape, is_by_column, dtype = _array_head(content[:start])
    array = np.frombuffer(content, dtype, offset=start).reshape(shape, order="F" if is_by_column else "C")
    return array.astype(dtype.newbyteorder("="))


@lru_cache(256)
def _array_head(head: bytes) -> tuple[tuple[int, ...], bool, np.dtype[Any]]:
    # Parsing is slow, and the columns of a table have the same few headers.
    return np.lib.format.read_array_header_1_0(io.BytesIO(head[8:]))


def _damaged(path: Path) -> SaracuraError:
    return SaracuraError(
        Message("'{path}' is damaged: it was cut short or changed after it was saved.", path=path.name)
    )
