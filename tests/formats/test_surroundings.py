"""What stands above, below and beside a table is left out with a note, and real rows never are."""

import re
import zipfile
from pathlib import Path

import pytest
import xlsxwriter

from saracura import formats

WORKBOOKS = Path(__file__).parent / "workbooks"
MARKS = "name,a,b\nAna,1,2\nBia,2,3\nCid,6,4\n"


def lines(reading):
    data = reading.data
    rows = [[data.text(i, j) or "?" for j in range(len(data.attributes))] for i in range(len(data))]
    return [",".join(row) for row in [[each.name for each in data.attributes], *rows]]


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (MARKS + "Média,3,3\nDesvio padrão,2.6,1\nMax,6,4\n", "3 rows below"),
        (MARKS + "\nAverage of the year,7,7\n", "1 row below"),
        (MARKS + ",,\n,9,9\n", "1 row below"),
        (MARKS + "\ngroup,size\nx,3\ny,4\n", "3 rows below"),
        (MARKS + "\nSummary\ngroup,low,high,size\nx,1,2,3\n", "3 rows below"),
        (MARKS + "\ngroup,size\nx,3\n\nyear,size\n2020,4\n", "4 rows below"),
        (MARKS.replace("\n", "\ntext,s,°C\n", 1), "units"),
        ("key,value\nrate,100\ngain,2\n\n" + MARKS, "3 rows above"),
        ("name,a,b,,\nAna,1,2,,check this\nBia,2,3,,\nCid,6,4,,\n", "column 5 ('check this')"),
        ("name,a,b,,check this\nAna,1,2,,\nBia,2,3,,\nCid,6,4,,\n", "column 5 ('check this')"),
        (MARKS.replace("\n", "\n,-,-\n", 1), "units"),
        (MARKS.replace("\n", "\n,cm,cm\n", 1), "units"),
        (MARKS.replace("\n", "\n(text),(cm),(kg)\n", 1), "units"),
    ],
)
def test_what_is_left_out_is_told(content, said):
    reading = formats.load_text(content)
    assert lines(reading) == MARKS.splitlines()
    assert said in " ".join(reading.notes)


@pytest.mark.parametrize(
    "content",
    [
        MARKS.replace("\n", "\nEva,absent,absent\n", 1),
        MARKS.replace("\n", "\nEva,ill,away\n", 1),
        "a,b\nabsent,absent\n1,2\n3,4\n5,6\n",
        MARKS + "Max,6,4\n",
        MARKS + "Media,4,9\n",
        MARKS + "\nEva,absent,absent\nGil,1,1\n",
        MARKS + "\nEva,3,3\n",
        "a,b,c\n1,2,x\n3,4,y\n2,3,?\n",
        "sex,n\nF,1\nTotal,1\nM,2\nTotal,4\n",
        "v,y\n192.168.100.200,a\n10.100.100.100,b\n",
    ],
)
def test_real_rows_are_kept(content):
    assert lines(formats.load_text(content)) == content.split()


@pytest.mark.parametrize(
    "content", ['"x" "y"\n"g1" 1.5 "a"\n"g2" NA "b"\n', "x\ty\ng1\t1.5\ta\ng2\tNA\tb\n", "x;y\ng1;1,5;a\ng2;NA;b\n"]
)
def test_rows_that_r_has_named(content):
    reading = formats.load_text(content)
    assert lines(reading) == ["column1,x,y", "g1,1.5,a", "g2,?,b"]
    assert "row's name" in reading.notes[0]


@pytest.mark.parametrize("content", [MARKS.replace("\n", "\nEva,-,-\n", 1), "a,b\n-,-\n1,2\n3,-\n5,6\n"])
def test_dashes_that_stand_for_gaps_leave_their_row(content):
    assert lines(formats.load_text(content)) == content.replace("-", "?").split()


def test_an_unnamed_column_is_kept_if_it_is_full_or_asked_for():
    assert lines(formats.load_text("a,b,\n1,2,x\n3,4,y\n"))[1] == "1,2,x"
    asked = formats.ReadOptions(types={"column3": "nominal"})
    assert lines(formats.load_text("a,b,\n1,2,x\n3,4,\n5,6,\n", asked))[1] == "1,2,x"


def test_the_total_of_a_large_file():
    reading = formats.load_text("name,a\n" + "someone,2\n" * 20_000 + "Total,40000\n")
    assert (len(reading.data), reading.notes) == (20_000, ("1 row below the table ('Total') was left out.",))


def test_merged_cells(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "b.xlsx") as book:
        sheet = book.add_worksheet()
        for cells, text in {"A1:A2": "group", "B1:C1": "Marks", "A3:A4": "G1", "A5:A6": "G2"}.items():
            sheet.merge_range(cells, text)
        for i, row in enumerate([["p1", "p2"], [1, 2], [3, 4], [5, 6], [7, 8]], 1):
            sheet.write_row(i, 1, row)
    reading = formats.load(tmp_path / "b.xlsx")
    assert lines(reading) == ["group,Marks p1,Marks p2", "G1,1,2", "G1,3,4", "G2,5,6", "G2,7,8"]
    assert len(reading.notes) == 2


@pytest.mark.parametrize("name", ["trees.xls", "trees.ods"])
def test_other_workbooks(name):
    assert lines(formats.load(WORKBOOKS / name)) == [
        "plot,height,seen,alive",
        "São Brás,2.5,2023-04-03,TRUE",
        "São Brás,?,2023-04-25,FALSE",
        "North,7,2024-02-29,TRUE",
    ]


def test_merged_cells_of_an_ods(tmp_path):
    def row(*cells, more=""):
        return f"<table:table-row {more}>{''.join(cells)}</table:table-row>"

    def cell(text, more=""):
        return f'<table:table-cell office:value-type="string" {more}><text:p>{text}</text:p></table:table-cell>'

    margin, covered = '<table:table-cell table:number-columns-repeated="2"/>', "<table:covered-table-cell/>"
    rows = [
        row("<table:table-cell/>", more='table:number-rows-repeated="2"'),
        row(margin, cell("group"), cell("mark")),
        row(margin, cell("G1", 'table:number-rows-spanned="2"'), cell(1)),
        row(margin, covered, cell(2)),
        row(margin, "<table:table-cell/>", cell(3)),
    ]
    sheets = {"Cover": row(cell("Marks", 'table:number-rows-spanned="9"')), "Rows": "".join(rows)}
    tables = "".join(f'<table:table table:name="{name}">{body}</table:table>' for name, body in sheets.items())
    with zipfile.ZipFile(WORKBOOKS / "trees.ods") as old, zipfile.ZipFile(tmp_path / "b.ods", "w") as new:
        for name in old.namelist():
            content = old.read(name)
            new.writestr(name, re.sub(b"(?s)<table:table .*</table:table>", tables.encode(), content))
    assert lines(formats.load(tmp_path / "b.ods")) == ["group,mark", "G1,1", "G1,2", "?,3"]
