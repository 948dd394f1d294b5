"""The grower's parts, against independent calculations. `test_like_weka.py` holds its trees to Weka's."""

from dataclasses import replace

import numpy as np
import pytest

import saracura
from saracura.classifiers.shared.grower.grower import Grower
from saracura.classifiers.shared.grower.induction import Limits
from saracura.classifiers.shared.grower.pruning import ReducedErrorPruner
from saracura.classifiers.shared.grower.sampler import java_hash
from saracura.classifiers.shared.grower.training import TrainingSet
from saracura.compute.jit import fast
from saracura.compute.quicksort import SortBuffers, sort_rows
from saracura.data import Attribute, Dataset
from saracura.models.trees.rules import leaf_rules
from saracura.models.trees.tree import branch_of
from saracura.models.weights import find_weights
from support import random_table


@pytest.mark.parametrize(("offset", "step"), [(1.7e12, 1), (0, 1e-12), (0, 1e300)])
def test_trees_see_differences_that_are_small_beside_their_values(offset, step):
    x, y = offset + step * np.arange(40), 1e9 + (np.arange(40) >= 13) * 1e-3
    model = saracura.train("REPTree -P", Dataset.build([Attribute("x"), Attribute("y")], [x, y]))
    assert model.tree.leaves == 2
    assert x[12] < model.tree.value[0] < x[13]


def test_a_forests_importances_find_the_attribute_that_decides():
    data = random_table(2, rows=200, nominal=3)
    data = data.replace_columns({data.class_index: (data.class_attribute, data.column(data.index("n1")))})
    weights = find_weights(saracura.RandomForest(trees=20).fit(data))
    assert weights.names == ("x0", "x1", "x2", "n0", "n1", "n2")
    assert weights.values.sum() == pytest.approx(1)
    assert weights.values[0, 4] > 0.6


@pytest.mark.parametrize("classes", [0, 3])
def test_pruning_leaves_the_least_error_on_the_held_out_rows(classes):
    data, growing, held = random_table(5, rows=150, classes=classes), np.arange(100), np.arange(100, 150)
    grower, training = Grower(Limits(2.0, 0.001, 99)), TrainingSet(data)
    full, _ = grower.fit(training, growing, np.ones(100))
    pruned, _ = replace(grower, pruner=ReducedErrorPruner(held, np.ones(50))).fit(training, growing, np.ones(100))

    def best(node, rows):
        """The least error of any pruning, and its leaves."""
        y, output = data.target[rows], full.output[node]
        leaf = (y != output.argmax()).sum() if classes else ((y - output[0]) ** 2).sum(), 1
        if not full.n_children[node]:
            return leaf
        taken = branch_of(full.test[node], full.value[node], data.column(full.attribute[node])[rows])
        split = np.sum([best(child, rows[taken == k]) for k, child in enumerate(full.children(node))], axis=0)
        return split if split[0] < leaf[0] - 1e-12 else leaf

    assert 1 < pruned.leaves == best(0, held)[1] < full.leaves


def test_a_leaf_model_gives_the_trees_outputs():
    data = random_table(5, classes=0)
    grower = Grower(Limits(2.0, 0.001, 1), leaf_model=lambda _, nodes: nodes.sums[:, :1])
    assert grower.fit(TrainingSet(data), np.arange(60), np.ones(60))[0].output[0] == 60


def test_rows_of_one_group_are_never_on_both_sides_of_the_pruning():
    # Each group is ten copies of a row with a random class, so only a leak can make a split seem to help much.
    random, groups = np.random.default_rng(0), np.repeat(np.arange(60), 10)
    data = Dataset.from_numpy(random.normal(size=(60, 3))[groups], random.integers(2, size=60)[groups])
    leaky, grouped = (saracura.REPTree().fit(each) for each in (data, replace(data, groups=groups)))
    assert leaky.tree.leaves > grouped.tree.leaves
    assert (grouped.split_errors[:, [0, 2]] % 10 == 0).all()


def test_a_value_on_a_cut_goes_above_it():
    model = saracura.train("RandomTree", Dataset.from_numpy([[1.0], [2.0], [4.0]], [0, 1, 2]))
    assert model.predict(Dataset.from_numpy([[np.nextafter(1.5, 0)], [1.5], [3.0]])).values.tolist() == [0, 1, 2]
    name = model.header.attributes[0].name
    assert [rule.premise.replace(name, "x") for rule in leaf_rules(model)] == ["x < 1.5", "x ≥ 1.5 and x < 3", "x ≥ 3"]


@pytest.mark.parametrize("size", [0, 1, 2, 3, 4, 5, 17, 300])
def test_quicksort_sorts_with_missing_values_last(size):
    column = np.random.default_rng(size).choice([np.nan, -1, 0, 0.5, 2, 7], size)
    rows = np.arange(size, dtype=np.uint32)
    fast(sort_rows, 0)(rows, column, SortBuffers.of_size(size))
    np.testing.assert_array_equal(column[rows], np.sort(column))
    assert sorted(rows) == list(range(size))


@pytest.mark.parametrize("text", ["", "a", "5.1,3.5,1.4,0.2,Iris-setosa", "não,'🐦 x'"])
def test_the_hash_is_javas(text):
    expected, units = 0, text.encode("utf-16-be")
    for high, low in zip(units[::2], units[1::2], strict=True):
        expected = (31 * expected + 256 * high + low + 2**31) % 2**32 - 2**31
    assert java_hash(text) == expected


def test_in_time_order_the_latest_rows_are_held_out_for_pruning():
    data = replace(Dataset.from_numpy(np.arange(30.0)[:, None], np.arange(30.0)), times=np.arange(30.0))
    assert saracura.REPTree().fit(data).tree.value.max() < 20
