"""Baselines, groups and curves on tables that invite a flattering figure."""

import json
from pathlib import Path

import numpy as np
import pytest

import saracura
from saracura.data import Attribute, Dataset
from saracura.history import Document
from saracura.reports.scripts import as_command
from saracura.runtime.errors import SaracuraError
from saracura_app.cli.dispatch import run
from support import filtered

STUDIES = Path(__file__).parent / "studies"
BALANCERS = ["SpreadSubsample -M 1", "ClassBalancer", "supervised.Resample -B 1"]


def study(name):
    return saracura.read(STUDIES / f"{name}.csv")


@pytest.mark.parametrize("balancer", BALANCERS)
def test_no_scheme_beats_the_baseline_on_balanced_noise(balancer):
    data = study("noise_rare")
    comparison = saracura.compare(["J48", "NaiveBayes"], filtered(data, balancer), runs=3, measure="error")
    assert comparison.means[0, 2].mean == pytest.approx(100 * np.bincount(data.target).min() / len(data), abs=0.1)
    assert all(pair.winner != pair.a for pair in comparison.against_baseline)


@pytest.mark.parametrize(
    "evaluate",
    [
        saracura.cross_validate,
        saracura.percentage_split,
        saracura.evaluate_on_training,
        lambda scheme, data: saracura.evaluate_on(scheme, data, study("noise_rare").take(range(50))),
    ],
)
@pytest.mark.parametrize("balancer", BALANCERS)
def test_relative_errors_after_balancing_are_those_of_filtered_classifier(evaluate, balancer):
    data = study("noise_rare")
    ours = evaluate("IBk -K 3", filtered(data, balancer)).figures()
    wrapped = evaluate(f'FilteredClassifier -F "{balancer}" -W IBk -- -K 3', data).figures()
    assert (ours["rae"], ours["rrse"]) == pytest.approx((wrapped["rae"], wrapped["rrse"]))


@pytest.mark.parametrize(
    "steps", [[], ["ClassBalancer"], ["NumericToNominal -R 1"], ["Resample", "StringToNominal -R 1"]]
)
def test_the_group_is_not_learned_from(steps):
    result = saracura.cross_validate("J48", filtered(study("visits"), *steps), group="patient_id")
    # With thirty patients, chance itself strays by some 9 points.
    assert result.figures()["correct"] < 0.77 * result.figures()["total"]
    assert result.model.required_attributes() == {"x1", "x2"}


def test_the_group_is_left_out_in_every_mode_and_in_a_comparison():
    data = study("visits")
    for model in (
        saracura.train("J48", data, group="patient_id"),
        saracura.evaluate_on("J48", data, data, group="patient_id").model,
        saracura.evaluate_on_training("J48", data, group="patient_id").model,
        saracura.percentage_split("J48", data, group="patient_id").model,
    ):
        assert model.required_attributes() == {"x1", "x2"}
    assert saracura.compare("J48", data, runs=2, group="patient_id").means[0, 0].mean > 35


def test_the_class_cannot_be_the_group():
    with pytest.raises(SaracuraError, match="is the class"):
        saracura.cross_validate("J48", study("visits"), group="arm")


def repeated_subjects():
    """Sixty subjects of random class, each measured five times with hardly any change."""
    random = np.random.default_rng(3)
    subjects = np.repeat(np.arange(60), 5)
    x, y = (random.normal(size=60)[subjects] + random.normal(0, 1e-4, 300) for _ in range(2))
    attributes = [Attribute("subject"), Attribute("x"), Attribute("y"), Attribute.nominal("class", "ab")]
    return Dataset.build(attributes, [subjects, x, y, random.integers(2, size=60)[subjects]])


TUNED = 'CVParameterSelection -P "K 1 3 2" -W IBk'


@pytest.mark.parametrize("scheme", [TUNED, f'FilteredClassifier -F "Remove -R 1" -W {TUNED.replace(" ", " -- ", 1)}'])
def test_tuning_splits_by_the_groups_of_the_test(scheme):
    model = saracura.cross_validate(scheme, repeated_subjects(), folds=3, group="subject").model
    while not hasattr(model, "errors"):
        model = model.inner
    # Folds that split a subject would find its twin, and no error at all.
    assert model.errors.min() > 0.3


def test_selection_inside_the_folds_splits_by_the_groups_too():
    step = 'AttributeSelection -E "WrapperSubsetEval -B IBk" -S BestFirst'
    result = saracura.cross_validate("IBk", filtered(repeated_subjects(), step), folds=3, group="subject")
    assert saracura.select_attributes("WrapperSubsetEval -B IBk", result.recipe.split_source).search_result.merit < 0.7


def test_rows_with_no_class_stay_out_of_the_areas_unless_evaluated_as_shown():
    reading = saracura.formats.load(STUDIES / "unknown_outcome.csv")
    figures = saracura.cross_validate("Logistic", reading.data).figures()
    assert figures["roc_area"] + figures["prc_area"] == pytest.approx([1] * 4)
    as_in_weka = saracura.cross_validate("Logistic", Document(reading.data).recipe(as_shown=True))
    assert max(as_in_weka.figures()["roc_area"]) < 0.9
    assert "--as-shown" in as_command(as_in_weka, reading)
    assert saracura.compare("Logistic", reading.data, runs=1, measure="roc").means[0, 0].mean == 1


def test_removing_rows_by_a_labels_place_names_the_label(capsys):
    words = ["info", str(STUDIES / "codes.csv"), "--type", "died=nominal", "--json", "-f"]
    for labels, gone in (("1", "0"), ("'1'", "1"), ("1 -V", "1")):
        assert run([*words, f'RemoveWithValues -C died -L "{labels}"'.replace(' -V"', '" -V')]) == 0
        out, err = capsys.readouterr()
        assert f"'died' is '{gone}'." in err
        assert json.loads(out)["rows"] == (STUDIES / "codes.csv").read_text().count(f",{1 - int(gone)}\n")
