"""Intervals agree with published values, and cover the truth about 95% of the time."""

import math
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

import saracura
from saracura.data import Attribute, Dataset
from saracura.evaluation.intervals import roc_area_interval, share_interval, student_quantile
from saracura.evaluation.metrics import ScoredPredictions
from saracura.evaluation.modes import InTimeOrder
from saracura.schemes.families.predictions import Predictions

RUNS = 1000
SHIFT = 1.2


@pytest.mark.parametrize(
    ("hits", "rows", "expected"),
    # Newcombe (1998), "Two-sided confidence intervals for the single proportion", method 3.
    [(81, 263, (0.2553, 0.3662)), (15, 148, (0.0624, 0.1605)), (0, 20, (0, 0.1611)), (1, 29, (0.0061, 0.1718))],
)
def test_independent_rows_get_wilsons_interval_whatever_their_common_weight(hits, rows, expected):
    for weight in (1, 0.01, 70):
        found = share_interval(np.arange(rows) < hits, np.full(rows, float(weight)), None)
        assert found == pytest.approx(expected, abs=5e-5)


@pytest.mark.parametrize("freedom", [1, 2, 3, 5, 9.5, 30, 1000])
def test_students_quantile(freedom):
    assert student_quantile(freedom) == pytest.approx(stats.t.ppf(0.975, freedom), rel=2e-3)


def test_the_roc_area_has_delongs_variance():
    random = np.random.default_rng(1)
    positive = np.arange(90) < 30
    scores = np.round(random.normal(positive), 1)
    wins = (np.sign(scores[positive, None] - scores[~positive]) + 1) / 2
    area, variance = wins.mean(), wins.mean(1).var(ddof=1) / 30 + wins.mean(0).var(ddof=1) / 60
    reach = stats.t.ppf(0.975, 29) * math.sqrt(variance) / (area * (1 - area))
    expected = stats.logistic.cdf(stats.logistic.ppf(area) + np.array([-reach, reach]))
    assert roc_area_interval(scores, positive, np.ones(90), None) == pytest.approx(expected, abs=1e-5)


def test_copies_of_a_row_in_its_group_add_nothing():
    hits, groups = np.arange(40) < 30, np.arange(40)
    once = share_interval(hits, np.ones(40), groups)
    assert share_interval(hits.repeat(9), np.ones(360), groups.repeat(9)) == pytest.approx(once)


def with_predictions(template, actual, scores, weights, groups=None, folds=None):
    """A result like the template, but with these test rows."""
    size, attribute = len(actual), template.scored.attribute
    rows = replace(Dataset.build([Attribute("x"), attribute], [np.zeros(size), actual]), groups=groups)
    folds = np.zeros(size, np.int64) if folds is None else folds
    priors = np.zeros((folds.max() + 1, scores.shape[1]))
    scored = ScoredPredictions(Predictions(attribute, scores), rows.column(1), weights, folds, priors)
    return replace(template, rows=rows, positions=np.arange(size), scored=scored)


def count_coverage(results, truth):
    found = [result.estimates for result in results]
    return {
        name: np.mean([each[name].low <= value <= each[name].high for each in found]) for name, value in truth.items()
    }


def draw_rows(random, kind):
    """Each row's unit, standard normal noise that a unit's rows partly share, and weights."""
    units = np.arange(50).repeat(random.integers(2, 12, 50)) if kind == "groups" else np.arange(300)
    noise = math.sqrt(0.7) * random.normal(size=units.max() + 1)[units] + math.sqrt(0.3) * random.normal(
        size=len(units)
    )
    return units, noise, random.exponential(size=len(units)) if kind == "weights" else np.ones(len(units))


def simulate_labels(kind, prevalence, heeds_groups=True):
    template = saracura.cross_validate("ZeroR", saracura.read("weather.nominal")).with_costs("[0 5; 1 0]")
    random = np.random.default_rng(2)
    for _ in range(RUNS):
        units, noise, weights = draw_rows(random, kind)
        positive = (random.random(units.max() + 1) < prevalence)[units]
        chances = stats.logistic.cdf(noise + SHIFT * positive - 0.8)
        groups = units if kind == "groups" and heeds_groups else None
        yield with_predictions(template, 1 - positive, np.column_stack((chances, 1 - chances)), weights, groups)


def true_figures(prevalence):
    sensitivity, specificity = stats.norm.cdf([SHIFT - 0.8, 0.8])
    hits, alarms = prevalence * sensitivity, (1 - prevalence) * (1 - specificity)
    return {
        "accuracy": hits + 1 - prevalence - alarms,
        "balanced_accuracy": (sensitivity + specificity) / 2,
        "sensitivity": sensitivity,
        "specificity": specificity,
        "precision": hits / (hits + alarms),
        "f_measure": 2 * hits / (hits + alarms + prevalence),
        "roc_area": stats.norm.cdf(SHIFT / math.sqrt(2)),
        "average_cost": 5 * (prevalence - hits) + alarms,
    }


@pytest.mark.parametrize(("kind", "prevalence"), [("rows", 0.4), ("rows", 0.06), ("groups", 0.4), ("weights", 0.4)])
def test_intervals_for_labels_cover(kind, prevalence):
    coverage = count_coverage(simulate_labels(kind, prevalence), true_figures(prevalence))
    print(kind, prevalence, coverage)
    assert all(0.92 <= share <= 0.99 for share in coverage.values()), coverage


def test_they_would_not_if_groups_were_ignored():
    coverage = count_coverage(simulate_labels("groups", 0.4, heeds_groups=False), true_figures(0.4))
    print(coverage)
    assert max(coverage.values()) < 0.85


@pytest.mark.parametrize("kind", ["rows", "groups", "weights"])
def test_intervals_for_numbers_cover(kind):
    template, random = saracura.cross_validate("ZeroR", saracura.read("cpu")), np.random.default_rng(3)

    def simulate():
        units, noise, weights = draw_rows(random, kind)
        signal = random.normal(size=len(units))
        return with_predictions(template, signal + noise, signal[:, None], weights, units if kind == "groups" else None)

    truth = {"rmse": 1, "mae": math.sqrt(2 / math.pi), "relative_error": math.sqrt(0.5)}
    coverage = count_coverage((simulate() for _ in range(RUNS)), truth)
    print(kind, coverage)
    assert all(0.92 <= share <= 0.99 for share in coverage.values()), coverage


def test_in_time_order_they_cover_though_neighbours_err_alike():
    template = replace(saracura.cross_validate("ZeroR", saracura.read("weather.nominal")), mode=InTimeOrder())
    random = np.random.default_rng(4)

    def simulate():
        is_right = np.convolve(random.normal(size=609), np.full(10, 10**-0.5), "valid") < 0.6
        actual = random.integers(2, size=600)
        scores = np.eye(2)[np.where(is_right, actual, 1 - actual)]
        return with_predictions(template, actual, scores, np.ones(600), folds=np.arange(600) // 60)

    coverage = count_coverage((simulate() for _ in range(RUNS)), {"accuracy": stats.norm.cdf(0.6)})
    print(coverage)
    assert 0.92 <= coverage["accuracy"] <= 0.99


@pytest.mark.parametrize("visits", [1, 4])
def test_a_cross_validation_covers_the_accuracy_of_its_model_on_new_rows(visits):
    random = np.random.default_rng(5)
    attributes = [Attribute("patient"), Attribute("x"), Attribute.nominal("ill", ("no", "yes"))]

    def draw(patients):
        ill = random.integers(2, size=patients)
        x = random.normal(SHIFT * ill, 0.9).repeat(visits) + random.normal(0, 0.4, patients * visits)
        return Dataset.build(attributes, [np.arange(patients).repeat(visits), x, ill.repeat(visits)]).with_class("ill")

    new, covered = draw(4000 // visits), []
    for _ in range(RUNS // 4):
        data = draw(80)
        if visits == 1:
            data = data.select([1, 2])
        result = saracura.cross_validate("NaiveBayes", data, folds=5, group="patient" if visits > 1 else None)
        low, high = result.intervals["accuracy"]
        covered.append(low <= (result.model.predict(new).values == new.target).mean() <= high)
    print(visits, np.mean(covered))
    assert 0.9 <= np.mean(covered) <= 0.99
