"""Other files of the kinds that people save: layouts, numbers, dates, large files and workbooks."""

from datetime import date

import numpy as np
import polars as pl
import pytest
import xlsxwriter

from saracura import formats
from saracura.data import Kind
from saracura.formats import ReadOptions, text
from saracura.formats.delimited import reader
from saracura.formats.inference.column_typing import TypeInference
from saracura.runtime.errors import SaracuraError

TABLE = [["tree", "height", "age"], ["oak", "2.5", "3"], ["elm", "1200.25", "4"], ["oak", "0.5", "5"]]


def type_texts(name, texts):
    return TypeInference(ReadOptions()).columns({name: pl.Series(texts)})[0]


def cells(data):
    columns = range(len(data.attributes))
    return [[each.name for each in data.attributes], *([data.text(i, j) for j in columns] for i in range(len(data)))]


@pytest.mark.parametrize(
    "content",
    [
        "tree,height,age\roak,2.5,3\relm,1200.25,4\roak,0.5,5\r",
        'tree, height, age\n"oak", 2.5, 3\nelm , "1,200.25", 4\noak,.5,5',
        "tree|height|age\noak|2,5|3\nelm|1 200,25|4\noak|0,5|5\n",
        "tree  height age\noak   2.5    3\nelm 1200.25 4\noak 0.5 5\n",
        "Trees, by height\nMade in May\n\ntree;height;age\noak;2,5;3\nelm;1.200,25;4\noak;0,5;5\n",
        "# a, b, c\n# more\ntree,height,age\noak,2.5,3\nelm,1200.25,4\noak,0.5,5\n",
        "Site:,North,\nYear:,2020,\n,,\ntree,height,age\noak,2.5,3\nelm,1200.25,4\noak,0.5,5\n",
        ",,,\n,tree,height,age\n,oak,2.5,3\n,elm,1200.25,4\n,oak,0.5,5\n",
        "tree,height,age\n,(m),(years)\noak,2.5,3\nelm,1200.25,4\noak,0.5,5\n",
        "tree,height,age\n,m,\noak,2.5,3\nelm,1200.25,4\noak,0.5,5\n",
        "tree,height,age\noak,2.5,3,\nelm,1200.25,4,\noak,0.5,5,\n",
        "tree,height,age\noak,2.5,3\ntree,height,age\nelm,1200.25,4\noak,0.5,5\n",
        "tree,height,age\noak,2.5,3\nelm,1200.25,4\noak,0.5,5\nTotal,1203.25,12\n,,\nSource: us,,\n",
    ],
)
def test_one_table_in_many_layouts(content):
    assert cells(formats.load_text(content).data) == TABLE


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("peso\n1,5\n2,25\n", [["peso"], ["1.5"], ["2.25"]]),
        ("1,2\n3,4\n5,6\n", [["column1", "column2"], ["1", "2"], ["3", "4"], ["5", "6"]]),
        ("a,b\n1,2\n", [["a", "b"], ["1", "2"]]),
        ("1,5;2,5\n3,5;4,5\n", [["column1", "column2"], ["1.5", "2.5"], ["3.5", "4.5"]]),
        ("name\nAna Lu\nBo\n", [["name"], ["Ana Lu"], ["Bo"]]),
        ("land,2019,2020\nPeru,3,4\nMali,5,6\n", [["land", "2019", "2020"], ["Peru", "3", "4"], ["Mali", "5", "6"]]),
        ("y,n\nn,n\ny,y\n", [["column1", "column2"], ["y", "n"], ["n", "n"], ["y", "y"]]),
        ('"a","b"\n"r1",1,2\n"r2",3,4\n', [["column1", "a", "b"], ["r1", "1", "2"], ["r2", "3", "4"]]),
        ("a;b\n1.250;0.5\n3.400;1.75\n", [["a", "b"], ["1.25", "0.5"], ["3.4", "1.75"]]),
        ("a,b\n01/02/2023,12/25/2023\n", [["a", "b"], ["2023-01-02", "2023-12-25"]]),
        ('size,n\n5" disk,1\n3" disk,2\n', [["size", "n"], ['5" disk', "1"], ['3" disk', "2"]]),
        ("a,b\nx,\ny,\nz,1\nw,2\n", [["a", "b"], ["x", None], ["y", None], ["z", "1"], ["w", "2"]]),
        ("a,b\nx,1\ny,2\nz,\n", [["a", "b"], ["x", "1"], ["y", "2"], ["z", None]]),
        ("'a b',c\n'x, y',1\n'it\\'s',2\n", [["a b", "c"], ["x, y", "1"], ["it's", "2"]]),
        ("Title\na,b\nx,1\n", [["a", "b"], ["x", "1"]]),
    ],
)
def test_layouts_that_are_easy_to_mistake(content, expected):
    assert cells(formats.load_text(content).data) == expected


@pytest.mark.parametrize(
    ("texts", "kind", "expected"),
    [
        (["R$ 1.250,50", "-R$ 3,00", "(4,5)", "7-"], "numeric", ["1250.5", "-3", "-4.5", "-7"]),
        (["12%", "−1e3", "#DIV/0!", "１２", "1'000"], "numeric", ["12", "-1000", None, "12", "1000"]),
        (["12345678901234567", "2"], "nominal", ["12345678901234567", "2"]),
        (["1.2.10", "1.3.11"], "nominal", ["1.2.10", "1.3.11"]),
        (["2", "3", "4", "5more", "5more"], "nominal", ["2", "3", "4", "5more", "5more"]),
        (["são paulo", "são\xa0paulo", "sa\u0303o paulo"], "nominal", ["são paulo"] * 3),
        (["none", "none"], "nominal", ["none", "none"]),
        (["3 Apr 2023", "Mar 5, 2021", "01-dez-99"], "date", ["2023-04-03", "2021-03-05", "1999-12-01"]),
        (["4/25/23 12:05 AM", "4/2/23 1:05:09 pm"], "date", ["2023-04-25 00:05:00", "2023-04-02 13:05:09"]),
        (["2023-04-03T10:00:00-03:00", "2024/2/29", "NA"], "date", ["2023-04-03 13:00:00", "2024-02-29", None]),
    ],
)
def test_spellings(texts, kind, expected):
    attribute, values = type_texts("x", texts)
    assert (attribute.kind, [attribute.text(value) for value in values]) == (kind, expected)


def test_texts_that_hardly_repeat_name_the_rows():
    reading = formats.load_text("who,side\n" + "".join(f"person {i},{'ab'[i % 2]}\n" for i in range(60)))
    assert [each.kind for each in reading.data.attributes] == [Kind.STRING, Kind.NOMINAL]
    assert "'who'" in reading.notes[0]


def test_a_test_file_is_read_like_its_training_file():
    training = formats.load_text("code,day,n\n007,12/25/2023,1\n7,01/01/2023,2\n")
    options = ReadOptions(like=training.data.header, date_order=training.options.date_order)
    data = formats.load_text("n,day,code\n3,01/02/2023,7\n", options).data
    assert (cells(data)[1], data.attributes[2].kind) == (["3", "2023-01-02", "7"], Kind.NOMINAL)


@pytest.fixture
def large(monkeypatch):
    """Reads a table of many blocks with one more line in the middle, which is line 4002."""
    monkeypatch.setattr(reader, "BULK_BYTES", 0)
    monkeypatch.setattr(reader, "_HEAD_BYTES", 500)
    monkeypatch.setattr(text, "BLOCK_BYTES", 8000)
    rows = "".join(f"{i},{i % 7}.5,{'ab'[i % 2]}\n" for i in range(4000))
    return lambda line: formats.load_text(f"n,x,c\n{rows}{line}\n{rows}")


@pytest.mark.parametrize(
    ("line", "expected", "said"),
    [
        ("007,1.5,a", ["007", "1.5", "a"], "007"),
        ("12345678901234567,1.5,a", ["12345678901234567", "1.5", "a"], "codes"),
        ("1,NA,NA", ["1", None, "NA"], "'NA'"),
        ("1,4..7,a", ["1", None, "a"], "line 4002"),
        ("1,2.5", ["1", "2.5", None], "line 4002"),
        ('1,"1,200.5","a\n\nb"', ["1", "1200.5", "a\n\nb"], ""),
        (",,\n\n1,2,a", ["1", "2", "a"], ""),
        ("n,x,c\n1,2,a", ["1", "2", "a"], "line 4002"),
    ],
)
def test_what_comes_far_below_the_head(large, line, expected, said):
    reading = large(line)
    assert (len(reading.data), [reading.data.text(4000, j) for j in range(3)]) == (8001, expected)
    assert said in " ".join(reading.notes)
    np.testing.assert_array_equal(reading.data.column(1)[4001:], np.arange(4000) % 7 + 0.5)


@pytest.mark.parametrize(
    ("odd", "expected"),
    [
        ("?", None),
        ("2021-03-04T05:06:07", "2021-03-04 05:06:07"),
        ("25/12/2021", "2021-12-25"),
        ("2021-02-30 05:06:07", None),
    ],
)
def test_times_far_below_the_head(odd, expected):
    rows = "".join(f"2020-01-02 03:04:0{i % 10},7\n" for i in range(5000))
    data = formats.load_text(f"when,n\n{rows}{odd},7\n{rows}").data
    assert (data.attributes[0].kind, data.text(5000, 0), data.text(9006, 0)) == (
        Kind.DATE,
        expected,
        "2020-01-02 03:04:05",
    )


def test_labels_keep_their_order_when_many_more_come_late():
    labels = ["b", "a"] * 30_000 + [f"w{i}" for i in range(300, 0, -1)] + [" a"]
    data = formats.load_text("c,n\n" + "".join(f"{label},1\n" for label in labels)).data
    assert data.attributes[0].labels == ("b", "a", *labels[60_000:-1])
    assert data.column(0)[-3:].tolist() == [300, 301, 1]


def test_names_that_come_again_in_lines_that_end_in_a_separator():
    data = formats.load_text(("coil,turns,passed,\n" + "1,5,y,\n" * 30_000) * 2).data
    assert (len(data), data.attributes[0].kind) == (60_000, Kind.NUMERIC)


def test_a_number_may_be_named_as_missing():
    assert cells(formats.load_text("a,b\n1,2\n-999,3\n", ReadOptions(missing=[-999])).data)[2] == [None, "3"]


@pytest.mark.parametrize("first", ["1", "1,5"])
def test_thousands_far_below_the_head(first):
    data = formats.load_text("a;b\n" + f"{first};2\n" * 30_000 + "1.250;2\n" + "1;2\n" * 30_000).data
    assert data.column(0)[30_000] == 1250


@pytest.mark.parametrize(("line", "said"), [("1,2,5,a", "4 values for 3"), ('1,2,"a,b', "quote")])
def test_a_bad_row_far_below_the_head(large, line, said):
    with pytest.raises(SaracuraError, match=f"line 4002.*{said}"):
        large(line)


@pytest.mark.parametrize(
    ("encoding", "word"),
    [("cp1252", "não"), ("cp1251", "погода хорошая"), ("cp932", "天気はいいです"), ("utf-16-le", "não")],
)
def test_encodings(tmp_path, encoding, word):
    (tmp_path / "t.csv").write_bytes(("a,b\n" + "x,1\n" * 70_000 + f"{word},2\n").encode(encoding))
    assert formats.load(tmp_path / "t.csv").data.attributes[0].labels == ("x", word)


def test_a_workbook_with_a_cover_and_typed_in_numbers(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "b.xlsx") as book:
        book.add_worksheet("Cover").write(0, 0, "Survey")
        sheet, day = book.add_worksheet("Rows"), book.add_format({"num_format": "dd/mm/yyyy"})
        for i, row in enumerate([["x", "when", "ok"], [1.125, date(2023, 4, 3), True], ["2,5", "25/04/2023", False]]):
            for j, cell in enumerate(row):
                sheet.write(i, j, cell, day if isinstance(cell, date) else None)
    reading = formats.load(tmp_path / "b.xlsx")
    assert cells(reading.data) == [["x", "when", "ok"], ["1.125", "2023-04-03", "TRUE"], ["2.5", "2023-04-25", "FALSE"]]
    assert "'Rows'" in reading.notes[0]
    with pytest.raises(SaracuraError, match="'Cover', 'Rows'"):
        formats.load(tmp_path / "b.xlsx", ReadOptions(sheet="Other"))


def test_names_of_pictures_are_no_inputs():
    assert type_texts("image", ["a.png", "a.png", "b.png"])[0].kind is Kind.STRING


@pytest.mark.parametrize("twin", ["TALL", "tall.", "ｔａｌｌ"])
def test_labels_that_differ_only_in_how_they_were_typed_are_named(twin):
    reading = formats.load_text(f"height,kind\n2,tall\n1,short\n3,{twin}\n")
    assert reading.data.class_attribute.labels == ("tall", "short", twin)
    assert f"'tall' and '{twin}' were kept as two labels" in reading.notes[0]
