"""Typed and pasted text, changes of type, and finding."""

import numpy as np
import pytest

import saracura
from saracura.data import Attribute, Dataset, Kind, SparseColumn
from saracura.editing.paste import copy_cells, paste_cells
from saracura.editing.retype import Retype, WouldDropValues, read_date
from saracura.editing.typed_text import replace_value, type_into_cells
from saracura.evaluation.classify import train
from saracura.history import Document
from saracura.history.edits.attributes import RenameAttribute
from saracura.history.edits.rows import DeleteRows, InsertRows
from saracura.history.edits.view import SortedView, find, mean_of
from saracura.runtime.errors import SaracuraError
from saracura.storage.models import load_model, save_model
from support import random_table, sample

HOSTILE = ["=1+1", "?", "a\tb", 'say "hi"', "two\nlines", " padded ", "'quoted", "-", "NA", "007", "não"]


def texts(data):
    return [[data.text(i, j) for j in range(len(data.attributes))] for i in range(len(data))]


def strings(*values):
    return Dataset.build([Attribute("x", Kind.STRING)], [values])


def paste(data, text, row=0, j=0, decimal="."):
    edit = paste_cells(SortedView(data), [(range(row, row + 1), range(j, j + 1))], text, decimal)
    document = Document(data).apply(edit).apply(InsertRows(0))
    # Redoing goes through the differences alone.
    return document.at(0).redo().data, " ".join(edit.notes)


@pytest.mark.parametrize("decimal", ".,")
@pytest.mark.parametrize("names", [False, True])
def test_what_is_copied_pastes_back_unchanged(decimal, names):
    count = len(HOSTILE)
    attributes = [
        Attribute("s", Kind.STRING),
        Attribute.nominal("n", HOSTILE),
        Attribute("x"),
        Attribute("d", Kind.DATE),
    ]
    numbers = [-1.5, 1e-9, 1 / 3, 1e22, *[1.234] * (count - 4), np.nan]
    days = [*np.arange(count) * 987_654_321_123.0, np.nan]
    data = Dataset.build(
        attributes, [[*HOSTILE, None], [*range(count), -1], numbers, days], weights=np.arange(count + 1)
    )
    for rows in (np.arange(count + 1), np.array([5])):
        after, _ = paste(data.header, copy_cells(data, rows, range(4), names, decimal), decimal=decimal)
        assert (after.attributes, texts(after)) == (data.attributes, texts(data.take(rows)))


def test_a_paste_adds_rows_attributes_and_labels_and_says_so():
    data = Dataset.build([Attribute("x"), Attribute.nominal("c", ["a"])], [[1], [0]])
    after, note = paste(data, "x\tc\twhen\r\n1.234,5\tb\t13/02/2020\r\n\ta\t01/03/2020\r\n", row=1)
    assert texts(after) == [["1", "a", None], ["1234.5", "b", "2020-02-13"], [None, "a", "2020-03-01"]]
    assert note == "The first line was taken as names. The paste added 2 rows, 1 attribute ('when'), 1 label ('b')."
    basket = Dataset.build([Attribute.nominal("milk", ["milk"])], [[]])
    assert len(paste(basket, "milk\nmilk\n")[0]) == 2


@pytest.mark.parametrize(("decimal", "value"), [(".", "1250"), (",", "1.25")])
def test_a_doubtful_number_is_read_as_the_computer_writes_it_with_a_note(decimal, value):
    after, note = paste(Dataset.build([Attribute("x")], [[0]]), "1,250\n", decimal=decimal)
    assert after.text(0, 0) == value and f"1,250 was read as {value}" in note


def test_a_paste_makes_an_empty_table_and_one_cell_fills_a_selection():
    data, _ = paste(Dataset.build([], []), "size\tkind\n1,5\ta\n2\tb\n3\ta\n")
    assert (list(data.positions), data.class_index) == (["size", "kind"], 1)
    after = paste_cells(SortedView(data).sorted(0, True), [(range(2), range(1, 2))], "c\n").fit_transform(data).data
    assert texts(after) == [["1.5", "a"], ["2", "c"], ["3", "c"]]


@pytest.mark.parametrize(
    ("before", "kinds", "after"),
    [
        (["1,5", "1.000,25", None], [Kind.NUMERIC], ["1.5", "1000.25", None]),
        (["10", "9", "0.1234567891"], [Kind.NUMERIC, Kind.NOMINAL, Kind.STRING], ["10", "9", "0.1234567891"]),
        (["2/3/2020", "2/13/2020"], [Kind.NOMINAL, Kind.DATE], ["2020-02-03", "2020-02-13"]),
        (["2001-09-09 01:46:40"], [Kind.DATE, Kind.NUMERIC], ["1000000000000"]),
        (["2001-09-09"], [Kind.DATE, Kind.NUMERIC, Kind.DATE, Kind.NOMINAL], ["2001-09-09"]),
        (["a", "A", "1", "1.0"], [Kind.NOMINAL], ["a", "A", "1", "1.0"]),
        (["-0.0", "0", "1"], [Kind.NUMERIC, Kind.NOMINAL], ["0", "0", "1"]),
        ([None], [Kind.DATE, Kind.NOMINAL, Kind.NUMERIC], [None]),
        ([], [Kind.NUMERIC, Kind.NOMINAL, Kind.DATE], []),
    ],
)
def test_a_change_of_type_keeps_the_values(before, kinds, after):
    data = strings(*before)
    for kind in kinds:
        data = Retype("x", kind).fit_transform(data).data
        assert data.attributes[0].kind is kind
    assert [row[0] for row in texts(data)] == after


def test_a_change_of_type_names_what_it_would_lose():
    with pytest.raises(WouldDropValues, match=r"3 values .* 'NA', 'tall'"):
        Retype("x", Kind.NUMERIC).fit_transform(strings("1", "NA", "tall", "tall", None))
    with pytest.raises(WouldDropValues, match="'2020'"):
        Retype("x", Kind.DATE).fit_transform(Dataset.build([Attribute("x")], [[2020]]))


def test_new_rows_are_read_as_the_training_rows_were():
    transform = Retype("x", Kind.DATE).fit_transform(strings("12/31/2020")).transform
    rows = strings("01/02/2021", "soon")
    assert texts(transform.apply(rows)) == [["2021-01-02"], [None]]
    assert "soon" in transform.notes(rows)[0]


def test_a_sparse_column_stays_sparse_through_a_change_of_type():
    data = Dataset.build([Attribute("x")], [SparseColumn(3, np.array([1], np.int32), np.array([2.0]))])
    after = Retype("x", Kind.NOMINAL).fit_transform(data).data
    assert isinstance(after.stored[0], SparseColumn) and texts(after) == [["0"], ["2"], ["0"]]


@pytest.mark.parametrize(("text", "cause"), [("02/03/2020", "day or the month"), ("2021-02-30", "not a date")])
def test_a_doubtful_date_is_refused(text, cause):
    with pytest.raises(SaracuraError, match=cause):
        read_date(text)


def test_filling_a_whole_column_is_a_step_that_folds_can_repeat():
    view = SortedView(sample("iris"))
    assert type_into_cells(view, [(range(151), range(2))], "1").replayable
    assert not type_into_cells(view, [(range(149), range(2))], "1").replayable
    with pytest.raises(SaracuraError, match="No cell there is '99'"):
        replace_value(view.data, range(5), "99", "1")


@pytest.mark.parametrize("step", [1, -1])
def test_find_visits_each_match_in_the_order_of_the_view(step):
    view = SortedView(random_table(4, rows=20, missing=0.2)).sorted(1)
    cells = [
        (i, j) for i, row in enumerate(texts(view.data.take(view.order))) for j, text in enumerate(row) if not text
    ]
    cell = cells[0]
    for k in range(1, len(cells) + 2):
        found = find(view, "?", *cell, step)
        cell = found.row, found.column
        assert (cell, found.number, found.count) == (
            cells[k * step % len(cells)],
            k * step % len(cells) + 1,
            len(cells),
        )


def test_a_view_of_repeated_rows_shows_each_once_and_has_their_mean():
    data = Dataset.build([Attribute("x")], [[3, 1, 2]]).take([0, 1, 1, 2])
    view = SortedView(data).sorted(0).of(DeleteRows(np.array([1])).fit_transform(data).data)
    assert (view.data.column(0)[view.order].tolist(), mean_of(view, range(2), 0)) == ([1, 2, 3], 1.5)


def test_a_time_typed_among_plain_days_survives_a_save(tmp_path):
    data = Retype("x", Kind.DATE).fit_transform(strings("2020-01-02", "2020-01-03")).data
    data = type_into_cells(SortedView(data), [(range(1), range(1))], "2020-01-02 03:04:05.678").fit_transform(data).data
    saracura.write(data, tmp_path / "days.arff")
    assert texts(saracura.read(tmp_path / "days.arff")) == [["2020-01-02 03:04:05.678"], ["2020-01-03"]]


def test_a_saved_model_takes_new_rows_through_the_edits(tmp_path):
    data = sample("weather.numeric")
    document = Document(data).apply(Retype("humidity", Kind.NOMINAL)).apply(RenameAttribute("windy", "wind"))
    document = document.apply(paste_cells(SortedView(document.data), [(range(14, 15), range(1))], "foggy\t70\t71\n"))
    document = document.apply(replace_value(document.data, [0], "rainy", "wet")).apply(DeleteRows(np.array([0])))
    model = train("NaiveBayes", document)
    save_model(model, tmp_path / "edited.model")
    loaded = load_model(tmp_path / "edited.model")
    assert loaded.transform_rows(data).attributes == document.data.attributes
    assert loaded.scores(data).tolist() == model.scores(data).tolist()
