"""Turning what a person types into an edit."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

import numpy as np

from saracura.data import Attribute, Dataset, Kind
from saracura.data.columns import entries
from saracura.editing.retype import read_date
from saracura.history import Step
from saracura.history.edits.attributes import AddLabels
from saracura.history.edits.base import CompoundEdit, combine_edits, names_of
from saracura.history.edits.cells import Fill, Replace, SetCells, Value, encode_value, equals_value
from saracura.history.edits.rows import InsertRows
from saracura.history.edits.view import Block, SortedView
from saracura.runtime.errors import SaracuraError
from saracura.runtime.locales import current_locale
from saracura.runtime.messages import Message
from saracura.runtime.numbers import parse_number
from saracura.runtime.phrases import quote_briefly

MISSING_TEXTS = ("", "?")


def read_value(attribute: Attribute, text: str) -> Value:
    """What a text means in this attribute. A label need not be one that it has."""
    if text in attribute.labels:
        return text
    if text.strip() in MISSING_TEXTS:
        return None
    if attribute.is_numeric:
        if attribute.kind is Kind.DATE:
            return read_date(text.strip())
        return parse_number(text.strip(), decimal=current_locale().decimal_mark)
    return text if attribute.is_string else text.strip()


def type_into_cells(view: SortedView, blocks: Sequence[Block], text: str, add_labels: bool = False) -> Step:
    """Put one text into every cell of the blocks. Alone, the row past the end becomes a new row."""
    data = view.data
    values = {j: read_value(data.attributes[j], text) for _, columns in blocks for j in columns}
    edits: list[Step] = list(_new_labels(data, values.items(), add_labels))
    attributes = edits[0].fit_transform(data).data.attributes if edits else data.attributes
    if all(rows.start == len(data) for rows, _ in blocks):
        edits.append(InsertRows(len(data)))
    length = len(data) + any(isinstance(edit, InsertRows) for edit in edits)
    for rows, columns in blocks:
        names, kept = names_of(data, columns), range(rows.start, min(rows.stop, length))
        if not kept.start and len(kept) == len(data) > 1:
            edits.append(Fill(names, tuple(values[j] for j in columns)))
        elif kept:
            cells = tuple(np.array([encode_value(attributes[j], values[j])], attributes[j].dtype) for j in columns)
            edits.append(SetCells(view.positions(np.arange(kept.start, kept.stop)), names, cells))
    return combine_edits(edits[-1].describe(), edits)


def replace_value(data: Dataset, columns: Iterable[int], old: str, new: str) -> Step:
    """Replace a value in those of the attributes that hold it."""
    olds: dict[int, Value] = {}
    for j in columns:
        with suppress(SaracuraError):
            value = read_value(data.attributes[j], old)
            if equals_value(data.attributes[j], entries(data.stored[j]), value).any():
                olds[j] = value
    if not olds:
        raise SaracuraError(
            Message("No value is missing there.")
            if old.strip() in MISSING_TEXTS
            else Message("No cell there is {old}.", old=quote_briefly(old))
        )
    news = {j: read_value(data.attributes[j], new) for j in olds}
    edit = Replace(names_of(data, olds), tuple(olds.values()), tuple(news.values()))
    labels = _new_labels(data, news.items(), True)
    return CompoundEdit(edit.describe(), (*labels, edit)) if labels else edit


def _new_labels(data: Dataset, values: Iterable[tuple[int, Value]], allowed: bool) -> list[AddLabels]:
    pairs = ((data.attributes[j], value) for j, value in values if value is not None)
    added = tuple((each.name, (str(value),)) for each, value in pairs if each.is_nominal and value not in each.labels)
    if added and not allowed:
        name, (label,) = added[0]
        raise SaracuraError(
            Message("{label} is not a label of {name}.", label=quote_briefly(label), name=quote_briefly(name))
        )
    return [AddLabels(added)] if added else []
