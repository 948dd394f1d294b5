"""A text file of any encoding, packed or not, as blocks of whole lines in UTF-8."""

import codecs
import gzip
import io
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, TypeVar, cast

import numpy as np

from saracura.compute.jobs import progress
from saracura.formats import limits
from saracura.formats.options import ENCODINGS
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message

T = TypeVar("T")
R = TypeVar("R")

BLOCK_BYTES = 4 * 2**20
PARSERS = 2
_EVIDENCE_BYTES = 2**20
_PICTURE = Message("The file is a picture, not a table.")
_WEB_PAGE = Message(
    "The file is a web page (HTML), not a table. Download the file itself, or copy the table and paste it."
)
_OTHER_FILES = {
    b"{\\rtf": Message("The file is rich text (RTF). Save it again as plain text."),
    b"%PDF-": Message("The file is a PDF document, not a table."),
    b"\x89PNG": _PICTURE,
    b"\xff\xd8\xff": _PICTURE,
    b"\xac\xed\x00\x05": Message("The file is one of Weka's own binary files. Save the table from Weka as ARFF."),
    b"<!doctype html": _WEB_PAGE,
    b"<html": _WEB_PAGE,
    b"<?xml": Message("The file is XML, which cannot be read. Save the table as ARFF, CSV or xlsx."),
}


@dataclass(frozen=True)
class Text:
    stream: IO[bytes]
    size: int
    encoding: str = "utf-8"
    """What the file was written in."""

    @classmethod
    def of(cls, text: str, encoding: str = "utf-8") -> "Text":
        lines = text.lstrip("\ufeff").encode(errors="replace")
        lines = lines.replace(b"\r\r\n", b"\n")
        lines = lines.replace(b"\r", b"\n") if _has_mac_line_ends(lines[: 2**16]) else lines
        return cls(io.BytesIO(lines), len(lines), encoding)

    def head(self, size: int) -> str:
        """The first lines."""
        self.stream.seek(0)
        return next(_blocks(self.stream, size), b"").decode("utf-8-sig", "replace")

    def rewind(self) -> None:
        self.stream.seek(0)
        if self.stream.read(3) != codecs.BOM_UTF8:
            self.stream.seek(0)

    def blocks(self, scale: float = 1) -> Iterator[bytes]:
        """The lines from here on, with progress, in blocks of `scale` times the usual size."""
        for block in _blocks(self.stream, 1 + min(self.size, int(scale * BLOCK_BYTES))):
            yield block
            progress(Message("Reading"), self.stream.tell(), self.size)


@contextmanager
def open_text(path: Path, encoding: str | None) -> Iterator[Text]:
    with path.open("rb") as file:
        stream = cast(IO[bytes], gzip.GzipFile(fileobj=file)) if file.peek(2).startswith(b"\x1f\x8b") else file
        start = stream.read(2**16)
        for mark, refusal in _OTHER_FILES.items():
            if start.removeprefix(codecs.BOM_UTF8).lstrip().lower().startswith(mark.lower()):
                raise SaracuraError(refusal)
        size, evidence = _survey(stream, path.stat().st_size)
        encoding = _named(encoding or _detected(evidence))
        stream.seek(0)
        if encoding == "utf-8" and not _has_mac_line_ends(start) and b"\r\r\n" not in start:
            yield Text(stream, size)
        else:
            yield Text.of(decode_text(stream.read(), encoding), encoding)


def decode_text(lines: bytes, encoding: str = "utf-8", first_line: int = 1) -> str:
    try:
        return lines.decode(encoding)
    except UnicodeError as error:
        line = first_line + lines.count(b"\n", 0, getattr(error, "start", 0))
        raise SaracuraError(
            Message("The text on line {line} is not {encoding}. Choose another encoding.", line=line, encoding=encoding)
        ) from error


def count(block: bytes, character: str) -> int:
    # A piece at a time, to stay in the processor's cache.
    codes, code = np.frombuffer(block, np.uint8), ord(character)
    return sum(int(np.count_nonzero(codes[i : i + 2**17] == code)) for i in range(0, len(codes), 2**17))


def parse_ahead(parse: Callable[[T], R], blocks: Iterable[T]) -> Iterator[tuple[T, R]]:
    """Each block with its result. The next are parsed while this one is put away."""
    from concurrent.futures import ThreadPoolExecutor

    # Polars keeps only about one core busy on a block this small.
    with ThreadPoolExecutor(PARSERS) as pool:
        waiting = []
        for block in blocks:
            waiting.append((block, pool.submit(parse, block)))
            if len(waiting) > PARSERS:
                earlier, result = waiting.pop(0)
                yield earlier, result.result()
        yield from ((block, result.result()) for block, result in waiting)


def _survey(stream: IO[bytes], packed: int) -> tuple[int, bytes]:
    """The text's size, and the parts of it that say something about its encoding: plain ASCII does not."""
    limits.check_unpacked(packed, packed)
    stream.seek(0)
    size, evidence = 0, bytearray()
    for block in _blocks(stream, 2**18):
        if not size and b"\0" in block:
            evidence += block[: 2**16]  # UTF-16, or no text at all
        elif len(evidence) < _EVIDENCE_BYTES and not block.isascii() and b"\0" not in block:
            evidence += b"".join(line for line in block.splitlines(keepends=True) if not line.isascii())
        size += len(block)
        limits.check_unpacked(size, packed)
    return size, bytes(evidence)


def _detected(evidence: bytes) -> str:
    if not evidence:
        return "utf-8"
    import chardet

    candidates = [*ENCODINGS, "utf-8-sig", "utf-16-le", "utf-16-be"]
    found = chardet.detect(evidence, max_bytes=len(evidence), include_encodings=candidates)["encoding"]
    if found is None:
        raise SaracuraError(Message("The file is not text, nor a workbook or a Parquet file."))
    return found


def _named(encoding: str) -> str:
    try:
        b"a".decode(encoding, "ignore")
    except LookupError:
        raise SaracuraError(
            Message(
                "There is no encoding named '{encoding}'. Try: {encodings}.",
                encoding=encoding,
                encodings=", ".join(ENCODINGS),
            )
        ) from None
    return codecs.lookup(encoding).name.removesuffix("-sig")


def _has_mac_line_ends(start: bytes) -> bool:
    return b"\r\n" not in start and start.count(b"\r") > start.count(b"\n")


def _blocks(stream: IO[bytes], size: int) -> Iterator[bytes]:
    room = bytearray(size)  # used again and again, since fresh memory is slow
    while length := cast(io.BufferedIOBase, stream).readinto(room):
        rest = stream.readline(limits.MAX_LINE_BYTES)
        if len(rest) == limits.MAX_LINE_BYTES:
            raise SaracuraError(
                Message("A line is longer than {limit} MB, which is the limit.", limit=limits.MAX_LINE_BYTES // 2**20)
            )
        yield b"".join((memoryview(room)[:length], rest))
