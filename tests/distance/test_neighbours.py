"""The neighbour search, by tree and by bounds, against measuring every pair."""

import numpy as np
import pytest

from saracura.classifiers.lazy import ibk
from saracura.classifiers.lazy.ibk import IBk
from saracura.compute.jit import compiling
from saracura.data import Attribute, Dataset
from saracura.distance import bounds, neighbours
from saracura.distance.metric import Distance, points_of
from saracura.distance.neighbours import NeighbourSearch
from support import random_table


def measured(points, nominal, queries, widening):
    """Each query's squared distance to every row."""
    seen = points
    for query in queries:
        scaled_by = seen if widening == "never" else np.vstack((seen, query))
        seen = scaled_by if widening == "in order" else seen
        total = np.zeros(len(points))
        for j, value in enumerate(query):
            known = scaled_by[~np.isnan(scaled_by[:, j]), j]
            low, width = (known.min(), np.ptp(known)) if len(known) else (0, 0)
            mine, theirs = ((each - low) / width if width else each * 0 for each in (value, points[:, j]))
            other = np.fmin(mine, theirs)
            gaps = np.where(np.isnan(mine - theirs), np.nan_to_num(np.maximum(other, 1 - other), nan=1), mine - theirs)
            total += (points[:, j] != value) if nominal[j] else gaps * gaps
        yield total


def awkward(seed, rows, numeric):
    """Rows with gaps and ties, and a column that is far from 0, constant at first, drifting or full of labels."""
    random = np.random.default_rng(seed)
    data = random_table(seed, rows, numeric, seed % 3, missing=[0, 0.1][seed % 2], decimals=seed % 4)
    extras = [
        (Attribute("far"), 1e12 + random.integers(50, size=rows)),
        (Attribute("late"), np.where(np.arange(rows) < rows - 9, 2, random.normal(size=rows) * 1e6)),
        (Attribute("drift"), np.arange(rows) ** 2),
        (Attribute.nominal("id", map(str, range(90))), random.integers(-1, 90, size=rows)),
        (Attribute("blank"), np.where(np.arange(rows) < rows - 9, np.nan, 1.5)),
    ]
    return data.insert_column(0, *extras[seed % 5])


def assert_finds_all(data, asked, k, widening):
    points, queries = np.split(points_of(data), [len(data) - asked])
    search = NeighbourSearch(points, Distance.of(data, points))
    found = [
        (piece.rows[start:end].copy(), piece.squared_distances[start:end].copy())
        for piece in search.nearest(queries, k, widening)
        for start, end in zip(piece.starts, piece.starts[1:], strict=False)
    ]
    for (rows, squares), truth in zip(found, measured(points, search.distance.nominal, queries, widening), strict=True):
        limit = np.sort(truth)[min(k, len(truth)) - 1]
        assert sorted(rows) == np.flatnonzero(truth <= limit).tolist()
        assert squares.tolist() == np.sort(truth[rows]).tolist()


@pytest.fixture(params=["tree", "bounds"])
def method(request, monkeypatch):
    monkeypatch.setattr(neighbours, "MIN_TREE_QUERIES", 0 if request.param == "tree" else np.inf)
    monkeypatch.setattr(neighbours, "MAX_TREE_ATTRIBUTES", 99)


@pytest.mark.parametrize("widening", ["never", "alone", "in order"])
@pytest.mark.parametrize("seed", range(20))
def test_finds_the_nearest_rows_and_all_ties(method, widening, seed):
    with compiling(True):
        assert_finds_all(
            awkward(seed, [40, 300, 2500][seed % 3], [0, 1, 2, 9][seed // 5]), 25, [1, 4, 50][seed % 7 % 3], widening
        )


@pytest.mark.parametrize("seed", range(3))
def test_works_uncompiled(method, seed):
    with compiling(False):
        assert_finds_all(awkward(seed, 70, 2), 12, 3, "in order")


def test_works_in_small_pieces(method, monkeypatch):
    monkeypatch.setattr(neighbours, "BATCH_CELLS", 200)
    monkeypatch.setattr(neighbours, "SPARE_CAPACITY", 10)
    monkeypatch.setattr(bounds, "BLOCK_CELLS", 1)
    with compiling(True):
        assert_finds_all(awkward(7, 400, 2), 150, 3, "in order")


def test_a_lone_query_among_many_rows():
    with compiling(True):
        assert_finds_all(awkward(1, 3000, 9), 1, 3, "alone")


def test_values_too_far_out_for_single_precision():
    data = random_table(0, 200, 8, 0)
    data = data.insert_column(0, Attribute("huge"), np.append(np.arange(190.0), np.full(10, 1e60)))
    with compiling(True):
        assert_finds_all(data, 20, 2, "never")


def test_a_prediction_does_not_depend_on_the_other_rows():
    data = awkward(2, 200, 2)
    model, new = IBk(3, "1 - distance").fit(data.take(range(150))), data.take(range(150, 200))
    alone = [model.scores_in_order(new.take([i]))[0] for i in range(len(new))]
    np.testing.assert_array_equal(model.scores(new), alone)
    assert (model.scores_in_order(new) != alone).any()


@pytest.mark.parametrize("scores", ["scores", "scores_in_order"])
def test_asking_about_repeated_rows_once_changes_nothing(scores, monkeypatch):
    data = random_table(5, 500, 2, 1, decimals=0, missing=0.05)
    model, new = IBk(5, "1 / distance").fit(data.take(range(20))), data.take(range(20, 500))
    expected = getattr(model, scores)(new)
    monkeypatch.setattr(ibk, "MANY_ROWS", 0)
    np.testing.assert_array_equal(getattr(model, scores)(new), expected)


def test_with_no_inputs_every_row_votes():
    data = Dataset.build([Attribute("class")], [[1.0, 2.0, 6.0]])
    assert IBk(weighting="1 / distance").fit(data).scores(data)[:, 0] == pytest.approx(3)


def test_bounds_worked_out_on_threads_give_the_same_votes(monkeypatch):
    data = random_table(3, rows=1500, numeric=9)
    model = IBk(k=3).fit(data)
    expected = model.scores(data)
    monkeypatch.setattr(bounds, "WORTH_THREADS", 0)
    assert np.array_equal(model.scores(data), expected)
