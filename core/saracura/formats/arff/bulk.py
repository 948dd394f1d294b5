"""Large blocks of ARFF rows, split by polars. Whatever is not plain is left to be read row by row.

Polars only finds the commas and parses the numbers. Other words are decoded once for each spelling.
"""

import re
from collections.abc import Sequence
from contextlib import suppress

import numpy as np
import polars as pl

from saracura.data import Attribute, Kind
from saracura.formats.arff.dates import java_dates
from saracura.formats.arff.rows import Rows, decode_words, find_ignored, sort_by_attribute
from saracura.formats.arff.syntax import ESCAPES
from saracura.formats.delimited.cells import WIDE, ColumnGroup, IrregularBlock, block_scale, split_block
from saracura.formats.text import count
from saracura.runtime.arrays import Array, Floats, Ints

_GAP = r"[ \t\r]*"
_WEIGHT = rf",?{_GAP}\{{([^{{}}]*)\}}{_GAP}$"
_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_BARE = r"""[^\s{},%'"]+"""
_WORD = f"(?:{_QUOTED}|{_BARE})"
_UNESCAPED = {escape: character for character, escape in ESCAPES.items()}
_USUAL_STRING = rf"^(?:'(?:[^'\\]|{'|'.join(map(re.escape, _UNESCAPED))})*'|{_BARE})$"
_FEW_WORDS = 1000
_AS_COMMAS = bytes.maketrans(b"\n", b",")


class BulkReader:
    def __init__(self, attributes: Sequence[Attribute], groups: list[list[int]], sparse: bool) -> None:
        self._attempts = (self._sparse,) if sparse else (self._dense, self._read_weighted, self._read_untidy)
        self.block_scale = block_scale(len(groups), WIDE if sparse else len(attributes))
        self._types = [attributes[members[0]] for members in groups]
        self._groups = [
            ColumnGroup(members, pl.Float64() if each.kind is Kind.NUMERIC else pl.String())
            for each, members in zip(self._types, groups, strict=True)
        ]
        self._keys = np.empty(len(attributes), np.min_scalar_type(len(groups)))
        """Each attribute's group."""
        for key, members in enumerate(groups):
            self._keys[members] = key

    def read(self, block: bytes) -> Rows | None:
        for attempt in self._attempts:
            with suppress(IrregularBlock, pl.exceptions.PolarsError, UnicodeError):
                return attempt(block)
        return None

    def _dense(self, block: bytes, separator: str = ",") -> Rows:
        cells = split_block(block, self._groups, separator)
        words = [each for each in cells if each.dtype == pl.String]
        # Polars also makes nulls of empty values and blank lines.
        if nulls := sum(each.null_count() for each in cells):
            marks = count(block, "?") - nulls
            if marks and marks != sum(each.str.count_matches("?", literal=True).sum() for each in words):
                raise IrregularBlock
        # A comment after a word would hide the values that follow it.
        if b"%" in block and not all(each.str.contains(f"^{_GAP}{_WORD}{_GAP}$").all() for each in words):
            raise IrregularBlock
        matrices = [
            _values(attribute, each).reshape(len(group.members), -1)
            for attribute, group, each in zip(self._types, self._groups, cells, strict=True)
        ]
        return Rows(np.ones(matrices[0].shape[1]), dict(enumerate(matrices)))

    def _read_weighted(self, block: bytes) -> Rows:
        """Rows that are plain but for a weight at their end, as Weka writes them."""
        if b"{" not in block:
            raise IrregularBlock
        lines = pl.Series([block.decode().removesuffix("\n")]).str.split("\n").explode()
        rows, ends = lines.str.splitn(",{", 2).struct.unnest()
        ends = ends.fill_null("1}").str.strip_suffix("\r")
        weights = ends.str.strip_suffix("}").cast(pl.Float64).to_numpy()
        if not (ends.str.ends_with("}").all() and _are_weights(weights)):
            raise IrregularBlock
        return Rows(weights, self._dense(rows.str.join("\n").item().encode() + b"\n").columns)

    def _read_untidy(self, block: bytes) -> Rows:
        """Rows with comments, weights, padding, other separators, or commas inside quotes."""
        lines, weights = _lines(block, rf"^[ \t]*{_WORD}(?:(?:[ \t]*,[ \t]*|[ \t]+){_WORD})*[ \t\r,]*$")
        words = lines.str.extract_all(_WORD)
        if (words.list.len() != len(self._keys)).any() or b"\x1f" in block:
            raise IrregularBlock
        return Rows(weights, self._dense(words.list.join("\x1f").str.join("\n").item().encode(), "\x1f").columns)

    def _sparse(self, block: bytes) -> Rows:
        weights, row_indices, indices, words = _plain_entries(block) or _entries(block)
        is_rising = (np.diff(indices) > 0) | (np.diff(row_indices) > 0)
        if indices.max(initial=0) >= len(self._keys) or not is_rising.all():
            raise IrregularBlock
        values = np.empty(len(indices), float if any(each.is_numeric for each in self._types) else np.int32)
        columns = {}
        keys = self._keys.take(indices)
        by_type = np.split(np.argsort(keys, kind="stable"), np.bincount(keys, minlength=len(self._types)).cumsum())
        for key, (attribute, entries) in enumerate(zip(self._types, by_type, strict=False)):
            stored = _values(attribute, words.gather(entries)) if len(entries) else np.empty(0)
            if attribute.is_string:
                members = self._groups[key].members
                columns[key] = np.full((len(members), len(weights)), "", object)
                columns[key][np.searchsorted(members, indices[entries]), row_indices[entries]] = stored
            else:
                values[entries] = stored
        if columns:
            is_kept = ~np.isin(keys, list(columns))
            row_indices, indices, values = row_indices[is_kept], indices[is_kept], values[is_kept]
        return Rows(weights, columns, sort_by_attribute(row_indices, indices, values))


def _plain_entries(block: bytes) -> tuple[Floats, Ints, Ints, pl.Series] | None:
    """Split sparse rows as `_entries` does, if they have no quotes, weights or padding.

    Polars takes each pair for a line.
    """
    pair = r"[0-9]+ [!#$&(-+\--z|~]+"
    if not pl.Series([block.decode()]).str.contains(rf"^(?:\{{(?:{pair}(?:, ?{pair})*)?\}}\r?\n)+$").item():
        return None
    # The position -1 marks the start of a row.
    pairs = block.translate(_AS_COMMAS, b"}\r").replace(b"{", b"-1 ?,").replace(b", ", b",")
    schema = {"index": pl.Int32, "word": pl.String}
    frame = pl.read_csv(pairs, has_header=False, schema=schema, separator=" ", eol_char=",", null_values="?")
    indices = frame["index"].fill_null(-2).to_numpy()
    row_indices, is_entry = np.cumsum(indices == -1, dtype=np.int32) - 1, indices >= 0
    return np.ones(row_indices[-1] + 1), row_indices[is_entry], indices[is_entry], frame["word"].filter(is_entry)


def _entries(block: bytes) -> tuple[Floats, Ints, Ints, pl.Series]:
    """The weights of sparse rows, and the row, the attribute and the word of each entry."""
    pair = rf"[0-9]+ +{_WORD}"
    lines, weights = _lines(block, rf"^{_GAP}\{{ *(?:{pair} *(?:, *{pair} *)*)?\}}{_GAP}$")
    entries = (
        pl.DataFrame({"pair": lines.str.extract_all(pair)})
        .with_row_index("row")
        .explode("pair")
        .drop_nulls()
        .select("row", pl.col("pair").str.splitn(" ", 2).struct.unnest())
        .select("row", index=pl.nth(1).cast(pl.Int32), word=pl.nth(2).str.strip_chars(" ").replace("?", None))
    )
    return weights, entries["row"].to_numpy().astype(np.int32), entries["index"].to_numpy(), entries["word"]


def _lines(block: bytes, form: str) -> tuple[pl.Series, Floats]:
    """The rows, which must all have this form, and their weights."""
    lines = pl.Series([block.decode()]).str.split("\n").explode()
    lines = lines.filter(~lines.str.contains(r"^[ \t\r]*(?:%|$)"))
    weights = np.ones(len(lines))
    if not lines.str.contains(form).all():
        if b"%" in block:
            lines = lines.str.replace(rf"""^((?:[^'"%]|{_QUOTED})*)%.*""", "$1")
        weights = lines.str.extract(rf"\S{_GAP}{_WEIGHT}").cast(pl.Float64).fill_null(1).to_numpy()
        lines = lines.str.replace(rf"([^\s,]){_GAP}{_WEIGHT}", "$1")
        if not (lines.str.contains(form).all() and _are_weights(weights)):
            raise IrregularBlock
    return lines, weights


def _are_weights(values: Floats) -> bool:
    return bool((np.isfinite(values) & (values >= 0)).all())


def _values(attribute: Attribute, words: pl.Series) -> Array:
    if attribute.kind is Kind.NUMERIC:
        return words.cast(pl.Float64).to_numpy()
    if attribute.kind is Kind.DATE:
        texts = words.str.replace(r"""^'(.*)'$|^"(.*)"$""", "$1$2")
        if (dates := java_dates.parse_plain(texts, attribute.date_format)) is not None:
            return dates.cast(pl.Float64).to_numpy()
    if attribute.is_string and words.str.contains(_USUAL_STRING).all():
        inner = words.str.strip_prefix("'").str.strip_suffix("'").str.replace_many(_UNESCAPED)
        return inner.zip_with(words.str.starts_with("'").fill_null(False), words).to_numpy()
    spellings, codes = _spellings(words)
    values = decode_words(attribute, spellings)
    # The row reader tells of text that it ignores.
    if values is None or any(find_ignored(attribute, word.strip()) for word in spellings):
        raise IrregularBlock
    stored: Array = np.array([*values, attribute.missing_value], attribute.dtype)[codes]
    return stored


def _spellings(words: pl.Series) -> tuple[list[str], Ints]:
    """The different words, and each word's position among them; -1 if it is missing."""
    # A table may have thousands of types, and each call of polars takes as long as hundreds of words.
    if len(words) < _FEW_WORDS:
        indices: dict[str | None, int] = {None: -1}
        codes = np.array([indices.setdefault(word, len(indices) - 1) for word in words.to_list()], np.int32)
        return [word for word in indices if word is not None], codes
    spellings = words.drop_nulls().unique()
    return spellings.to_list(), words.cast(pl.Enum(spellings)).to_physical().cast(pl.Int32).fill_null(-1).to_numpy()
