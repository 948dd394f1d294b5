"""Writing an Excel workbook, in which every text is a text cell and so never a formula."""

import math
from datetime import datetime, timedelta
from typing import IO, Any

import numpy as np

from saracura.compute.jobs import progress
from saracura.data import Attribute, Dataset, Kind
from saracura.formats.delimited.writer import with_weight_column
from saracura.formats.inference.spellings import guard_formula
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message
from saracura.runtime.numbers import format_exact

_ROWS, _COLUMNS, _CHARACTERS = 1_048_575, 16_384, 32_767
_EPOCH = datetime(1970, 1, 1)
_EXCEL_DATES = range(-2_203_891_200_000, 253_402_300_800_000)
"""From March 1900 to the end of 9999, in milliseconds."""


class _Exact(float):
    """XlsxWriter prints 16 digits, and some numbers need 17."""

    def __format__(self, _: str) -> str:
        return format_exact(self)


def write_workbook(data: Dataset, file: IO[bytes]) -> None:
    import xlsxwriter

    data = with_weight_column(data)
    if len(data) > _ROWS or len(data.attributes) > _COLUMNS:
        raise SaracuraError(
            Message(
                "A sheet holds {rows:,} rows and {columns:,} columns at most. Save as CSV or ARFF.",
                rows=_ROWS,
                columns=_COLUMNS,
            )
        )
    book = xlsxwriter.Workbook(file, {"constant_memory": True, "use_zip64": True})
    sheet, bold = book.add_worksheet("Data"), book.add_format({"bold": True})
    day, moment = (book.add_format({"num_format": form}) for form in ("yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss"))
    sheet.freeze_panes(1, 0)

    def write(row: int, j: int, attribute: Attribute, value: Any) -> None:
        if attribute.kind is Kind.DATE and int(value) in _EXCEL_DATES:
            sheet.write_datetime(row, j, _EPOCH + timedelta(milliseconds=value), moment if value % 86_400_000 else day)
        elif attribute.kind is Kind.NUMERIC and math.isfinite(value):
            sheet.write_number(row, j, _Exact(value))
        else:
            sheet.write_string(
                row, j, _kept(attribute.text(value) or "") if not attribute.is_numeric else attribute.text(value)
            )

    for j, attribute in enumerate(data.attributes):
        sheet.set_column(j, j, min(40, max(19 if attribute.kind is Kind.DATE else 10, len(attribute.name) + 2)))
        sheet.write_string(0, j, _kept(attribute.name), bold)
    step = max(1, 100_000 // len(data.attributes))
    for start in range(0, len(data), step):
        progress(Message("Saving"), start, len(data))
        rows = np.arange(start, min(start + step, len(data)))
        columns = [data.cells(j, rows).tolist() for j in range(len(data.attributes))]
        for row, values in enumerate(zip(*columns, strict=True), start + 1):
            known = [
                (j, a, v)
                for j, (a, v) in enumerate(zip(data.attributes, values, strict=True))
                if v == v and v != a.missing_value
            ]
            for cell in known:
                write(row, *cell)
            if not known:
                sheet.write_string(row, 0, "?")  # an empty row would not count as one
    try:
        book.close()
    except xlsxwriter.exceptions.FileCreateError as error:
        raise error.args[0] from error


def _kept(text: str) -> str:
    if len(text) >= _CHARACTERS:
        raise SaracuraError(
            Message(
                "A sheet's cell holds {characters:,} characters at most. Save as CSV or ARFF.", characters=_CHARACTERS
            )
        )
    # XlsxWriter takes <r>…</r> for its own markup, and a leading space is trimmed in reading.
    if text.startswith("<r>"):
        return " " + text
    return text if text.startswith(("=", "+", "-", "@")) else guard_formula(text)
