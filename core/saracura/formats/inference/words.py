"""The different texts in columns of cells, and what each of them could stand for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from saracura.data import MISSING
from saracura.formats.inference import spellings
from saracura.formats.options import DATE_ORDERS
from saracura.runtime.arrays import Array, Bools, Floats, Ints

_LONGEST_MARK = max(len(mark.encode()) for mark in spellings.NO_NUMBER)


@dataclass(frozen=True)
class CodedTexts:
    """A column of texts, as their positions in a list that it shares with other columns."""

    texts: pl.Series
    codes: Array

    def __len__(self) -> int:
        return len(self.codes)


class Vocabulary:
    """The different texts of some columns. Each is examined once, however wide or tall the table is."""

    def __init__(self, cells: pl.Series, missing: Sequence[str]) -> None:
        self.texts, self.codes = _distinct(cells)
        if not (trimmed := self.texts.str.strip_chars()).equals(self.texts):
            self.texts, codes = _distinct(trimmed)
            self.codes = codes[self.codes]
        self.is_blank: Bools = self.texts.is_in([*spellings.ALWAYS_MISSING, *missing]).to_numpy()
        self.is_mark, self.is_doubtful = np.zeros((2, len(self.texts)), bool)
        short = (self.texts.str.len_bytes() <= _LONGEST_MARK).arg_true()
        lower = self.texts.gather(short).str.to_lowercase()
        self.is_mark[short.to_numpy()] = lower.is_in(spellings.NO_NUMBER).to_numpy()
        self.is_doubtful[short.to_numpy()] = lower.is_in(spellings.MAYBE_MISSING).to_numpy()
        self._matches: dict[str, Bools] = {}
        self.scratch = np.full(len(self.texts), MISSING, np.int32)
        """Each word's position among the labels of the column in hand."""
        self.numbers = {mark: spellings.parse_numbers(self.texts, mark) for mark in ".,"}

    def match(self, pattern: str) -> Bools:
        if pattern not in self._matches:
            self._matches[pattern] = self.texts.str.contains(pattern).to_numpy()
        return self._matches[pattern]

    @cached_property
    def dates(self) -> dict[str, Floats]:
        return spellings.dates_by_order(self.texts, DATE_ORDERS)

    @cached_property
    def strings(self) -> Array:
        strings = self.texts.to_numpy(writable=True)
        guarded = self.texts.str.starts_with("'").to_numpy()
        strings[guarded] = [spellings.unguard_formula(text) for text in strings[guarded]]
        return strings


@dataclass
class TextColumn:
    name: str
    words: Vocabulary
    codes: Ints

    def __post_init__(self) -> None:
        used, counts = _tally(self.codes, len(self.words.texts))
        self.used = used[~self.words.is_blank[used]]
        is_value = ~(self.words.is_blank[used] | self.words.is_mark[used])
        self.values, self.counts = used[is_value], counts[is_value]
        self.total = int(self.counts.sum())
        self.is_dated = bool(self.words.match(spellings.DATE)[self.values].any())
        self.marks = self._fits(self.words.numbers)
        self.orders = self._fits(self.words.dates) if self.is_dated else {}

    def _fits(self, readings: Mapping[str, Floats]) -> dict[str, int]:
        """How many cells each reading understands."""
        return {way: int(self.counts[~np.isnan(read[self.values])].sum()) for way, read in readings.items()}

    def code_words(self) -> Bools:
        """The words that only look like numbers. One address among amounts is an amount."""
        is_address = self.words.match(spellings.ADDRESS)
        return is_address if is_address[self.values].all() else self.words.match(spellings.CODE)

    def first(self, marked: Bools) -> tuple[int, str]:
        """The row and the text of the first cell whose word is marked."""
        row = int(marked[self.codes].argmax())
        return row, self.words.texts[int(self.codes[row])]


def by_first_appearance(codes: Ints, wanted: Ints) -> Ints:
    """Some of the codes, which are given in ascending order, in the order in which they first occur."""
    # Nearly always, the first rows show them all.
    for rows in (1000, len(codes)):
        seen, firsts = np.unique(codes[:rows], return_index=True)
        indices = seen.searchsorted(wanted)
        if rows >= len(codes) or np.array_equal(seen.take(indices, mode="clip"), wanted):
            break
    ordered: Ints = wanted[np.argsort(firsts[indices])]
    return ordered


def _tally(codes: Ints, words: int) -> tuple[Ints, Ints]:
    """The codes that occur, and how often."""
    if words > len(codes):
        return np.unique(codes, return_counts=True)
    counts = np.bincount(codes)
    return np.flatnonzero(counts), counts[counts > 0]


def _distinct(cells: pl.Series) -> tuple[pl.Series, Ints]:
    """The different texts, and each cell's position among them."""
    cells = cells.fill_null("") if cells.has_nulls() else cells
    # Names all differ, which is quick to see.
    if np.diff(np.sort(cells.hash().to_numpy())).all():
        return cells, np.arange(len(cells), dtype=np.int32)
    # Only texts that come again are looked up, since a list of a million names is dear to look in.
    is_first = cells.is_first_distinct()
    texts, again = cells.filter(is_first), cells.filter(~is_first)
    repeated = texts.is_in(again.unique().implode()).arg_true()
    codes = np.cumsum(is_first.to_numpy(), dtype=np.int32) - 1
    codes[~is_first.to_numpy()] = repeated.gather(again.cast(pl.Enum(texts.gather(repeated))).to_physical()).to_numpy()
    return texts, codes
