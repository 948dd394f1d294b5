import json
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from sklearn import metrics

import saracura
from saracura.evaluation.splits import fold_splits
from saracura.history import Document
from saracura.history.role_steps import SetPositive
from saracura.reports import comparison as words
from saracura.runtime.errors import SaracuraError
from saracura_app.main import main
from support import sample

RARE = Path(__file__).parent / "studies" / "rare_signal.csv"
STUDIES = Path(__file__).parents[1] / "evaluation" / "studies"


def command(capsys, path, *flags):
    assert main(["compare", str(path), "--json", *flags]) == 0
    return json.loads(capsys.readouterr().out)


def noise(rows, rare, seed=0):
    return saracura.Dataset.from_numpy(
        np.random.default_rng(seed).normal(size=(rows, 2)), np.where(np.arange(rows) < rare, "yes", "no")
    )


def test_a_rare_class_changes_the_measure_unless_as_shown(capsys):
    answer = command(capsys, RARE, "-s", "J48", "--runs", "1")
    assert answer["measure"] == "balanced-accuracy" and answer["baseline"][0]["values"] == [[0.5] * 10]
    assert len(answer["notes"]) == 1 and "'yes' is rare" in answer["notes"][0]
    assert command(capsys, RARE, "-s", "J48", "--runs", "1", "--as-shown")["measure"] == "error"
    assert command(capsys, "diabetes", "-s", "OneR", "--runs", "1")["measure"] == "error"


def test_balancing_does_not_hide_that_a_class_is_rare():
    document = Document(saracura.read(STUDIES / "noise_rare.csv")).apply(saracura.Filter.parse("SpreadSubsample -M 1"))
    comparison = saracura.compare(["J48", "NaiveBayes"], document)
    assert comparison.means[0, 2].mean == 50 and "only 10.0%" in words.notes(comparison)[0]
    assert [pair.winner for pair in comparison.against_baseline] == [None, None]


@pytest.mark.parametrize(
    ("measure", "expected"),
    [
        ("balanced-accuracy", lambda actual, p: metrics.balanced_accuracy_score(actual, p > 0.5)),
        ("f", lambda actual, p: metrics.f1_score(actual, p > 0.5)),
        ("mcc", lambda actual, p: metrics.matthews_corrcoef(actual, p > 0.5)),
        ("roc", metrics.roc_auc_score),
        ("prc", metrics.average_precision_score),
        ("cost", lambda actual, p: np.mean(np.where(actual, 7 * (p <= 0.5), p > 0.5))),
    ],
)
def test_the_measures_of_the_positive_label_are_scikit_learns(measure, expected):
    data, scheme = (
        saracura.read(RARE),
        saracura.Classifier.parse("NaiveBayes" if measure in ("roc", "prc") else "IBk -K 3"),
    )
    assert data.class_attribute.labels == ("no", "yes")
    costs = "[0 1; 7 0]" if measure == "cost" else ""
    found = saracura.compare(scheme, data, runs=1, folds=3, measure=measure, costs=costs).experiment.fold_results(0, 0)
    wanted = [
        expected(data.target[test] == 1, scheme.fit(data.take(train)).scores(data.take(test))[:, 1])
        for train, test in fold_splits(len(data), data.target, 3, 1)
    ]
    assert found[0, :, 1] == pytest.approx(wanted)


def test_the_baseline_is_the_best_guess():
    def baseline(data, **settings):
        return saracura.compare("OneR", data, runs=1, folds=2, **settings).means[0, 1].mean

    # Each fold has 2 rare rows in 12.
    data = noise(24, 4)
    assert baseline(data, measure="f") == pytest.approx(2 * 2 / (2 + 12))
    assert baseline(Document(data).apply(SetPositive(data.class_attribute.name, "no")), measure="f") == pytest.approx(
        2 * 10 / (10 + 12)
    )
    rankings = [(1 / first + 2 / second) / 2 for first, second in combinations(range(1, 13), 2)]
    assert baseline(data, measure="prc") == pytest.approx(np.mean(rankings))
    assert baseline(data, measure="prc", as_shown=True) == pytest.approx(2 / 12)
    costs = "[0 1; 20 0]" if data.class_attribute.labels[0] == "no" else "[0 20; 1 0]"
    assert baseline(data, costs=costs) == pytest.approx(10 / 12)


def test_folds_with_no_rare_row_are_left_out_and_allowed_for():
    comparison = saracura.compare("NaiveBayes", noise(100, 4), runs=3, measure="roc")
    values = comparison.experiment.fold_results(0, 0)[:, :, 1]
    gaps = values[np.isfinite(values)] - 0.5
    assert len(gaps) == 12 and "18 tests of 30" in words.notes(comparison)[-1]
    t = gaps.mean() / np.sqrt((1 / 12 + 1 / 3) * gaps.var(ddof=1))
    assert comparison.against_baseline[0].estimate.t == pytest.approx(t)
    assert saracura.compare("NaiveBayes", noise(100, 4), runs=1).means[0, 1].mean == 50
    with pytest.raises(SaracuraError, match="fewer folds"):
        saracura.compare("NaiveBayes", noise(30, 3), runs=1, folds=30)


def test_a_series_is_tested_on_later_rows_unless_another_design_is_asked_for(capsys):
    walk, scheme = STUDIES / "walk.csv", ("-s", "REPTree")
    answer, y = command(capsys, walk, *scheme), saracura.read(walk).target
    (errors,) = answer["baseline"][0]["errors"]
    start = int(np.ceil(len(y) * 10 / 11))
    assert len(errors) == 10 and errors[-1] == pytest.approx(np.sqrt(np.mean((y[start:] - y[:start].mean()) ** 2)))
    assert not any("have finished" in note for note in answer["notes"])
    shuffled = command(capsys, walk, *scheme, "--cv", "5", "--runs", "2")
    assert np.shape(shuffled["results"][0]["errors"]) == (2, 5) and "flatters" in shuffled["notes"][-1]
    assert not command(capsys, walk, *scheme, "--as-shown", "--runs", "1")["results"][0]["in_time_order"]
    assert np.shape(command(capsys, "cpu", *scheme, "--in-time-order", "--cv", "3")["results"][0]["errors"]) == (1, 3)


def test_each_table_gets_its_own_design():
    comparison = saracura.compare(["REPTree"], [STUDIES / "walk.csv", RARE, sample("iris")], runs=2)
    found = [(each.measure, each.runs) for each in comparison.experiment.designs]
    assert found == [("error", 1), ("balanced-accuracy", 2), ("error", 2)]
    assert len(words.folds_table(comparison)) == 2 * (10 + 20 + 20)


@pytest.mark.parametrize("settings", [{}, {"percent": 66}])
def test_repeated_patients_stay_together(settings):
    comparison = saracura.compare("IBk", STUDIES / "visits.csv", runs=3, **settings)
    assert comparison.means[0, 0].mean > 30 and any("kept together" in note for note in words.notes(comparison))


@pytest.mark.parametrize(
    ("schemes", "is_nominal"),
    [(["IBk"], True), (["IBk", "LinearRegression"], False), (["LinearRegression", "J48"], True)],
)
def test_the_strictest_scheme_decides_what_a_class_of_two_numbers_is(schemes, is_nominal):
    assert saracura.compare(schemes, STUDIES / "odds.csv", runs=1).experiment.is_nominal == (is_nominal,)


def test_on_fresh_noise_a_balanced_scheme_beats_the_baseline_no_more_often_than_the_level_allows():
    balancer = saracura.Filter.parse("ClassBalancer")
    tables = (Document(noise(150, 15, seed)).apply(balancer) for seed in range(60))
    winners = [saracura.compare("NaiveBayes", each, runs=3, folds=5).against_baseline[0].winner for each in tables]
    assert winners.count(0) <= 0.05 * 60
