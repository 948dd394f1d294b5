"""Large blocks of ARFF rows, split by polars. Whatever is not plain is left to be read row by row.

Polars only finds the commas and parses the numbers. Every other word goes through liac-arff, once for each spelling.
"""

import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import polars as pl

from saracura.data import Attribute, Kind
from saracura.formats import java_dates
from saracura.formats.arff_rows import Rows, decode_words
from saracura.runtime.arrays import Array, Floats

_NOT_A_ROW = re.compile(rb"^[ \t\r]*(?:%.*)?\n", re.MULTILINE)
_WEIGHT = r",?\s*\{([^{}]*)\}\s*$"
_WORD = r"""(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|[^\s{},%'"]+)"""


class _NotPlain(Exception):
    pass


def read(block: bytes, attributes: Sequence[Attribute], sparse: bool) -> Rows | None:
    for attempt in (_sparse,) if sparse else (_dense, _tidied):
        try:
            return attempt(block, attributes)
        except (_NotPlain, pl.exceptions.PolarsError, UnicodeError):
            continue
    return None


def _dense(block: bytes, attributes: Sequence[Attribute], separator: str = ",") -> Rows:
    if b"%" in block and block.count(b"%") != block.count(b"\\%"):
        raise _NotPlain
    schema = {str(j): pl.Float64 if each.kind is Kind.NUMERIC else pl.String for j, each in enumerate(attributes)}
    frame = pl.read_csv(block, has_header=False, schema=schema, separator=separator, quote_char=None, null_values="?")
    columns = frame.get_columns()
    # Polars also makes nulls of empty values, short rows and blank lines.
    if nulls := sum(column.null_count() for column in columns):
        texts = (column for column in columns if column.dtype == pl.String)
        inside = sum(column.str.count_matches("?", literal=True).sum() for column in texts)
        if nulls + inside != np.count_nonzero(np.frombuffer(block, np.uint8) == ord("?")):
            raise _NotPlain
    return Rows(np.ones(frame.height), dict(enumerate(map(_values, attributes, columns))))


def _tidied(block: bytes, attributes: Sequence[Attribute]) -> Rows:
    """Rows with comments between them, weights, padding, other separators, or commas inside quotes."""
    lines, weights = _lines(block, rf"^[\s,]*{_WORD}(?:[ \t,]+{_WORD})*[\s,]*$")
    words = lines.str.extract_all(_WORD)
    if (words.list.len() != len(attributes)).any() or b"\x1f" in block or lines.str.contains(r",\s*,|^\s*,").any():
        raise _NotPlain
    rows = _dense(words.list.join("\x1f").str.join("\n").item().encode(), attributes, "\x1f")
    return Rows(weights, rows.columns)


def _sparse(block: bytes, attributes: Sequence[Attribute]) -> Rows:
    pair = rf"[0-9]+ +{_WORD}"
    lines, weights = _lines(block, rf"^\s*\{{ *(?:{pair} *(?:, *{pair} *)*)?\}}\s*$")
    pairs = lines.str.extract_all(pair)
    places = np.repeat(np.arange(len(lines), dtype=np.int32), pairs.list.len().to_numpy())
    halves = pairs.explode().drop_nulls().str.splitn(" ", 2).struct.unnest()
    indices, words = halves.to_series(0).cast(pl.Int32).to_numpy(), halves.to_series(1).str.strip_chars(" ")
    is_rising = (np.diff(indices) > 0) | (np.diff(places) > 0)
    if indices.max(initial=0) >= len(attributes) or not is_rising.all():
        raise _NotPlain
    # Attributes of one type are decoded together: ten thousand items are all {f,t}.
    types: dict[Attribute, int] = {}
    keys = [types.setdefault(Attribute("", a.kind, a.labels, a.date_format), len(types)) for a in attributes]
    groups = pl.DataFrame({"type": np.array(keys)[indices], "word": words}).with_row_index("entry")
    values, is_string = np.empty(len(indices)), np.zeros(len(indices), bool)
    columns = {j: np.full(len(lines), "", object) for j, each in enumerate(attributes) if each.is_string}
    for (key,), group in groups.partition_by("type", as_dict=True).items():
        attribute, entries = attributes[keys.index(key)], group["entry"].to_numpy()
        stored = _values(attribute, group["word"].replace("?", None))
        if attribute.is_string:
            is_string[entries] = True
            for entry, text in zip(entries, stored, strict=True):
                columns[indices[entry]][places[entry]] = text
        else:
            values[entries] = stored
    return Rows(weights, columns, (places[~is_string], indices[~is_string], values[~is_string]))


def _lines(block: bytes, form: str) -> tuple[pl.Series, Floats]:
    """The rows, which must all have this form, and their weights."""
    lines = pl.Series(_NOT_A_ROW.sub(b"", block + b"\n").decode().split("\n")[:-1], dtype=pl.String)
    weights = np.ones(len(lines))
    if not lines.str.contains(form).all():
        weights = lines.str.extract(r"[^\s]\s*" + _WEIGHT).cast(pl.Float64).fill_null(1).to_numpy()
        lines = lines.str.replace(r"([^\s,])\s*" + _WEIGHT, "$1")
        if not (lines.str.contains(form).all() and np.isfinite(weights).all() and (weights >= 0).all()):
            raise _NotPlain
    return lines, weights


def _values(attribute: Attribute, words: pl.Series) -> Array:
    if attribute.kind is Kind.NUMERIC:
        return (words if words.dtype == pl.Float64 else words.cast(pl.Float64)).to_numpy()
    if attribute.kind is Kind.DATE and not re.search(
        "%[yZ]", form := java_dates.polars_directives(attribute.date_format)
    ):
        dates = words.str.strip_chars("'\"").str.to_datetime(form, time_unit="ms", strict=False)
        if dates.null_count() == words.null_count():
            return dates.dt.epoch("ms").cast(pl.Float64).to_numpy()
    if attribute.is_string and words.str.contains(r"""^(?:'[^'\\]*'|[^\s{},%'"]+)$""").all():
        return words.str.strip_prefix("'").str.strip_suffix("'").to_numpy()
    spellings = words.drop_nulls().unique().sort()
    codes = words.cast(pl.Enum(spellings)).to_physical().cast(pl.Int32).fill_null(-1).to_numpy()
    unnamed = Attribute("", attribute.kind, attribute.labels, attribute.date_format)
    return _decoded(unnamed, tuple(spellings.to_list()))[codes]


@lru_cache(4)
def _decoded(attribute: Attribute, spellings: tuple[str, ...]) -> Array:
    """The stored value of each spelling and, last, that of a missing one."""
    values = decode_words(attribute, spellings)
    if values is None:
        raise _NotPlain
    return np.array([*values, attribute.blank], attribute.dtype)
