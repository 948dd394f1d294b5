"""Each test against a published example or a calculation made here by other means."""

import itertools
import math

import numpy as np
import pytest

from saracura.comparison.classical import classical_tests, lilliefors, mann_whitney, paired_t, wilcoxon
from saracura.comparison.ranking import rank
from saracura.comparison.significance import corrected_t, holm

# Student (1908): hours of sleep gained by ten patients with each of two drugs.
FIRST = np.array([0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0])
SECOND = np.array([1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4])


def test_paired_t_on_students_data():
    test = paired_t(FIRST - SECOND, "two-sided", 0.05)
    assert (test.statistic, test.p, test.low, test.high) == pytest.approx(
        (-4.0621, 0.002833, -2.45989, -0.70011), rel=1e-4
    )
    assert paired_t(FIRST - SECOND, "greater", 0.05).p == pytest.approx(1 - 0.002833 / 2, rel=1e-5)


def test_the_correction_widens_students_interval_by_nadeau_and_bengios_factor():
    plain, corrected = corrected_t(FIRST - SECOND, 0, 0.05), corrected_t(FIRST - SECOND, 1 / 9, 0.05)
    assert (plain.t, plain.p, plain.low) == pytest.approx((-4.0621, 0.002833, -2.45989), rel=1e-4)
    assert corrected.t == pytest.approx(-4.0621 / math.sqrt(1 + 10 / 9), rel=1e-4)


def test_holm_by_hand():
    assert holm([0.01, 0.04, 0.03, 0.005]) == pytest.approx([0.03, 0.06, 0.06, 0.02])
    assert holm([0.6, 0.9]) == [1, 1]


def test_mann_whitney_on_students_data():
    test = mann_whitney(FIRST, SECOND, "two-sided", 0.05)
    below = sum((a > b) + (a == b) / 2 for a in FIRST for b in SECOND)
    gaps = sorted(a - b for a in FIRST for b in SECOND)
    assert test.statistic == below + 55 == 80.5
    assert test.p == pytest.approx(0.06933, rel=1e-3)
    # Tables of U give 23 as the critical value for two samples of ten, so the interval starts at the 24th gap.
    assert (test.estimate, test.low, test.high) == pytest.approx(((gaps[49] + gaps[50]) / 2, gaps[23], gaps[-24]))


def test_wilcoxon_against_every_pattern_of_signs():
    differences = np.array([1.5, -0.5, 2.5, 3.5, -1.0, 4.0, 2.0, 3.0])
    sums = [np.dot(signs, range(1, 9)) for signs in itertools.product((0, 1), repeat=8)]
    test = wilcoxon(differences, "greater")
    assert test.statistic == 36 - 1 - 2
    assert test.p == pytest.approx(np.mean(np.array(sums) >= 33))


def test_lilliefors_against_his_table():
    # Lilliefors (1967): for ten values, D is significant at 0.05 from 0.258, which is just what these have.
    differences = np.sort(FIRST - SECOND)
    fitted = [0.5 * math.erfc(-z / math.sqrt(2)) for z in (differences - differences.mean()) / differences.std(ddof=1)]
    distance = max(max((i + 1) / 10 - share, share - i / 10) for i, share in enumerate(fitted))
    test = lilliefors(differences)
    assert test.statistic == pytest.approx(distance)
    assert distance == pytest.approx(0.258, abs=0.001)
    assert test.p == pytest.approx(0.05, abs=0.01)


def test_friedman_and_nemenyi_by_demsars_formulas():
    losses = np.random.default_rng(0).random((14, 4)) + np.arange(4) / 5
    ranks = (losses.argsort(axis=1).argsort(axis=1) + 1).mean(axis=0)
    ranking = rank(losses, 0.05)
    assert ranking.statistic == pytest.approx(12 * 14 / (4 * 5) * ((ranks**2).sum() - 4 * 25 / 4))
    assert ranking.critical_difference == pytest.approx(1.25, abs=0.005)  # his example of 4 schemes on 14 tables


def test_nothing_to_test_gives_no_nan():
    assert (
        classical_tests(FIRST, FIRST, "two-sided", 0.05) == classical_tests(FIRST[:1], SECOND[:1], "less", 0.05) == []
    )
    assert all(0 <= test.p <= 1 for test in classical_tests(np.ones(5), np.zeros(5), "two-sided", 0.05))
    assert rank(np.ones((3, 3)), 0.05).p == 1
