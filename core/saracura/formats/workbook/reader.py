"""Reading workbooks. Numbers and dates are taken as they are; any other column is typed from its texts."""

import re
import zipfile
import zlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError

import numpy as np
import polars as pl
from python_calamine import CalamineError, CalamineWorkbook, MergedCellsNotSupported, SheetTypeEnum, SheetVisibleEnum

from saracura.compute.jobs import progress
from saracura.data import Attribute
from saracura.formats import limits
from saracura.formats.delimited.reader import holds_baskets, read_baskets
from saracura.formats.inference import spellings
from saracura.formats.inference.assembling import assemble, column_names, is_left_to_typing
from saracura.formats.inference.footers import footer_rows
from saracura.formats.inference.layout import HEAD_ROWS, Row, find_layout, is_value
from saracura.formats.options import Reading, ReadOptions
from saracura.formats.workbook.percents import Percent, scale_percents
from saracura.formats.workbook.xml_parts import Merged, check_size, merged_in_ods
from saracura.runtime.arrays import Array
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message, join_messages
from saracura.runtime.numbers import format_exact
from saracura.runtime.phrases import quote_briefly, quote_names

_FEW_ROWS = 5_000


def read_workbook(path: Path, name: str, options: ReadOptions, head: bool = False) -> Reading:
    progress(Message("Reading"))
    try:
        check_size(path)
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            sheets = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
            names = [each.name for each in sorted(sheets, key=lambda each: each.visible != SheetVisibleEnum.Visible)]
            sheet = _choose_sheet(book, names, options.sheet)
            limits.check_table(sheet.total_height + 1, sheet.total_width + 1, limits.MAX_SHEET_CELLS)
            rows = sheet.to_python(skip_empty_area=False, nrows=_FEW_ROWS if head else None)
            merged = _merged(sheet, path)
            scale_percents(rows, path, book.sheet_names.index(sheet.name))
    except (CalamineError, zipfile.BadZipFile, zlib.error, ParseError, RuntimeError) as error:
        raise SaracuraError(
            Message("It is not a workbook, or it is damaged, too large or locked by a password.")
        ) from error
    reading = _table(rows, merged, name, options)
    others = [each for each in names if each != sheet.name]
    is_guess = others and not options.sheet
    notes = (
        [
            Message(
                "The sheet {sheet} was read; there is also {others}.",
                sheet=quote_briefly(sheet.name),
                others=quote_names(others),
            )
        ]
        if is_guess
        else []
    )
    chosen = replace(reading.options, sheet=sheet.name)
    return replace(reading, notes=(*notes, *reading.notes), options=chosen, sheets=tuple(names))


def _choose_sheet(book: CalamineWorkbook, names: list[str], wanted: str | None) -> Any:
    """The sheet asked for or else the first with a table, which a cover sheet lacks."""
    if wanted is not None:
        numbered = {str(number): name for number, name in enumerate(names, 1)} | {name: name for name in names}
        if str(wanted) not in numbered:
            raise SaracuraError(
                Message(
                    "There is no sheet named {wanted}. The sheets are {names}.",
                    wanted=quote_briefly(str(wanted)),
                    names=quote_names(names, 20),
                )
            )
        return _sheet(book, numbered[str(wanted)])
    filled = None
    for sheet in (_sheet(book, name) for name in names):
        if sheet.height > 1 and sheet.width > 1:
            return sheet
        filled = sheet if filled is None or sheet.height > filled.height else filled
    if filled is None or not filled.height:
        raise SaracuraError(Message("The workbook is empty."))
    return filled


def _sheet(book: CalamineWorkbook, name: str) -> Any:
    with suppress(MergedCellsNotSupported):
        return book.get_sheet_by_name(name, load_merged_cells=True)
    return book.get_sheet_by_name(name, load_merged_cells=False)


def _merged(sheet: Any, path: Path) -> list[Merged]:
    with suppress(MergedCellsNotSupported):
        return list(sheet.merged_cell_ranges)
    return merged_in_ods(path, sheet.name)


def _table(rows: list[list[Any]], merged: list[Merged], name: str, options: ReadOptions) -> Reading:
    first = rows[: 4 * HEAD_ROWS + (options.header_row or 0)]
    if holds_baskets(_as_lines(first), replace(options, separator="\t")):
        return read_baskets(_as_lines(rows), name, replace(options, separator="\t"))
    # A row of text cells that look like numbers, above real numbers, holds names.
    is_marked = all(type(cell) is str and cell for cell in rows[0]) if rows else False
    is_marked = is_marked and not any(type(cell) is str and is_value(cell) for row in first[1:9] for cell in row)
    is_marked = is_marked and any(map(is_value, rows[0]))
    layout = find_layout([[_text(cell) for cell in row] for row in first], options, {0} if is_marked else ())
    last = rows[layout.first :][-(_FEW_ROWS if len(rows) * len(layout.names) < 10**6 else HEAD_ROWS) :]
    footer, notes = footer_rows(_AsTexts(last), layout.names, options)
    row_indices = [
        i for i in range(layout.first, len(rows) - footer) if any(cell != "" and cell != " " for cell in rows[i])
    ]
    notes += _fill_down(rows, [each for each in merged if layout.first <= each[0][0] < len(rows) - footer])
    cells = list(zip(*(rows[i] for i in row_indices), strict=True)) or [()] * len(layout.names)
    named = list(zip(column_names(layout, options), cells, strict=True))
    columns = [_column(name, each, options) for name, each in named]
    notes += _note_percents([pair for pair, each in zip(named, columns, strict=True) if isinstance(each, tuple)])
    layout = replace(layout, notes=layout.notes + notes)
    return assemble(name, layout, columns, options, lambda row: Message("row {row}", row=row_indices[row] + 1))


class _AsTexts(Sequence[Row]):
    """Rows that become text only when they are looked at, as few of them are."""

    def __init__(self, rows: list[list[Any]]) -> None:
        self._rows = rows

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, i: Any) -> Any:
        return [*_AsTexts(self._rows[i])] if isinstance(i, slice) else [*map(_text, self._rows[i])]


def _fill_down(rows: list[list[Any]], merged: list[Merged]) -> list[str]:
    """A cell that is merged over several rows, such as a group's label, is the value of each."""
    notes: list[str] = []
    for (top, j), (bottom, _) in sorted(merged):
        if bottom > top and j < len(rows[top]) and (value := rows[top][j]) != "":
            for row in rows[top + 1 : bottom + 1]:
                row[j] = value
            notes = notes or [
                Message(
                    "Merged cells, such as {value}, were read as the value of each row.",
                    value=quote_briefly(_text(value)),
                )
            ]
    return notes


def _note_percents(columns: list[tuple[str, Sequence[Any]]]) -> list[str]:
    """What `Typing` says of the percentages in a text."""
    found = [(name, cells) for name, cells in columns if Percent in map(type, cells)]
    if not found:
        return []
    (name, cells), others = found[0], [name for name, _ in found[1:]]
    cell = next(cell for cell in cells if isinstance(cell, Percent))
    note = Message(
        "In {name}, {text} was read as the number {value}.",
        name=quote_briefly(name),
        text=quote_briefly(_text(cell)),
        value=float(cell),
    )
    return [join_messages([note, Message("Likewise in {names}.", names=quote_names(others, 3)) if others else ""])]


def _as_lines(rows: list[list[Any]]) -> str:
    return "\n".join("\t".join(" ".join(_text(cell).split()) for cell in row) for row in rows)


def _column(name: str, cells: Sequence[Any], options: ReadOptions) -> pl.Series | tuple[Attribute, Array]:
    types = set(map(type, cells))
    if types == {str}:
        return pl.Series(cells, dtype=pl.String)
    is_numeric = types <= {float, int, Percent, str} and not is_left_to_typing(name, options)
    if is_numeric and cells and str not in types:
        return Attribute(name), np.array(cells, np.float64)
    texts = {cell.strip() for cell in cells if type(cell) is str}
    marks = {*spellings.ALWAYS_MISSING, *spellings.NO_NUMBER}
    if is_numeric and cells and all(text.lower() in marks for text in texts):
        return Attribute(name), np.array([np.nan if type(cell) is str else cell for cell in cells], np.float64)
    # Real numbers among numbers that were typed as text take the decimal mark of those.
    comma = options.decimal == "," or (
        not options.decimal and any(re.search(r"\d,(?!\d{3}\b)\d", text) for text in texts)
    )
    return pl.Series([_text(cell, "," if comma else ".") for cell in cells], dtype=pl.String)


def _text(cell: Any, decimal: str = ".") -> str:
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, float):
        return format_exact(cell).replace(".", decimal) + "%" * isinstance(cell, Percent)
    if isinstance(cell, datetime):
        return cell.isoformat(" ")
    return cell.isoformat() if isinstance(cell, date) else str(cell)
