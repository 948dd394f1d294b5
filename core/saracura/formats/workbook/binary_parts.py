"""The cells of an xls or xlsb workbook that show percentages. No library gives xlsb's formats: see [MS-XLSB]."""

import io
import struct
import zipfile
from collections.abc import Iterator

from saracura.formats.workbook.number_formats import find_percent_styles
from saracura.formats.workbook.xml_parts import find_part
from saracura.runtime.arrays import Bools

COMPOUND_FILE = b"\xd0\xcf\x11\xe0"

_XLSB_ROW, _XLSB_FORMAT, _XLSB_STYLE, _XLSB_SHEET, _XLSB_CELL_STYLES = 0, 44, 47, 156, 617
_XLSB_CELLS, _XLSB_NEXT_CELLS = frozenset(range(1, 12)), frozenset(range(12, 19))
"""Records that give their column, and short ones that follow the cell before."""


def mark_in_xls(file: bytes, sheet: int, marks: Bools) -> None:
    """Set `marks` where the sheet with this index has a cell in a percent format."""
    import xlrd

    try:
        with xlrd.open_workbook(
            file_contents=file, logfile=io.StringIO(), formatting_info=True, on_demand=True
        ) as book:
            codes = {key: each.format_str or "" for key, each in book.format_map.items()}
            if not (styles := find_percent_styles((each.format_key for each in book.xf_list), codes)):
                return
            cells = book.sheet_by_index(sheet)
            for row in range(min(cells.nrows, len(marks))):
                for column in range(min(cells.ncols, marks.shape[1])):
                    marks[row, column] = cells.cell_xf_index(row, column) in styles
    except (xlrd.XLRDError, xlrd.compdoc.CompDocError, AssertionError) as error:
        raise ValueError(error) from error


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
