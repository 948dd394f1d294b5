"""The wrappers, Logistic and SMOreg against Weka 3.9.7 (3 folds, seed 1), and what they add to it."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import saracura
from saracura.classifiers.meta.base import draw
from saracura.compute.java_random import JavaRandom
from saracura.compute.jit import compiling
from saracura.models.costs import format_costs, parse_costs
from saracura.models.pipeline import final_model
from saracura.models.trees.tree import TreeModel
from saracura.reports.trees import rows_at
from saracura.runtime.errors import SaracuraError
from saracura.schemes import Classifier
from support import is_valid, list_metrics, sample
from weka_tables import wrapper_table

RESULTS = [json.loads(line) for line in Path(__file__).with_name("weka_wrappers.jsonl").read_text().splitlines()]
# These two stop near their optimum, not at it.
TOLERANCES = {"Logistic": 1e-3, "SMOreg": 5e-3}


@pytest.mark.parametrize("weka", RESULTS, ids=lambda weka: f"{weka['scheme']} on {weka['data']}")
def test_agrees_with_weka(weka):
    result = saracura.cross_validate(weka["scheme"], wrapper_table(weka["data"]), folds=3)
    ours = result.figures()
    for name in list_metrics(weka):
        np.testing.assert_allclose(ours[name], weka[name], rtol=TOLERANCES.get(result.scheme.name, 1e-9))


@pytest.mark.parametrize("compiled", [False, True])
def test_weighted_samples_are_wekas(compiled):
    weights = np.array([1, 2, 0.5, 1, 3, 1, 0.25, 1, 2, 1])
    with compiling(compiled):
        assert draw(weights, 10, JavaRandom(2)).tolist() == [7, 9, 1, 1, 8, 1, 2, 0, 7, 9]


def test_c_is_chosen_as_in_weka():
    model = saracura.train('CVParameterSelection -P "C 0.5 2 4" -W SMO', sample("iris"))
    assert model.chosen.c == 2
    assert "Classifier Options: -C 2 " in model.describe()


def test_a_range_can_grow_by_a_factor_and_name_a_kernels_option():
    model = saracura.train('CVParameterSelection -P "G 0.00001 10 4 L" -X 3 -W SMO -- -K RBFKernel', sample("iris"))
    assert model.grid[:, 0].tolist() == [1e-5, 1e-3, 0.1, 10]
    assert model.chosen.kernel.gamma == 10


@pytest.mark.parametrize(
    ("scheme", "data", "reason"),
    [
        ('CVParameterSelection -P "C 1 5" -W SMO', "iris", "like 'C 1 5 5'"),
        ('CVParameterSelection -P "C 5 1 5" -W SMO', "iris", "from low to high"),
        ('CVParameterSelection -P "Z 1 5 5" -W SMO', "iris", "SMO has no option -Z"),
        ('CVParameterSelection -P "C 0.1 5 5" -W J48', "iris", "must be a number from"),
        ('CVParameterSelection -P "C 1 5 1000000000" -W SMO', "iris", "at most 10,000"),
        ('CostSensitiveClassifier -cost-matrix "[0 1; 5 0]"', "iris", "for 2 classes, and 'class' has 3"),
        ('CostSensitiveClassifier -cost-matrix "[0 1; 5]"', "vote", "as many lines as columns"),
        ('CostSensitiveClassifier -cost-matrix "[2 1; 1 0]"', "vote", "less than the right answer"),
        ("Vote -R MED", "iris", "does not suit 'class'"),
        ("Bagging -W J48", "cpu", "J48 needs a nominal class"),
        ('FilteredClassifier -F "Remove -R last"', "iris", "changes the class"),
        ("FilteredClassifier -F Normalize -W Id3", "iris", "After Normalize: Id3 needs nominal"),
    ],
)
def test_bad_settings_are_refused_with_the_reason(scheme, data, reason):
    with pytest.raises(SaracuraError, match=reason):
        Classifier.parse(scheme).fit(sample(data))


@pytest.mark.parametrize("text", ["[0 1.5; 5 0]", "0 1,5; 5 0", "[0, 1.5; 5, 0]", "[0,1.5;5,0]", " [0.0  1.5 ; 5 0;] "])
def test_cost_matrices_are_read_as_people_type_them(text):
    assert format_costs(parse_costs(text)) == "[0 1.5; 5 0]"


def test_a_tree_that_was_trained_with_costs_can_be_looked_at():
    text, data = 'CostSensitiveClassifier -cost-matrix "[0 1; 5 0]" {} -W J48', sample("tempo")
    result = saracura.cross_validate(text.format(""), data, 2)
    assert isinstance(final_model(result.model), TreeModel)
    assert len(rows_at(result, 0)) == len(data)
    assert not isinstance(final_model(saracura.train(text.format("-M"), data)), TreeModel)


def test_a_committee_with_a_member_of_another_table_is_unsound():
    model = saracura.train("Vote -B OneR", sample("tempo"))
    assert is_valid(model)
    assert not is_valid(replace(model, members=(saracura.train("OneR", sample("iris")),)))
