"""A block of regular lines, split by polars. Columns of one type come as one series, a column after another."""

import codecs
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from saracura.formats.text import count

WIDE = 500
"""From this many columns on, polars takes longer to set each one up than to read all the cells as a single column."""
_LINE_END = "\x1e"


class IrregularBlock(Exception):
    """The block must be read row by row."""


@dataclass(frozen=True)
class ColumnGroup:
    members: Sequence[int]
    """The columns' positions."""
    dtype: pl.DataType
    missing: str = "?"


def split_block(
    block: bytes, groups: Sequence[ColumnGroup], separator: str, quote: str | None = None, decimal_comma: bool = False
) -> list[pl.Series]:
    """Each group's cells. Raises `IrregularBlock` unless each row is one full line of values that fit their types."""
    if block.startswith(codecs.BOM_UTF8):  # which polars would drop
        raise IrregularBlock
    width = sum(len(group.members) for group in groups)
    split = _split_tall if width < WIDE else _split_wide
    try:
        return split(block, groups, width, separator, quote, decimal_comma)
    except pl.exceptions.PolarsError as error:
        raise IrregularBlock from error


def block_scale(groups: int, width: int) -> float:
    """How many times the usual size a block should be.

    Each group costs time in each block, and wide cells take more memory.
    """
    return min(8, groups / 200 + (1 if width < WIDE else 0.25))


def pick_columns(cells: pl.Series, width: int, members: Sequence[int]) -> pl.Series:
    """Some columns, one after another, of cells that come row by row."""
    if len(members) == 0:
        return cells.clear()
    starts = np.arange(0, len(cells), width, dtype=np.uint32)
    return cells.gather(np.add.outer(np.array(members, np.uint32), starts).ravel())


def _split_tall(
    block: bytes, groups: Sequence[ColumnGroup], width: int, separator: str, quote: str | None, decimal_comma: bool
) -> list[pl.Series]:
    owners = dict(sorted((j, group) for group in groups for j in group.members))
    columns = pl.read_csv(
        block,
        has_header=False,
        schema={str(j): group.dtype for j, group in owners.items()},
        separator=separator,
        quote_char=quote,
        # Looking for a mark of missing values takes a tenth of the time.
        null_values={str(j): group.missing for j, group in owners.items()}
        if any(mark.encode() in block for mark in {group.missing for group in groups})
        else None,
        decimal_comma=decimal_comma,
    ).get_columns()
    rows = len(columns[0])
    if quote and rows != count(block, "\n"):
        raise IrregularBlock
    # Polars pads short rows without a word.
    if columns[-1].has_nulls() and _separators(block, separator, quote) != rows * (width - 1):
        raise IrregularBlock
    return [
        pl.concat([columns[j] for j in group.members], rechunk=True) if group.members else pl.Series(dtype=group.dtype)
        for group in groups
    ]


def _separators(block: bytes, separator: str, quote: str | None) -> int:
    codes = np.frombuffer(block, np.uint8)
    is_separator = codes == ord(separator)
    if quote:
        is_separator &= ~np.logical_xor.accumulate(codes == ord(quote))
    return int(np.count_nonzero(is_separator))


def _split_wide(
    block: bytes, groups: Sequence[ColumnGroup], width: int, separator: str, quote: str | None, decimal_comma: bool
) -> list[pl.Series]:
    if _LINE_END.encode() in block:
        raise IrregularBlock
    # Every cell passes for a line, and a cell of its own shows where each real line ended.
    lines = block.removesuffix(b"\n").split(b"\n")
    end = f"{separator}{_LINE_END}{separator}".encode()
    cells = pl.read_csv(
        end.join([*(line.removesuffix(b"\r") for line in lines), b""]),
        has_header=False,
        schema={"": pl.String},
        separator="\n",
        eol_char=separator,
        quote_char=quote,
    ).to_series()
    if (
        len(cells) != len(lines) * (width + 1)
        or not pick_columns(cells, width + 1, [width]).eq_missing(_LINE_END).all()
    ):
        raise IrregularBlock
    found = []
    for group in groups:
        texts = pick_columns(cells, width + 1, group.members)
        if group.dtype.is_numeric():
            texts = texts.str.strip_chars_start(" ") if b" " in block else texts
            texts = texts.str.replace(",", ".", literal=True) if decimal_comma else texts
        if group.missing.encode() in block:
            texts = texts.set(texts == group.missing, None)
        found.append(texts.cast(group.dtype))
    return found
