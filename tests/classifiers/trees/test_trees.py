"""Trees on hard tables, and the ways in which they are read."""

import numpy as np
import pytest

from saracura.classifiers.rules.part import PART
from saracura.classifiers.trees.decision_stump import DecisionStump
from saracura.classifiers.trees.id3 import Id3
from saracura.classifiers.trees.j48 import J48
from saracura.compute.jit import compiling
from saracura.data import MISSING, Attribute, Dataset
from saracura.history import Document
from saracura.models.trees.rules import leaf_rules
from saracura.models.trees.working import grow_from_root, node_working
from saracura.runtime.errors import SaracuraError
from saracura.schemes import Classifier
from support import random_table, sample

TWO_CLASSES = Attribute.nominal("class", "ab")


@pytest.mark.parametrize("scheme", [J48(mdl_correction=False), PART(mdl_correction=False)], ids=str)
def test_a_chain_deeper_than_the_recursion_limit(scheme):
    x = np.arange(36_000 if scheme.name == "J48" else 3_000)
    data = Dataset.build([Attribute("x"), TWO_CLASSES], [x, x // 30 % 2])
    with compiling(True):
        model = scheme.fit(data)
        assert (model.predict(data).values == data.target).all()
        assert model.scores(data.replace_columns({0: (Attribute("x"), x * np.nan)}).take([0]))[0] == pytest.approx(
            [0.5, 0.5]
        )
    assert model.describe().count("(30.0)") == len(x) // 30
    if scheme.name == "J48":
        assert max(depth for _, depth in model.tree.walk()) > 1000
        assert max(len(rule.conditions) for rule in leaf_rules(model)) == 2


def test_missing_values_among_many_labels_get_more_room():
    labels = np.repeat(np.arange(200), 5)
    column, classes = np.append(labels, [MISSING] * 400), np.append(labels % 2, [0, 1] * 200)
    data = Dataset.build([Attribute.nominal("n", map(str, range(200))), TWO_CLASSES], [column, classes])
    with compiling(True):
        tree = J48().fit(data).tree
    np.testing.assert_allclose(tree.counts[1:], [[6, 1], [1, 6]] * 100)


def test_a_cut_between_neighbouring_doubles():
    low = np.nextafter(1e15, 2e15)
    data = Dataset.build([Attribute("x"), TWO_CLASSES], [[low] * 6 + [np.nextafter(low, 2e15)] * 6, [0] * 6 + [1] * 6])
    for scheme in ("J48", "PART", "DecisionStump", "OneR"):
        assert (Classifier.parse(scheme).fit(data).predict(data).values == data.target).all(), scheme


@pytest.mark.parametrize("name", ["J48", "PART", "OneR", "ZeroR"])
def test_a_trainer_gives_the_model_of_its_rows_alone(name):
    data, rows = random_table(3, rows=200, missing=0.1), np.arange(0, 200, 2)
    scheme = Classifier.parse(name)
    assert scheme.trainer(data)(rows).describe() == scheme.fit(data.take(rows)).describe()


@pytest.mark.parametrize("scheme", [J48(), J48(binary_splits=True), DecisionStump()], ids=str)
def test_the_rows_at_each_node_add_up_to_its_counts(scheme):
    data = sample("labor")
    model = scheme.fit(data)
    for node in range(len(model.tree)):
        rows = model.rows_at(node, data)
        np.testing.assert_allclose(np.bincount(rows.target, rows.weights, 2), model.tree.counts[node])


@pytest.mark.parametrize("seed", range(4))
def test_the_working_explains_every_test_of_an_unpruned_tree(seed):
    scheme = J48(unpruned=True, binary_splits=seed == 3)
    data = random_table(seed, rows=80, missing=0.1, weighted=seed % 2)
    model = scheme.fit(data)
    for node in np.flatnonzero(model.tree.n_children):
        candidates = node_working(scheme, model, data, node).candidates
        best = max(
            (each for each in candidates if not each.split.rejection_reason), key=lambda each: round(each.gain_ratio, 9)
        )
        assert best.split.wins
        assert (best.split.position, best.split.value) == (model.tree.attribute[node], model.tree.value[node])


def test_gain_ratios_of_quinlans_example():
    # C4.5: Programs for Machine Learning, chapters 2 and 3: outlook, and then with one of its values unknown.
    data = sample("weather.numeric")
    outlook = node_working(J48(), J48().fit(data), data).candidates[0]
    assert (outlook.gain, outlook.split_information, outlook.gain_ratio) == pytest.approx(
        (0.246, 1.577, 0.156), abs=1e-3
    )
    data = data.replace_columns({0: (data.attributes[0], np.where(np.arange(14) == 11, MISSING, data.column(0)))})
    outlook = node_working(J48(), J48().fit(data), data).candidates[0]
    assert (outlook.gain, outlook.split_information, outlook.gain_ratio) == pytest.approx(
        (0.199, 1.809, 0.110), abs=1e-3
    )


def test_rules_drop_conditions_that_later_ones_imply():
    premises = [rule.premise for rule in leaf_rules(J48().fit(sample("iris")))]
    assert premises[-1] == "petalwidth > 1.7"
    assert premises[2] == "petalwidth > 0.6 and petallength > 4.9 and petalwidth ≤ 1.5"


def test_id3_spreads_a_new_row_that_lacks_a_value():
    data = sample("tempo")
    row = data.take([0]).replace_columns({0: (data.attributes[0], [MISSING])})
    # Hot, humid and calm: no if sunny (5 rows), yes if overcast (4) or rainy (5).
    assert Id3().fit(data).scores(row)[0] == pytest.approx([5 / 14, 9 / 14])


def test_a_root_that_cannot_split_is_refused():
    data = sample("tempo").insert_column(0, Attribute("constant"), np.ones(14))
    with pytest.raises(SaracuraError, match="no test of 'constant'"):
        grow_from_root(J48(), data, 0, pruned=False)


def test_unpruned_option_strings_are_ones_that_weka_takes():
    assert str(Classifier.parse("weka.classifiers.trees.J48 -U -M 2")) == "J48 -M 2 -U"
    with pytest.raises(SaracuraError, match="-R"):
        Classifier.parse("J48 -R -N 3 -Q 1 -M 2")


def test_attributes_that_all_have_many_labels_still_compete():
    # One such attribute beside a numeric one is left out of the average gain; with no other, Weka splits on it.
    labels = np.arange(20) % 10
    data = Dataset.build([Attribute.nominal("n", "abcdefghij"), TWO_CLASSES], [labels, labels % 2])
    assert J48().fit(data).tree.leaves == 10


@pytest.mark.parametrize("scheme", [J48(min_leaf_size=0, mdl_correction=False), J48()], ids=str)
def test_parts_of_rows_are_not_split_for_ever(scheme):
    random = np.random.default_rng(0)
    columns = np.where(random.random((8, 300)) < 0.4, MISSING, random.integers(20, size=(8, 300)))
    attributes = [Attribute.nominal(f"n{j}", map(str, range(20))) for j in range(8)]
    data = Dataset.build([*attributes, TWO_CLASSES], [*columns, random.integers(2, size=300)])
    with compiling(True), pytest.raises(SaracuraError, match="Raise the minimum rows"):
        scheme.fit(data.with_weights(np.full(300, 1e6)))


@pytest.mark.parametrize("name", ["J48", "FilteredClassifier"])
def test_a_document_is_fitted_as_its_table(name):
    scheme, data = Classifier.parse(name), sample("tempo")
    assert str(scheme.fit(Document(data))) == str(scheme.fit(data))


def test_one_r_takes_any_bucket_size():
    assert "not ?" in str(Classifier.parse("OneR -B 1e308").fit(sample("iris")))


@pytest.mark.parametrize("compiled", [False, True])
def test_rows_in_order_are_scored_as_shuffled_ones_are(compiled):
    data = sample("iris.2D")
    model, x = J48().fit(data), np.linspace(0, 7, 1000)
    rows = Dataset.build(data.attributes, [x, np.where(np.arange(1000) % 333, x / 3, np.nan), np.zeros(1000)])
    order = np.random.default_rng(0).permutation(1000)
    with compiling(compiled):
        np.testing.assert_array_equal(model.scores(rows)[order], model.scores(rows.take(order)))
