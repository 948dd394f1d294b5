"""Our predictions from plain arrays, against those of the scikit-learn objects that the arrays came from."""

import warnings

import numpy as np
import pytest
from sklearn import linear_model, neural_network, svm

import saracura
from saracura.classifiers.shared.encoding import encode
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
        neural_network.MLPRegressor, svm.SVR,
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
        "MultilayerPerceptron -N 20",
    ],
)  # fmt: skip
def test_numbers_are_the_librarys(scheme, fitted):
    data = table(0)
    ours = saracura.train(scheme, data).predict(data).values
    theirs, y = np.mean([each.predict(x) for each, x in fitted], axis=0), data.target
    theirs = (theirs + 1) / 2 if scheme.startswith("Multi") else theirs
    np.testing.assert_allclose(ours, y.min() + np.ptp(y) * theirs, atol=1e-9)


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
