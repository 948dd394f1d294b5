"""A pair's interval holds 0 exactly when its verdict is "no evidence"."""

import re

import numpy as np
import pytest
from scipy import stats

from saracura.comparison.analysis import analyse
from saracura.comparison.classical import mann_whitney, paired_t
from saracura.comparison.design import Design
from saracura.comparison.experiment import Experiment, Run, Task
from saracura.comparison.significance import holm_levels
from saracura.reports import comparison as words
from saracura.schemes import Classifier


def analyse_errors(errors, level=0.05):
    """A comparison whose errors are given as (n_schemes, n_runs, n_folds)."""
    schemes, runs, folds = errors.shape
    design = Design(runs, folds, measure="error", level=level)
    finished = {
        Task(0, k, run + 1): Run(np.array([[each, each, folds - 1, 1] for each in errors[k, run]]))
        for k, run in np.ndindex(schemes, runs)
    }
    classifiers = tuple(Classifier.parse(f"IBk -K {k + 1}") for k in range(schemes))
    return analyse(Experiment(design, ("table",), (design,), (True,), classifiers, finished))


def test_intervals_agree_with_verdicts_as_numbers_and_as_printed():
    random, saved_by_adjustment, winners = np.random.default_rng(17), 0, 0
    for _ in range(150):
        shape = random.integers(3, 7), random.integers(1, 4), random.integers(2, 8)
        spread = random.choice([1e-6, 0.01, 0.1])
        errors = 0.5 + spread * random.normal(random.normal(size=(shape[0], 1, 1)), size=shape)
        if random.random() < 0.3:
            errors = errors.round(1)
        if random.random() < 0.2:
            errors[0, 0, 0] = np.nan
        level = random.choice([0.01, 0.05, 0.3])
        comparison = analyse_errors(errors.clip(0, 1), level)
        for pair in (*comparison.pairs, *comparison.against_baseline):
            assert (pair.estimate.low <= 0 <= pair.estimate.high) == (pair.winner is None)
            finding, numbers = words.verdict(comparison, pair)
            if ends := re.search(r"interval (\S+) to (\S+);", numbers):
                assert (float(ends[1]) <= 0 <= float(ends[2])) == finding.startswith("No evidence")
            saved_by_adjustment += pair.estimate.p <= level < pair.p_holm
            winners += pair.winner is not None
    assert saved_by_adjustment > 20 and winners > 20


def test_the_levels_are_holms():
    assert holm_levels([0.04, 0.001, 0.02, 0.5], 0.05) == pytest.approx([0.05 / 3, 0.05 / 4, 0.05 / 3, 0.05 / 3])


def test_among_equal_schemes_the_intervals_are_bonferronis():
    errors = np.random.default_rng(1).uniform(0.2, 0.4, (4, 2, 5))
    pair, gaps = analyse_errors(errors).pairs[0], 100 * (errors[0] - errors[1])
    error = np.sqrt((1 / 10 + 1 / 4) * gaps.var(ddof=1))
    assert (pair.estimate.low, pair.estimate.high) == pytest.approx(
        stats.t.interval(1 - 0.05 / 3, 9, gaps.mean(), error)
    )


def test_rounding_is_no_difference():
    errors = np.full((3, 2, 5), 0.3)
    errors[0] = 0.1 + 0.2
    assert analyse_errors(errors).pairs[0].winner is None


def test_a_classical_test_with_no_evidence_has_zero_in_its_interval():
    random = np.random.default_rng(2)
    for _ in range(200):
        a, b = random.normal([[0], [0.8]], size=(2, random.integers(3, 12))).round(1)
        for test in (paired_t(a - b, "two-sided", 0.05), mann_whitney(a, b, "two-sided", 0.05)):
            assert test.p <= 0.05 or test.low <= 0 <= test.high
