"""Text with separators. The head decides how it is read, and polars then takes every regular block in bulk."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import polars as pl

from saracura.formats import limits
from saracura.formats.delimited import baskets
from saracura.formats.delimited.columns import ColumnCollector, UnexpectedText
from saracura.formats.delimited.quoting import Quoting
from saracura.formats.delimited.splitting import (
    ONE_COLUMN,
    Split,
    find_quoting,
    find_separator,
    has_wekas_quotes,
    split,
    with_double_quotes,
)
from saracura.formats.inference.assembling import assemble, column_names
from saracura.formats.inference.footers import footer_rows
from saracura.formats.inference.layout import find_layout, is_empty, is_value
from saracura.formats.options import Reading, ReadOptions
from saracura.formats.text import Text, decode_text, parse_ahead
from saracura.runtime.arrays import Ints
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message

BULK_BYTES = 2**17
_HEAD_BYTES = 2**16
_TAIL_BYTES = 2**11
_ALL_QUOTED = re.compile(r'"(?:[^"]|"")*+"(?:[,;\t ]"(?:[^"]|"")*+")*+\s*')


def read_delimited(text: Text, name: str, options: ReadOptions, head: bool = False) -> Reading:
    start = text.head(_HEAD_BYTES)
    if "'" in start and not options.separator and has_wekas_quotes(start):
        text.rewind()
        requoted = Text.of(with_double_quotes(start if head else decode_text(text.stream.read())))
        reading = read_delimited(requoted, name, replace(options, separator=","), head)
        return replace(
            reading, notes=(Message("Single quotes around values were taken off, as in Weka."), *reading.notes)
        )
    if start.count("\n") < 12 + (options.header_row or 0):
        start = text.head(min(len(start) * (12 + (options.header_row or 0)), limits.MAX_LINE_BYTES))
    declared = re.match(r'"?sep=([ -~\t])"?[,;]*\r?\n', start, re.IGNORECASE)
    start = "\n" + start[declared.end() :] if declared else start
    if holds_baskets(start, options):
        text.rewind()
        whole = start if head else decode_text(text.stream.read())[declared.end() if declared else 0 :]
        return read_baskets(whole, name, options)
    separator = options.separator or (declared[1] if declared else find_separator(start))
    quoting = find_quoting(start, separator)
    first = split(start, quoting)
    limits.check_table(0, max(map(len, first.rows), default=0))
    layout = find_layout(first.rows, options, _quoted_rows(start, first), separator)
    limits.check_table(len(first.rows) * text.size / len(start.encode()), len(layout.names))
    columns = ColumnCollector(column_names(layout, options), layout.names, separator, options)
    if text.size > BULK_BYTES:
        columns.expect([row for row in first.rows[layout.first : layout.first + 200] if len(row) == len(layout.names)])
    body = _Body(layout.names, columns, quoting, options)
    for attempt in range(3):
        try:
            body.read(text, first.lines[layout.first] if layout.first < len(first.lines) else first.end, head)
            break
        except UnexpectedText as error:
            columns.leave_as_text(set(range(len(layout.names))) if attempt else error.columns)
    usual = "," if separator in (";", ONE_COLUMN) and (separator == ";" or "." not in start) else "."
    lines = np.concatenate([np.empty(0, np.int32), *body.lines])
    layout = replace(layout, notes=[*layout.notes, *body.notes.values()])
    decimals = usual, columns.decimal
    reading = assemble(
        name, layout, columns.finish(), options, lambda row: Message("line {line}", line=lines[row]), decimals
    )
    return replace(reading, options=replace(reading.options, separator=None if separator == ONE_COLUMN else separator))


def holds_baskets(start: str, options: ReadOptions) -> bool:
    if options.baskets is not None or options.header_row or options.types:
        return bool(options.baskets)
    return baskets.recognise("\n".join(start.split("\n", 150)[:150]), options.separator or "")


def read_baskets(text: str, name: str, options: ReadOptions) -> Reading:
    data, note = baskets.read(text, options.separator or "")
    return Reading(replace(data, name=name), notes=(note,), options=replace(options, baskets=True))


def _quoted_rows(start: str, first: Split) -> set[int]:
    """Rows that are all in quotes in a file whose numbers are not: programs write their names that way."""
    lines = start.split("\n")
    spans = list(zip(first.lines, [*first.lines[1:], first.end], strict=False))[:30]
    is_quoted = [bool(_ALL_QUOTED.fullmatch("\n".join(lines[a - 1 : b - 1]))) for a, b in spans]
    if any(quoted and any(map(is_value, row)) for quoted, row in zip(is_quoted[1:], first.rows[1:], strict=False)):
        return set()
    return {0} if is_quoted[:1] == [True] and not all(is_quoted[1:2] or [False]) else set()


class _Body:
    """The rows below the names: in bulk where a block is regular, and else one by one."""

    def __init__(self, names: list[str], columns: ColumnCollector, quoting: Quoting, options: ReadOptions) -> None:
        self._names, self._columns, self._quoting, self._options = names, columns, quoting, options
        self._width = len(names)

    def read(self, text: Text, line: int, head: bool) -> None:
        self.lines: list[Ints] = []
        self.notes: dict[str, str] = {}
        self._columns.start()
        text.rewind()
        for _ in range(line - 1):
            text.stream.readline()
        unfinished, rows, done = b"", 0, 0
        blocks = _blocks(text, self._columns.block_scale)
        for (block, is_last), cells in parse_ahead(
            lambda each: None if each[1] else self._columns.split(each[0]), blocks
        ):
            if cells is not None and not unfinished:
                lines = np.arange(line, line + sum(map(len, cells)) // self._width, dtype=np.int32)
                line += len(lines)
            else:
                part = split(decode_text(unfinished + block, first_line=line), self._quoting, line, is_last)
                cells, lines = self._row_by_row(part, is_last)
                line, unfinished = part.end, part.rest.encode()
            if unfinished and (is_last or len(unfinished) > limits.MAX_LINE_BYTES):
                raise SaracuraError(Message("On line {line}, a quote is opened and never closed.", line=line))
            rows, done = rows + len(lines), done + len(block)
            limits.check_table(rows, self._width)
            self.lines.append(lines)
            self._columns.add(cells, len(lines), 0 if head or is_last else int(1.1 * rows * text.size / done))
            if head:
                break

    def _is_header(self, row: list[str]) -> bool:
        """Files that were joined end to end repeat their names."""
        return self._width > 1 and row[0].lstrip("\ufeff") == self._names[0] and row[1:] == self._names[1:]

    def _row_by_row(self, part: Split, is_last: bool) -> tuple[list[pl.Series], Ints]:
        """The cells as `Columns` takes them, and each row's line."""
        footer, notes = footer_rows(part.rows, self._names, self._options) if is_last else (0, [])
        self.notes.update({note: note for note in notes})
        for line in part.strays[:1]:
            self.notes.setdefault(
                "quote",
                Message("Quotes that enclose no value, the first on line {line}, were kept as text.", line=line),
            )
        cells, lines = [], []
        for row, line in zip(part.rows[: len(part.rows) - footer], part.lines, strict=False):
            if is_empty(row):
                continue
            if self._is_header(row):
                self.notes.setdefault(
                    "names", Message("The names come again, first on line {line}; such rows were left out.", line=line)
                )
                continue
            if len(row) != self._width:
                values, columns = (
                    Message("{count:,} value", "{count:,} values", count=len(row)),
                    Message("{count:,} column", "{count:,} columns", count=self._width),
                )
                problem = Message(
                    "On line {line}, the row has {values} for {columns}", line=line, values=values, columns=columns
                )
                if not is_empty(row[self._width :]):
                    raise SaracuraError(
                        Message(
                            "{problem}. A value that holds the separator needs double quotes around it.",
                            problem=problem,
                        )
                    )
                if len(row) < self._width:
                    self.notes.setdefault(
                        "short", Message("{problem}; in such rows the last were read as missing.", problem=problem)
                    )
                row = (row + [""] * self._width)[: self._width]
            cells += row
            lines.append(line)
        return self._columns.group_cells(cells), np.array(lines, np.int32)


def _blocks(text: Text, scale: float) -> Iterator[tuple[bytes, bool]]:
    """Each block, and whether it is the last. That one is short, because remarks below the table may be in it."""
    for block in text.blocks(scale):
        if text.stream.tell() < text.size:
            yield block, False
            continue
        cut = block.rfind(b"\n", 0, -_TAIL_BYTES) + 1 if text.size > BULK_BYTES else 0
        if cut:
            yield block[:cut], False
        yield block[cut:], True
        return
    yield b"", True
