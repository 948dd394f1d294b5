"""Telling the quotes that enclose a value from stray ones, which are text."""

import csv
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property

import numpy as np

from saracura.formats.inference import spellings
from saracura.formats.inference.layout import is_value

_SAMPLE_LINES = 500
_MAJORITY = 0.75
_MISSING = {*spellings.ALWAYS_MISSING, *spellings.NO_NUMBER}


class Quoting:
    """Judges the quotes of a text by what the rows in its first lines are like."""

    def __init__(self, lines: Sequence[str], separator: str, skips_spaces: bool = True) -> None:
        self.separator, self.skips_spaces = separator, skips_spaces
        self._lines = lines[:_SAMPLE_LINES]
        mark, spaces = re.escape(separator), " *+" if skips_spaces else ""
        padding = "" if separator == " " else spaces
        self._cell = re.compile(rf'{spaces}(?:"((?:[^"]|"")*+)"{padding}|([^{mark}]*+))(?:({mark})|\Z)')

    def split_line(self, line: str) -> tuple[list[str], bool]:
        """The cells of a line that is a row by itself, and whether one of them starts with a stray quote."""
        line = line.rstrip("\r\n")
        cells, has_stray = [], False
        for cell in self._cell.finditer(line):
            cells.append(cell[2] if cell[1] is None else cell[1].replace('""', '"'))
            has_stray |= cell[1] is None and cell[2].startswith('"')
            if cell[3] is None:
                break
        return cells if line else [], has_stray

    def split_row(self, line: str) -> tuple[list[str], bool]:
        """As `split_line`, but quotes around only the start of a cell count if the row needs them to fit the table."""
        cells, has_stray = self.split_line(line)
        if has_stray and len(cells) > self.width and line.count('"') % 2 == 0:
            with suppress(csv.Error):
                joined = next(csv.reader([line], delimiter=self.separator, skipinitialspace=self.skips_spaces))
                if len(joined) == self.width:
                    return joined, False
        return cells, has_stray

    def hides_cells(self, line: str, row: list[str]) -> bool:
        """Whether the row of one line lacks just the cells that lie between its quotes."""
        return len(row) < self.width == line.count(self.separator) + 1 and not self._has_quoted_names

    @cached_property
    def width(self) -> int:
        """The usual number of cells in a row."""
        widths = Counter(len(row) for row, _ in self._records if len(row) > 1)
        if not widths and not self._is_well_formed:
            widths = Counter(len(self.split_line(line)[0]) for line in self._lines if self.separator in line)
        return max(widths, key=widths.__getitem__, default=1)

    def are_rows(self, lines: Sequence[str]) -> bool:
        """Whether lines that follow a quote which is never closed are rows of the table."""
        rows = self._split_lines(lines)
        return len(rows[0]) <= self.width and sum(len(row) == self.width for row in rows) >= _MAJORITY * len(rows)

    def hides_rows(self, lines: Sequence[str], row: list[str] | None) -> bool:
        """Whether the quotes that join these lines into one row are stray. `row` is None if they are still open."""
        if self.width == 1 or self.separator not in lines[-1 if row else 0] or not self.are_rows(lines):
            return False
        # A program that quotes its names or doubles quotes leaves no stray ones.
        if self._has_quoted_names or any("\n" in cell and re.search('"\\w|\\w"', cell) for cell in row or ()):
            return False
        columns = self._split_columns(lines)
        if self._contradicts(columns):
            return False
        if row and len(row) != self.width and self._rows:
            return True
        if self._is_prose(lines):
            return False
        # Values seldom hold tabs, but a comma or two may fall in the right places by chance.
        signs = (len(columns[0]) - 1) * (self.width - 1) > 3, any(map(_are_alike, columns, self._columns))
        return self.separator == "\t" or (all if self._has_quoted_separators else any)(signs)

    @cached_property
    def _records(self) -> list[tuple[list[str], str]]:
        """The first rows if every quote counts, each with its text."""
        reader = csv.reader(self._lines, delimiter=self.separator, skipinitialspace=self.skips_spaces)
        records, done = [], 0
        with suppress(csv.Error):
            for row in reader:
                records.append((row, "".join(self._lines[done : reader.line_num]).rstrip("\r\n")))
                done = reader.line_num
        return records

    @cached_property
    def _is_well_formed(self) -> bool:
        return not any(self.split_line(text)[1] for _, text in self._records)

    @cached_property
    def _rows(self) -> list[tuple[list[str], str]]:
        """The first rows that are beyond doubt, the names included."""
        return [(row, text) for row, text in self._records if len(row) == self.width and "\n" not in text]

    @cached_property
    def _columns(self) -> list[set[str]]:
        """The values in the first rows below the names."""
        return [{row[j].strip() for row, _ in self._rows[1:]} for j in range(self.width)]

    @cached_property
    def _are_numeric(self) -> list[bool]:
        known = ([cell for cell in column if cell.lower() not in _MISSING] for column in self._columns)
        return [bool(cells) and all(map(is_value, cells)) for cells in known]

    @cached_property
    def _has_quoted_names(self) -> bool:
        text = next((text for row, text in self._records if len(row) == self.width), "")
        return bool(re.fullmatch(rf'(?:"(?:[^"]|"")*+"(?:{re.escape(self.separator)}|\Z))++', text))

    @cached_property
    def _has_quoted_separators(self) -> bool:
        return any(self.separator in cell for row, _ in self._rows for cell in row)

    def _split_lines(self, lines: Sequence[str]) -> list[list[str]]:
        return [self.split_line(line)[0] for line in lines[:_SAMPLE_LINES] if line.strip("\r\n")]

    def _split_columns(self, lines: Sequence[str]) -> list[list[str]]:
        rows = [row for row in self._split_lines(lines) if len(row) == self.width]
        return [[cell.strip() for cell in column] for column in zip(*rows, strict=True)]

    def _contradicts(self, columns: list[list[str]]) -> bool:
        """Whether these cells would put words in a column of numbers or dates, or missing values in one that
        has none.
        """
        for cells, known, is_numeric in zip(columns, self._columns, self._are_numeric, strict=True):
            if is_numeric:
                marks = set() if all(map(is_value, known)) else _MISSING
                if sum(is_value(cell.strip('"')) or cell.lower() in marks for cell in cells) < _MAJORITY * len(cells):
                    return True
        return False

    def _is_prose(self, lines: Sequence[str]) -> bool:
        """Whether the separators in these lines have a space after them, unlike those of the table."""
        mark = self.separator + " "
        is_usual = any(mark in text for _, text in self._rows[:20])
        return self.separator in ",;" and not is_usual and 2 * sum(mark in line for line in lines) >= len(lines)


def _are_alike(cells: list[str], known: set[str]) -> bool:
    """Whether cells could be one column: all are numbers or dates, or most are labels that come again."""
    counts = Counter(filter(None, cells))
    return all(map(is_value, cells)) or 2 * sum(cell in known or counts[cell] > 1 for cell in cells) > len(cells)


def has_plain_quotes(block: bytes, separator: str) -> bool:
    """Whether the quotes of these lines come in pairs, each around a whole cell or doubled inside one."""
    codes = np.frombuffer(block, np.uint8)
    quotes = np.flatnonzero(codes == ord('"'))
    # A place outside the block is clipped to the quote itself, which passes.
    before, after = codes.take(quotes[::2] - 1, mode="clip"), codes.take(quotes[1::2] + 1, mode="clip")
    borders = f'{separator}"\n'.encode()
    return not (
        len(quotes) % 2 or before.tobytes().translate(None, borders) or after.tobytes().translate(None, borders + b"\r")
    )
