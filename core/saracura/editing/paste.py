"""Blocks of cells to and from a spreadsheet."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest

import numpy as np
import polars as pl

from saracura import formats
from saracura.data import Attribute, Dataset, Kind
from saracura.formats import limits
from saracura.formats.delimited.splitting import clipboard_cells
from saracura.formats.inference import spellings
from saracura.formats.inference.column_typing import TypeInference
from saracura.formats.options import ReadOptions
from saracura.history import Step
from saracura.history.edits.attributes import AddLabels, InsertAttributes, fresh_names
from saracura.history.edits.base import CompoundEdit, names_of
from saracura.history.edits.cells import SetCells
from saracura.history.edits.rows import InsertRows
from saracura.history.edits.view import Block, SortedView
from saracura.history.steps import SetClass
from saracura.runtime.arrays import Array, Ints
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message, join_messages
from saracura.runtime.phrases import count_rows, quote_briefly, quote_names

MAX_COPIED = 50_000_000


def copy_cells(data: Dataset, rows: Ints, columns: Sequence[int], names: bool = False, decimal: str = ".") -> str:
    if len(rows) * len(columns) > MAX_COPIED:
        raise SaracuraError(
            Message("At most {limit:,} cells can be copied. Save the table as a file instead.", limit=MAX_COPIED)
        )
    block = data.select(columns).take(rows).with_weights(np.ones(len(rows)))
    return formats.to_text(block, names, decimal)


def paste_cells(view: SortedView, blocks: Sequence[Block], text: str, decimal: str = ".") -> CompoundEdit:
    """Paste at the top left of the selection, which one cell fills. `decimal` settles a doubt such as 1,250."""
    data = view.data
    if not data.attributes:
        return _as_table(text)
    lines = clipboard_cells(text)
    if not lines:
        raise SaracuraError(Message("The clipboard holds no text. Copy some cells first."))
    top, left = min((rows.start, columns.start) for rows, columns in blocks)
    height, width = len(lines), max(map(len, lines))
    if height == width == 1:
        end = max(len(data), top + 1)
        blocks = [(range(rows.start, min(rows.stop, end)), columns) for rows, columns in blocks if rows.start < end]
        texts: dict[int, Sequence[str]] = {j: lines[0] for _, columns in blocks for j in columns}
        return _write_cells(view, blocks, texts, [], decimal)
    names = list(names_of(data, range(left, min(left + width, len(data.attributes)))))
    first = [spellings.unguard_formula(cell).strip() for cell in lines[0]]
    are_labels = all(each.name in each.labels for each in data.attributes[left : left + width])
    has_names = height > 1 and first[: len(names)] == names and not are_labels
    limits.check_table(max(len(data), top + height), max(len(data.attributes), left + width))
    texts = dict(enumerate(zip_longest(*lines[has_names:], fillvalue=""), left))
    block = range(top, top + height - has_names), range(left, left + len(texts))
    edit = _write_cells(view, [block], texts, first[len(names) :] if has_names else [], decimal)
    return replace(edit, notes=(Message("The first line was taken as names."),) * has_names + edit.notes)


def _write_cells(
    view: SortedView, blocks: Sequence[Block], texts: dict[int, Sequence[str]], headings: list[str], decimal: str
) -> CompoundEdit:
    """Write each column's texts into the blocks, adding the rows, attributes and labels that this takes."""
    data, width = view.data, len(view.data.attributes)
    fresh = (name for name in fresh_names(data) if name not in headings)
    given = dict(enumerate(headings, width))
    names = {j: data.attributes[j].name if j < width else given.get(j) or next(fresh) for j in texts}
    kinds = {names[j]: data.attributes[j].kind for j in texts if j < width and data.attributes[j].is_numeric}
    typing = TypeInference(ReadOptions(types=kinds), decimal)
    open_ones = [j for j in texts if j >= width or data.attributes[j].is_numeric]
    series = {names[j]: pl.Series(texts[j], dtype=pl.String) for j in open_ones}
    read = dict(zip(series, typing.columns(series), strict=True))
    columns = {j: read.get(names[j]) or _as_texts(data.attributes[j], texts[j]) for j in texts}
    for j in (j for j in open_ones if columns[j][0].is_numeric):
        _check_fit(*columns[j], texts[j])
    edits, notes = _extend_table(
        data, max(rows.stop for rows, _ in blocks), {j: each for j, (each, _) in columns.items()}
    )
    for rows, span in blocks:
        positions = view.positions(np.arange(rows.start, rows.stop))
        edits.append(SetCells(positions, tuple(names[j] for j in span), tuple(columns[j][1] for j in span)))
    title = Message(
        "Paste {count:,} cell", "Paste {count:,} cells", count=sum((len(rows) * len(span) for rows, span in blocks))
    )
    return CompoundEdit(title, tuple(edits), (*notes, *typing.choices))


def _extend_table(data: Dataset, rows: int, attributes: dict[int, Attribute]) -> tuple[list[Step], list[str]]:
    """The edits that give the table so many rows and these attributes, and a note on what they add."""
    width = len(data.attributes)
    new = tuple(each for j, each in attributes.items() if j >= width)
    extra = ((each.name, each.labels[len(data.attributes[j].labels) :]) for j, each in attributes.items() if j < width)
    labels = tuple((name, added) for name, added in extra if added)
    edits: list[Step] = []
    parts = []
    if rows > len(data):
        edits.append(InsertRows(len(data), rows - len(data)))
        parts.append(count_rows(rows - len(data)))
    if new:
        edits.append(InsertAttributes(width, new))
        parts.append(
            Message(
                "{count:,} attribute ({names})",
                "{count:,} attributes ({names})",
                count=len(new),
                names=quote_names([each.name for each in new]),
            )
        )
    if labels:
        edits.append(AddLabels(labels))
        every = [label for _, added in labels for label in added]
        parts.append(
            Message(
                "{count:,} label ({names})", "{count:,} labels ({names})", count=len(every), names=quote_names(every)
            )
        )
    return edits, [Message("The paste added {parts}.", parts=join_messages(parts, ", "))] if parts else []


def _as_texts(attribute: Attribute, texts: Sequence[str]) -> tuple[Attribute, Array]:
    """The stored values for a string or nominal attribute, and the attribute with any new labels."""
    values = [None if text.strip() in spellings.ALWAYS_MISSING else spellings.unguard_formula(text) for text in texts]
    if attribute.is_string:
        return attribute, np.array(values, object)
    codes = {label: code for code, label in enumerate(attribute.labels)}
    column = [
        attribute.missing_value
        if text is None
        else codes.setdefault(text if text in codes else text.strip(), len(codes))
        for text in values
    ]
    return replace(attribute, labels=tuple(codes)), np.array(column, np.int32)


def _check_fit(attribute: Attribute, values: Array, texts: Sequence[str]) -> None:
    for i in np.flatnonzero(np.isnan(values)).tolist():
        if texts[i].strip().lower() not in (*spellings.ALWAYS_MISSING, *spellings.NO_NUMBER):
            text, row, name = quote_briefly(texts[i]), i + 1, quote_briefly(attribute.name)
            raise SaracuraError(
                Message(
                    "Nothing was pasted: {text}, in row {row:,} of the block, is not a date like the others in {name}.",
                    text=text,
                    row=row,
                    name=name,
                )
                if attribute.kind is Kind.DATE
                else Message(
                    "Nothing was pasted: {text}, in row {row:,} of the block, is not a number like the others in "
                    "{name}.",
                    text=text,
                    row=row,
                    name=name,
                )
            )


def _as_table(text: str) -> CompoundEdit:
    """A table with no attributes takes them from the clipboard."""
    reading = formats.load_text(text)
    data, width = reading.data, len(reading.data.attributes)
    limits.check_table(len(data), width)
    cells = SetCells(np.arange(len(data)), names_of(data, range(width)), tuple(map(data.column, range(width))))
    edits = InsertAttributes(0, data.attributes), InsertRows(0, len(data)), cells, SetClass(data.attributes[-1].name)
    return CompoundEdit(Message("Paste {count:,} row", "Paste {count:,} rows", count=len(data)), edits, reading.notes)
