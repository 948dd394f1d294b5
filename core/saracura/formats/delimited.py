"""Text with separators. The head decides how it is read, and polars then takes every regular block in bulk."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np
import polars as pl

from saracura.data import Attribute
from saracura.formats import baskets, limits, spellings
from saracura.formats.assembling import assemble, column_names, is_left_to_typing
from saracura.formats.footers import footer_rows
from saracura.formats.growing import Growing
from saracura.formats.layout import Layout, find_layout, is_empty, is_value
from saracura.formats.options import Reading, ReadOptions
from saracura.formats.splitting import ONE_COLUMN, Split, find_separator, has_wekas_quotes, split, with_double_quotes
from saracura.formats.text import Text, ahead, count, decoded
from saracura.runtime.arrays import Array, Ints
from saracura.runtime.errors import SaracuraError
from saracura.runtime.numbers import counted

BULK_BYTES = 2**17
_HEAD_BYTES = 2**16
_TAIL_BYTES = 2**11
_ALL_QUOTED = re.compile(r'"(?:[^"]|"")*+"(?:[,;\t ]"(?:[^"]|"")*+")*+\s*')


class _NotNumbers(Exception):
    """Columns that began with plain numbers hold something else further down."""

    def __init__(self, columns: set[int]) -> None:
        self.columns = columns


def read_delimited(text: Text, name: str, options: ReadOptions, head: bool = False) -> Reading:
    start = text.head(_HEAD_BYTES)
    if "'" in start and not options.separator and has_wekas_quotes(start):
        text.rewind()
        requoted = Text.of(with_double_quotes(start if head else decoded(text.stream.read())))
        reading = read_delimited(requoted, name, replace(options, separator=","), head)
        return replace(reading, notes=("Single quotes around values were taken off, as in Weka.", *reading.notes))
    if start.count("\n") < 12 + (options.header_row or 0):
        start = text.head(min(len(start) * (12 + (options.header_row or 0)), limits.MAX_LINE_BYTES))
    declared = re.match(r'"?sep=([ -~\t])"?[,;]*\r?\n', start, re.IGNORECASE)
    start = "\n" + start[declared.end() :] if declared else start
    if holds_baskets(start, options):
        text.rewind()
        return read_baskets(start if head else decoded(text.stream.read()), name, options)
    separator = options.separator or (declared[1] if declared else find_separator(start))
    first = split(start, separator)
    limits.check_table(0, max(map(len, first.rows), default=0))
    layout = find_layout(first.rows, options, _quoted_rows(start, first), separator)
    limits.check_table(len(first.rows) * text.size / len(start.encode()), len(layout.names))
    body = _Body(layout, separator, options)
    if text.size > BULK_BYTES:
        body.expect_numbers(first.rows[layout.first : layout.first + 200])
        body.expect_labels(first.rows[layout.first : layout.first + 200])
    for attempt in range(3):
        try:
            body.read(text, first.lines[layout.first] if layout.first < len(first.lines) else first.end, head)
            break
        except _NotNumbers as error:
            body.numeric = [] if attempt else [j for j in body.numeric if j not in error.columns]
    usual = "," if separator in (";", ONE_COLUMN) and (separator == ";" or "." not in start) else "."
    lines = np.concatenate([np.empty(0, np.int32), *body.lines])
    layout = replace(layout, notes=[*layout.notes, *body.notes.values()])
    reading = assemble(name, layout, body.columns(), options, lambda row: f"line {lines[row]}", (usual, body.decimal))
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
    """The rows below the names. Columns of plain numbers are parsed at once; the others are kept as text."""

    def __init__(self, layout: Layout, separator: str, options: ReadOptions) -> None:
        self._names, self._separator, self._options = column_names(layout, options), separator, options
        self._given, self._width = layout.names, len(layout.names)
        self.numeric: list[int] = []
        self.decimal: str | None = None
        self._whole: set[int] = set()
        self._labels: set[int] = set()
        self._label_type = pl.Categorical(pl.Categories.random())

    def expect_labels(self, rows: list[list[str]]) -> None:
        """Texts that repeat are kept as codes, in a quarter of the memory."""
        columns = zip(*(row for row in rows if len(row) == self._width), strict=True)
        self._labels = {j for j, cells in enumerate(columns) if len(set(cells)) < 0.9 * len(cells)}

    def expect_numbers(self, rows: list[list[str]]) -> None:
        rows = [row for row in rows if len(row) == self._width]
        columns = ["\n".join(cells) + "\n" for cells in zip(*rows, strict=True)]
        marks = "|".join(map(re.escape, (*spellings.ALWAYS_MISSING, *spellings.NO_NUMBER)))
        for decimal in self._options.decimal or ".,":
            mark = re.escape(decimal)
            plain = re.compile(rf"(?i)(?: *+(?:[+-]?(?!0\d)\d++(?:{mark}\d++)?(?:e[+-]?\d++)?|{marks}) *+\n)++")
            found = [j for j, cells in enumerate(columns) if plain.fullmatch(cells) and re.search(r"\d", cells)]
            found = [j for j in found if not is_left_to_typing(self._names[j], self._options)]
            self._whole = {j for j in found if decimal not in columns[j]}
            # 1.250 alone does not show that the point is the decimal mark.
            proof = re.compile(rf"{mark}(?!\d{{3}}\b)\d|(?:\b0|\d{{4}}){mark}\d")
            if any(proof.search(columns[j]) for j in found):
                self.numeric, self.decimal = found, decimal
                return
        self.numeric = sorted(self._whole)

    def read(self, text: Text, line: int, head: bool) -> None:
        self.lines: list[Ints] = []
        self.notes: dict[str, str] = {}
        self._numbers: dict[int, Growing] = {j: Growing(np.float64) for j in self.numeric}
        self._texts: dict[int, list[pl.Series]] = {j: [] for j in range(self._width) if j not in self._numbers}
        text.rewind()
        for _ in range(line - 1):
            text.stream.readline()
        unfinished, rows = b"", 0
        for (block, is_last), frame in ahead(
            lambda b: None if b[1] else self._in_bulk(b[0]), _blocks(text, self._width)
        ):
            self._blocks_expected = 1.1 * text.size / max(1, len(block)) if not (rows or head or is_last) else 0
            if frame is not None and not unfinished:
                self._keep(frame.get_columns(), np.arange(line, line + frame.height, dtype=np.int32))
                line += frame.height
            else:
                part = split(decoded(unfinished + block, first_line=line), self._separator, line)
                self._keep_rows(part, is_last)
                line, unfinished = part.end, part.rest.encode()
            if unfinished and (is_last or len(unfinished) > limits.MAX_LINE_BYTES):
                raise SaracuraError(f"On line {line}, a quote is opened and never closed.")
            rows += len(self.lines[-1])
            limits.check_table(rows, self._width)
            if head:
                break

    def columns(self) -> list[pl.Series | tuple[Attribute, Array]]:
        return [
            (Attribute(name), self._numbers[j].finished()) if j in self._numbers else pl.concat(self._texts.pop(j))
            for j, name in enumerate(self._names)
        ]

    def _text_type(self, j: int) -> pl.DataType:
        return self._label_type if j in self._labels and j in self._texts else pl.String()

    def _in_bulk(self, block: bytes) -> pl.DataFrame | None:
        """The block's rows, if each is one line and has every value."""
        has_quotes = b'"' in block
        if self._separator == ONE_COLUMN or (has_quotes and b" " in block and f'{self._separator} "'.encode() in block):
            return None
        floats = set(self.numeric) - (self._whole if self._whole and _has_leading_zeros(block) else set())
        # Polars takes any point for a decimal mark, and here it may group thousands.
        for numeric in (floats, set()) if self.decimal == "." or b"." not in block else (set(),):
            with suppress(pl.exceptions.PolarsError):
                frame = pl.read_csv(
                    block,
                    has_header=False,
                    schema={str(j): pl.Float64 if j in numeric else self._text_type(j) for j in range(self._width)},
                    separator=self._separator,
                    quote_char='"' if has_quotes else None,
                    null_values="?",
                    decimal_comma=self.decimal == ",",
                )
                if has_quotes and frame.height != count(block, "\n"):
                    return None
                if not numeric and self._given[-1] and frame.to_series(-1).cast(pl.String).eq(self._given[-1]).any():
                    return None
                return frame if not frame.to_series(-1).null_count() or self._is_full(block, frame) else None
        return None

    def _is_header(self, row: list[str]) -> bool:
        """Files that were joined end to end repeat their names."""
        return self._width > 1 and row[0].lstrip("\ufeff") == self._given[0] and row[1:] == self._given[1:]

    def _is_full(self, block: bytes, frame: pl.DataFrame) -> bool:
        """Polars pads short rows and keeps empty ones without a word."""
        codes = np.frombuffer(block, np.uint8)
        is_separator = codes == ord(self._separator)
        if b'"' in block:
            is_separator &= ~np.logical_xor.accumulate(codes == ord('"'))
        if np.count_nonzero(is_separator) != frame.height * (self._width - 1):
            return False
        gaps = frame.filter(frame.to_series(-1).is_null() & frame.to_series(0).is_null())
        return gaps.is_empty() or not gaps.select(pl.all_horizontal(pl.all().is_null()).any()).item()

    def _keep_rows(self, part: Split, is_last: bool) -> None:
        footer, notes = footer_rows(part.rows, self._given, self._options) if is_last else (0, [])
        self.notes.update({note: note for note in notes})
        cells, lines = [], []
        for row, line in zip(part.rows[: len(part.rows) - footer], part.lines, strict=False):
            if is_empty(row):
                continue
            if self._is_header(row):
                self.notes.setdefault("names", f"The names come again, first on line {line}; such rows were left out.")
                continue
            if len(row) != self._width:
                problem = (
                    f"On line {line}, the row has {counted(len(row), 'value')} for {counted(self._width, 'column')}"
                )
                if not is_empty(row[self._width :]):
                    raise SaracuraError(f"{problem}. A value that holds the separator needs double quotes around it.")
                if len(row) < self._width:
                    self.notes.setdefault("short", f"{problem}; in such rows the last were read as missing.")
                row = (row + [""] * self._width)[: self._width]
            cells += row
            lines.append(line)
        order = np.arange(len(cells)).reshape(-1, self._width).T.ravel()
        by_column = pl.Series(cells, dtype=pl.String).gather(order)
        columns = [by_column.slice(j * len(lines), len(lines)) for j in range(self._width)]
        self._keep(columns, np.array(lines, np.int32))

    def _keep(self, columns: list[pl.Series], lines: Ints) -> None:
        self.lines.append(lines)
        for j, pieces in self._texts.items():
            pieces.append(columns[j].rename("").cast(self._text_type(j)))
        unparsed = {j: columns[j].rename("") for j in self.numeric if columns[j].dtype == pl.String}
        parsed = dict(zip(unparsed, self._parsed(unparsed), strict=True)) if unparsed else {}
        for j, column in self._numbers.items():
            values = parsed[j] if j in parsed else columns[j].to_numpy()
            if j in self._whole and ((values >= 9e15).any() or (values <= -9e15).any()):
                raise _NotNumbers({j})
            column.add(values, int(len(lines) * self._blocks_expected))

    def _parsed(self, columns: dict[int, pl.Series]) -> Array:
        texts = pl.concat(columns.values(), rechunk=True).fill_null("").str.strip_chars()
        plain = texts if self.decimal == "." else texts.str.replace(".", "x", literal=True)
        plain = plain.str.replace(",", ".") if self.decimal == "," else plain
        values = plain.cast(pl.Float64, strict=False)
        is_odd = texts.str.contains("^0[0-9]+$").to_numpy(writable=True)
        unread = values.is_null().arg_true()
        marks = [*spellings.ALWAYS_MISSING, *spellings.NO_NUMBER, *map(str.lower, self._options.missing)]
        is_odd[unread.to_numpy()] = ~texts.gather(unread).str.to_lowercase().is_in(marks).to_numpy()
        if is_odd.any():
            raise _NotNumbers(
                {j for j, odd in zip(columns, is_odd.reshape(len(columns), -1), strict=True) if odd.any()}
            )
        return values.to_numpy().reshape(len(columns), len(values) // len(columns))


def _blocks(text: Text, columns: int) -> Iterator[tuple[bytes, bool]]:
    """Each block, and whether it is the last. That one is short, because remarks below the table may be in it."""
    for block in text.blocks(columns):
        if text.stream.tell() < text.size:
            yield block, False
            continue
        cut = block.rfind(b"\n", 0, -_TAIL_BYTES) + 1 if text.size > BULK_BYTES else 0
        if cut:
            yield block[:cut], False
        yield block[cut:], True
        return
    yield b"", True


def _has_leading_zeros(block: bytes) -> bool:
    """Whether some run of digits starts with 0 and goes on, other than after a point."""
    codes = np.frombuffer(block, np.uint8)
    is_digit = (codes - ord("0")) < 10
    starts = (codes[1:-1] == ord("0")) & is_digit[2:] & ~is_digit[:-2] & (codes[:-2] != ord("."))
    return bool(starts.any() or (codes[0] == ord("0") and is_digit[1:2].any()))
