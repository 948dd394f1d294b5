"""What is written reads back the same, by either path."""

import io
from dataclasses import replace
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

from saracura import formats
from saracura.data import MISSING, Attribute, Dataset, Kind, SparseColumn
from saracura.formats import text
from saracura.formats.arff import reader as arff_reader
from saracura.formats.arff.bulk import BulkReader
from saracura.formats.arff.rows import RowReader
from saracura.formats.delimited import reader as delimited_reader
from support import sample

HOSTILE = [
    "?",
    "it's",
    "{a}",
    "50% up",
    "a,b",
    'say "x"',
    "back\\",
    "=1+1",
    "'=1",
    "@data",
    "-x",
    "a\nb",
    "a\tb",
    "<r>x</r>",
    "não",
    "a;b",
    " a",
]
PLAIN_TEXTS = st.sampled_from(HOSTILE) | st.text("ab'\"\\,;%{}=?\n\t é", min_size=1, max_size=5).map(lambda t: t + "z")
ANY_TEXTS = (
    PLAIN_TEXTS
    | st.sampled_from(["", " ", "007", "1.5", "50%", "NA", "a\r"])
    | st.text(st.characters(codec="utf-8"), max_size=4)
)
NUMBERS = st.floats(allow_infinity=False) | st.integers(-9, 9).map(float)
DATES = st.integers(0, 4 * 10**12).map(float) | st.integers(0, 30_000).map(lambda day: day * 864e5) | st.just(np.nan)


@st.composite
def tables(draw, declared):
    """With `declared`, anything at all; else only what a format with no declared types can hold."""
    texts = ANY_TEXTS if declared else PLAIN_TEXTS
    length = draw(st.integers(0 if declared else 1, 6))

    def cells(values):
        return draw(st.lists(values, min_size=length, max_size=length))

    attributes, columns = [], []
    for name in draw(st.lists(texts, min_size=1, max_size=4, unique=True)):
        kind = draw(st.sampled_from(list(Kind) if declared else [Kind.NUMERIC, Kind.NOMINAL, Kind.DATE]))
        labels = ()
        if kind is Kind.NOMINAL:
            words = cells(texts | st.none())
            words = (
                words if declared else [draw(texts.filter(name.__ne__)), *(w if w != name else None for w in words[1:])]
            )
            labels = tuple(dict.fromkeys(word for word in words if word is not None))
            columns.append([MISSING if word is None else labels.index(word) for word in words])
        elif kind is Kind.DATE:
            columns.append(cells(DATES) if declared else [864e5, *cells(DATES)[1:]])
        else:
            columns.append(cells(texts | st.none() if kind is Kind.STRING else NUMBERS))
        attributes.append(Attribute(name, kind, labels))
    weights = cells(st.sampled_from([1, 0.25, 3])) if draw(st.booleans()) else None
    return Dataset.build(attributes, columns, weights=weights, name=draw(texts), comment="A note\n\n  50% 'of it'")


def sparse(data):
    def column(attribute, values):
        rows = np.flatnonzero(values != 0)
        return values if attribute.is_string else SparseColumn(len(data), rows, values[rows])

    return data.with_columns([(a, column(a, data.column(j))) for j, a in enumerate(data.attributes)], None)


def assert_same(read, data):
    assert [replace(a, date_format="") for a in read.attributes] == [
        replace(a, date_format="") for a in data.attributes
    ]
    np.testing.assert_array_equal(read.weights, data.weights)
    for j in range(len(data.attributes)):
        np.testing.assert_array_equal(read.column(j), data.column(j))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("trips")


@pytest.mark.parametrize("suffix", [".arff", ".arff.gz", ".parquet"])
@given(data=tables(declared=True))
def test_formats_with_types_keep_everything(folder, suffix, data):
    assert formats.save(data, folder / f"t{suffix}") == ()
    read = formats.read(folder / f"t{suffix}")
    assert_same(read, data)
    assert (read.name, read.comment) == (data.name or read.name, data.comment)


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".xlsx"])
@given(data=tables(declared=False))
def test_plain_formats_keep_what_they_can_hold(folder, suffix, data):
    assert len(formats.save(data, folder / f"t{suffix}")) == data.is_weighted
    assert_same(formats.load(folder / f"t{suffix}").data, data)
    with patch.multiple(delimited_reader, BULK_BYTES=0, _TAIL_BYTES=1), patch.object(text, "BLOCK_BYTES", 30):
        assert_same(formats.load(folder / f"t{suffix}").data, data)


@given(data=tables(declared=True), as_sparse=st.booleans(), block=st.sampled_from([20, 10_000]))
def test_the_bulk_path_agrees_with_liac_arff(folder, data, as_sparse, block):
    formats.write(sparse(data) if as_sparse else data, folder / "t.arff")
    assert_same(formats.read(folder / "t.arff"), data)
    with patch.object(arff_reader, "BULK_BYTES", 2), patch.object(text, "BLOCK_BYTES", block):
        assert_same(formats.read(folder / "t.arff"), data)


@pytest.mark.parametrize(
    "rows",
    [
        "1,a\n?,'b, c'\n",
        "1,a\r\n2,?\r\n",
        "1,a,{2}\r\n2,a\r\n",
        "1,a % it's\n2,'b, c' % x\n",
        "1, a,{2}\n% x\n\n2,a\n",
        "1\ta\n2 'b, c'\n",
        "{0 1,1 'b, c'},{3}\n{}\n{1 ?}\n",
        "{0 1, 1 a}\r\n{}\n{0 ?,1 a}\n",
    ],
)
def test_usual_rows_do_take_the_bulk_path(rows):
    attributes, is_sparse = [Attribute("x"), Attribute.nominal("y", ["a", "b, c"])], rows[0] == "{"
    quick = BulkReader(attributes, [[0], [1]], is_sparse).read(rows.encode())
    slow = RowReader(attributes, [[0], [1]], is_sparse).read(rows, 1)
    np.testing.assert_equal(vars(quick), vars(slow))


@pytest.mark.parametrize(
    "rows", ["1,a\n2\n", "1,a\n2,a,a\n", "1,a\n2,z\n", "1,a\nx,a\n", "1,a\n,a\n", "1,a\n2,a,{-1}\n"]
)
def test_the_bulk_path_leaves_bad_rows_alone(rows):
    assert BulkReader([Attribute("x"), Attribute.nominal("y", "a")], [[0], [1]], False).read(rows.encode()) is None


def test_baskets_stay_sparse(folder):
    formats.write(sparse(sample("vote")), folder / "v.arff")
    read = formats.read(folder / "v.arff")
    assert all(isinstance(column, SparseColumn) for column in read.stored)
    assert_same(read, sample("vote"))


def test_a_date_pattern_is_kept_until_it_would_lose_something(folder):
    for value, pattern in ((864e5, "dd/MM/yyyy"), (864e5 + 1000, ""), (864e5 + 1, "yyyy-MM-dd'T'HH:mm:ss.SSS")):
        formats.write(
            Dataset.build([Attribute("d", Kind.DATE, date_format="dd/MM/yyyy")], [[value]]), folder / "d.arff"
        )
        read = formats.read(folder / "d.arff")
        assert (read.attributes[0].date_format, read.column(0)[0]) == (pattern, value)


def test_formulas_stay_text(folder):
    data = Dataset.build([Attribute.nominal("=A1", ["=1+1", "@x", "-2+3"])], [[0, 1, 2]])
    formats.write(data, folder / "f.csv")
    assert (folder / "f.csv").read_text().split() == ['"\'=A1"', '"\'=1+1"', '"\'@x"', '"\'-2+3"']
    assert formats.to_text(data).split() == ["'=A1", "'=1+1", "'@x", "'-2+3"]
    assert_same(formats.load_text(formats.to_text(data)).data, data)
    formats.write(data, folder / "f.xlsx")
    book = CalamineWorkbook.from_filelike(io.BytesIO((folder / "f.xlsx").read_bytes()))
    assert book.get_sheet_by_index(0, load_merged_cells=False).to_python() == [["=A1"], ["=1+1"], ["@x"], ["-2+3"]]


def test_what_a_format_cannot_hold_is_told(folder):
    data = Dataset.build([Attribute.nominal("grade", "12"), Attribute.nominal("size", "sml")], [[0, 1], [2, 0]])
    with pytest.warns(UserWarning, match="'grade' will read back as numeric; the labels of 'size'"):
        formats.write(data, folder / "g.csv")
