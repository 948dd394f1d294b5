"""NaiveBayes and LinearRegression on large or ill-scaled tables, and what all the numeric learners promise."""

import subprocess
import sys

import numpy as np
import pytest
from scipy.special import ndtr

from saracura.classifiers.bayes.naive_bayes import NaiveBayes
from saracura.classifiers.functions import linear_regression
from saracura.classifiers.functions.linear_regression import LinearRegression
from saracura.classifiers.shared.encoding import encode
from saracura.compute.jit import compiling
from saracura.data import Attribute, Dataset
from saracura.schemes import Classifier
from support import random_table, sample

FROM_WEKA = {
    "IBk": r'weka.classifiers.lazy.IBk -K 1 -W 0 -A "weka.core.neighboursearch.LinearNNSearch'
    r' -A \"weka.core.EuclideanDistance -R first-last\""',
    "SMO": "weka.classifiers.functions.SMO -C 1.0 -L 0.001 -P 1.0E-12 -N 0 -V -1 -W 1"
    ' -K "weka.classifiers.functions.supportVector.PolyKernel -E 1.0 -C 250007"'
    ' -calibrator "weka.classifiers.functions.Logistic -R 1.0E-8 -M -1 -num-decimal-places 4"',
    "SMO -K Puk": 'SMO -K "weka.classifiers.functions.supportVector.Puk -O 1.0 -S 1.0 -C 250007"',
    "LinearRegression": "weka.classifiers.functions.LinearRegression -S 0 -R 1.0E-8 -num-decimal-places 4",
}


@pytest.mark.parametrize("short", FROM_WEKA)
def test_wekas_lines_paste(short):
    assert Classifier.parse(FROM_WEKA[short]) == Classifier.parse(short)


def test_iris_needs_no_heavy_library(tmp_path):
    data = sample("iris")
    np.savez(tmp_path / "iris.npz", x=data.to_numpy()[0], y=data.target)
    program = (
        "import sys, numpy; from saracura.data import Dataset\n"
        "from saracura.evaluation.classify import cross_validate\n"
        "cross_validate(sys.argv[1], Dataset.from_numpy(**numpy.load('iris.npz')))\n"
        "sys.exit(bool({'numba', 'scipy', 'sklearn'} & sys.modules.keys()))"
    )
    for scheme in ("NaiveBayes", "IBk -K 3", "SMO"):
        assert subprocess.run([sys.executable, "-c", program, scheme], cwd=tmp_path).returncode == 0, scheme


def test_encoding_uses_the_training_rows_for_new_ones():
    attributes = [Attribute("x"), Attribute.nominal("n", "abc"), Attribute("class")]
    encoding, x = encode(Dataset.build(attributes, [[2, 6, np.nan], [0, 2, 2], [0, 0, 0]]))
    assert encoding.names == ("x", "n=a", "n=b", "n=c")
    assert x.tolist() == [[0, 1, 0, 0], [1, 0, 0, 1], [0.5, 0, 0, 1]]
    assert encoding.transform(Dataset.build(attributes, [[10], [-1], [0]])).tolist() == [[2, 0, 0, 1]]


def plain_bayes(training, new):
    """Weka's arithmetic, straight from its description."""
    members = [training.target == k for k in range(3)]
    scores = np.tile([training.weights[rows].sum() + 1 for rows in members], (len(new), 1))
    for j in training.inputs:
        values, asked, size = training.numbers(j), new.numbers(j), len(training.attributes[j].labels)
        h = np.diff(np.unique(values[~np.isnan(values)])).cumsum()[-1] / (len(np.unique(values[~np.isnan(values)])) - 1)
        for k, rows in enumerate(members):
            own, weights = (each[rows & ~np.isnan(values)] for each in (values, training.weights))
            if size:
                factors = [(weights[own == code].sum() + 1) / (weights.sum() + size) for code in asked]
            else:
                mean = np.average(own := np.rint(own / h) * h, weights=weights)
                deviation = max(h / 6, np.average((own - mean) ** 2, weights=weights) ** 0.5)
                offsets = np.rint(asked / h) * h - mean
                factors = (ndtr((offsets + h / 2) / deviation) - ndtr((offsets - h / 2) / deviation)) / h
            scores[:, k] *= np.where(np.isnan(asked), 1, np.maximum(factors, 1e-75))
    return scores / scores.sum(axis=1, keepdims=True)


@pytest.mark.parametrize(("decimals", "compiled"), [(0, True), (2, True), (3, True), (9, True), (3, False)])
def test_bayes_on_folds_of_a_large_table(decimals, compiled):
    data = random_table(decimals, 3000, missing=0.1, weighted=True, decimals=decimals)
    data = data.insert_column(0, Attribute("apart"), np.random.default_rng(0).normal(data.target * 3).round(decimals))
    training, test = np.split(np.random.default_rng(1).permutation(3000), [2700])
    with compiling(compiled):
        scores = NaiveBayes().trainer(data)(training).scores(data.take(test))
    np.testing.assert_allclose(scores, plain_bayes(data.take(training), data.take(test)), atol=1e-7)


def test_bayes_is_not_upset_by_values_far_from_zero():
    data = random_table(0, 300, nominal=0, decimals=0)
    moved = data.replace_columns({0: (data.attributes[0], data.column(0) + 1e10)})
    np.testing.assert_allclose(NaiveBayes().fit(moved).scores(moved), NaiveBayes().fit(data).scores(data), atol=1e-4)


def test_bayes_survives_thousands_of_attributes():
    data = random_table(0, 40, numeric=2000, nominal=0)
    with compiling(True):
        assert NaiveBayes().fit(data).predict(data).values.tolist() == data.target.tolist()


def test_regression_finds_an_exact_line():
    x = np.random.default_rng(0).normal(size=(50, 3)) + np.array([1e9, 0, 0])
    data = Dataset.from_numpy(np.column_stack((x, x[:, 1])), 2 * (x[:, 0] - 1e9) - 3 * x[:, 1] + 7)
    for scheme in LinearRegression(), LinearRegression(ridge=0, selection="none"):
        np.testing.assert_allclose(scheme.fit(data).scores(data)[:, 0], data.target, atol=1e-5)


@pytest.mark.parametrize("selection", ["M5", "greedy"])
def test_updating_a_wide_regression_drops_what_solving_afresh_does(selection, monkeypatch):
    data = random_table(0, 400, numeric=90, nominal=8, classes=0, weighted=True)
    updated = LinearRegression(selection).fit(data)
    monkeypatch.setattr(linear_regression, "FRESH_SOLUTIONS", 1)
    assert len(updated.kept) < 64
    assert updated.describe() == LinearRegression(selection).fit(data).describe()
