"""Reading ARFF: the header, then the rows a block at a time."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np

from saracura.data import Attribute, Dataset, SparseColumn
from saracura.data.dataset import Column
from saracura.formats import limits
from saracura.formats.arff_header import Header, read_header
from saracura.formats.arff_rows import RowReader, Rows
from saracura.formats.options import Reading
from saracura.formats.text import Text, decoded
from saracura.runtime.arrays import Array

BULK_BYTES = 100_000
"""Below this, loading polars would take longer than it saves."""
_FIRST_ROW = re.compile(rb"^[ \t\r]*([^%\s])", re.MULTILINE)


def read_arff(text: Text, name: str, first_block: bool = False) -> Reading:
    header = read_header(text)
    attributes = list(header.attributes.values())
    parts = []
    for part in _parts(text, header, attributes):
        parts.append(part)
        if first_block and len(part.weights):
            break
    weights = np.concatenate([np.empty(0), *(part.weights for part in parts)])
    sparse = _sparse_columns(parts, attributes, len(weights)) if any(part.entries for part in parts) else {}
    columns = [sparse[j] if j in sparse else _joined(parts, j, each) for j, each in enumerate(attributes)]
    comment = "\n".join(header.comments)
    data = Dataset.build(attributes, columns, weights=weights, name=header.name or name, comment=comment)
    return Reading(data, notes=tuple(header.notes))


def _parts(text: Text, header: Header, attributes: list[Attribute]) -> Iterator[Rows]:
    reader, line, rows, entries = None, header.line, 0, 0
    for block in chain([header.rest.encode() + b"\n"], text.blocks()):
        if reader is None and (first := _FIRST_ROW.search(block)):
            reader = RowReader(attributes, sparse=first[1] == b"{")
        lines = int(np.count_nonzero(np.frombuffer(block, np.uint8) == ord("\n")))
        if reader:
            width = 1 + sum(each.is_string for each in attributes) if reader.is_sparse else len(attributes)
            limits.check_table(rows + len(re.findall(rb"(?m)^[ \t]*{", block)) if b"{" in block else rows, width)
            part = _in_bulk(block, reader) or reader.read(decoded(block, first_line=line), line)
            rows += len(part.weights)
            entries += len(part.entries[0]) if part.entries else 0
            # Judged by the share read so far, a table that is too large is refused at its first block.
            limits.check_table((rows + entries / width) * (text.size / text.stream.tell() if lines > 1 else 1), width)
            yield part
        line += lines
    header.notes += reader.notes.values() if reader else ()


def _in_bulk(block: bytes, reader: RowReader) -> Rows | None:
    if len(block) < BULK_BYTES:
        return None
    from saracura.formats import arff_bulk

    return arff_bulk.read(block, reader.attributes, reader.is_sparse)


def _joined(parts: list[Rows], j: int, attribute: Attribute) -> Array:
    pieces = [part.columns.pop(j) for part in parts if len(part.weights)]
    return pieces[0] if len(pieces) == 1 else np.concatenate([np.empty(0, attribute.dtype), *pieces])


def _sparse_columns(parts: list[Rows], attributes: Sequence[Attribute], length: int) -> dict[int, Column]:
    """Deal the entries, which come row by row, out to their attributes."""
    counts = [np.bincount(part.entries[1], minlength=len(attributes)) for part in parts if part.entries]
    starts = np.concatenate(([0], np.cumsum(np.sum(counts, axis=0))))
    rows, values = np.empty(starts[-1], np.int32), np.empty(starts[-1])
    free, first_row = starts[:-1].copy(), 0
    for part, count in zip(parts, counts, strict=True):
        assert part.entries
        places, indices, stored = part.entries
        # Numbers of 16 bits are sorted by counting.
        order = np.argsort(indices.astype(np.uint16) if len(attributes) < 2**16 else indices, kind="stable")
        targets = np.arange(len(order)) + np.repeat(free - (np.cumsum(count) - count), count)
        rows[targets], values[targets] = places[order] + first_row, stored[order]
        free += count
        first_row += len(part.weights)
        part.entries = None
    return {
        j: SparseColumn(length, rows[start:end], values[start:end].astype(each.dtype, copy=False))
        for j, (each, start, end) in enumerate(zip(attributes, starts, starts[1:], strict=False))
        if not each.is_string
    }
