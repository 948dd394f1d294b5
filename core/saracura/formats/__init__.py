"""Reading and writing tables. Each format's module, and the libraries behind it, load on first use."""

import gzip
import os
import re
import warnings
import zlib
from dataclasses import replace
from pathlib import Path
from typing import IO, Any, cast

from saracura.data import Dataset
from saracura.formats.options import ENCODINGS, Reading, ReadOptions
from saracura.formats.overwriting import Extent, KnownFile, check_overwrite, real_path
from saracura.formats.saving import replacing
from saracura.formats.text import Text, open_text
from saracura.history.arguments import Table, as_dataset
from saracura.history.role_finding import find_roles
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message
from saracura_data import SAMPLES, Sample

__all__ = [
    "READ_SUFFIXES", "WRITE_SUFFIXES", "ReadOptions", "Reading", "UnreadableFile", "check_name", "load", "load_text",
    "read", "save", "to_text", "write",
]  # fmt: skip

READ_SUFFIXES = {
    "ARFF": (".arff", ".arff.gz"),
    Message("Text tables"): (".csv", ".tsv", ".txt", ".tab", ".data", ".dat", ".basket", ".csv.gz", ".tsv.gz"),
    Message("Workbooks"): (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"),
    "Parquet": (".parquet",),
}
WRITE_SUFFIXES = {
    "ARFF": (".arff",),
    Message("Compressed ARFF"): (".arff.gz",),
    "CSV": (".csv",),
    Message("Tab-separated text"): (".tsv",),
    Message("Excel workbook"): (".xlsx",),
    "Parquet": (".parquet",),
}
ARFF_START = re.compile(r"(?:\s*+%.*+)*+\s*+@(?:relation|attribute)\s", re.IGNORECASE)
_AUTOMATIC = ReadOptions()
# The files that `read` has read, so that `write` can tell what it left out and whether they have changed since.
_read_files: dict[Path, KnownFile] = {}


class UnreadableFile(SaracuraError):
    cause: str
    """The message without the file's name."""

    @classmethod
    def of(cls, path: Path, cause: str) -> "UnreadableFile":
        error = cls(Message("{path} cannot be read. {cause}", path=path, cause=cause))
        error.cause = cause
        return error


def read(path: str | Path, **options: Any) -> Dataset:
    """The table in a file or a sample. The keywords are those of `ReadOptions`; choices surface as warnings."""
    known = KnownFile.of(path)
    reading = load(path, ReadOptions(**options))
    if known.stamp:
        _read_files[known.path] = replace(known, extent=Extent.of(reading.data, reading.options))
    for note in reading.notes:
        warnings.warn(note, stacklevel=2)
    return reading.data


def write(data: Table, path: str | Path, *, overwrite: bool = False) -> None:
    """Save a table in the format that the suffix names. What the format cannot hold surfaces as warnings.

    A file that holds more than one plain table, or has changed since it was read, is replaced only with `overwrite`.
    """
    check_name(path)
    if not overwrite:
        known = _read_files.get(real_path(path))
        check_overwrite(path, [known] if known else [], "overwrite=True")
    notes = save(data, path)
    _read_files.pop(real_path(path), None)
    for note in notes:
        warnings.warn(note, stacklevel=2)


def load(path: str | Path, options: ReadOptions = _AUTOMATIC, head: bool = False) -> Reading:
    """Read a file by its contents, whatever its suffix. With `head`, its first rows are enough."""
    path = Path(os.path.expanduser(path))
    try:
        if not path.is_file() and (sample := _find_sample(str(path))):
            path = sample.path
        if not path.is_file():
            raise SaracuraError(
                Message("It is a folder or a device.") if path.exists() else Message("There is no such file or sample.")
            )
        reading = _load_file(path, options, head)
        if (options.types or options.missing) and reading.options.header_row is None and options.like is None:
            raise SaracuraError(
                Message("Its types and missing values are fixed by the file. Change them with a filter.")
            )
        return replace(reading, path=path, asked=options)
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise UnreadableFile.of(path, Message("The compressed file is damaged or cut short.")) from error
    except OSError as error:
        raise UnreadableFile.of(path, f"{error.strerror or error}.") from error
    except SaracuraError as error:
        raise UnreadableFile.of(path, error.message) from error


def load_text(text: str, options: ReadOptions = _AUTOMATIC) -> Reading:
    """Read a table that was copied from a spreadsheet or an editor."""
    if not text.strip():
        raise SaracuraError(Message("The clipboard holds no text. Copy the cells of a table first."))
    return replace(_load_text(Text.of(text), "clipboard", options), asked=options)


def save(data: Table, path: str | Path) -> tuple[str, ...]:
    """Save a table, and return a sentence on each thing that will not read back as it is.

    It replaces whatever is there, so the caller first asks `overwriting` what would be lost.
    """
    data, suffix = as_dataset(data), check_name(path)
    if not data.attributes:
        raise SaracuraError(Message("{path} cannot be saved: the table has no attributes.", path=path))
    with replacing(path) as temporary, temporary.open("wb") as file:
        if not str(path).lower().endswith(".gz"):
            return _write_as(suffix, data, file)
        with gzip.GzipFile("", "wb", 4, file, mtime=0) as packed:
            return _write_as(suffix, data, cast(IO[bytes], packed))


def check_name(path: str | Path) -> str:
    """The suffix that names the format in which a table would be saved there. Any other name is refused."""
    name = Path(path).name.lower()
    suffix = Path(name.removesuffix(".gz")).suffix
    if suffix not in (".arff", ".csv", ".tsv") and not name.endswith((".xlsx", ".parquet")):
        known = ", ".join(suffixes[0] for suffixes in WRITE_SUFFIXES.values())
        raise SaracuraError(
            Message("{path} cannot be saved: its name must end in one of {known}.", path=path, known=known)
        )
    return suffix


def to_text(data: Dataset, names: bool = True, decimal: str = ".") -> str:
    """The table with its names, separated by tabs, for the clipboard."""
    from saracura.formats.delimited.writer import clipboard_text

    return clipboard_text(data, names, decimal)


def _find_sample(name: str) -> Sample | None:
    return next((each for each in SAMPLES.values() if name in (each.name, each.path.name)), None)


def _with_roles(reading: Reading, options: ReadOptions) -> Reading:
    """Find roles, but not in rows for a trained model. An ARFF file, which says what its author meant, skips this."""
    if options.like is not None:
        return reading
    return replace(reading, data=find_roles(reading.data, options.types))


def _load_file(path: Path, options: ReadOptions, head: bool) -> Reading:
    name = os.fsencode(Path(path.name.removesuffix(".gz")).stem).decode(errors="replace")
    with path.open("rb") as file:
        start = file.read(43)
    if start.startswith(b"PK") and start.endswith(b"saracura.json"):
        raise SaracuraError(Message("It is a Saracura model or project, not a table."))
    if start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        from saracura.formats.workbook.reader import read_workbook

        return _with_roles(read_workbook(path, name, options, head), options)
    if start.startswith(b"PAR1") and (path.suffix.lower() == ".parquet" or start.startswith(b"PAR1\x15")):
        from saracura.formats.parquet import read_parquet

        return _with_roles(read_parquet(path, name, head), options)
    with open_text(path, options.encoding) as text:
        reading = _load_text(text, name, options, head, ".arff" in map(str.lower, path.suffixes[-2:]))
    notes = reading.notes
    if not (options.encoding or text.encoding.startswith("utf")):
        notes = (
            Message("The text was read as {encoding}.", encoding=ENCODINGS.get(text.encoding, text.encoding)),
            *notes,
        )
    return replace(reading, notes=notes, options=replace(reading.options, encoding=text.encoding))


def _load_text(text: Text, name: str, options: ReadOptions, head: bool = False, named_arff: bool = False) -> Reading:
    start = text.head(2**18)
    if not start.strip() and text.size <= 2**18:
        raise SaracuraError(Message("The file is empty."))
    if ARFF_START.match(start) or (named_arff and re.search(r"(?m)^[ \t]*[@%]", start)):
        from saracura.formats.arff.reader import read_arff

        return read_arff(text, name, head)
    from saracura.formats.delimited.reader import read_delimited

    return _with_roles(read_delimited(text, name, options, head), options)


def _write_as(suffix: str, data: Dataset, file: IO[bytes]) -> tuple[str, ...]:
    if suffix == ".arff":
        from saracura.formats.arff.writer import write_arff

        write_arff(data, file)
        return ()
    if suffix == ".parquet":
        from saracura.formats.parquet import write_parquet

        write_parquet(data, file)
        return ()
    from saracura.formats.delimited.writer import list_losses, write_delimited
    from saracura.formats.workbook.writer import write_workbook

    if suffix == ".xlsx":
        write_workbook(data, file)
    else:
        write_delimited(data, file, "," if suffix == ".csv" else "\t")
    return list_losses(data)
