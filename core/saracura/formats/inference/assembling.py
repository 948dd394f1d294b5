"""Making a table of the columns that were found in a text or a sheet."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from saracura.data import Attribute, Dataset
from saracura.data.tabulate import distinct_names
from saracura.formats.inference.column_typing import TypeInference
from saracura.formats.inference.layout import Layout, is_value
from saracura.formats.inference.words import CodedTexts
from saracura.formats.options import Reading, ReadOptions
from saracura.runtime.arrays import Array
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message
from saracura.runtime.phrases import quote_briefly

WEIGHT = "{weight}"
"""The name of a column that holds the rows' weights."""


def column_names(layout: Layout, options: ReadOptions) -> list[str]:
    """A name of its own for every column."""
    like, width = options.like, len(layout.names)
    if like is not None and not layout.header_row and 0 <= len(like.attributes) - width <= 1:
        return [each.name for each in like.attributes[:width]]
    # The file's own names come first, so that none has to give way to a name that was made up.
    order = sorted(range(width), key=lambda j: not layout.names[j])
    names = distinct_names((layout.names[j] or f"column{j + 1}" for j in order), "{}_{}")
    return [name for _, name in sorted(zip(order, names, strict=True))]


def assemble(
    name: str,
    layout: Layout,
    columns: Sequence[pl.Series | CodedTexts | tuple[Attribute, Array]],
    options: ReadOptions,
    locate_row: Callable[[int], str],
    decimals: tuple[str, str | None] = (".", None),
) -> Reading:
    """Type the columns that are still text. `decimals` are the usual mark and the one seen in the other columns."""
    names = column_names(layout, options)
    for unknown in options.types.keys() - set(names) if options.like is None else ():
        raise SaracuraError(
            Message("There is no column named {unknown} to give a type to.", unknown=quote_briefly(unknown))
        )
    typing = TypeInference(options, decimals[0], locate_row)
    texts = {name: column for name, column in zip(names, columns, strict=True) if not isinstance(column, tuple)}
    typed = iter(typing.columns(texts, decimals[1]))
    pairs = [column if isinstance(column, tuple) else next(typed) for column in columns]
    notes, weights = [*layout.notes, *typing.notes], None
    if remarks := _remarks(pairs, layout, options):
        attribute, values = pairs[remarks[0]]
        text = layout.names[remarks[0]] or attribute.text(values[attribute.missing(values).argmin()]) or ""
        notes.append(
            Message(
                "What stands beside the table in column {column} ({text}) was left out.",
                column=remarks[0] + 1,
                text=quote_briefly(text),
            )
        )
        del pairs[remarks[0] :]
    # A column with neither a name nor a value is a margin, or comes of a separator at the end of each line.
    pairs = [pair for pair, given in zip(pairs, layout.names, strict=False) if given or not _is_blank(*pair)]
    if not pairs:
        raise SaracuraError(Message("The table is empty."))
    if repeated := [name for name, given in zip(names, layout.names, strict=True) if given and name != given]:
        notes.append(
            Message("Columns that share a name were numbered, as in {repeated}.", repeated=quote_briefly(repeated[0]))
        )
    if pairs[1:] and pairs[0][0] == Attribute(WEIGHT) and ((pairs[0][1] >= 0) & np.isfinite(pairs[0][1])).all():
        weights = pairs.pop(0)[1]
    data = Dataset.build(*zip(*pairs, strict=True), weights=weights, name=name)
    return Reading(data, notes=tuple(notes), options=replace(typing.options, header_row=layout.header_row))


def is_left_to_typing(name: str, options: ReadOptions) -> bool:
    """Whether the user has said anything that concerns this column's texts."""
    like = options.like
    other = like is not None and name in like.positions and not like.attributes[like.positions[name]].is_numeric
    return other or name in options.types or any(map(is_value, options.missing))


def _remarks(pairs: list[tuple[Attribute, Array]], layout: Layout, options: ReadOptions) -> list[int]:
    """The columns at the right that hold remarks: mostly empty and with no name, or just a name that stands apart."""
    found: list[int] = []
    for j in reversed(range(1, len(pairs)) if layout.header_row else ()):
        attribute, values = pairs[j]
        known = int(np.count_nonzero(~attribute.missing(values)))
        if layout.names[j]:
            is_remark = len(values) > 0 == known and j > 1 and not layout.names[j - 1] and _is_blank(*pairs[j - 1])
        else:
            is_remark = known < len(values) / 2
        if not is_remark or attribute.name in options.types:
            break
        found += [j] * bool(known or layout.names[j])
    return found[::-1]


def _is_blank(attribute: Attribute, values: Array) -> bool:
    return bool(attribute.missing(values).all())
