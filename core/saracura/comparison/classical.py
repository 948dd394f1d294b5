"""The classical tests on the run means of two schemes, as a statistics package gives them."""

import math
import warnings
from dataclasses import dataclass
from typing import Literal

import numpy as np

from saracura.comparison.significance import is_constant
from saracura.runtime.arrays import Floats
from saracura.runtime.messages import Message

Side = Literal["two-sided", "less", "greater"]
"""What the test looks for: any difference, or the first scheme's values being less or greater."""

CAVEAT = Message(
    "These tests treat the runs as independent samples. All runs use the same rows, so they agree far more than "
    "fresh samples would, and these tests claim too much. They are here for comparison with published work."
)
# Which of two means of a run is larger must not hang on the order in which they were summed.
DECIMALS = 10


@dataclass(frozen=True)
class ClassicalTest:
    test: str
    symbol: str
    statistic: float
    p: float
    estimate: float = math.nan
    low: float = math.nan
    high: float = math.nan


def classical_tests(a: Floats, b: Floats, side: Side, level: float) -> list[ClassicalTest]:
    """The tests that these runs allow: none for a single run, or for schemes that never differ."""
    known = np.isfinite(a - b)
    a, b, differences = (np.round(each[known], DECIMALS) for each in (a, b, a - b))
    if len(differences) < 2 or not differences.any():
        return []
    with warnings.catch_warnings(action="ignore"):
        tests = [mann_whitney(a, b, side, level), wilcoxon(differences, side)]
        if not is_constant(differences):
            tests.insert(0, paired_t(differences, side, level))
            if len(differences) >= 4:
                tests.insert(0, lilliefors(differences))
    return tests


def lilliefors(values: Floats) -> ClassicalTest:
    """Kolmogorov-Smirnov against a normal whose mean and deviation are estimated, with p by seeded simulation."""
    from scipy import stats

    result = stats.goodness_of_fit(stats.norm, values, statistic="ks", rng=np.random.default_rng(1))
    return ClassicalTest(Message("Normality (KS, Lilliefors)"), "D", float(result.statistic), float(result.pvalue))


def paired_t(differences: Floats, side: Side, level: float) -> ClassicalTest:
    from scipy import stats

    result = stats.ttest_1samp(differences, 0, alternative=side)
    low, high = map(float, result.confidence_interval(1 - level))
    return ClassicalTest(
        Message("Paired t"), "t", float(result.statistic), float(result.pvalue), float(differences.mean()), low, high
    )


def mann_whitney(a: Floats, b: Floats, side: Side, level: float) -> ClassicalTest:
    """W is the first sample's rank sum, as in Minitab. The estimate and interval are Hodges and Lehmann's."""
    from scipy import stats

    result = stats.mannwhitneyu(a, b, alternative=side, method="asymptotic")
    differences = np.sort(np.subtract.outer(a, b), axis=None)
    spread = math.sqrt(len(differences) * (len(a) + len(b) + 1) / 12)
    tail = level / 2 if side == "two-sided" else level
    outside = math.floor(len(differences) / 2 - 0.5 - stats.norm.isf(tail) * spread)
    low = float(differences[outside]) if outside >= 0 and side != "less" else -math.inf
    high = float(differences[-outside - 1]) if outside >= 0 and side != "greater" else math.inf
    ranks = float(result.statistic) + len(a) * (len(a) + 1) / 2
    return ClassicalTest(
        Message("Mann-Whitney"), "W", ranks, float(result.pvalue), float(np.median(differences)), low, high
    )


def wilcoxon(differences: Floats, side: Side) -> ClassicalTest:
    """V is the sum of the ranks of the positive differences."""
    from scipy import stats

    differing = differences[differences != 0]
    positive = float(stats.rankdata(np.abs(differing))[differing > 0].sum())
    return ClassicalTest(
        Message("Wilcoxon signed-rank"), "V", positive, float(stats.wilcoxon(differences, alternative=side).pvalue)
    )
