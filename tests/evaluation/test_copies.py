"""Duplicated rows are told from different rows that happen to agree."""

import numpy as np
import pytest

import saracura
from saracura import formats
from saracura.data import Attribute, Dataset, Role
from saracura.evaluation.copies import count_copies, find_duplicated
from saracura.history import Document
from saracura.history.role_steps import set_role


def load(name):
    return formats.load(name).data


def with_copies(data, count):
    return data.take(np.r_[: len(data), np.random.default_rng(0).permutation(len(data))[:count]])


@pytest.mark.parametrize("name", ["iris", "iris.2D", "vote", "soybean", "breast-cancer", "titanic"])
def test_rows_that_agree_by_chance_are_no_copies(name):
    assert not any("exact cop" in note for note in saracura.cross_validate("ZeroR", load(name)).notes)


def test_passengers_without_their_ids_are_still_different_people():
    assert find_duplicated([load("titanic")[["Survived", "Pclass", "Sex", "Age", "SibSp", "Parch", "Fare"]]]) is None


@pytest.mark.parametrize("seed", range(20))
def test_random_answers_are_no_copies(seed):
    random = np.random.default_rng(seed)
    shape = random.choice([30, 300, 3000]), random.integers(2, 15)
    assert find_duplicated([Dataset.from_numpy(random.integers(random.integers(2, 6), size=shape))]) is None


@pytest.mark.parametrize(
    ("name", "count"), [("iris", 20), ("diabetes", 10), ("titanic", 10), ("weather.nominal", 14), ("vote", 435)]
)
def test_duplicated_rows_are_found(name, count):
    assert any("exact cop" in note for note in saracura.cross_validate("ZeroR", with_copies(load(name), count)).notes)


def test_a_new_id_does_not_hide_a_copy():
    data = with_copies(load("diabetes"), 10).insert_column(0, Attribute("id"), np.arange(778))
    assert len(set(find_duplicated([Document(data).apply(set_role("id", Role.ID)).data]))) == 768


@pytest.mark.parametrize("name", ["diabetes", "vote"])
def test_a_test_set_is_told_only_if_it_was_taken_from_training(name):
    data = load(name)
    assert count_copies(data, data.take(np.arange(100))) == 100
    assert count_copies(data.take(np.arange(100, len(data))), data.take(np.arange(100))) == 0


@pytest.mark.parametrize("rows", [100, 1000, 30_000])
@pytest.mark.parametrize("step", [1, 10, 100, 1000])
def test_rounded_measurements_that_go_together_are_no_copies(rows, step):
    random = np.random.default_rng(rows + step)
    age = random.integers(18, 70, rows)
    income = step * np.rint(random.normal(100 * age, 800) / step)
    assert find_duplicated([Dataset.from_numpy(np.column_stack([age, income]), (income > 4000).astype(int))]) is None
