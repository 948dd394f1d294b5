"""Filters that learn from the class or repeat rows are fitted again inside each training fold."""

import numpy as np
import pytest

from saracura.data import Attribute, Dataset
from saracura.evaluation.classify import cross_validate, train
from saracura.history.steps import SetClass
from saracura.schemes import Filter
from support import filtered, random_table, sample, weka_results

FILTERED = "FilteredClassifier -F weka.filters.supervised.attribute.Discretize -W weka.classifiers.bayes.NaiveBayes"


def noise(rows=1000):
    random = np.random.default_rng(5)
    attributes = [*(Attribute(f"x{j}") for j in range(5)), Attribute.nominal("class", "ab")]
    return Dataset.build(attributes, [*random.normal(size=(5, rows)), random.integers(2, size=rows)])


def test_which_filters_leak():
    assert {each.name for each in Filter.available() if each().leaks} >= {
        "Resample",
        "supervised.Resample",
        "supervised.Discretize",
        "supervised.NominalToBinary",
        "SpreadSubsample",
        "ClassBalancer",
    }
    assert not any(each().leaks for each in Filter.available() if each.group == "unsupervised attribute")
    assert not Filter.parse("Resample -no-replacement").leaks
    assert not Filter.parse("RemoveWithValues").leaks


@pytest.mark.parametrize("text", ["Resample", "supervised.Resample -B 1"])
def test_resampled_noise_stays_at_chance_unless_evaluated_as_shown(text):
    resampled = filtered(noise(), text)
    assert 440 < cross_validate("IBk", resampled).figures()["correct"] < 560
    assert cross_validate("IBk", resampled.recipe(as_shown=True)).figures()["correct"] > 750


@pytest.mark.parametrize(
    "expected", [each for each in weka_results("classify") if FILTERED in each["scheme"]], ids=lambda each: each["data"]
)
def test_supervised_cuts_are_found_in_each_fold_as_in_wekas_filtered_classifier(expected):
    result = cross_validate("NaiveBayes", filtered(sample(expected["data"]), "supervised.Discretize"))
    assert result.figures()["confusion"] == expected["confusion"]
    assert result.figures()["mae"] == pytest.approx(expected["mae"], abs=1e-9)


def test_a_new_rows_prediction_does_not_depend_on_its_place():
    data = sample("iris")
    model = train("NaiveBayes", filtered(data, "AddID"))
    np.testing.assert_array_equal(
        model.predict(data).scores[::-1], model.predict(data.take(np.arange(150)[::-1])).scores
    )


def test_new_rows_join_after_a_transpose():
    turned = filtered(random_table(1, rows=4, numeric=30, nominal=0, classes=0), "Transpose", "Normalize")
    turned = turned.apply(SetClass("4"))
    new = turned.at(1).data
    assert train("IBk", turned).predict(new).predicted == turned.data.target.tolist()
