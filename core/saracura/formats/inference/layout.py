"""Finding the top of a table among rows of cells: what stands above it, and whether it has names."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import zip_longest

import numpy as np

from saracura.formats.inference import spellings
from saracura.formats.options import ReadOptions
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message
from saracura.runtime.phrases import quote_briefly

HEAD_ROWS = 60
_HEAD_COLUMNS = 200
_NUMBER = re.compile(
    rf"[(+−-]?(?:{spellings.UNIT})?\s?[+-]?[.,]?\d[\d.,\s'’]*(?:[eE][+-]?\d+)?\s?(?:{spellings.UNIT})?\)?"
)
_DATE = re.compile(spellings.DATE)
_UNIT = re.compile(r"[(\[].*|.{1,3}|.*[/°%²³].*")

Row = Sequence[str]


@dataclass(frozen=True)
class Layout:
    header_row: int
    """From 1; 0 if there are no names."""
    first: int
    """The position of the first row of values."""
    names: list[str]
    """One for each column; empty where the file gives none."""
    notes: list[str]


@lru_cache(4096)
def is_value(cell: str) -> bool:
    """Whether a cell looks like a number or a date."""
    return len(cell) < 60 and bool(_NUMBER.fullmatch(cell) or _DATE.match(cell))


def is_empty(row: Row) -> bool:
    return not any(map(str.strip, row))


def find_layout(rows: Sequence[Row], options: ReadOptions, marked: Collection[int] = (), separator: str = "") -> Layout:
    """Find where a table starts, and its names.

    `marked` rows are known to hold text, even where it looks like numbers.
    """
    filled = [i for i, row in enumerate(rows) if not is_empty(row)]
    if not filled:
        raise SaracuraError(Message("The table is empty."))
    notes: list[str] = []
    if options.header_row:
        top, named = options.header_row - 1, True
        if top not in filled:
            raise SaracuraError(
                Message("Row {header_row} is empty, so it cannot hold the names.", header_row=options.header_row)
            )
    else:
        left = min(next(j for j, cell in enumerate(rows[i]) if cell.strip()) for i in filled[:HEAD_ROWS])
        head = {i: [cell.strip() for cell in rows[i][left : left + _HEAD_COLUMNS]] for i in filled[:HEAD_ROWS]}
        top = _below_titles(head, marked)
        body = [row for i, row in head.items() if i > top]
        named = options.header_row is None and (
            top in marked or _are_known_names(head[top], options) or _are_names(head[top], body)
        )
        if skipped := [i for i in filled if i < top]:
            example = quote_briefly(filled_cells(rows[skipped[0]])[0])
            notes.append(
                Message(
                    "The table starts on row {row}; {count:,} row above it ({example}) was left out.",
                    "The table starts on row {row}; {count:,} rows above it ({example}) were left out.",
                    count=len(skipped),
                    row=top + 1,
                    example=example,
                )
            )
        if options.header_row is None and not named:
            notes.append(
                Message("Row {row} looks like values, not names, so it was read as the first row.", row=top + 1)
            )
        elif (
            named and top not in marked and body and not _tops_values(head[top], body) and any(map(is_value, head[top]))
        ):
            notes.append(Message("Row {row} was read as names, though some are numbers.", row=top + 1))
    first = top + named
    names = [spellings.unguard_formula(cell.strip()) if named else "" for cell in rows[top]]
    if named and not options.header_row and body[1:]:
        second = filled[filled.index(top) + 1]
        if _are_lower_names(head[top], body[0], body[1:]):
            first, names = second + 1, _joined(names, [cell.strip() for cell in rows[second]])
            notes.append(
                Message("Rows {first} and {second} both hold names, which were joined.", first=top + 1, second=first)
            )
        elif body[2:] and _are_units(body[0], body[1:]):
            first = second + 1
            notes.append(
                Message(
                    "Row {row} ({example}) looks like units, and was left out.",
                    row=first,
                    example=quote_briefly(filled_cells(body[0])[0]),
                )
            )
    widths = Counter(len(rows[i]) for i in filled if i >= first)
    width = widths.most_common(1)[0][0] if widths else 0
    if not named:
        names = [""] * max(width, len(names))
    # R gives its column of row names no name. But an extra comma is likelier a decimal mark or part of a text.
    elif set(widths) == {len(names) + 1} and (top in marked or separator != ",") and _start_with_names(rows[first:]):
        names.insert(0, "")
        notes.append(
            Message("Each row has one value more than there are names, so the first was read as the row's name.")
        )
    return Layout((top + 1) * named, first, names, notes)


def filled_cells(row: Row) -> list[str]:
    return [cell for cell in map(str.strip, row) if cell]


def _below_titles(head: dict[int, list[str]], marked: Collection[int]) -> int:
    """The first row that is not a title, a remark or a heading over several columns."""
    positions, rows = list(head), list(head.values())
    usual = sorted(len(filled_cells(row)) for row in rows)[len(rows) * 3 // 4]
    for k, row in enumerate(rows[:-2]):
        count = len(filled_cells(row))
        is_remark = row[0].startswith(("# ", "//")) and not _tops_values(row, rows[k + 1 : k + 2]) if row else False
        is_title = count == 1 < usual and (bool(row[0]) or usual > 2) and not is_value(filled_cells(row)[0])
        # Rows with several cells are titles only if names follow them.
        names_follow = any(
            len(filled_cells(rows[n])) >= max(usual, count)
            and (count < usual - (not row[0]) or positions[n] > positions[n - 1] + 1 or row[0].startswith("#"))
            and not any(map(is_value, rows[n]))
            and _tops_values(rows[n], rows[n + 1 :])
            for n in range(k + 1, min(k + 8, len(rows) - 1))
            if row
        )
        if _is_larger_table(positions[k:], rows[k:]):
            return positions[k]
        if (positions[k] in marked and count >= usual) or not (is_remark or is_title or names_follow):
            return positions[k]
    k = max(0, len(rows) - 2)
    return positions[k + (rows[1:] != [] and len(rows[k]) == 1 < usual and not any(map(is_value, rows[k + 1])))]


def _known(body: Sequence[Row], j: int) -> list[str]:
    return [row[j] for row in body if j < len(row) and not _is_missing(row[j])]


@lru_cache(4096)
def _is_missing(cell: str) -> bool:
    return cell in spellings.ALWAYS_MISSING or cell.lower() in spellings.NO_NUMBER


def _tops_values(row: Row, body: Sequence[Row]) -> bool:
    """Whether, over the columns of numbers or dates, the row has words more often than values."""
    votes = 0
    for j, cell in enumerate(row):
        if not _is_missing(cell) and (below := _known(body, j)) and sum(map(is_value, below)) > len(below) / 2:
            votes += -1 if is_value(cell) else 3
    return votes > 0


def _is_larger_table(positions: list[int], rows: Sequence[Row]) -> bool:
    """Whether names and values start here, and are no fewer than the rows after the next empty one."""
    end = next_gap(positions, 0)
    is_larger = len(rows) > end >= max(3, next_gap(positions, end) - end)
    return is_larger and is_heading(rows[0], rows[1:end]) and not is_heading(rows[1], rows[2:end])


def next_gap(positions: Sequence[int], start: int) -> int:
    """Where, after `start`, the rows first skip an empty one; or their end."""
    return next((n for n in range(start + 1, len(positions)) if positions[n] > positions[n - 1] + 1), len(positions))


def is_heading(row: Row, body: Sequence[Row]) -> bool:
    """Whether a row is surely one of names: several different words, over numbers or dates."""
    cells = filled_cells(row)
    return 1 < len(cells) == len(set(cells)) and not any(map(is_value, cells)) and _tops_values(row, body)


def _start_with_names(rows: Sequence[Row]) -> bool:
    """Whether the rows' first cells all differ, and their last do not come of a separator at the line's end."""
    rows = [row for row in rows if not is_empty(row)]
    return (
        len({row[0] for row in rows}) == len(rows) > 1 and sum(not is_empty(row[-1:]) for row in rows) > len(rows) / 2
    )


def _are_lower_names(upper: Row, row: Row, body: Sequence[Row]) -> bool:
    """Whether a row names the columns that share a heading, as p1 and p2 do under Grades, and no others."""
    gaps = {j for j in range(1, len(row)) if not any(upper[j : j + 1]) and row[j] and row[j - 1] and any(upper[:j])}
    words = [j for j, cell in enumerate(row) if cell]
    return (
        bool(gaps)
        and all(j in gaps or j + 1 in gaps for j in words)
        and not any(is_value(row[j]) or _is_missing(row[j]) or row[j] in _known(body, j) for j in words)
        and (len(words) < len(row) or is_heading(row, body))
    )


def _joined(upper: Row, lower: Row) -> list[str]:
    names, heading = [], ""
    for above, below in zip_longest(upper, lower, fillvalue=""):
        heading = above or heading
        names.append(f"{heading} {below}".strip() if below else above)
    return names


def _are_units(row: Row, body: Sequence[Row]) -> bool:
    """Whether a row has words over the columns of numbers, and nothing that would make it somebody's row."""
    # Dashes alone say that there are no units, or underline the names, unless they are the file's mark of a missing
    # value.
    if len(row) > 1 and (cells := filled_cells(row)) and not any(cell.strip("-–—") for cell in cells):
        return not any(cell in other for other in body for cell in set(cells))
    words = {j: cell for j, cell in enumerate(row) if not _is_missing(cell)}
    over = [cell for j, cell in words.items() if (below := _known(body, j)) and all(map(is_value, below))]
    if not over or len(row) < 2 or any(map(is_value, row)):
        return False
    # A word such as "absent" comes again and again.
    are_alone = len(over) == len(words) and (len(set(over)) == len(over) or all(map(_UNIT.fullmatch, over)))
    has_signs = len(set(over)) > 1 and all(map(_UNIT.fullmatch, over)) and not all(map(str.isalpha, over))
    return are_alone or has_signs or all(cell[0] in "([" for cell in over)


def _are_known_names(row: Row, options: ReadOptions) -> bool:
    """Whether the row has names of the table that this one goes with. Those that are numbers must all fit."""
    known = options.like.positions if options.like is not None else {}
    values = [cell for cell in row if is_value(cell)]
    are_known = 1 < len(values) == len(set(values)) and all(cell in known for cell in values)
    return are_known or any(cell in known for cell in row if cell not in values)


def _is_free_text(cell: str, below: list[str]) -> bool:
    """Whether a cell has several words, like most of those below it, which hardly repeat."""
    return cell.count(" ") > 1 and 2 * sum(" " in each for each in set(below)) > len(below)


def _are_names(row: Row, body: Sequence[Row]) -> bool:
    values = [j for j, cell in enumerate(row) if is_value(cell)]
    words = [j for j, cell in enumerate(row) if cell and j not in values]
    recurring = sum(row[j] in _known(body, j) or row[j] == "?" for j in words)
    if _tops_values(row, body):
        return True
    if not values:
        # Free text never comes again, so beside a label that does, it is no sign of names.
        texts = sum(row[j] not in (known := _known(body, j)) and _is_free_text(row[j], known) for j in words)
        return recurring <= (len(words) - texts) / 2
    below = [cell for j in values for cell in _known(body, j)]
    if recurring or not below:
        return bool(body) and not recurring
    if any((known := _known(body, j)) and not any(map(is_value, known)) for j in values):
        return True
    # Numbers can be names too: years, dates, times of measurement, or positions from 0.
    if all(_DATE.match(row[j]) for j in values):
        return not any(map(_DATE.match, below))
    if not all(row[j].isdecimal() for j in values):
        return False
    numbers = [int(row[j]) for j in values]
    is_rising = len(numbers) > 1 and bool((np.diff(numbers) > 0).all())
    are_years = all(1800 < n < 2200 for n in numbers) and not any(re.fullmatch(r"(1[89]|2[01])\d\d", c) for c in below)
    has_fractions = len(row) > 2 and sum(not cell.lstrip("-").isdecimal() for cell in below) > len(below) * 0.8
    labels_numbers = any((known := _known(body, j)) and all(map(is_value, known)) for j in words)
    return are_years or labels_numbers or (is_rising and has_fractions)
