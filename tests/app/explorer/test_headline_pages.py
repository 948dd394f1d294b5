"""The Classify tab's headline, costs, thresholds and calibration, used as a person does."""

from pathlib import Path

import pytest

from clicks import PATIENCE, cells, labels, pick, press, settle, start

STUDIES = Path(__file__).parents[2] / "evaluation" / "studies"


def classify(qtbot, window, scheme):
    tab = window.tab("Classify")
    tab.editor.enter(scheme)
    start(qtbot, tab)
    return tab


def test_a_rare_class_is_judged_by_balanced_accuracy(explorer, qtbot):
    tab = classify(qtbot, explorer(STUDIES / "noise_rare.csv"), "ZeroR")
    summary = tab.view.page("Summary")
    assert "no better than guessing" in summary.headline.text
    qtbot.waitUntil(lambda: {"Balanced accuracy", "Sensitivity", "ROC area"} <= set(labels(summary)))
    assert tab.results.entries[-1].headline == "50.0% bal."
    assert "MCC" in cells(tab.view.page("By class").measures, "Measure")


def test_curves_open_on_the_positive_label_and_apply_a_threshold(explorer, qtbot):
    tab = classify(qtbot, explorer("diabetes"), "NaiveBayes")
    curves = tab.view.page("Curves")
    settle(qtbot, curves)
    assert curves.label.currentText() == "tested_positive"
    # Weka's matrix is 422 78 / 104 164, and with a threshold of 0.3 it is 379 121 / 76 192.
    assert curves.rates.text() == "Sensitivity 61.2%, specificity 84.4%"
    curves.slider.setValue(300)
    pick(curves.ways, "Fixed at this value")
    qtbot.waitUntil(lambda: len(tab.results.entries) == 2, timeout=PATIENCE)
    assert tab.results.entries[-1].result.figures()["confusion"] == [[379, 121], [76, 192]]
    calibration = tab.view.page("Calibration")
    settle(qtbot, calibration)
    assert "Brier score" in calibration.about.text()


@pytest.mark.parametrize("name", ["visits.csv", "odds.csv"])
def test_a_threshold_is_chosen_on_the_same_rows_in_the_same_way(explorer, qtbot, name):
    tab = classify(qtbot, explorer(STUDIES / name), "Logistic")
    curves = tab.view.page("Curves")
    settle(qtbot, curves)
    pick(curves.ways, "Chosen inside the folds, for the least cost")
    qtbot.waitUntil(lambda: len(tab.results.entries) == 2, timeout=PATIENCE)
    first, second = (entry.result for entry in tab.results.entries)
    assert (second.scheme.name, second.scheme.classifier) == ("ThresholdSelector", first.scheme)
    assert (second.inputs, second.notes, second.positions.tolist()) == (
        first.inputs,
        first.notes,
        first.positions.tolist(),
    )


def test_costs_judge_a_result_and_can_be_dropped_where_they_do_not_suit(explorer, qtbot):
    window = explorer("credit-g")
    window.tab("Classify").costs.setting = "[0 1; 5 0]"
    tab = classify(qtbot, window, "J48")
    assert tab.results.entries[-1].headline == "cost 1.03"
    tab.costs.setting = "[0 1 1; 1 0 1; 1 1 0]"
    assert not tab.run_bar.start_button.isEnabled()
    qtbot.wait(1)
    press(tab.notice, "Evaluate without costs")
    assert start(qtbot, tab).costs is None
