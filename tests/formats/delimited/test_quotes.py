"""Stray quotes are text, and real ones still enclose separators and line breaks."""

import csv
import io
import random

import pytest

from saracura import formats
from saracura.formats import ReadOptions, text
from saracura.formats.delimited import reader
from saracura.formats.delimited.splitting import clipboard_cells
from saracura.runtime.errors import SaracuraError

STRAYS = {
    "a pair": ['"well then', "win cash", "free prize", 'he is 6 ft 2"'],
    "a pair on two lines": ['"well then', 'he is 6 ft 2"'],
    "one": ['"well then', "win cash"],
    "one before a quotation": ['"well then', "win cash", 'say "hi" now'],
    "two that open": ['"well then', "win cash", '"free prize'],
    "ditto marks": ['"', '"', '"'],
    "a quotation that starts a cell": ['"Gimme a few" was an hour ago', '"a" or "b"'],
}


def rows_of(data):
    return [[data.text(i, j) for j in range(len(data.attributes))] for i in range(len(data))]


def messages(texts):
    return [[("ham", "spam")[i % 2], each] for i, each in enumerate(texts)]


def joined(rows, separator):
    return "".join(separator.join(row) + "\n" for row in rows)


@pytest.fixture
def in_blocks(monkeypatch):
    monkeypatch.setattr(reader, "BULK_BYTES", 0)
    monkeypatch.setattr(reader, "_HEAD_BYTES", 500)
    monkeypatch.setattr(reader, "_TAIL_BYTES", 50)
    monkeypatch.setattr(text, "BLOCK_BYTES", 700)


@pytest.mark.parametrize("separator", "\t,;|")
@pytest.mark.parametrize("strays", STRAYS.values(), ids=STRAYS)
def test_stray_quotes_are_text(separator, strays):
    rows = messages(["see you", "call now", *strays, "bye"])
    reading = formats.load_text(joined([["label", "text"], *rows], separator))
    assert rows_of(reading.data) == rows
    assert "the first on line 4, were kept as text" in reading.notes[0]


@pytest.mark.parametrize("separator", "\t,")
@pytest.mark.parametrize("strays", STRAYS.values(), ids=STRAYS)
@pytest.mark.parametrize(("before", "between"), [(0, 0), (300, 0), (0, 300), (300, 300)])
def test_stray_quotes_in_a_large_file(in_blocks, separator, strays, before, between):
    rows = messages([*["see you"] * before, strays[0], *["hello"] * between, *strays[1:], *["bye"] * 200])
    assert rows_of(formats.load_text(joined([["label", "text"], *rows], separator)).data) == rows


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ('n,text\n1,"a\n2,b"\n3,c\n', [["1", '"a'], ["2", 'b"'], ["3", "c"]]),
        ('a,b,n\n"x,y,1\nz,w",2\nu,v,3\n', [['"x', "y", "1"], ["z", 'w"', "2"], ["u", "v", "3"]]),
        ('a\tb\tn\n"x\t5"\t1\nu\tv\t3\n', [['"x', '5"', "1"], ["u", "v", "3"]]),
        ('n\ttext\r\n1\t"a, b\r\n2\tc, d\r\n3\t"e, f\r\n', [["1", '"a, b'], ["2", "c, d"], ["3", '"e, f']]),
        ('name\n"Ann\nBo\nCy\n', [['"Ann'], ["Bo"], ["Cy"]]),
        # Real quotes, though each line has as many separators as a row.
        ('n,text\n1,"Elm St\nAustin,TX"\n2,c\n', [["1", "Elm St\nAustin,TX"], ["2", "c"]]),
        ('who,text\nAnn,"Elm St\nAustin, TX"\nBo,c\n', [["Ann", "Elm St\nAustin, TX"], ["Bo", "c"]]),
        ('who,text\nAnn,"red\nblue,green"\nBo,c\n', [["Ann", "red\nblue,green"], ["Bo", "c"]]),
        ('text,n\n"Elm St, 5\nAustin",1\nc,2\n', [["Elm St, 5\nAustin", "1"], ["c", "2"]]),
        ('n\ttext\n1\t"a\nb\tc"\n2\td\n', [["1", "a\nb\tc"], ["2", "d"]]),
        ('"who"\t"text"\n"Ann"\t"a\nAnn\tc"\n"Bo"\t"d"\n', [["Ann", "a\nAnn\tc"], ["Bo", "d"]]),
        ('who\ttext\nAnn\t"a ""b""\nc\td"\nBo\te\n', [["Ann", 'a "b"\nc\td'], ["Bo", "e"]]),
        ('a,n\n"x, y" ,1\n"x, y" z,2\n', [["x, y", "1"], ["x, y z", "2"]]),
    ],
)
def test_the_other_rows_tell_stray_quotes_from_real_ones(content, expected):
    assert rows_of(formats.load_text(content).data) == expected


@pytest.mark.parametrize("separator", "\t,;")
def test_what_pythons_csv_writes_is_read_back(in_blocks, separator):
    draw = random.Random(1)
    words = ["red", "sky", " ", ", ", ",", ";", "\n", '"', "\t"]
    rows = [[str(i), "x" + "".join(draw.choices(words, k=draw.randrange(7))) + "y"] for i in range(1500)]
    file = io.StringIO()
    csv.writer(file, delimiter=separator, lineterminator="\n").writerows([["n", "text"], *rows])
    assert rows_of(formats.load_text(file.getvalue()).data) == rows


def test_quoted_values_show_the_separator_above_many_notes():
    notes = "".join(f'"Note {i}"\n' for i in range(20))
    data = formats.load_text(f'"town";"n"\n"A";"1"\n"B";"2"\n"C";"3"\n\n{notes}"X";"Left\nout"\n').data
    assert rows_of(data)[:3] == [["A", "1"], ["B", "2"], ["C", "3"]]


def test_a_value_that_was_cut_off_is_refused():
    with pytest.raises(SaracuraError, match="line 3, a quote is opened and never closed"):
        formats.load_text('n,text\n1,a\n2,"first line\nsecond line\nthi')


def test_messages_with_no_names_keep_their_first_row():
    rows = messages(f"see you at {hour}, then" for hour in range(12))
    assert rows_of(formats.load_text(joined(rows, "\t")).data) == rows


def test_a_name_may_also_be_a_label():
    data = formats.load_text("town,smoker\nSan Luis Obispo,smoker\nSanta Fe,no\nLa Paz,smoker\n").data
    assert [each.name for each in data.attributes] == ["town", "smoker"]


@pytest.mark.parametrize("strays", STRAYS.values(), ids=STRAYS)
def test_stray_quotes_on_the_clipboard(strays):
    rows = messages(strays)
    assert clipboard_cells(joined(rows, "\t")) == rows


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ('"a\nb"\t 1\r\n\r\nc\t2\r\n', [["a\nb", " 1"], [""], ["c", "2"]]),
        ('"a\tb\nc\td"\n', [["a\tb\nc\td"]]),
        ('"a\nb\n', [['"a'], ["b"]]),
    ],
)
def test_line_breaks_on_the_clipboard(content, expected):
    assert clipboard_cells(content) == expected


@pytest.mark.parametrize("last", ["pizza", 'pizza 12"', '"big" apple'])
@pytest.mark.parametrize("is_declared", [None, True])
def test_stray_quotes_in_baskets(last, is_declared):
    content = f'milk,bread\n"jam,milk,eggs\nbread\neggs,bread,milk\nmilk,{last}\nbread,"salt, fine",eggs\n'
    data = formats.load_text(content, ReadOptions(baskets=is_declared)).data
    assert (len(data), set(data.positions)) == (6, {"milk", "bread", "eggs", '"jam', "salt, fine", last})


def test_a_legend_with_line_breaks_in_quotes_stays_below_the_table(tmp_path):
    rows = "".join(f'"{i}";"Town {i}";"{i * 100}"\n' for i in range(1, 9))
    legend = '"Source: a survey"\n\n"Legend"\n"Sign";"Meaning"\n"-";"Zero.\nEx: nobody"\n"A to Z\n(not X)";"A band."\n'
    (tmp_path / "report.csv").write_text(f'"Code";"Town";"People"\n{rows}{legend}')
    assert formats.load(tmp_path / "report.csv").data.column(2).tolist() == list(range(100, 900, 100))
