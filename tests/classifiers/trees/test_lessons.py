"""Chapters 3 and 4 of Quilici-Gonzalez and Zampirolli (2014), and the trees of Jucá's thesis (2004)."""

import numpy as np
import pytest

from saracura.classifiers.rules.one_r import OneR
from saracura.classifiers.trees.id3 import Id3
from saracura.classifiers.trees.j48 import J48
from saracura.evaluation.classify import cross_validate, evaluate
from saracura.evaluation.modes import CrossValidation, PercentageSplit, TrainingSet
from saracura.models.trees.rules import class_rules, leaf_rules, rules_text, size_text
from saracura.models.trees.working import grow_from_root, node_working
from saracura.reports.trees import candidate_sums, error_table, node_sums
from support import sample


@pytest.mark.parametrize("scheme", [Id3(), J48()], ids=str)
def test_the_weather_tree_and_its_entropies(scheme):
    data = sample("tempo")
    model = scheme.fit(data)
    working = node_working(scheme, model, data)
    assert working.entropy == pytest.approx(0.940, abs=5e-4)
    assert [each.conditional_entropy for each in working.candidates] == pytest.approx(
        [0.694, 0.911, 0.788, 0.892], abs=5e-4
    )
    assert [each.attribute.name for each in working.candidates if each.split.wins] == ["Dia"]
    assert [rule.weight for rule in leaf_rules(model)] == [3, 2, 4, 3, 2]
    assert size_text(model) == "5 leaves, 8 nodes, 0 training errors"
    assert model.predict(sample("tempo-teste")).predicted == ["Sim", "Não", "Sim", "Sim"]
    assert node_sums(working) == "Entropy here: −5/14 × log₂(5/14) − 9/14 × log₂(9/14) = 0.940 bits"
    assert "8/14 × 0.811 + 6/14 × 1.000 = 0.892" in candidate_sums(working, 3)


def test_an_arbitrary_root_gives_a_larger_tree_which_pruning_cuts_back():
    data = sample("tempo")
    humidity = data.index("Umidade")
    for scheme in (Id3(), J48(min_leaf_size=1)):
        grown = grow_from_root(scheme, data, humidity, pruned=False)
        assert grown.tree.attribute[0] == humidity
        assert grown.tree.leaves > 5
        assert (grown.predict(data).values == data.target).all()
    assert grow_from_root(scheme, data, humidity, pruned=True).tree.leaves < grown.tree.leaves


def test_the_weather_tree_as_rules():
    model = J48().fit(sample("tempo"))
    assert rules_text(model).splitlines()[0] == "If Dia = Ensolarado and Umidade = Alta then Partida = Não  (3 rows)"
    assert {label: [rule.premise for rule in rules] for label, rules in class_rules(model).items()} == {
        "Não": ["Dia = Ensolarado and Umidade = Alta", "Dia = Chuvoso and Vento = Verdadeiro"],
        "Sim": ["Dia = Ensolarado and Umidade = Normal", "Dia = Nublado", "Dia = Chuvoso and Vento = Falso"],
    }


def test_iris_without_its_sepals():
    assert size_text(J48().fit(sample("iris").select([2, 3, 4]))) == "5 leaves, 9 nodes, 3 training errors"


def test_the_error_table_of_one_r():
    assert [rule.errors for rule in OneR().attribute_rules(sample("tempo"))] == [4, 5, 4, 5]
    table, verdict = error_table(OneR(), sample("tempo"))
    assert [table.text(0, j) for j in range(7)] == ["Dia", "Ensolarado", "3", "2", "Não", "2", "4"]
    assert verdict == "OneR keeps Dia, the first of those with the fewest errors: 4 in 14 rows."


@pytest.mark.parametrize(
    ("mode", "one_r", "prism", "unclassified"),
    [
        (TrainingSet(), [[3, 2], [2, 7]], [[5, 0], [0, 9]], 0),
        (PercentageSplit(66, 1), [[0, 2], [1, 2]], [[1, 1], [0, 3]], 0),
        (CrossValidation(10, 1), [[3, 2], [7, 2]], [[5, 0], [0, 7]], 2),
        (CrossValidation(14, 1), [[3, 2], [7, 2]], [[5, 0], [0, 6]], 3),
    ],
)
def test_rules_in_each_test_mode(mode, one_r, prism, unclassified):
    assert evaluate("OneR", sample("tempo"), mode).figures()["confusion"] == one_r
    figures = evaluate("Prism", sample("tempo"), mode).figures()
    assert (figures["confusion"], figures["unclassified"]) == (prism, unclassified)


def test_one_r_on_iris():
    np.testing.assert_equal(
        cross_validate("OneR", sample("iris")).scored.confusion, [[50, 0, 0], [0, 44, 6], [0, 6, 44]]
    )


@pytest.mark.parametrize(
    ("scheme", "errors"),
    [
        ("J48", [267, 279, 281, 267, 263, 274, 272, 275, 265, 284]),
        ("PART", [273, 271, 271, 263, 277, 288, 275, 279, 270, 272]),
    ],
)
def test_ten_runs_on_yeast(scheme, errors):
    runs = [cross_validate(scheme, sample("yeast-cell-cycle"), 10, seed) for seed in range(1, 11)]
    assert [run.figures()["incorrect"] for run in runs] == errors
