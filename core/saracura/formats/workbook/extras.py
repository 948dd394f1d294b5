"""What a workbook holds besides the values of one sheet."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from python_calamine import CalamineError, CalamineWorkbook

from saracura.formats.workbook.xml_parts import check_size
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message
from saracura.runtime.phrases import quote_names

_FORMATTING = Message("its formatting")
_BY_TAG = {
    b"f": Message("its formulas"),
    b"mergeCell": _FORMATTING,
    b"conditionalFormatting": _FORMATTING,
    b"rPr": _FORMATTING,
    b"dataValidation": Message("its rules for valid values"),
    b"hyperlink": Message("its links"),
    b"definedName": Message("its named ranges"),
    b"headerFooter": Message("its page headers and footers"),
}
_TAG = re.compile(rb"<(?:\w+:)?(%s)[ >]" % b"|".join(_BY_TAG))
_BY_PART = {
    r"xl/(?:comments|threadedComments/)": Message("its notes on cells"),
    r"xl/(?:charts/|media/|drawings/drawing)": Message("its charts and pictures"),
    r"xl/pivotTables/": Message("its pivot tables"),
    r"xl/tables/": _FORMATTING,
    r"xl/vbaProject": Message("its macros"),
}
_FIRST_SHEET, _STYLES = "xl/worksheets/sheet1.xml", "xl/styles.xml"


@dataclass(frozen=True)
class WorkbookSummary:
    sheets: list[str]
    """The names of all, hidden ones and charts included."""
    features: list[str]
    """A phrase for each kind of thing that is no value of a cell."""
    is_written_by_us: bool = False

    def describe_sheets(self, besides: str | None = None) -> str:
        names = [name for name in self.sheets if name != besides]
        return Message("the sheet {names}", "the sheets {names}", count=len(names), names=quote_names(names, 6))


def survey_workbook(path: Path) -> WorkbookSummary:
    with _opened(path) as book:
        sheets = list(book.sheet_names)
        if not zipfile.is_zipfile(path) or "xl/workbook.xml" not in (parts := _list_parts(path)):
            return WorkbookSummary(sheets, [Message("any formulas and formatting")])
        with zipfile.ZipFile(path) as archive:
            features = [
                _BY_TAG[tag]
                for part in parts
                if re.fullmatch(r"xl/(?:worksheets/[^/]+|workbook|sharedStrings)\.xml", part)
                for tag in _find_tags(archive, part)
            ]
            features += [what for start, what in _BY_PART.items() if any(re.match(start, part) for part in parts)]
            is_ours = sheets == ["Data"] and _is_written_by_us(archive)
            if not is_ours and _count_styles(archive, "cellXfs") > 1:
                features.append(_FORMATTING)
    return WorkbookSummary(sheets, list(dict.fromkeys(features)), is_ours)


def read_rows(path: Path, sheet: str) -> Iterator[list[str]]:
    """The cells of a sheet as text, from its first row and column."""
    with _opened(path) as book:
        rows = book.get_sheet_by_name(sheet, load_merged_cells=False).to_python(skip_empty_area=False)
    return (list(map(str, row)) for row in rows)


@contextmanager
def _opened(path: Path) -> Iterator[CalamineWorkbook]:
    try:
        check_size(path)
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            yield book
    except (CalamineError, zipfile.BadZipFile, zlib.error, ElementTree.ParseError, RuntimeError) as error:
        raise SaracuraError(Message("It is not a workbook, or it is damaged.")) from error


def _list_parts(path: Path) -> list[str]:
    with zipfile.ZipFile(path) as archive:
        return archive.namelist()


def _find_tags(archive: zipfile.ZipFile, part: str) -> list[bytes]:
    found, block = set(), b""
    with archive.open(part) as file:
        while more := file.read(2**20):
            block = block[-100:] + more
            found.update(_TAG.findall(block))
    return [tag for tag in _BY_TAG if tag in found]


def _count_styles(archive: zipfile.ZipFile, kind: str) -> int:
    if _STYLES not in archive.namelist():
        return 0
    return len(ElementTree.fromstring(archive.read(_STYLES)).findall(f"{{*}}{kind}/*"))


def _is_written_by_us(archive: zipfile.ZipFile) -> bool:
    """Saracura freezes the row of names, sets it in bold and shares no strings. A spreadsheet's save shares them."""
    if "xl/sharedStrings.xml" in archive.namelist() or _FIRST_SHEET not in archive.namelist():
        return False
    with archive.open(_FIRST_SHEET) as sheet:
        is_frozen = b'<pane ySplit="1" topLeftCell="A2"' in sheet.read(4096)
    return is_frozen and [_count_styles(archive, kind) for kind in ("fonts", "fills", "borders")] == [2, 2, 1]
