"""Text with one basket a line, of any length."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator

import numpy as np
import polars as pl

from saracura.data import Dataset
from saracura.data.baskets import basket_table
from saracura.formats.delimited.quoting import Quoting
from saracura.formats.delimited.splitting import split_leniently
from saracura.formats.inference.spellings import first_twins
from saracura.runtime.arrays import Ints
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message, join_messages
from saracura.runtime.phrases import quote_briefly

PIECE = 2**22
_LINE_END = re.compile("[\r\n]")
HEAD = 64_000
MAX_ITEMS = 1_000_000
BLANKS = ("", "?")
_QUOTED = re.compile('"(?:[^"]|"")*+"')
_LETTER = re.compile(r"[^\W\d_]")
# A first line such as `Items` or `id,item 1,item 2` is no basket.
_HEADING = re.compile(
    r"(?i)(t?id|items?(\(s\))?|itens|produ[ct]+o?s?|baskets?|cestas?|transactions?|transa[cç][aã]o)[ _]?(\d*|id)"
)


def recognise(text: str, separator: str = "") -> bool:
    """Whether the lines are baskets: lists whose words change position as no table's do."""
    lines = _head(text)
    separator = separator or _separator(lines)
    rows = _rows(lines, separator)
    # A table leaves cells empty where values are missing, and often repeats a value within a line.
    repeats = sum(len(set(cells)) < len(cells) for cells in rows)
    if len(rows) < 2 or sum("" in cells for cells in rows) > 0.05 * len(rows) or repeats > 0.25 * len(rows):
        return False
    lengths, uses = Counter(map(len, rows)), Counter(cell for cells in rows for cell in set(cells))
    # Near its top is a header, whose words never come again: as long as any line, or as most, or one column's name.
    is_new = [all(uses[cell] == 1 for cell in cells) for cells in rows[:5]]
    full = {max(lengths), *(length for length, count in lengths.items() if count > len(rows) / 2)}
    if any(new and len(cells) in full for new, cells in zip(is_new, rows, strict=False)):
        return False
    if is_new[0] and len(rows[0]) == 1 and separator == " " and not rows[0][0].isdecimal():
        return False
    if _has_typed_columns([cells for cells in rows if lengths[len(cells)] > len(rows) / 2]):
        return False
    indices = Counter(cell for cell, _ in {(cell, index) for cells in rows for index, cell in enumerate(cells)})
    moving = sum(uses[cell] for cell in uses if indices[cell] > 1) / uses.total()
    if max(lengths.values()) <= 0.9 * len(rows):
        return moving >= 0.2 or (moving > 0 and len(lengths) > 2 and not is_new[0])
    # Lines of one length must leave no doubt.
    return moving >= 0.5 and not repeats and max(lengths) > 2 and all(map(_LETTER.search, uses))


def read(text: str, separator: str = "") -> tuple[Dataset, str]:
    """A sparse column for each item, and a note that says how the text was read."""
    head = _head(text)
    separator = separator or _separator(head)
    lengths, items, names = _split(text, separator, skip=_has_heading(head, separator))
    baskets = np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)
    is_item, firsts, titles = items >= len(BLANKS), lengths.cumsum() - lengths, None
    leading = [names[i] for i in items[firsts].tolist()]
    if (np.bincount(items)[items[firsts]] == 1).all() and _are_titles(leading, set()):
        titles, is_item[firsts] = ("Basket", leading), False
    elif _are_lengths(leading, lengths):
        is_item[firsts] = False
    if len(names) - len(lengths) * bool(titles) > MAX_ITEMS:
        raise SaracuraError(
            Message("These baskets hold more than {limit:,} different items, which is the limit.", limit=MAX_ITEMS)
        )
    if not is_item.any():
        raise SaracuraError(Message("There are no items in these baskets."))
    data = basket_table(len(lengths), baskets[is_item], items[is_item], names, titles)
    notes = [
        Message(
            "Read as one basket a line: {baskets} of {items}.",
            baskets=Message("{count:,} basket", "{count:,} baskets", count=len(data)),
            items=Message("{count:,} item", "{count:,} items", count=len(data.inputs)),
        )
    ]
    if titles:
        notes.append(Message("The first word of a line names its basket."))
    if twins := first_twins(data.positions):
        notes.append(
            Message(
                "{one} and {other} were kept as two items.", one=quote_briefly(twins[0]), other=quote_briefly(twins[1])
            )
        )
    return data, join_messages(notes)


def _split(text: str, separator: str, skip: int) -> tuple[Ints, Ints, list[str]]:
    """The number of words in each line that has any; every word as a position in the names; and the names."""
    mark = pl.escape_regex(separator)
    quoted_or_bare = f'[ ]*"(?:[^"]|"")*"[ ]*(?:{mark}|$)|[^{mark}]+'
    names, has_quotes = {name: i for i, name in enumerate(BLANKS)}, '"' in text
    known: dict[str, int] = {}
    lengths, items = [], []
    for piece in _pieces(text):
        lines = pl.Series([piece.replace("\r", "\n")]).str.split("\n").explode().str.strip_chars(f" \t{separator}")
        lines = lines.filter(lines != "")
        lines, skip = lines.slice(skip), max(0, skip - len(lines))
        if lines.is_empty():
            continue
        cells = lines.str.extract_all(quoted_or_bare) if has_quotes else lines.str.split(separator)
        words = cells.explode()
        spellings = words.unique()
        # Each distinct spelling is tidied once.
        for word in set(listed := spellings.to_list()).difference(known):
            name = unicodedata.normalize("NFC", _unquoted(word.removesuffix(separator)))
            known[word] = names.setdefault(name, len(names))
        codes = np.array([known[word] for word in listed], np.int32)
        items.append(codes[words.cast(pl.Enum(spellings)).to_physical().to_numpy()])
        lengths.append(cells.list.len().to_numpy())
    if not items:
        raise SaracuraError(Message("There are no baskets in this text."))
    return np.concatenate(lengths, dtype=np.int64), np.concatenate(items), list(names)


def _pieces(text: str) -> Iterator[str]:
    """Yield whole lines, a few at a time, since their words take many times the memory of the text."""
    start = int(text.startswith("\ufeff"))
    while start < len(text):
        end = found.end() if (found := _LINE_END.search(text, start + PIECE)) else len(text)
        yield text[start:end]
        start = end


def _rows(lines: list[str], separator: str) -> list[list[str]]:
    """The words of the first lines, without a heading or the baskets' numbers."""
    ended = [line + "\n" for line in lines]
    quoting = Quoting(ended, separator)
    rows = [_trim(cells) for cells in split_leniently(ended, quoting)]
    # Words in quotes over several lines are a table's text, unless they are items that other lines have too.
    hidden = [
        word for row in rows for cell in row if "\n" in cell for word in cell.replace("\n", separator).split(separator)
    ]
    known = {cell for row in rows for cell in row} if hidden else set()
    if 2 * sum(word.strip() in known for word in hidden) > len(hidden):
        rows = [_trim(quoting.split_line(line)[0]) for line in lines]
    rows = [cells for cells in rows[_has_heading(lines, separator) :] if cells]
    if _are_titles([cells[0] for cells in rows], {cell for cells in rows for cell in cells[1:]}):
        return [cells[1:] for cells in rows if len(cells) > 1]
    return rows


def _head(text: str) -> list[str]:
    start = text[:HEAD]
    lines = [line.strip(" ") for line in re.split("[\r\n]", start.removeprefix("\ufeff")) if line.strip(" \t;,|")]
    return lines[:-1] if len(text) > HEAD and len(lines) > 1 else lines


def _separator(lines: list[str]) -> str:
    """The mark that most lines have. Items may hold spaces, so those part them only when nothing else does."""
    best = max("\t;,|", key=lambda mark: sum(mark in line for line in lines))
    return best if 20 * sum(best in line for line in lines) > len(lines) else " "


def _trim(cells: list[str]) -> list[str]:
    """Drop the empty cells with which spreadsheets pad every line to the longest."""
    cells = [cell.strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _has_heading(lines: list[str], separator: str) -> bool:
    def words(some: list[str]) -> set[str]:
        return {word for line in some for cell in line.split(separator) if (word := _unquoted(cell))}

    first = words(lines[:1])
    return bool(first) and all(map(_HEADING.fullmatch, first)) and first.isdisjoint(words(lines[1:]))


def _has_typed_columns(rows: list[list[str]]) -> bool:
    """Whether lines of one length have a column of numbers beside a column of words."""
    kinds = [{bool(_LETTER.search(cell)) for cell in column} for column in zip(*rows, strict=True)]
    return {True} in kinds and {False} in kinds[1:]


def _are_titles(firsts: list[str], others: set[str]) -> bool:
    """Whether the first words are the baskets' own numbers, such as T100: alike, rising and used for nothing else."""
    parts = [re.fullmatch(r"(\D*)(\d{1,18})", word) for word in firsts]
    numbers = [int(part[2]) for part in parts if part]
    if len(firsts) < 3 or len(numbers) < len(firsts) or len({part[1] for part in parts if part}) > 1:
        return False
    return numbers == sorted(set(numbers)) and others.isdisjoint(firsts)


def _are_lengths(firsts: list[str], lengths: Ints) -> bool:
    """Whether each line starts by saying how many items follow."""
    return len(firsts) > 2 and all(word == str(length - 1) for word, length in zip(firsts, lengths, strict=True))


def _unquoted(word: str) -> str:
    word = word.strip()
    return word[1:-1].replace('""', '"').strip() if _QUOTED.fullmatch(word) else word
