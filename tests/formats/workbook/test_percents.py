"""A cell that shows 17% is 17 in every kind of workbook, as it is in a CSV file."""

import re
import zipfile
from pathlib import Path

import pytest
import xlsxwriter

from saracura import formats
from saracura.formats import ReadOptions

WORKBOOKS = Path(__file__).parents[1] / "workbooks"


def columns(data):
    return {each.name: [data.text(i, j) for i in range(len(data))] for j, each in enumerate(data.attributes)}


def write(path, values, code):
    with xlsxwriter.Workbook(path) as book:
        sheet, style = book.add_worksheet(), book.add_format({"num_format": code})
        sheet.write_row(0, 0, ["n", "rate"])
        sheet.write_column(1, 0, [0.5] * len(values))
        sheet.write_column(1, 1, values, style)
    return path


def rewrite(source, target, part, change):
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(target, "w") as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name).decode()) if name == part else old.read(name))
    return target


@pytest.mark.parametrize("name", sorted(each.name for each in WORKBOOKS.glob("percents*")))
def test_each_kind_of_workbook(name):
    """Written by SheetJS, xlwt and odfpy. The formats of `literal` only append a sign."""
    assert columns(formats.load(WORKBOOKS / name, ReadOptions(sheet="Rates")).data) == {
        "share": ["7", "17", "-57.5", "110"],
        "mixed": ["12.5", "50", "45", "3"],
        "literal": ["5", "6", "7", "8"],
        "gaps": ["29", None, "100", "58"],
    }
    assert columns(formats.load(WORKBOOKS / name).data) == {"a": ["0.25", "0.75"], "b": ["50", "150"]}


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        *((code, "7") for code in (9, 10, "0.0%", "#,##0.0 %", '0%;[Red]-0%;"-"', '"up "0%', "[$-416]0%", "0%_)")),
        *((code, "0.07") for code in ('0.00"%"', r"0.00\%", "0.00_%", "0.00*%", "[$%-409]0.00", '0.00" %;"', "0.00")),
    ],
)
def test_formats(tmp_path, code, expected):
    data = formats.load(write(tmp_path / "t.xlsx", [0.07, 0.07], code)).data
    assert columns(data) == {"n": ["0.5"] * 2, "rate": [expected] * 2}


@pytest.mark.parametrize("types", [{}, {"rate": "nominal"}])
def test_a_workbook_is_read_as_its_csv(tmp_path, types):
    texts = [f"{i / 100:g}" for i in range(-500, 12_000, 7)]
    path = write(tmp_path / "t.xlsx", [float(f"{text}e-2") for text in texts], "0.00%")
    options = ReadOptions(types=types)
    book = formats.load(path, options)
    text = formats.load_text("n,rate\n" + "".join(f"0.5,{text}%\n" for text in texts), options)
    assert (book.data.attributes, book.notes) == (text.data.attributes, text.notes)
    assert book.data.column(1).tolist() == text.data.column(1).tolist()


def test_a_formulas_noise_is_dropped(tmp_path):
    data = formats.load(write(tmp_path / "t.xlsx", [0.1 + 0.7, 0, 1.5e-7], "0%")).data
    assert data.column(1).tolist() == [80, 0, 1.5e-5]


@pytest.mark.parametrize(
    "change",
    [
        lambda xml: re.sub(r' r="\w+"', "", xml),
        lambda xml: re.sub(r'( r="\w+")( s="\d+")', r"\2\1", xml),
        lambda xml: re.sub(r"<(/?)(?=\w)", r"<\1x:", xml).replace("xmlns=", "xmlns:x="),
    ],
    ids=["no addresses", "style first", "prefixes"],
)
def test_sheets_that_other_programs_spell_otherwise(tmp_path, change):
    usual = write(tmp_path / "a.xlsx", [0.07, 0.5], "0%")
    data = formats.load(rewrite(usual, tmp_path / "b.xlsx", "xl/worksheets/sheet1.xml", change)).data
    assert columns(data) == {"n": ["0.5", "0.5"], "rate": ["7", "50"]}


def test_an_ods_with_repeated_rows_and_cells(tmp_path):
    def cell(kind, value, count=1):
        repeated = f'table:number-columns-repeated="{count}"'
        return f'<table:table-cell {repeated} office:value-type="{kind}" office:value="{value}"/>'

    def row(cells, count=1):
        return f'<table:table-row table:number-rows-repeated="{count}">{cells}</table:table-row>'

    names = "".join(
        f'<table:table-cell office:value-type="string"><text:p>{name}</text:p></table:table-cell>' for name in "abc"
    )
    rows = row("<table:table-cell/>", 2) + row(names) + row(cell("float", 0.5) + cell("percentage", 0.07, 2), 2)
    rows += row(cell("float", 0.25, 2) + cell("percentage", 0.25))
    table = f'<table:table table:name="t">{rows}</table:table>'
    path = rewrite(
        WORKBOOKS / "percents.ods",
        tmp_path / "t.ods",
        "content.xml",
        lambda xml: re.sub(r"(?s)<table:table .*</table:table>", table, xml),
    )
    expected = {"a": ["0.5", "0.5", "0.25"], "b": ["7", "7", "0.25"], "c": ["7", "7", "25"]}
    assert columns(formats.load(path).data) == expected
