"""Finding the table among rows of cells: what stands above and below it, and whether it has names."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
import polars as pl

from saracura.data import Attribute, Dataset
from saracura.formats import spellings
from saracura.formats.column_typing import Typing
from saracura.formats.options import Reading, ReadOptions, brief
from saracura.runtime.arrays import Array
from saracura.runtime.errors import SaracuraError
from saracura.runtime.numbers import counted

WEIGHT = "{weight}"
"""The name of a column that holds the rows' weights."""
HEAD_ROWS = 60
_HEAD_COLUMNS = 200
_NUMBER = re.compile(
    rf"[(+−-]?(?:{spellings.UNIT})?\s?[+-]?[.,]?\d[\d.,\s'’]*(?:[eE][+-]?\d+)?\s?(?:{spellings.UNIT})?\)?"
)
_DATE = re.compile(spellings.DATE)
_TOTAL = re.compile(r"(?i)(?:grand )?(?:totals?|totais|totales|total geral|sum|soma|suma|summe|gesamt):?")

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


def find_layout(rows: Sequence[Row], options: ReadOptions, marked: Collection[int] = ()) -> Layout:
    """`marked` rows are known to hold text alone, even where it looks like numbers."""
    filled = [i for i, row in enumerate(rows) if not is_empty(row)]
    if not filled:
        raise SaracuraError("The table is empty.")
    notes = []
    if options.header_row:
        top, named = options.header_row - 1, True
        if top not in filled:
            raise SaracuraError(f"Row {options.header_row} is empty, so it cannot hold the names.")
    else:
        left = min(next(j for j, cell in enumerate(rows[i]) if cell.strip()) for i in filled[:HEAD_ROWS])
        head = {i: [cell.strip() for cell in rows[i][left : left + _HEAD_COLUMNS]] for i in filled[:HEAD_ROWS]}
        top = _below_titles(head, marked)
        body = [row for i, row in head.items() if i > top]
        known = options.like.positions if options.like is not None else {}
        named = options.header_row is None and (
            top in marked
            or any(cell in known for cell in head[top] if not is_value(cell))
            or _are_names(head[top], body)
        )
        if skipped := [i for i in filled if i < top]:
            title = brief(next(filter(None, map(str.strip, rows[skipped[0]]))))
            notes.append(f"The table starts on row {top + 1}; what stands above it ({title}) was left out.")
        if options.header_row is None and not named:
            notes.append(f"Row {top + 1} looks like values, not names, so it was read as the first row.")
        elif (
            named and top not in marked and body and not _tops_values(head[top], body) and any(map(is_value, head[top]))
        ):
            notes.append(f"Row {top + 1} was read as names, though some are numbers.")
    first = top + named
    if named and not options.header_row and body[2:] and _are_units(body[0], body[1:]):
        first = filled[filled.index(top) + 1] + 1
        notes.append(f"Row {first} ({brief(_cells(body[0])[0])}) looks like units or more names, and was left out.")
    names = [spellings.unguarded(cell.strip()) if named else "" for cell in rows[top]]
    widths = Counter(len(rows[i]) for i in filled if i >= first)
    width = widths.most_common(1)[0][0] if widths else 0
    if not named:
        names = [""] * max(width, len(names))
    elif set(widths) == {len(names) + 1} and top in marked and all(rows[i][-1].strip() for i in filled if i > top):
        names.insert(0, "")  # R gives its column of row names no name
    return Layout((top + 1) * named, first, names, notes)


def footer_rows(rows: Sequence[Row], options: ReadOptions) -> tuple[int, list[str]]:
    """How many rows at the end are not part of the table: remarks below it, and a row of totals."""
    end = len(rows)
    filled = [i for i in range(max(0, end - HEAD_ROWS), end) if not is_empty(rows[i])]
    if options.footer_rows is not None:
        return (end - filled[-options.footer_rows :][0] if options.footer_rows and filled else 0), []
    if not filled:
        return 0, []
    most, width = max(len(_cells(rows[i])) for i in filled), max(len(rows[i]) for i in filled)
    kept = len(filled)
    while kept > 1 and most > 1 and len(cells := _cells(rows[filled[kept - 1]])) == 1 and not is_value(cells[0]):
        kept -= 1
    # A remark stands apart, or lacks the separators; otherwise it is a row with gaps.
    while kept < len(filled) and filled[kept] == filled[kept - 1] + 1 and len(rows[filled[kept]]) == width:
        kept += 1
    if kept > 2 and _is_total(rows[filled[kept - 1]], rows[: filled[kept - 1]]):
        kept -= 1
    if kept == len(filled):
        return 0, []
    left_out = f"{counted(len(filled) - kept, 'row')} below the table ({brief(_cells(rows[filled[kept]])[0])})"
    return end - filled[kept], [f"{left_out} {'was' if len(filled) - kept == 1 else 'were'} left out."]


def column_names(layout: Layout, options: ReadOptions) -> list[str]:
    """A name of its own for every column."""
    if (
        options.like is not None
        and not layout.header_row
        and 0 <= len(options.like.attributes) - len(layout.names) <= 1
    ):
        return [each.name for each in options.like.attributes][: len(layout.names)]
    given = set(layout.names)
    names: dict[str, None] = {}
    copies: Counter[str] = Counter()
    for j, wanted in enumerate(layout.names):
        name = stem = wanted or f"column{j + 1}"
        while name in names or (name != wanted and name in given):
            copies[stem] += 1
            name = f"{stem}_{copies[stem] + 1}"
        names[name] = None
    return list(names)


def assemble(
    name: str,
    layout: Layout,
    columns: list[pl.Series | tuple[Attribute, Array]],
    options: ReadOptions,
    place: Callable[[int], str],
    decimals: tuple[str, str | None] = (".", None),
) -> Reading:
    """Type the columns that are still text. `decimals` are the usual mark and the one seen in the other columns."""
    names = column_names(layout, options)
    for unknown in options.types.keys() - set(names) if options.like is None else ():
        raise SaracuraError(f"There is no column named {brief(unknown)} to give a type to.")
    typing = Typing(options, decimals[0], place)
    texts = {name: column for name, column in zip(names, columns, strict=True) if isinstance(column, pl.Series)}
    typed = iter(typing.columns(texts, decimals[1]))
    pairs = [next(typed) if isinstance(column, pl.Series) else column for column in columns]
    # A column with neither a name nor a value is a margin, or comes of a separator at the end of each line.
    pairs = [
        (a, values)
        for (a, values), given in zip(pairs, layout.names, strict=True)
        if given or not a.missing(values).all()
    ]
    notes, weights = [*layout.notes, *typing.notes], None
    if not pairs:
        raise SaracuraError("The table is empty.")
    if repeated := [name for name, given in zip(names, layout.names, strict=True) if given and name != given]:
        notes.append(f"Columns that share a name were numbered, as in {brief(repeated[0])}.")
    if pairs[1:] and pairs[0][0] == Attribute(WEIGHT) and ((pairs[0][1] >= 0) & np.isfinite(pairs[0][1])).all():
        weights = pairs.pop(0)[1]
    data = Dataset.build(*zip(*pairs, strict=True), weights=weights, name=name)
    return Reading(data, notes=tuple(notes), options=replace(typing.options, header_row=layout.header_row))


def is_left_to_typing(name: str, options: ReadOptions) -> bool:
    """Whether the user has said anything that concerns this column's texts."""
    like = options.like
    other = like is not None and name in like.positions and not like.attributes[like.positions[name]].is_numeric
    return other or name in options.types or any(map(is_value, options.missing))


def _cells(row: Row) -> list[str]:
    return [cell for cell in map(str.strip, row) if cell]


def _below_titles(head: dict[int, list[str]], marked: Collection[int]) -> int:
    """The first row that is not a title, a remark or a heading over several columns."""
    positions, rows = list(head), list(head.values())
    usual = sorted(len(_cells(row)) for row in rows)[len(rows) * 3 // 4]
    for k, row in enumerate(rows[:-2]):
        count = len(_cells(row))
        is_remark = row[0].startswith(("# ", "//")) and not _tops_values(row, rows[k + 1 : k + 2]) if row else False
        is_title = count == 1 < usual and (bool(row[0]) or usual > 2) and not is_value(_cells(row)[0])
        # Rows with several cells are titles only if names follow them.
        names_follow = any(
            len(_cells(rows[n])) >= max(usual, count)
            and _tops_values(rows[n], rows[n + 1 :])
            and not any(map(is_value, rows[n]))
            and (count < usual - (not row[0]) or positions[n] > positions[n - 1] + 1 or row[0].startswith("#"))
            for n in range(k + 1, min(k + 8, len(rows) - 1))
            if row
        )
        if (positions[k] in marked and count >= usual) or not (is_remark or is_title or names_follow):
            return positions[k]
    k = max(0, len(rows) - 2)
    return positions[k + (rows[1:] != [] and len(rows[k]) == 1 < usual and not any(map(is_value, rows[k + 1])))]


def _known(body: Sequence[Row], j: int) -> list[str]:
    return [row[j] for row in body if j < len(row) and not _is_missing(row[j])]


def _is_missing(cell: str) -> bool:
    return cell in spellings.ALWAYS_MISSING or cell.lower() in spellings.NO_NUMBER


def _tops_values(row: Row, body: Sequence[Row]) -> bool:
    """Whether, over the columns of numbers or dates, the row has words more often than values."""
    votes = 0
    for j, cell in enumerate(row):
        if not _is_missing(cell) and (below := _known(body, j)) and sum(map(is_value, below)) > len(below) / 2:
            votes += -1 if is_value(cell) else 3
    return votes > 0


def _are_units(row: Row, body: Sequence[Row]) -> bool:
    """Whether a row has no value, but words over the columns of numbers, as a second row of names has."""
    over = [
        cell
        for j, cell in enumerate(row)
        if not _is_missing(cell) and (below := _known(body, j)) and all(map(is_value, below))
    ]
    # One word alone may be a slip in a row of values, unless it is in brackets or is all that the row holds.
    is_alone = len(over) == 1 < len(row) and (over[0][0] in "([" or sum(not _is_missing(cell) for cell in row) == 1)
    return not any(map(is_value, row)) and (len(over) > 1 or is_alone)


def _are_names(row: Row, body: Sequence[Row]) -> bool:
    values = [j for j, cell in enumerate(row) if is_value(cell)]
    words = [j for j, cell in enumerate(row) if cell and j not in values]
    recurring = sum(row[j] in _known(body, j) or row[j] == "?" for j in words)
    if _tops_values(row, body):
        return True
    if not values:
        return recurring <= len(words) / 2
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
    has_fractions = len(numbers) > 2 and sum(not cell.lstrip("-").isdecimal() for cell in below) > len(below) * 0.8
    labels_numbers = any((known := _known(body, j)) and all(map(is_value, known)) for j in words)
    return are_years or labels_numbers or (is_rising and has_fractions)


def _is_total(row: Row, above: Sequence[Row]) -> bool:
    """Whether the row is called a total, and some column adds up to it."""
    if not _TOTAL.fullmatch(_cells(row)[0]):
        return False
    for j, cell in enumerate(row[:_HEAD_COLUMNS]):
        if is_value(cell.strip()):
            texts = pl.Series([each[j].strip() for each in (*above, row) if j < len(each)])
            for *values, total in (spellings.numbers(texts, mark) for mark in ".,"):
                if np.isclose(np.nansum(values), total, rtol=1e-3):
                    return True
    return False
