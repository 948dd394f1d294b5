import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from saracura.data import MISSING, Attribute, Dataset, Kind, SparseColumn
from saracura.stats.histogram import MAX_BARS, histogram
from saracura.stats.summary import summarize
from support import sample


def column(values, attribute=Attribute("x"), **more):  # noqa: B008
    return Dataset.build([attribute], [values], **more).with_class(None)


def test_iris_has_wekas_figures():
    figures = summarize(sample("iris"), 0)
    assert (figures.missing, figures.distinct, figures.unique) == (0, 35, 9)
    assert (figures.minimum, figures.maximum) == (4.3, 7.9)
    assert (figures.mean, figures.deviation) == pytest.approx((5.843, 0.828), abs=5e-4)


def test_a_weight_counts_as_repeats_in_the_mean_but_not_in_the_counts():
    figures = summarize(column([1, 4, np.nan], weights=[2, 1, 5]), 0)
    assert (figures.mean, figures.deviation) == pytest.approx((2, np.std([1, 1, 4], ddof=1)))
    assert (figures.missing, figures.unique) == (1, 2)
    figures = summarize(column([2, 2, 0, -1], Attribute.nominal("n", "abc"), weights=[2, 1, 5, 1]), 0)
    assert (figures.counts.tolist(), figures.weights.tolist(), figures.distinct) == ([1, 0, 2], [5, 0, 3], 2)


def test_a_sparse_columns_default_counts_for_all_its_rows():
    figures = summarize(column(SparseColumn(10, np.array([2, 3, 5]), np.array([9.0, 0, np.nan]))), 0)
    assert (figures.missing, figures.distinct, figures.unique, figures.mean) == (1, 2, 1, 1)


def test_strings_come_most_common_first():
    figures = summarize(column(np.array(["a", "b", None, "b"], object), Attribute("s", Kind.STRING)), 0)
    assert (figures.labels, figures.counts.tolist(), figures.missing) == (("b", "a"), [2, 1], 1)


def test_bars_are_parted_by_class():
    bars = histogram(sample("weather.nominal"), 0)
    assert bars.bars == ("sunny", "overcast", "rainy")
    assert bars.heights.tolist() == [[2, 3], [4, 0], [3, 2]]


def test_rows_with_no_class_have_their_own_part():
    data = Dataset.build([Attribute("x"), Attribute.nominal("c", "ab")], [[1, 1, 2, np.nan], [1, -1, 0, 0]])
    bars = histogram(data, 0)
    assert (bars.bars, bars.classes, bars.heights.tolist()) == (("1", "2"), (0, 1, MISSING), [[0, 1, 1], [1, 0, 0]])


def test_only_the_commonest_of_many_labels_get_bars():
    bars = histogram(column([*range(200), 199], Attribute.nominal("n", map(str, range(200)))), 0)
    assert (len(bars.bars), bars.bars[-1], bars.left_out) == (MAX_BARS, "199", 200 - MAX_BARS)


@given(st.lists(st.floats(-1e300, 1e300) | st.integers(-40, 40).map(lambda n: n / 10) | st.just(np.nan), max_size=30))
def test_each_number_is_in_the_bar_whose_edges_hold_it(values):
    values = np.array(values, float)
    bars = histogram(column(values), 0)
    assert bars.heights.sum() == np.count_nonzero(~np.isnan(values))
    for k, height in enumerate(bars.heights[:, 0]):
        if bars.edges is None:
            assert height == np.count_nonzero(values == float(bars.bars[k]))
        else:
            assert height == np.count_nonzero((bars.edges[k] <= values) & (values < bars.edges[k + 1]))
