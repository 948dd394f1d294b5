import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from saracura.data import Attribute, Dataset, Kind, SparseColumn
from saracura.data.matching import match
from saracura.data.ordering import sort_order
from saracura.data.tabulate import distinct_names
from saracura.runtime.errors import SaracuraError
from saracura.stats.profiles import boxes
from support import random_table, sample


def texts(data):
    return [[data.text(row, j) for j in range(len(data.attributes))] for row in range(len(data))]


def test_columns_are_read_only_and_shared_between_versions():
    iris = sample("iris")
    with pytest.raises(ValueError, match="read-only"):
        iris.column(0)[0] = 1
    assert iris.select([2, 4]).column(0) is iris.column(2)


def test_row_numbers_and_class_follow_their_rows_and_attribute():
    part = sample("iris").take([149, 0]).select([4, 0])
    assert part.row_numbers.tolist() == [150, 1]
    assert part.class_attribute.name == "class"
    assert part.select([1]).class_index is None


@given(st.lists(st.integers(0, 2), min_size=1, max_size=12), st.data())
def test_a_sparse_column_behaves_as_its_dense_twin(values, draw):
    dense = np.array(values, float)
    rows = np.array(draw.draw(st.lists(st.integers(0, len(values) - 1), max_size=20)), int)
    sparse = Dataset.build([Attribute("x")], [SparseColumn(len(dense), np.flatnonzero(dense), dense[dense != 0])])
    assert sparse.take(rows).column(0).tolist() == sparse.cells(0, rows).tolist() == dense[rows].tolist()


def test_two_attributes_cannot_share_a_name():
    with pytest.raises(SaracuraError, match="'x'"):
        Dataset.build([Attribute("x"), Attribute("x")], [[1], [2]])


def test_a_table_survives_a_data_frame():
    data = random_table(1, missing=0.2)
    back = Dataset.from_frame(data.to_frame())
    assert back.attributes == data.attributes
    assert texts(back) == texts(data)


def test_text_in_a_frame_is_nominal_in_order_of_appearance():
    data = Dataset.from_frame(pl.DataFrame({"n": [1, None, 3], "t": ["b", None, "a"]}))
    assert data.attributes == (Attribute("n"), Attribute.nominal("t", "ba"))
    assert texts(data) == [["1", "b"], [None, None], ["3", "a"]]


def test_a_table_survives_numpy():
    x, y = Dataset.from_numpy([[1, 2], [3, 4]], ["no", "yes"]).to_numpy()
    assert (x.tolist(), y.tolist()) == ([[1, 2], [3, 4]], [0, 1])


def test_new_rows_are_matched_by_name_and_label_text():
    header = Dataset.build(
        [Attribute.nominal("sky", ["sun", "rain"]), Attribute("heat"), Attribute.nominal("go", "01")], [[], [], []]
    )
    new = Dataset.build(
        [Attribute.nominal("heat", ["2,5"]), Attribute("go"), Attribute.nominal("Sky", ["fog", "RAIN"])],
        [[0, 0], [1, 0], [1, 0]],
    )
    rows, notes = match(new, header, {"sky", "heat"})
    assert texts(rows) == [["rain", "2.5", "1"], [None, "2.5", "0"]]
    assert notes == [
        "In 'sky', labels were read as training spells them: 'RAIN' as 'rain'.",
        "'sky' has 1 value not seen in training, counted as missing: 'fog'.",
    ]


def test_new_rows_that_lack_an_input_are_refused():
    iris = sample("iris")
    with pytest.raises(SaracuraError, match="petalwidth"):
        match(iris.select([0, 1, 2]), iris.header, set(iris.positions) - {"class"})


def test_sorting_keeps_ties_in_order_and_puts_missing_last():
    data = Dataset.build([Attribute("x"), Attribute("s", Kind.STRING)], [[2, np.nan, 1, 2], ["b", "C", None, "a"]])
    assert sort_order(data, 0, descending=True).tolist() == [0, 3, 2, 1]
    assert sort_order(data, 1).tolist() == [3, 0, 1, 2]


def test_a_box_has_tukeys_whiskers():
    box = boxes(np.array([1, 2, 3, 4, 100, np.nan]), np.zeros(6, int))[0]
    assert (box.count, box.low, box.first, box.median, box.third, box.high) == (5, 1, 2, 3, 4, 4)
    assert box.outliers.tolist() == [100]


@pytest.mark.parametrize(
    ("call", "reason"),
    [
        (lambda: Dataset.from_numpy([["a"]]), "only numbers"),
        (lambda: Dataset.from_numpy([[1, 2], [3]]), "rows of one length"),
        (lambda: Dataset.from_numpy(np.eye(2), np.eye(2)), "each of the 2 rows"),
        (lambda: Dataset.from_numpy(np.eye(2), ["a", None]), "not None"),
        (lambda: Dataset.from_frame({"a": [1]}), "of the type dict"),
        (lambda: Dataset.from_numpy(np.eye(3)).take([True, False]), "each of the 3 rows"),
        (lambda: Dataset.from_numpy(np.eye(3)).with_class(9), "no position 9"),
    ],
)
def test_a_newcomers_slips_are_named(call, reason):
    with pytest.raises(SaracuraError, match=reason):
        call()


def test_a_class_given_as_a_column_and_selected_from_the_end():
    data = Dataset.from_numpy(np.eye(2), [["a"], ["b"]]).select([-1])
    assert data.class_index == 0 and data.target.tolist() == [0, 1]


def test_names_are_numbered_around_those_given():
    assert distinct_names(["a", "a", "a_2", "a"], "{}_{}") == ["a", "a_3", "a_2", "a_4"]
