"""What calamine does not tell of a workbook: a sheet's size before it is read, and the merged cells of an ods."""

import io
import re
import zipfile
from pathlib import Path
from typing import IO
from xml.etree import ElementTree

from saracura.formats import limits

Merged = tuple[tuple[int, int], tuple[int, int]]
"""The row and column of a merged cell's first corner, and of its last."""

_LAST_CELL = re.compile(rb'<(?:\w+:)?dimension ref="\w+:([A-Z]{1,3})(\d+)"')
_FILLED_CELL = re.compile(
    rb'<(?:\w+:)?c [^>]*?\br="([A-Z]{1,3})(\d+)"[^>]*(?<!/)>|<c r="([A-Z]{1,3})(\d+)"[^>]*(?<!/)>'
)
_SPANS_ROWS = re.compile(rb"""number-rows-spanned=["'](?!1["'])""")
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


def merged_in_ods(path: Path, sheet: str) -> list[Merged]:
    """The cells that span several rows."""
    with zipfile.ZipFile(path) as archive:
        content = archive.read("content.xml")
    if not _SPANS_ROWS.search(content):
        return []
    found, top, is_wanted = [], 0, False
    for event, element in ElementTree.iterparse(io.BytesIO(content), ("start", "end")):
        if event == "start" and element.tag == f"{_TABLE}table":
            is_wanted = element.get(f"{_TABLE}name") == sheet
        elif event == "end" and element.tag == f"{_TABLE}table-row":
            left = 0
            for cell in element if is_wanted else ():
                if (span := _number(cell, "rows-spanned")) > 1:
                    found.append(((top, left), (top + span - 1, left + _number(cell, "columns-spanned") - 1)))
                left += _number(cell, "columns-repeated")
            top += _number(element, "rows-repeated") * is_wanted
            element.clear()
    return found


def _number(element: ElementTree.Element, what: str) -> int:
    text = element.get(f"{_TABLE}number-{what}", "")
    return int(text) if text.isdecimal() and len(text) < 10 else 1


def find_part(archive: zipfile.ZipFile, workbook: str, link: str) -> str:
    """The name in the archive of the part to which a workbook's part links under this id."""
    links = ElementTree.fromstring(archive.read(f"xl/_rels/{workbook}.rels"))
    target = {each.get("Id"): each.get("Target", "") for each in links}[link]
    name = target.lstrip("/") if target.startswith(("/", "xl/")) else f"xl/{target}"
    return {each.lower(): each for each in archive.namelist()}[name.lower()]


def check_size(path: Path) -> None:
    """Refuse a sheet that is too large, since calamine allocates the whole rectangle between its corners and
    cannot fail gently.
    """
    if not zipfile.is_zipfile(path):
        return
    with zipfile.ZipFile(path) as archive:
        size = sum(each.file_size for each in archive.infolist())
        limits.check_unpacked(size, path.stat().st_size, limits.MAX_WORKBOOK_BYTES)
        for name in archive.namelist():
            if re.fullmatch(r"xl/worksheets/[^/]+\.xml", name):
                with archive.open(name) as sheet:
                    limits.check_table(*_extent(sheet), limits.MAX_SHEET_CELLS)


def _extent(sheet: IO[bytes]) -> tuple[int, int]:
    """The rows and columns up to a sheet's last value. The stated extent also covers cells that are only styled."""
    rows = columns = 0
    block = sheet.read(2**20)
    stated = _LAST_CELL.search(block)
    if len(block) == 2**20 and stated and int(stated[2]) * column_number(stated[1]) <= limits.MAX_SHEET_CELLS:
        return 0, 0
    while block:
        for cell in _FILLED_CELL.finditer(block):
            rows = max(rows, int(cell[2] or cell[4]))
            columns = max(columns, column_number(cell[1] or cell[3]))
        block = block[-100:] + more if (more := sheet.read(2**20)) else b""
    return rows, columns


def column_number(letters: bytes) -> int:
    return sum((letter - ord("@")) * 26**power for power, letter in enumerate(reversed(letters)))
