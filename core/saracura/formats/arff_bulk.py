"""Large blocks of ARFF rows, split by polars. Whatever is not plain is left to be read row by row.

Polars only finds the commas and parses the numbers. Every other word goes through liac-arff, once for each spelling.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np
import polars as pl

from saracura.data import Attribute, Kind
from saracura.formats import java_dates
from saracura.formats.arff_rows import Rows, decode_words
from saracura.formats.text import count
from saracura.runtime.arrays import Array, Floats

_WEIGHT = r",?\s*\{([^{}]*)\}\s*$"
_WORD = r"""(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|[^\s{},%'"]+)"""


class _NotPlain(Exception):
    pass


class BulkReader:
    def __init__(self, attributes: Sequence[Attribute], sparse: bool) -> None:
        self._attributes = attributes
        self._attempts = (self._sparse,) if sparse else (self._dense, self._tidied)
        self._schema = {str(j): pl.Float64 if a.kind is Kind.NUMERIC else pl.String for j, a in enumerate(attributes)}
        # Attributes of one type are decoded together: ten thousand items are all {f,t}.
        types: dict[Attribute, int] = {}
        self._keys = np.array([types.setdefault(replace(each, name=""), len(types)) for each in attributes], np.int32)
        self._types = list(types)
        self._members: list[list[int]] = [[] for _ in types]
        for j, key in enumerate(self._keys):
            self._members[key].append(j)
        self._strings = [j for j, each in enumerate(attributes) if each.is_string]

    def read(self, block: bytes) -> Rows | None:
        for attempt in self._attempts:
            with suppress(_NotPlain, pl.exceptions.PolarsError, UnicodeError):
                return attempt(block)
        return None

    def _dense(self, block: bytes, separator: str = ",") -> Rows:
        frame = pl.read_csv(
            block, has_header=False, schema=self._schema, separator=separator, quote_char=None, null_values="?"
        )
        series = frame.get_columns()
        nulls = sum(each.null_count() for each in series)
        columns: dict[int, Array] = {}
        marks = 0
        for attribute, members in zip(self._types, self._members, strict=True):
            if attribute.kind is Kind.NUMERIC:
                columns |= {j: series[j].to_numpy() for j in members}
                continue
            words = pl.concat([series[j].rename("") for j in members], rechunk=True)
            marks += int(words.str.count_matches("?", literal=True).sum()) if nulls else 0
            # A comment after a word would hide the values that follow it.
            if b"%" in block and not words.str.contains(rf"^\s*{_WORD}\s*$").all():
                raise _NotPlain
            columns |= dict(zip(members, _values(attribute, words).reshape(len(members), -1), strict=True))
        # Polars also makes nulls of empty values, short rows and blank lines.
        if nulls and nulls + marks != count(block, "?"):
            raise _NotPlain
        return Rows(np.ones(frame.height), columns)

    def _tidied(self, block: bytes) -> Rows:
        """Rows with comments between them, weights, padding, other separators, or commas inside quotes."""
        lines, weights = _lines(block, rf"^[ \t]*{_WORD}(?:(?:[ \t]*,[ \t]*|[ \t]+){_WORD})*[ \t\r,]*$")
        words = lines.str.extract_all(_WORD)
        if (words.list.len() != len(self._attributes)).any() or b"\x1f" in block:
            raise _NotPlain
        return Rows(weights, self._dense(words.list.join("\x1f").str.join("\n").item().encode(), "\x1f").columns)

    def _sparse(self, block: bytes) -> Rows:
        pair = rf"[0-9]+ +{_WORD}"
        lines, weights = _lines(block, rf"^\s*\{{ *(?:{pair} *(?:, *{pair} *)*)?\}}\s*$")
        has_quotes = b"'" in block or b'"' in block
        pairs = lines.str.extract_all(pair) if has_quotes else lines.str.strip_chars("{} \t\r").str.split(",")
        pairs_by_row = pl.DataFrame({"pair": pairs}).with_row_index("row").explode("pair")
        entries = (
            pairs_by_row.filter(pl.col("pair") != "")
            .select("row", pl.col("pair").str.strip_chars_start(" ").str.splitn(" ", 2).struct.unnest())
            .select("row", index=pl.nth(1).cast(pl.Int32), word=pl.nth(2).str.strip_chars(" ").replace("?", None))
        )
        places, indices = entries["row"].to_numpy().astype(np.int32), entries["index"].to_numpy()
        is_rising = (np.diff(indices) > 0) | (np.diff(places) > 0)
        if indices.max(initial=0) >= len(self._attributes) or not is_rising.all():
            raise _NotPlain
        values = np.empty(len(indices), float if any(each.is_numeric for each in self._types) else np.int32)
        is_kept = np.ones(len(indices), bool)
        columns = {j: np.full(len(lines), "", object) for j in self._strings}
        groups = entries.select("word", type=self._keys[indices]).with_row_index("entry")
        for (key,), group in groups.partition_by("type", as_dict=True).items():
            members, stored = group["entry"].to_numpy(), _values(self._types[key], group["word"])
            if self._types[key].is_string:
                is_kept[members] = False
                for entry, text in zip(members, stored, strict=True):
                    columns[indices[entry]][places[entry]] = text
            else:
                values[members] = stored
        # Numbers of 16 bits take less room, and are sorted by counting.
        indices = indices.astype(np.uint16 if len(self._attributes) < 2**16 else np.int32)
        return Rows(weights, columns, (places[is_kept], indices[is_kept], values[is_kept]))


def _lines(block: bytes, form: str) -> tuple[pl.Series, Floats]:
    """The rows, which must all have this form, and their weights."""
    lines = pl.Series([block.decode()]).str.split("\n").explode()
    lines = lines.filter(~lines.str.contains(r"^[ \t\r]*(?:%|$)"))
    weights = np.ones(len(lines))
    if not lines.str.contains(form).all():
        weights = lines.str.extract(r"[^\s]\s*" + _WEIGHT).cast(pl.Float64).fill_null(1).to_numpy()
        lines = lines.str.replace(r"([^\s,])\s*" + _WEIGHT, "$1")
        if not (lines.str.contains(form).all() and np.isfinite(weights).all() and (weights >= 0).all()):
            raise _NotPlain
    return lines, weights


def _values(attribute: Attribute, words: pl.Series) -> Array:
    if attribute.kind is Kind.NUMERIC:
        return words.cast(pl.Float64).to_numpy()
    form = java_dates.polars_directives(attribute.date_format)
    if attribute.kind is Kind.DATE and not re.search("%[yZ]", form):
        dates = words.str.replace(r"""^'(.*)'$|^"(.*)"$""", "$1$2").str.to_datetime(form, time_unit="ms", strict=False)
        # Polars also takes years of fewer than four digits.
        if dates.null_count() == words.null_count() and (dates.dt.year() >= 1000).all():
            return dates.dt.epoch("ms").cast(pl.Float64).to_numpy()
    if attribute.is_string and words.str.contains(r"""^(?:'[^'\\]*'|[^\s{},%'"]+)$""").all():
        return words.str.strip_prefix("'").str.strip_suffix("'").to_numpy()
    spellings = words.drop_nulls().unique()
    codes = words.cast(pl.Enum(spellings)).to_physical().cast(pl.Int32).fill_null(-1).to_numpy()
    values = decode_words(attribute, spellings.to_list())
    if values is None:
        raise _NotPlain
    stored: Array = np.array([*values, attribute.blank], attribute.dtype)[codes]
    return stored
