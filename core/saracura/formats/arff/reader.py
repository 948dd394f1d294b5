"""Reading ARFF: the header, then the rows a block at a time."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain

import numpy as np

from saracura.data import Attribute, Dataset, SparseColumn
from saracura.data.dataset import Column
from saracura.formats import limits
from saracura.formats.arff.header import Header, read_header
from saracura.formats.arff.rows import RowReader, Rows, group_by_type
from saracura.formats.growing import GrowingColumns
from saracura.formats.options import Reading
from saracura.formats.text import Text, count, decode_text, parse_ahead
from saracura.runtime.errors import SaracuraError

BULK_BYTES = 500_000
"""Below this, loading polars would take longer than it saves."""


def read_arff(text: Text, name: str, first_block: bool = False) -> Reading:
    header = read_header(text, joins_words=True)
    try:
        return _read(text, header, name, first_block)
    except SaracuraError:
        # The rows tell whether {a b, c} has a label with a space or lacks a comma.
        if header.has_joined:
            with suppress(SaracuraError):
                return _read(text, read_header(text, joins_words=False), name, first_block)
        raise


def _read(text: Text, header: Header, name: str, first_block: bool) -> Reading:
    attributes = list(header.attributes.values())
    body = _Body(text, header, attributes)
    weights = GrowingColumns(1, np.float64)
    dense = {
        key: GrowingColumns(len(group), attributes[group[0]].dtype)
        for key, group in enumerate(body.groups)
        if attributes[group[0]].is_string or not body.is_sparse
    }
    parts = []
    for part, expected in body.parts():
        weights.add(part.weights[None], expected)
        while part.columns:
            key, values = part.columns.popitem()
            dense[key].add(values, expected)
        parts += [part] * body.is_sparse
        if first_block and len(part.weights):
            break
    columns = _sparse_columns(parts, attributes) if parts else {}
    for key, matrix in dense.items():
        columns.update(zip(body.groups[key], matrix.finish(), strict=True))
    stored = [columns[j] for j in range(len(attributes))]
    name, comment = header.name or name, "\n".join(header.comments)
    data = Dataset.build(attributes, stored, weights=weights.finish()[0], name=name, comment=comment)
    return Reading(data, notes=(*header.notes, *body.rows.notes.values()))


class _Body:
    def __init__(self, text: Text, header: Header, attributes: list[Attribute]) -> None:
        self._text, self._header, self._attributes = text, header, attributes
        start = text.stream.tell()
        lines = chain([header.rest.encode()], iter(text.stream.readline, b""))
        self.is_sparse = next((line.lstrip() for line in lines if re.match(rb"\s*[^%\s]", line)), b"")[:1] == b"{"
        text.stream.seek(start)
        self.groups = group_by_type(attributes)
        self.rows = RowReader(attributes, self.groups, self.is_sparse)
        self._bytes = max(1, text.size - start)
        self._width = 1 + sum(each.is_string for each in attributes) if self.is_sparse else len(attributes)

    def parts(self) -> Iterator[tuple[Rows, int]]:
        """The rows of each block, and how many the whole file seems to have."""
        line, rows, entries, done = self._header.line, 0, 0, 0
        yield self.rows.read(self._header.rest, line), 0
        for block, part in self._blocks():
            part = part or self.rows.read(decode_text(block, first_line=line + 1), line + 1)
            line, done = line + count(block, "\n"), done + len(block)
            rows += len(part.weights)
            entries += len(part.entries[0]) if part.entries else 0
            # Judged by the share read so far, a table that is too large is refused at its first block.
            limits.check_table((rows + entries / self._width) * self._bytes / done, self._width)
            yield part, int(rows * (1 + 1.1 * (self._bytes - done) / done))

    def _blocks(self) -> Iterator[tuple[bytes, Rows | None]]:
        """Each block, with its rows if they could be read in bulk."""
        if self._bytes < BULK_BYTES:
            return ((self._checked(block), None) for block in self._text.blocks())
        from saracura.formats.arff.bulk import BulkReader

        bulk = BulkReader(self._attributes, self.groups, self.is_sparse)
        return parse_ahead(bulk.read, map(self._checked, self._text.blocks(bulk.block_scale)))

    def _checked(self, block: bytes) -> bytes:
        # A sparse row of two bytes may stand for many cells.
        limits.check_table(count(block, "{") if b"{" in block else 0, self._width)
        return block


def _sparse_columns(parts: list[Rows], attributes: Sequence[Attribute]) -> dict[int, Column]:
    """Deal the entries, which come a block of rows at a time, out to their attributes."""
    width, length = len(attributes), sum(len(part.weights) for part in parts)
    totals = sum(
        (np.bincount(part.entries[1], minlength=width) for part in parts if part.entries), np.zeros(width, int)
    )
    starts = np.concatenate(([0], np.cumsum(totals)))
    rows = np.empty(starts[-1], np.int32)
    values = np.empty(starts[-1], np.float64 if any(each.is_numeric for each in attributes) else np.int32)
    free, first_row = starts[:-1].copy(), 0
    for part in parts:
        assert part.entries
        row_indices, indices, stored = part.entries
        counts = np.bincount(indices, minlength=width)
        targets = np.arange(len(row_indices)) + np.repeat(free - (np.cumsum(counts) - counts), counts)
        rows[targets], values[targets] = row_indices + first_row, stored
        free += counts
        first_row += len(part.weights)
        part.entries = None
    return {
        j: SparseColumn(length, rows[start:end], values[start:end].astype(each.dtype, copy=False))
        for j, (each, start, end) in enumerate(zip(attributes, starts, starts[1:], strict=False))
        if not each.is_string
    }
