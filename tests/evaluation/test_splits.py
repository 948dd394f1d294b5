import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import saracura
from saracura.data import Attribute, Kind
from saracura.evaluation.splits import fold_splits, group_splits
from saracura.runtime.errors import SaracuraError
from support import random_table, sample


def test_the_first_fold_of_iris_is_wekas():
    first = next(fold_splits(150, sample("iris").target, 10, 1))
    assert first.test.tolist() == [140, 123, 110, 137, 104, 18, 29, 40, 16, 30, 71, 86, 69, 73, 83]
    assert first.train[:6].tolist() == [96, 13, 113, 27, 12, 146]


@given(st.lists(st.integers(-1, 3), min_size=5, max_size=40), st.integers(2, 5), st.integers())
def test_each_row_is_tested_once_and_never_trains_its_own_fold(classes, folds, seed):
    splits = list(fold_splits(len(classes), np.array(classes, np.int32), folds, seed))
    assert sorted(np.concatenate([split.test for split in splits])) == list(range(len(classes)))
    assert all(sorted([*split.train, *split.test]) == list(range(len(classes))) for split in splits)


def test_a_group_is_never_on_both_sides():
    groups = np.random.default_rng(0).permutation(np.arange(100) % 12)
    splits = list(group_splits(groups, None, 5, 1))
    assert sum(len(split.test) for split in splits) == 100
    assert not any(set(groups[split.train]) & set(groups[split.test]) for split in splits)


def test_groups_close_the_leak_of_repeated_measurements():
    random = np.random.default_rng(0)
    people = saracura.Dataset.from_numpy(random.normal(size=(100, 5)), random.integers(2, size=100))
    visits = people.take(np.arange(300) % 100)
    visits = visits.insert_column(0, Attribute("person", Kind.STRING), visits.row_numbers.astype(str))
    leaky, honest = saracura.cross_validate("IBk", visits), saracura.cross_validate("IBk", visits, group="person")
    assert leaky.figures()["correct"] > 285
    assert "have exact copies" in leaky.notes[0]
    assert honest.figures()["correct"] < 195
    assert not any("copies" in note for note in honest.notes)


@pytest.mark.parametrize(
    ("run", "cause"),
    [
        (lambda data: saracura.cross_validate("ZeroR", data, 61), r"more folds \(61\) than rows \(60\)"),
        (lambda data: saracura.cross_validate("ZeroR", data, 1), "at least 2 folds"),
        (lambda data: saracura.percentage_split("ZeroR", data, 99.9), "none to train on or to test on"),
        (lambda data: saracura.leave_one_out("ZeroR", data.take([0])), "at least 2 rows"),
        (lambda data: saracura.cross_validate("ZeroR", data, group="town"), "no attribute named 'town'"),
        (lambda data: saracura.cross_validate("ZeroR", data.with_class(None)), "needs a class"),
    ],
)
def test_an_impossible_test_is_refused(run, cause):
    with pytest.raises(SaracuraError, match=cause):
        run(random_table(0))
