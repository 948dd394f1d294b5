"""What a result says first, what its mistakes cost, and whether its probabilities mean what they say."""

import json
from pathlib import Path

import numpy as np
import pytest
from sklearn import metrics
from sklearn.calibration import calibration_curve

import saracura
from saracura.data import Attribute, Dataset
from saracura.evaluation.calibration import calibrate
from saracura.reports.classification import headline
from saracura.runtime.errors import SaracuraError
from saracura_app.main import main

STUDIES = Path(__file__).with_name("studies")


def strokes(found=1):
    """249 strokes among 5,110 rows, of which one attribute gives `found` away."""
    attributes = [Attribute.nominal("sign", ("a", "b")), Attribute.nominal("stroke", ("no", "yes"))]
    return Dataset.build(attributes, [np.arange(5110) < found, np.arange(5110) < 249]).with_class("stroke")


def test_a_report_leads_with_the_figure_its_interval_and_the_baseline():
    result = saracura.cross_validate("J48", saracura.read("iris"))
    # Weka gets 144 of 150, of which R's prop.test(correct = FALSE) makes 0.9155 to 0.9815.
    assert saracura.report(result).startswith("=== Result ===\n\n96.0% (95% interval 91.5% to 98.2%)")
    assert "33.3%" in str(result.headline)
    assert result.headline.beats_guessing


def test_one_stroke_in_249_does_not_look_good():
    result = saracura.evaluate_on("OneR", strokes(), strokes())
    assert result.accuracy > 0.95
    assert "found 1 of 249" in str(result.headline)
    assert "95.1%" not in str(result.headline)
    assert headline(result) == "50.2% bal."
    assert result.headline.beats_guessing is False


def test_a_small_but_real_gain_is_called_small():
    found = saracura.evaluate_on("OneR", strokes(12), strokes(12)).headline
    assert (found.beats_guessing, found.is_poor) == (True, True)
    assert "only a little better" in str(found)


def test_balancing_does_not_hide_that_a_class_is_rare_and_as_shown_leads_with_accuracy():
    document = saracura.Document(strokes(20))
    balanced = document.apply(saracura.Filter.parse("SpreadSubsample -M 1"))
    assert saracura.cross_validate("OneR", balanced).headline.measure == "balanced_accuracy"
    assert saracura.cross_validate("OneR", document.recipe(as_shown=True)).headline.measure == "accuracy"


@pytest.mark.parametrize(
    ("name", "scheme"), [("iris", "ZeroR"), ("cpu", "ZeroR"), ("credit-g", "J48"), (STUDIES / "visits.csv", "J48")]
)
def test_no_better_than_guessing_is_said_in_words(name, scheme):
    assert "no better than guessing" in str(saracura.cross_validate(scheme, saracura.read(name)).headline)


def test_leaving_one_out_does_not_sink_the_baseline():
    assert saracura.leave_one_out("ZeroR", saracura.read("iris")).estimates["accuracy"].baseline == pytest.approx(1 / 3)


def test_a_forecast_must_beat_the_last_known_value():
    data = saracura.read(STUDIES / "walk.csv")
    result = saracura.in_time_order("RandomForest -I 10", data)
    starts = result.positions[np.searchsorted(result.scored.folds, result.scored.folds)]
    expected = np.sqrt(np.mean((data.target[starts - 1] - data.target[result.positions]) ** 2))
    assert result.estimates["rmse"].baseline == pytest.approx(expected)
    assert result.headline.beats_guessing is False


def test_the_training_set_has_no_interval():
    result = saracura.evaluate_on_training("IBk", saracura.read("diabetes"))
    assert (result.intervals, result.headline.beats_guessing) == ({}, None)
    assert "flatters" in str(result.headline)


def test_the_groups_of_a_supplied_set_widen_its_intervals():
    data = saracura.read(STUDIES / "visits.csv")
    grouped, alone = (saracura.evaluate_on("ZeroR", data, data, group=group) for group in ("patient_id", ""))
    assert np.ptp(grouped.intervals["accuracy"]) > 2 * np.ptp(alone.intervals["accuracy"])


def test_the_measures_are_scikit_learns_and_follow_the_positive_label():
    data = saracura.Document(saracura.read("diabetes")).apply(saracura.SetPositive("class", "tested_negative"))
    result = saracura.cross_validate("NaiveBayes", data)
    truth, called, chances = result.scored.actual == 0, result.predictions.values == 0, result.predictions.scores[:, 0]
    expected = {
        "accuracy": metrics.accuracy_score(truth, called),
        "balanced_accuracy": metrics.balanced_accuracy_score(truth, called),
        "sensitivity": metrics.recall_score(truth, called),
        "specificity": metrics.recall_score(~truth, ~called),
        "precision": metrics.precision_score(truth, called),
        "f_measure": metrics.f1_score(truth, called),
        "mcc": metrics.matthews_corrcoef(truth, called),
        "roc_area": metrics.roc_auc_score(truth, chances),
        "prc_area": metrics.average_precision_score(truth, chances),
    }
    assert {name: each.value for name, each in result.estimates.items()} == pytest.approx(expected)
    found = calibrate(result, 0)
    observed, predicted = calibration_curve(truth, chances, n_bins=10, strategy="quantile")
    assert (found.observed, found.predicted) == (pytest.approx(observed), pytest.approx(predicted))
    assert found.brier_score == pytest.approx(metrics.brier_score_loss(truth, chances))


def test_costs_are_wekas():
    result = saracura.cross_validate("J48", saracura.read("credit-g")).with_costs([[0, 1], [5, 0]])
    assert "Total Cost                            1027     \nAverage Cost                             1.027 \n" in (
        saracura.report(result)
    )
    assert "Always answering 'bad' costs 0.700" in str(result.headline)
    unclassified = saracura.cross_validate("Prism", saracura.read("weather.nominal")).with_costs("[0 1; 5 0]")
    assert unclassified.figures()["total_cost"] == 17


@pytest.mark.parametrize(
    ("name", "costs"), [("iris", "[0 1; 5 0]"), ("cpu", "[0 1; 5 0]"), ("vote", "cheap"), ("vote", [[0, 1], [5]])]
)
def test_costs_that_do_not_suit_are_refused(name, costs):
    with pytest.raises(SaracuraError):
        saracura.cross_validate("ZeroR", saracura.read(name)).with_costs(costs)


def test_the_command_gives_inputs_intervals_and_costs(capsys):
    def run(*words):
        main(["classify", *map(str, words), "--json"])
        return json.loads(capsys.readouterr().out)

    values = run("credit-g", "-s", "J48", "--costs", "[0 1; 5 0]")
    assert list(values["intervals"]) == ["accuracy", "sensitivity", "specificity", "roc_area"]
    assert values["intervals"]["accuracy"] == pytest.approx([0.6760, 0.7324], abs=1e-4)
    assert (values["total_cost"], len(values["inputs"])) == (1027, 20)
    assert "patient_id" not in run(STUDIES / "visits.csv", "-s", "J48")["inputs"]
    assert "time order" in run(STUDIES / "walk.csv", "-s", "IBk")["test"]
    assert "cross-validation" in run(STUDIES / "walk.csv", "-s", "IBk", "--as-shown")["test"]
    assert "time order" in run("cpu", "-s", "IBk", "--in-time-order")["test"]
