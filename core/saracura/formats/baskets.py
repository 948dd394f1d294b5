"""Text with one basket a line, of any length."""

import csv
import re
from collections import Counter

import numpy as np

from saracura.data import Dataset
from saracura.data.baskets import basket_table
from saracura.runtime.errors import SaracuraError
from saracura.runtime.numbers import counted

HEAD = 64_000
MOST_ITEMS = 1_000_000
BLANKS = ("", "?")
# A first line such as `Items` or `id,item 1,item 2` is no basket.
_HEADING = re.compile(
    r"(?i)(t?id|items?(\(s\))?|itens|produ[ct]+o?s?|baskets?|cestas?|transactions?|transa[cç][aã]o)[ _]?(\d*|id)"
)


def recognise(text: str | bytes, separator: str = "") -> bool:
    """Whether lines differ in length and their words move from place to place, as no table's do."""
    lines = _head(text)
    separator = separator or _separator(lines)
    try:
        rows = [_trimmed(cells) for cells in csv.reader(lines, delimiter=separator, skipinitialspace=True)]
    except csv.Error:
        return False
    rows = [cells for cells in rows[_has_heading(lines, separator) :] if cells]
    if _are_titles([cells[0] for cells in rows], {cell for cells in rows for cell in cells[1:]}):
        rows = [cells[1:] for cells in rows]
    lengths = Counter(map(len, rows))
    # A table has a usual length, leaves gaps where values are missing, and often repeats a value within a line.
    if len(lengths) < 2 or max(lengths.values()) > 0.9 * len(rows) or any("" in cells for cells in rows):
        return False
    if sum(len(set(cells)) < len(cells) for cells in rows) > 0.25 * len(rows):
        return False
    uses = Counter(cell for cells in rows for cell in set(cells))
    places = Counter(cell for cell, _ in {(cell, place) for cells in rows for place, cell in enumerate(cells)})
    repeated = [cell for cell, count in uses.items() if count > 1]
    moving = sum(uses[cell] for cell in repeated if places[cell] > 1)
    # A table's first line is a header, as long as any other line, whose words never come again.
    is_headed = all(uses[cell] == 1 for cell in rows[0]) and (
        len(rows[0]) >= max(lengths) or len(rows) < 100 or len(lengths) < 4
    )
    if separator == " " and len(rows[0]) == 1 and uses[rows[0][0]] == 1:
        return False
    if is_headed and (lengths[len(rows[0])] > len(rows) / 2 or moving < 0.5 * uses.total()):
        return False
    return moving >= max(0.2 * uses.total(), 0.3 * sum(uses[cell] for cell in repeated))


def read(text: str | bytes, separator: str = "") -> tuple[Dataset, str]:
    """A sparse column for each item, and a note that says how the text was read."""
    import polars as pl

    head = _head(text)
    separator = separator or _separator(head)
    whole = (text if isinstance(text, str) else text.decode()).removeprefix("\ufeff")
    lines = (
        pl.Series([whole])
        .str.replace_all("\r", "\n", literal=True)
        .str.split("\n")
        .explode()
        .str.strip_chars(f" \t{separator}")
    )
    lines = lines.filter(lines != "").slice(int(_has_heading(head, separator)))
    if '"' in whole:
        cells = lines.str.extract_all(f'[ ]*"(?:[^"]|"")*"|[^{re.escape(separator)}]+')
    else:
        cells = lines.str.split(separator)
    lengths = cells.list.len().to_numpy().astype(np.int64)
    baskets = np.repeat(np.arange(len(lines), dtype=np.int32), lengths)
    words = cells.filter(cells.list.len() > 0).explode()
    # Each distinct spelling is tidied once.
    spellings = words.unique()
    codes = words.cast(pl.Enum(spellings)).to_physical().to_numpy()
    tidy = [_unquoted(word) for word in spellings.to_list()]
    names = {name: i for i, name in enumerate(dict.fromkeys([*BLANKS, *tidy]))}
    items = np.array([names[name] for name in tidy], np.int32)[codes]
    is_item, listed, titles = items >= len(BLANKS), list(names), None
    firsts = (lengths.cumsum() - lengths)[lengths > 0]
    if len(firsts) == len(lines) and (np.bincount(items)[items[firsts]] == 1).all():
        words_first = [listed[i] for i in items[firsts].tolist()]
        if _are_titles(words_first, set()):
            titles, is_item[firsts] = ("Basket", words_first), False
    if len(names) - len(lines) * bool(titles) > MOST_ITEMS:
        raise SaracuraError(f"These baskets hold more than {MOST_ITEMS:,} different items, which is the limit.")
    if not is_item.any():
        raise SaracuraError("There are no items in these baskets.")
    data = basket_table(len(lines), baskets[is_item], items[is_item], listed, titles)
    note = f"Read as one basket a line: {counted(len(data), 'basket')} of {counted(len(data.inputs), 'item')}."
    return data, note + " The first word of a line names its basket." * bool(titles)


def _head(text: str | bytes) -> list[str]:
    start = text[:HEAD] if isinstance(text, str) else text[:HEAD].decode(errors="ignore")
    lines = [line.strip(" ") for line in re.split("[\r\n]", start.removeprefix("\ufeff")) if line.strip(" \t;,|")]
    return lines[:-1] if len(text) > HEAD and len(lines) > 1 else lines


def _separator(lines: list[str]) -> str:
    """The mark that most lines have. Items may hold spaces, so those part them only when nothing else does."""
    best = max("\t;,|", key=lambda mark: sum(mark in line for line in lines))
    return best if 20 * sum(best in line for line in lines) > len(lines) else " "


def _trimmed(cells: list[str]) -> list[str]:
    """Spreadsheets pad every line to the longest."""
    cells = [cell.strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _has_heading(lines: list[str], separator: str) -> bool:
    first, *others = [{word for cell in line.split(separator) if (word := _unquoted(cell))} for line in lines] or [
        set()
    ]
    return bool(first) and all(map(_HEADING.fullmatch, first)) and first.isdisjoint(set().union(*others))


def _are_titles(firsts: list[str], others: set[str]) -> bool:
    """Whether the first words are the baskets' own numbers, such as T100: alike, rising and used for nothing else."""
    parts = [re.fullmatch(r"(\D*)(\d{1,18})", word) for word in firsts]
    numbers = [int(part[2]) for part in parts if part]
    if len(firsts) < 3 or len(numbers) < len(firsts) or len({part[1] for part in parts if part}) > 1:
        return False
    return numbers == sorted(set(numbers)) and others.isdisjoint(firsts)


def _unquoted(word: str) -> str:
    word = word.strip()
    return word[1:-1].replace('""', '"').strip() if len(word) > 1 and word[0] == word[-1] == '"' else word
