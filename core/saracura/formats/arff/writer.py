"""Writing ARFF that Weka reads with no value changed."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import IO

import numpy as np
import polars as pl

from saracura.compute.jobs import progress
from saracura.data import Attribute, Dataset, Kind, SparseColumn
from saracura.data.frames import to_series
from saracura.formats.arff.dates import java_dates
from saracura.formats.arff.syntax import quote_text
from saracura.formats.frames_out import iter_frames, numbers
from saracura.runtime.arrays import Array, Floats, Ints
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message

_ENTRIES_AT_ONCE = 1_000_000


def write_arff(data: Dataset, file: IO[bytes]) -> None:
    attributes = [_with_pattern(a, data.column(j)) if a.kind is Kind.DATE else a for j, a in enumerate(data.attributes)]
    comments = [f"% {line}".rstrip(" ") for line in re.split(r"\r\n|[\r\n]", data.comment)] if data.comment else []
    declarations = [f"@attribute {quote_text(each.name)} {_type(each)}" for each in attributes]
    file.write(
        "\n".join([*comments, f"@relation {quote_text(data.name)}", "", *declarations, "", "@data", ""]).encode()
    )
    is_sparse = 2 * sum(isinstance(c, SparseColumn) and c.default == 0 for c in data.stored) >= len(attributes)
    done = 0
    for frame in (
        _sparse_rows(data, attributes)
        if is_sparse
        else iter_frames(data, quote_text, lambda j, s: _dates(attributes[j], s))
    ):
        if data.is_weighted:
            frame = frame.with_columns(weight=_braced(numbers(data.weights[done : done + frame.height])))
        frame.write_csv(file, include_header=False, quote_style="never", null_value="?")
        done += frame.height


def _type(attribute: Attribute) -> str:
    if attribute.is_nominal:
        return "{" + ",".join(map(quote_text, attribute.labels)) + "}"
    return (
        f"date {quote_text(attribute.date_format or java_dates.ISO)}" if attribute.kind is Kind.DATE else attribute.kind
    )


def _with_pattern(attribute: Attribute, column: Floats) -> Attribute:
    """The attribute with its own date pattern if that holds every value, else with one that does."""
    dates = to_series(attribute, column).drop_nulls().unique()
    exact = java_dates.ISO + ".SSS"
    for pattern in (java_dates.widen_years(attribute.date_format), "", exact):
        with suppress(SaracuraError, ValueError):
            texts = java_dates.spell(dates, pattern)
            read = java_dates.parse_plain(texts, pattern)
            if read is None:
                read = pl.Series([java_dates.parse(text, pattern) for text in texts], dtype=pl.Int64)
            if (read == dates.dt.epoch("ms")).all():
                return replace(attribute, date_format=pattern)
    return replace(attribute, date_format=exact + " G")


def _dates(attribute: Attribute, dates: pl.Series) -> pl.Series:
    texts = java_dates.spell(dates, attribute.date_format)
    if texts.str.contains(r"""[\s{},%'"\\]""").any():
        return "'" + texts.str.replace_all(r"['\\]", r"\$0") + "'"
    return texts


def _braced(values: pl.Series) -> pl.Series:
    return "{" + values.cast(pl.String) + "}"


def _sparse_rows(data: Dataset, attributes: list[Attribute]) -> Iterator[pl.DataFrame]:
    """Lines such as {0 1.5,3 yes}, made from the entries alone."""
    entries = [_entries(data, j) for j in range(len(attributes))]
    step = max(1, len(data) * _ENTRIES_AT_ONCE // max(1, sum(len(rows) for rows, _ in entries)))
    for start in range(0, len(data), step):
        progress(Message("Saving"), start, len(data))
        end = min(start + step, len(data))
        indices, words = [], []
        for j, (attribute, (rows, values)) in enumerate(zip(attributes, entries, strict=True)):
            first, last = rows.searchsorted(np.array([start, end], rows.dtype))
            indices.append(rows[first:last])
            words += _words(j, attribute, values[first:last])
        owners = np.concatenate(indices) - start
        ordered = np.array(words, object)[np.argsort(owners, kind="stable")].tolist()
        ends = np.cumsum(np.bincount(owners, minlength=end - start)).tolist()
        lines = [",".join(ordered[a:b]) for a, b in zip([0, *ends], ends, strict=False)]
        yield _braced(pl.Series("row", lines, pl.String)).to_frame()


def _entries(data: Dataset, j: int) -> tuple[Ints, Array]:
    column = data.stored[j]
    if isinstance(column, SparseColumn) and column.default == 0:
        return column.rows, column.values
    rows = np.flatnonzero(data.column(j) != 0)
    return rows, data.column(j)[rows]


def _words(j: int, attribute: Attribute, values: Array) -> list[str]:
    if attribute.kind is Kind.DATE:
        return [f"{j} {text or '?'}" for text in _dates(attribute, to_series(attribute, values))]
    distinct, codes = (
        (values, np.arange(len(values))) if attribute.is_string else np.unique(values, return_inverse=True)
    )
    texts = map(attribute.text, distinct)
    if attribute.is_numeric:
        words = [f"{j} {(text or '?').replace('inf', 'Infinity')}" for text in texts]
    else:
        words = [f"{j} {'?' if text is None else quote_text(text)}" for text in texts]
    return [words[code] for code in codes.tolist()]
