"""The cells of an xls or xlsb workbook that show percentages, by Microsoft's [MS-XLS], [MS-CFB] and [MS-XLSB]."""

import struct
import zipfile
from collections.abc import Iterator

import numpy as np

from saracura.formats.workbook_formats import find_percent_styles
from saracura.formats.workbook_xml import find_part
from saracura.runtime.arrays import Bools, Ints

COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_LAST_SECTOR = 0xFFFFFFFA

_XLS_BEGIN, _XLS_END, _XLS_SHEET, _XLS_FORMAT, _XLS_STYLE, _XLS_NUMBER_RUN = 0x809, 0xA, 0x85, 0x41E, 0xE0, 0xBD
_XLS_NUMBERS = {0x203, 0x27E, 0x6}  # a double, a packed number, a formula
_XLSB_ROW, _XLSB_FORMAT, _XLSB_STYLE, _XLSB_SHEET, _XLSB_CELL_STYLES = 0, 44, 47, 156, 617
_XLSB_CELLS, _XLSB_NEXT_CELLS = frozenset(range(1, 12)), frozenset(range(12, 19))
"""Records that give their column, and short ones that follow the cell before."""


def mark_in_xls(file: bytes, sheet: int, marks: Bools) -> None:
    """Set `marks` where the sheet with this index has a number in a percent format."""
    book = _read_workbook_stream(file)
    has_unicode = book[4:6] == b"\x00\x06"  # since Excel 97
    starts, formats, codes = [], [], {}
    for kind, start, end in _walk_xls(book, 0):
        if kind == _XLS_SHEET:
            starts.append(struct.unpack_from("<I", book, start)[0])
        elif kind == _XLS_STYLE:
            formats.append(struct.unpack_from("<H", book, start + 2)[0])
        elif kind == _XLS_FORMAT:
            encoding = "utf-16-le" if has_unicode and book[start + 4] & 1 else "latin-1"
            code = book[start + (5 if has_unicode else 3) : end].decode(encoding, "replace")
            codes[struct.unpack_from("<H", book, start)[0]] = code
    styles, (height, width) = find_percent_styles(formats, codes), marks.shape
    unpack = struct.Struct("<HHH").unpack_from
    for kind, start, end in _walk_xls(book, starts[sheet]) if styles else ():
        if kind in _XLS_NUMBERS:
            row, column, style = unpack(book, start)
            if style in styles and row < height and column < width:
                marks[row, column] = True
        elif kind == _XLS_NUMBER_RUN:
            row, first, _ = unpack(book, start)
            for column, (style,) in enumerate(struct.iter_unpack("<H4x", book[start + 4 : end - 2]), first):
                if style in styles and row < height and column < width:
                    marks[row, column] = True


def mark_in_xlsb(archive: zipfile.ZipFile, sheet: int, marks: Bools) -> None:
    """Set `marks` where the sheet with this index has a cell in a percent format."""
    part = archive.read("xl/styles.bin") if "xl/styles.bin" in archive.namelist() else b""
    formats: list[int] = []
    codes = {}
    for kind, start in _walk_xlsb(part):
        if kind == _XLSB_FORMAT:
            codes[struct.unpack_from("<H", part, start)[0]] = _read_string(part, start + 2)
        elif kind == _XLSB_CELL_STYLES:
            formats.clear()  # those before were named styles
        elif kind == _XLSB_STYLE:
            formats.append(struct.unpack_from("<H", part, start + 2)[0])
    if not (styles := find_percent_styles(formats, codes)):
        return
    part = archive.read("xl/workbook.bin")
    links = [_read_string(part, start + 8) for kind, start in _walk_xlsb(part) if kind == _XLSB_SHEET]
    part = archive.read(find_part(archive, "workbook.bin", links[sheet]))
    row, column, (height, width) = 0, -1, marks.shape
    unpack = struct.Struct("<IH").unpack_from
    for kind, start in _walk_xlsb(part):
        if kind in _XLSB_CELLS:
            column, style = unpack(part, start)
        elif kind in _XLSB_NEXT_CELLS:
            column, style = column + 1, unpack(part, start - 4)[1]
        else:
            if kind == _XLSB_ROW:
                row, column = unpack(part, start)[0], -1
            continue
        if style in styles and row < height and column < width:
            marks[row, column] = True


def _walk_xls(book: bytes, end: int) -> Iterator[tuple[int, int, int]]:
    """The type, start and end of each record of the workbook's header or of a sheet, but not of a chart in it."""
    depth, unpack, size = 0, struct.Struct("<HH").unpack_from, len(book)
    while end + 4 <= size:
        kind, length = unpack(book, end)
        end += 4 + length
        if kind == _XLS_BEGIN:
            depth += 1
        elif kind == _XLS_END and (depth := depth - 1) <= 0:
            return
        elif depth == 1:
            yield kind, end - length, end


def _walk_xlsb(part: bytes) -> Iterator[tuple[int, int]]:
    """The type and start of each record. Type and length take seven bits from each of their bytes."""
    start, size = 0, len(part)
    while start < size:
        kind = part[start]
        if kind > 127:
            start += 1
            kind += (part[start] - 1) << 7
        length, shift = part[start + 1], 7
        start += 2
        while length >> shift and shift < 28:
            length += (part[start] - 1) << shift
            start, shift = start + 1, shift + 7
        yield kind, start
        start += length


def _read_string(part: bytes, start: int) -> str:
    length = struct.unpack_from("<i", part, start)[0]
    return part[start + 4 : start + 4 + 2 * length].decode("utf-16-le", "replace")


def _read_workbook_stream(file: bytes) -> bytes:
    """An xls file is a small file system, in which a table links each sector to the next."""
    shift, directory, small_limit, small_table, more = struct.unpack_from("<H16xI4xII4xI", file, 30)
    size = 1 << shift
    sectors = file[size:]
    places = np.frombuffer(file, "<u4", 109, 76).tolist()
    for _ in range(len(file) // size):
        if more >= _LAST_SECTOR:
            break
        *listed, more = np.frombuffer(sectors, "<u4", size // 4, more * size).tolist()
        places += listed
    places = [place for place in places[: len(file) // size] if place < _LAST_SECTOR]
    table = np.frombuffer(b"".join(sectors[place * size : (place + 1) * size] for place in places), "<u4")
    entries = list(struct.iter_unpack("<64sH50xII4x", _join_sectors(sectors, size, table, directory)))
    streams = {name[: max(0, n - 2)].decode("utf-16-le", "replace").lower(): rest for name, n, *rest in entries[::-1]}
    first, length = streams.get("workbook") or streams["book"]
    if length >= small_limit:
        return _join_sectors(sectors, size, table, first)[:length]
    # Short streams lie in sectors of 64 bytes, inside the stream of the first entry.
    small = np.frombuffer(_join_sectors(sectors, size, table, small_table), "<u4")
    return _join_sectors(_join_sectors(sectors, size, table, entries[0][2]), 64, small, first)[:length]


def _join_sectors(sectors: bytes, size: int, table: Ints, place: int) -> bytes:
    pieces: list[bytes] = []
    while place < len(table) and len(pieces) * size < len(sectors):
        pieces.append(sectors[place * size : (place + 1) * size])
        place = int(table[place])
    return b"".join(pieces)
