"""Our predictions from plain arrays, against those of the scikit-learn objects that the arrays came from."""

import warnings

import numpy as np
import pytest
from sklearn import linear_model, neural_network, svm, tree

import saracura
from saracura.classifiers.shared.encoding import encode
from saracura.classifiers.shared.sklearn_trees import Grower
from saracura.data import Attribute, Dataset
from saracura.models.weights import find_weights
from saracura.runtime.errors import SaracuraError
from saracura.schemes import Classifier
from support import random_table, sample


@pytest.fixture
def fitted(monkeypatch):
    """Each library object that is fitted, with the rows that it was given."""
    found = []

    def watch(kind):
        def fit(self, x, *arguments, **keywords):
            found.append((original(self, x, *arguments, **keywords), x))
            return self

        original = kind.fit
        monkeypatch.setattr(kind, "fit", fit)

    for kind in (
        linear_model.LogisticRegression, linear_model.Perceptron, neural_network.MLPClassifier,
        neural_network.MLPRegressor, svm.SVR, tree.DecisionTreeClassifier, tree.DecisionTreeRegressor,
    ):  # fmt: skip
        watch(kind)
    return found


def table(classes):
    return random_table(3, rows=90, nominal=3, classes=classes, missing=0.1, weighted=True)


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize(
    "scheme",
    [
        "Logistic",
        "MultilayerPerceptron -N 20 -H 5,3",
        "MultilayerPerceptron -N 5 -H 0",
        "REPTree -P",
        "RandomForest -I 5",
    ],
)
def test_probabilities_are_the_librarys(scheme, classes, fitted):
    ours = saracura.train(scheme, table(classes)).scores(table(classes))
    np.testing.assert_allclose(ours, np.mean([each.predict_proba(x) for each, x in fitted], axis=0), atol=1e-9)


@pytest.mark.parametrize("classes", [2, 3])
def test_the_perceptrons_labels_are_the_librarys(classes, fitted):
    ours = saracura.train("Perceptron", table(classes)).predict(table(classes)).values
    ((perceptron, x),) = fitted
    np.testing.assert_array_equal(ours, perceptron.predict(x))


@pytest.mark.parametrize(
    "scheme",
    [
        "SMOreg", "SMOreg -K RBFKernel", 'SMOreg -K "PolyKernel -E 2 -L"', "SMOreg -K Puk",
        "MultilayerPerceptron -N 20", "REPTree -P", "RandomForest -I 5",
    ],
)  # fmt: skip
def test_numbers_are_the_librarys(scheme, fitted):
    data = table(0)
    ours = saracura.train(scheme, data).predict(data).values
    theirs, y = np.mean([each.predict(x) for each, x in fitted], axis=0), data.target
    theirs = (theirs + 1) / 2 if scheme.startswith("Multi") else theirs
    np.testing.assert_allclose(ours, (y.mean() if scheme[0] == "R" else y.min()) + np.ptp(y) * theirs, atol=1e-9)


def test_logistic_prints_wekas_coefficients():
    text = saracura.train("Logistic -R 10", sample("diabetes")).describe()
    assert "Variable     tested_negative\n============================\npreg                 -0.0985\n" in text
    assert "Intercept             7.1045\n" in text
    assert "pedi                  0.4624\n" in text


@pytest.mark.parametrize("scheme", ["Logistic", "Perceptron", "MultilayerPerceptron -N 50", "RandomForest -I 5"])
@pytest.mark.parametrize("absent", [0, 2])
def test_a_class_without_rows_is_never_predicted(scheme, absent):
    iris = sample("iris")
    rows = iris.take(iris.target != absent)
    model = saracura.train(scheme, rows)
    assert absent not in model.predict(iris).values
    assert (model.predict(rows).values == rows.target).mean() > 0.85


@pytest.mark.parametrize(("offset", "step"), [(1.7e12, 1), (0, 1e-12), (0, 1e300)])
def test_trees_see_differences_that_single_precision_cannot(offset, step):
    x, y = offset + step * np.arange(40), 1e9 + (np.arange(40) >= 13) * 1e-3
    model = saracura.train("REPTree -P", Dataset.build([Attribute("x"), Attribute("y")], [x, y]))
    assert model.tree.leaves == 2
    assert x[12] < model.tree.value[0] < x[13]


@pytest.mark.parametrize("classes", [0, 3])
def test_pruning_leaves_the_least_error_on_the_held_out_rows(classes, fitted):
    data, scheme = random_table(5, rows=150, classes=classes), saracura.REPTree()
    model, grower = scheme.fit(data), Grower.of(data)
    nodes, held = fitted[0][0].tree_, scheme._held_out(grower)

    def best(node, rows):
        """The least error of any pruning, and its leaves."""
        y, value = grower.y[rows], nodes.value[node, 0]
        leaf = (y != value.argmax()).sum() if classes else ((y - value[0]) ** 2).sum(), 1
        if nodes.children_left[node] < 0:
            return leaf
        left = grower.ranks[rows, nodes.feature[node]] <= nodes.threshold[node]
        split = np.add(best(nodes.children_left[node], rows[left]), best(nodes.children_right[node], rows[~left]))
        return split if split[0] < leaf[0] - 1e-12 else leaf

    assert 1 < model.tree.leaves == best(0, np.flatnonzero(held))[1] < nodes.n_leaves
    for leaf in np.flatnonzero(model.tree.n_children == 0):
        y = model.rows_at(leaf, data).target
        expected = np.bincount(y, minlength=classes) / len(y) if classes else [y.mean()]
        np.testing.assert_allclose(model.tree.output[leaf], expected)


def test_a_forests_importances_find_the_attribute_that_decides():
    data = random_table(2, rows=200, nominal=3)
    data = data.replace_columns({data.class_index: (data.class_attribute, data.column(data.index("n1")))})
    weights = find_weights(saracura.train("RandomForest -I 20", data))
    assert weights.names == ("x0", "x1", "x2", "n0", "n1", "n2")
    assert weights.values.sum() == pytest.approx(1)
    assert weights.values[0, 4] > 0.6


@pytest.mark.parametrize("scheme", ["Logistic", "Perceptron", "SMO"])
def test_a_positive_weight_speaks_for_the_second_of_its_sides(scheme):
    data = sample("diabetes")
    weights = find_weights(saracura.train(scheme, data))
    sign = np.sign(weights.values[0, encode(data)[0].names.index("plas")])
    assert data.class_attribute.labels[weights.sides[0][int(sign > 0)]] == "tested_positive"


@pytest.mark.parametrize("scheme", ["Logistic -M 2", "MultilayerPerceptron -N 2"])
def test_no_warning_gets_out_of_the_folds_and_the_filters_stay_as_they_were(scheme):
    with warnings.catch_warnings(record=True, action="always") as caught:
        before = list(warnings.filters)
        saracura.cross_validate(scheme, sample("iris"))
        assert warnings.filters == before
    assert caught == []


def test_a_network_recovers_from_steps_that_are_too_long():
    result = saracura.evaluate_on_training("MultilayerPerceptron -L 1 -M 0.9 -H 60 -N 60", sample("cpu"))
    assert result.figures()["correlation"] > 0.9


def test_an_interrupted_network_is_not_taken_for_a_finished_one(monkeypatch):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    monkeypatch.setattr(neural_network.MLPClassifier, "_backprop", interrupt)
    with pytest.raises(KeyboardInterrupt):
        saracura.train("MultilayerPerceptron", sample("iris"))


def test_bad_layers_are_refused():
    with pytest.raises(SaracuraError, match="Hidden layers"):
        Classifier.parse("MultilayerPerceptron -H many")
