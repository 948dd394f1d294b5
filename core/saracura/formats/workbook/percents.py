"""Cells that show percentages. A workbook stores 17% as 0.17, and calamine tells nothing of a cell's format."""

import re
import struct
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any
from xml.etree import ElementTree

import numpy as np
import polars as pl

from saracura.formats.workbook.binary_parts import COMPOUND_FILE, mark_in_xls, mark_in_xlsb
from saracura.formats.workbook.number_formats import find_percent_styles
from saracura.formats.workbook.xml_parts import column_number, find_part
from saracura.runtime.arrays import Bools, Floats
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message

_BLOCK_BYTES = 2**22
# A cell that does not start with its address, as it does when a spreadsheet writes it.
_UNUSUAL_CELL = r'<\w+:c[\s/>]|<c(?:[/>\t\r\n]| (?:[^r]|r[^=]|r=[^"]|r="[^A-Z]))'
_STYLE = "{urn:oasis:names:tc:opendocument:xmlns:style:1.0}"
_ODS_PERCENT = r"""office:value-type=["']percentage"""


class Percent(float):
    """The number before a percent sign: 17 for 17%."""

    __slots__ = ()


def scale_percents(rows: list[list[Any]], path: Path, sheet: int) -> None:
    """In the rows of the sheet with this index, turn each number that is shown as a percentage into a `Percent`."""
    marks = np.zeros((len(rows), len(rows[0]) if rows else 0), bool)
    try:
        _mark(path, sheet, marks)
    except (LookupError, ValueError, struct.error) as error:
        raise SaracuraError(
            Message("The workbook's number formats are damaged. Save it again from a spreadsheet.")
        ) from error
    for j in np.flatnonzero(marks.any(axis=0)).tolist():
        marked = [row for i in np.flatnonzero(marks[:, j]).tolist() if type((row := rows[i])[j]) in (float, int)]
        values = _to_percent(np.array([row[j] for row in marked], np.float64))
        for row, value in zip(marked, map(Percent, values.tolist()), strict=True):
            row[j] = value


def _to_percent(shares: Floats) -> Floats:
    """A hundred times each, to the 15 digits of a spreadsheet, since 0.07 * 100 is not quite 7."""
    with np.errstate(all="ignore"):
        decimals = 12 - np.floor(np.log10(np.abs(shares)))
        rounded = np.round(shares * 10 ** (decimals + 2)) / 10**decimals
        # Only the powers of ten up to 1e22 are exact.
        return np.where((decimals >= 0) & (decimals <= 20), rounded, shares * 100)


def _mark(path: Path, sheet: int, marks: Bools) -> None:
    with path.open("rb") as file:
        if file.read(len(COMPOUND_FILE)) == COMPOUND_FILE:
            mark_in_xls(path.read_bytes(), sheet, marks)
            return
    with zipfile.ZipFile(path) as archive:
        parts = archive.namelist()
        if "xl/workbook.bin" in parts:
            mark_in_xlsb(archive, sheet, marks)
        elif "xl/styles.xml" in parts:
            _mark_in_xlsx(archive, sheet, marks)
        elif "content.xml" in parts:
            _mark_in_ods(archive, sheet, marks)


def _mark_in_xlsx(archive: zipfile.ZipFile, sheet: int, marks: Bools) -> None:
    root = ElementTree.fromstring(archive.read("xl/styles.xml"))
    codes = {int(each.get("numFmtId", 0)): each.get("formatCode", "") for each in root.iterfind("{*}numFmts/*")}
    styles = find_percent_styles((int(each.get("numFmtId", 0)) for each in root.iterfind("{*}cellXfs/{*}xf")), codes)
    if not styles:
        return
    entry = ElementTree.fromstring(archive.read("xl/workbook.xml")).findall("{*}sheets/{*}sheet")[sheet]
    links = {name.rpartition("}")[2]: value for name, value in entry.items()}
    part = find_part(archive, "workbook.xml", links["id"])
    with archive.open(part) as file:
        # A cell that names no style has the first.
        if 0 not in styles and _mark_usual_cells(file, styles, marks):
            return
    with archive.open(part) as file:
        _mark_any_cells(file, styles, marks)


def _mark_usual_cells(file: IO[bytes], styles: set[int], marks: Bools) -> bool:
    """Search the sheet's text, which is many times quicker than parsing it. False if a cell is spelled otherwise."""
    wanted = rf"""<c r="[A-Z]+[0-9]+"[^>]*\ss=["'](?:{"|".join(map(str, styles))})["']"""
    for block in _read_blocks(file):
        if block.str.contains(_UNUSUAL_CELL).item():
            return False
        cells = block.str.extract_all(wanted).explode().drop_nulls()
        addresses = cells.str.slice(len('<c r="')).str.splitn('"', 2).struct[0]
        letters = addresses.str.strip_chars_end("0123456789")
        numbers = {each: column_number(each.encode()) for each in letters.unique()}
        if numbers:
            rows = addresses.str.slice(letters.str.len_bytes()).cast(pl.Int64, strict=False).fill_null(0).to_numpy() - 1
            columns = letters.replace_strict(numbers).to_numpy() - 1
            is_inside = (rows >= 0) & (rows < marks.shape[0]) & (columns < marks.shape[1])
            marks[rows[is_inside], columns[is_inside]] = True
    return True


def _mark_any_cells(file: IO[bytes], styles: set[int], marks: Bools) -> None:
    """A row or a cell with no address follows the one before it."""
    row = 0
    for _, element in ElementTree.iterparse(file):
        if element.tag.rpartition("}")[2] != "row":
            continue
        row, column = int(element.get("r", row + 1)), 0
        for cell in element:
            if address := re.fullmatch("([A-Z]+)([0-9]+)", cell.get("r", "").upper()):
                row, column = int(address[2]), column_number(address[1].encode())
            else:
                column += 1
            if int(cell.get("s") or 0) in styles:
                marks[row - 1 : row, column - 1 : column] = True
        element.clear()


def _mark_in_ods(archive: zipfile.ZipFile, sheet: int, marks: Bools) -> None:
    """Cells have no addresses, so those before them are counted. One tag may stand for many rows or cells."""
    styles = _find_ods_styles(archive)
    percent = "|".join([_ODS_PERCENT, *(f"""table:style-name=["']{pl.escape_regex(each)}["']""" for each in styles)])
    with archive.open("content.xml") as file:
        if not any(block.str.contains(percent).item() for block in _read_blocks(file)):
            return
        file.seek(0)
        tags = pl.concat(_find_ods_tags(block, percent) for block in _read_blocks(file))
    is_row, count = pl.col("is_row"), pl.col("count")
    rows, columns = (count * is_row).cum_sum(), (count * ~is_row).cum_sum()
    cells = (
        tags.filter(pl.col("is_table").cum_sum() == sheet + 1, ~pl.col("is_table"))
        .with_columns(
            top=pl.when(is_row).then(rows - count).forward_fill(),
            bottom=rows,
            right=columns - pl.when(is_row).then(columns).forward_fill(),
        )
        .filter("is_percent", ~is_row, pl.col("top") < len(marks))
        .select("top", "bottom", left=pl.col("right") - count, right="right")
    )
    for top, bottom, left, right in cells.iter_rows():
        marks[top:bottom, left:right] = True


def _find_ods_styles(archive: zipfile.ZipFile) -> list[str]:
    """The cell styles with a percent format. Some programs give a cell one of these and not the type `percentage`."""
    formats, styles = set(), {}
    for part in sorted({"styles.xml", "content.xml"}.intersection(archive.namelist()), reverse=True):
        with archive.open(part) as file:
            for _, element in ElementTree.iterparse(file, ("start",)):
                tag = element.tag.rpartition("}")[2]
                if tag == "body":
                    break
                if tag == "percentage-style":
                    formats.add(element.get(f"{_STYLE}name"))
                elif tag == "style" and (name := element.get(f"{_STYLE}data-style-name")):
                    styles[element.get(f"{_STYLE}name", "")] = name
    return [style for style, name in styles.items() if name in formats]


def _find_ods_tags(block: pl.Series, percent: str) -> pl.DataFrame:
    tags = block.str.extract_all(r"<table:(?:table|table-row|table-cell|covered-table-cell)(?:\s[^>]*|/)?>")
    tag = pl.first()
    is_row = tag.str.starts_with("<table:table-row")
    count = tag.str.extract(r"""table:number-(?:rows|columns)-repeated=["']([0-9]{1,9})["']""")
    return (
        tags.explode()
        .drop_nulls()
        .to_frame()
        .select(
            is_table=~(tag.str.starts_with("<table:table-") | tag.str.starts_with("<table:covered")),
            is_row=is_row,
            is_percent=tag.str.contains(percent),
            count=count.cast(pl.Int64).fill_null(1),
        )
    )


def _read_blocks(file: IO[bytes]) -> Iterator[pl.Series]:
    """XML in pieces of whole tags, each a series of one text."""
    rest = b""
    while more := file.read(_BLOCK_BYTES):
        block, end, rest = (rest + more).rpartition(b">")
        yield pl.Series([(block + end).decode(errors="replace")])
