"""The columns of a text with separators. Those that begin with plain numbers or times are parsed as they come."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from typing import cast

import numpy as np
import polars as pl

from saracura.data import Attribute
from saracura.formats.delimited.cells import ColumnGroup, IrregularBlock, block_scale, pick_columns, split_block
from saracura.formats.delimited.quoting import has_plain_quotes
from saracura.formats.growing import GrowingColumns
from saracura.formats.inference import spellings
from saracura.formats.inference.assembling import is_left_to_typing
from saracura.formats.inference.column_typing import make_date_attribute
from saracura.formats.inference.words import CodedTexts
from saracura.formats.options import ReadOptions
from saracura.runtime.arrays import Array, Bools, Floats

_MARKS = (*spellings.ALWAYS_MISSING, *spellings.NO_NUMBER)


class UnexpectedText(Exception):
    """Columns that began with plain numbers or times hold something else further down."""

    def __init__(self, columns: set[int]) -> None:
        self.columns = columns


class ColumnCollector:
    """Collects a text's cells in five groups: whole numbers, fractions, times, texts that repeat, and other texts."""

    def __init__(self, names: list[str], given: list[str], separator: str, options: ReadOptions) -> None:
        """`given` are the names as the file has them, and `names` those that the table will have."""
        self._names, self._given, self._separator, self._options = names, given, separator, options
        self.decimal: str | None = None
        self._whole: list[int] = []
        self._fractions: list[int] = []
        self._times: list[int] = []
        self._repeating: set[int] = set()
        self._missing = "?"

    def expect(self, rows: list[list[str]]) -> None:
        """Judge the columns by their first rows."""
        columns = list(zip(*rows, strict=True))
        self._repeating = {j for j, cells in enumerate(columns) if len(set(cells)) < 0.9 * len(cells)}
        free = {j: cells for j, cells in enumerate(columns) if not is_left_to_typing(self._names[j], self._options)}
        self._expect_numbers({j: "\n".join(cells) + "\n" for j, cells in free.items()})
        is_time, like = re.compile(spellings.PLAIN_TIME).match, self._options.like
        self._times = [j for j, cells in free.items() if like is None and all(map(is_time, cells))]
        numeric = (self._whole + self._fractions)[:100]
        marks = Counter(cell for j in numeric for cell in columns[j] if cell and cell.lower() in _MARKS)
        self._missing = max(marks, key=marks.__getitem__, default="?")

    def _expect_numbers(self, columns: dict[int, str]) -> None:
        marks = "|".join(map(re.escape, _MARKS))
        for decimal in self._options.decimal or ".,":
            mark = re.escape(decimal)
            plain = re.compile(rf"(?i)(?: *+(?:[+-]?(?!0\d)\d++(?:{mark}\d++)?(?:e[+-]?\d++)?|{marks}) *+\n)++")
            has_digit = re.compile(r"\d").search
            found = [j for j, cells in columns.items() if plain.fullmatch(cells) and has_digit(cells)]
            self._whole = [j for j in found if decimal not in columns[j]]
            # 1.250 alone does not show that the point is the decimal mark.
            proof = re.compile(rf"{mark}(?!\d{{3}}\b)\d|(?:\b0|\d{{4}}){mark}\d")
            if any(proof.search(columns[j]) for j in found):
                self._fractions, self.decimal = [j for j in found if decimal in columns[j]], decimal
                return

    def leave_as_text(self, columns: set[int]) -> None:
        for group in (self._whole, self._fractions, self._times):
            group[:] = [j for j in group if j not in columns]

    def start(self) -> None:
        """Make ready to take the rows from the first."""
        parsed = {*self._whole, *self._fractions, *self._times}
        others = [j for j in range(len(self._names)) if j not in parsed]
        self._labels = [j for j in others if j in self._repeating]
        self._texts: dict[int, list[pl.Series]] = {j: [] for j in others if j not in self._repeating}
        self._values = [GrowingColumns(len(group), np.float64) for group in self._parsed]
        # Texts that repeat are kept as codes, in a fraction of the memory. The code of an empty cell is 0.
        self._categories = pl.Categories.random()
        self._empty = pl.Series([""], dtype=pl.Categorical(self._categories))
        self._codes = GrowingColumns(len(self._labels), np.uint8)
        self._are_small = bool(self._whole)
        """Whether the whole numbers have so far fitted an integer, which is quicker to parse."""

    def _groups(self, whole: pl.DataType, fraction: pl.DataType) -> list[ColumnGroup]:
        return [
            ColumnGroup(self._whole, whole, self._missing),
            ColumnGroup(self._fractions, fraction, self._missing),
            ColumnGroup(self._times, pl.String()),
            ColumnGroup(self._labels, self._empty.dtype),
            ColumnGroup(list(self._texts), pl.String()),
        ]

    @property
    def block_scale(self) -> float:
        return block_scale(len(self._texts), len(self._names))

    def split(self, block: bytes) -> list[pl.Series] | None:
        """The block's cells by group, if each row is one line and has every value. Any thread may call this."""
        quote = '"' if b'"' in block else None
        if quote and (_has_padded_quotes(block, self._separator) or not has_plain_quotes(block, self._separator)):
            return None
        for whole, fraction in self._number_types(block):
            groups = self._groups(whole, fraction)
            # Polars would keep a line of spaces as a row of text.
            if len(self._names) == 1 and not any(group.members and group.dtype.is_numeric() for group in groups):
                return None
            with suppress(IrregularBlock):
                cells = split_block(block, groups, self._separator, quote, self.decimal == ",")
                if any(map(_may_be_rounded, cells[:2])):
                    continue
                self._are_small &= whole != pl.Float64
                filled = [(group.members, each) for group, each in zip(groups, cells, strict=True) if group.members]
                return None if _has_empty_rows(filled) or self._has_names(filled) else cells
        return None

    def _number_types(self, block: bytes) -> list[tuple[pl.DataType, pl.DataType]]:
        """The types to try for whole numbers and for fractions, the quickest first."""
        text, number = pl.String(), pl.Float64()
        # Polars takes any point for a decimal mark, and here it may group thousands.
        if not (self._whole or self._fractions) or (self.decimal != "." and b"." in block):
            return [(text, text)]
        if self._whole and _has_padded_digits(block, self._separator):
            return [(text, number), (text, text)]
        # An integer has no -0.
        are_small = self._are_small and not (b"-" in block and b"-0" in block)
        return [*[(pl.Int32(), number)] * are_small, (number, number), (text, text)]

    def _has_names(self, groups: list[tuple[Sequence[int], pl.Series]]) -> bool:
        """Whether a row may repeat the names. None does if any column could be parsed as numbers."""
        if not any(self._given) or any(cells.dtype.is_numeric() for _, cells in groups):
            return False
        # The first name may have a byte-order mark before it, and the last column may have none.
        j = max(j for j, name in enumerate(self._given) if name)
        members, cells = next(group for group in groups if j in group[0])
        rows = len(cells) // len(members)
        return cells.slice(members.index(j) * rows, rows).cast(pl.String).eq(self._given[j]).any()

    def group_cells(self, cells: list[str]) -> list[pl.Series]:
        """Cells that come row by row, as `split` would give them."""
        series = pl.Series(cells, dtype=pl.String)
        groups = self._groups(pl.String(), pl.String())
        return [pick_columns(series, len(self._names), group.members).cast(group.dtype) for group in groups]

    def add(self, cells: list[pl.Series], rows: int, expected: int) -> None:
        """Keep some rows. `expected` is a guess at how many the file has."""
        whole, fractions, times, labels, texts = cells
        parsed = self._numbers(whole), self._numbers(fractions), _times(times)
        unexpected = set()
        for members, store, (values, is_odd) in zip(self._parsed, self._values, parsed, strict=True):
            if is_odd is not None and is_odd.any():
                unexpected |= {members[k] for k in np.flatnonzero(is_odd.reshape(-1, rows).any(axis=1))}
            store.add(values.reshape(len(members), rows), expected)
        if unexpected:
            raise UnexpectedText(unexpected)
        codes = labels.to_physical().fill_null(0).to_numpy() if self._labels else np.empty(0, np.uint8)
        codes = codes.astype(np.min_scalar_type(codes.max(initial=0)))
        self._codes.add(codes.reshape(len(self._labels), rows), expected)
        for k, pieces in enumerate(self._texts.values()):
            pieces.append(texts.slice(k * rows, rows))

    @property
    def _parsed(self) -> tuple[list[int], ...]:
        return self._whole, self._fractions, self._times

    def finish(self) -> list[pl.Series | CodedTexts | tuple[Attribute, Array]]:
        found: dict[int, pl.Series | CodedTexts | tuple[Attribute, Array]] = {}
        for members, store in zip(self._parsed, self._values, strict=True):
            for j, values in zip(members, store.finish(), strict=True):
                name = self._names[j]
                found[j] = make_date_attribute(name, values) if members is self._times else Attribute(name), values
        texts = self._categories.to_series()
        for j, codes in zip(self._labels, self._codes.finish(), strict=True):
            # Each column that shares the list costs a pass over it.
            found[j] = CodedTexts(texts, codes) if len(texts) <= max(1000, len(codes)) else texts.gather(codes)
        return [found[j] if j in found else pl.concat(self._texts.pop(j)) for j in range(len(self._names))]

    def _numbers(self, cells: pl.Series) -> tuple[Array, Bools | None]:
        """The values, and which of the cells are no plain numbers."""
        if cells.is_empty():
            return np.empty(0), None
        if cells.dtype.is_numeric():
            return cells.to_numpy(), None
        texts = cells.fill_null("").str.strip_chars()
        plain = texts if self.decimal == "." else texts.str.replace(".", "x", literal=True)
        plain = plain.str.replace(",", ".", literal=True) if self.decimal == "," else plain
        values = plain.cast(pl.Float64, strict=False)
        is_odd = texts.str.contains(spellings.CODE).to_numpy(writable=True)
        unread, marks = values.is_null().arg_true(), [*_MARKS, *map(str.lower, self._options.missing)]
        is_odd[unread.to_numpy()] = ~texts.gather(unread).str.to_lowercase().is_in(marks).to_numpy()
        return values.to_numpy(), is_odd


def _may_be_rounded(cells: pl.Series) -> bool:
    """Whether a float is so large that it may have been a code, with more digits than it keeps."""
    return cells.dtype.is_float() and any(abs(cast(float, end or 0)) >= 9e15 for end in (cells.min(), cells.max()))


def _times(cells: pl.Series) -> tuple[Floats, Bools | None]:
    """The values, and which of the cells are no plain times."""
    if cells.is_empty():
        return np.empty(0), None
    values = spellings.parse_plain_times(cells)
    return values, np.isnan(values) & ~cells.fill_null("").is_in(spellings.ALWAYS_MISSING).to_numpy()


def _has_empty_rows(groups: list[tuple[Sequence[int], pl.Series]]) -> bool:
    if not all(cells.null_count() >= len(members) for members, cells in groups):
        return False
    # Most rows are cleared by the first column of each group.
    rows = len(groups[0][1]) // len(groups[0][0])
    doubtful = np.flatnonzero(np.all([cells.head(rows).is_null().to_numpy() for _, cells in groups], axis=0))
    missing = [
        cells.gather(np.add.outer(np.arange(0, len(cells), rows), doubtful).ravel()).is_null().to_numpy()
        for _, cells in groups
    ]
    return len(doubtful) > 0 and bool(np.concatenate(missing).reshape(-1, len(doubtful)).all(axis=0).any())


def _has_padded_quotes(block: bytes, separator: str) -> bool:
    """Whether a space stands between a cell's start and a quote, which polars would then take for text."""
    if b" " not in block:
        return False
    codes = np.frombuffer(block, np.uint8)
    indices = np.flatnonzero((codes[1:-1] == ord(" ")) & (codes[2:] == ord('"')))
    return block.startswith(b' "') or bool(np.isin(codes[indices], [ord(separator), ord("\n")]).any())


def _has_padded_digits(block: bytes, separator: str) -> bool:
    """Whether a cell may start with a 0 and another digit, as a code does. An hour such as 07:30 does not count."""
    codes = np.frombuffer(block, np.uint8)
    # A piece at a time, to stay in the processor's cache.
    for start in range(0, len(codes), 2**17):
        piece = codes[start : start + 2**17 + 2]
        before = piece[:-2]
        is_first = (before <= ord('"')) | (before == ord(separator))
        indices = np.flatnonzero(is_first & (piece[1:-1] == ord("0")) & (piece[2:] - ord("0") < 10))
        if len(indices) and (codes.take(indices + start + 3, mode="clip") != ord(":")).any():
            return True
    return bool(re.match(rb"0\d", block))
