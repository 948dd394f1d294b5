"""The default test: the corrected resampled t test (Nadeau and Bengio, 2003) with Holm's (1979) adjustment."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from saracura.runtime.arrays import Floats
from saracura.runtime.stored import stored


@stored("comparison.estimate")
@dataclass(frozen=True)
class Estimate:
    """A mean with its interval, and the two-sided test of whether it is zero."""

    count: int
    mean: float
    low: float
    high: float
    t: float
    p: float

    def clip(self, lowest: float, highest: float) -> "Estimate":
        """The estimate with its interval clipped to the measure's range. That of a single result stays infinite."""
        return replace(self, low=max(self.low, lowest), high=min(self.high, highest)) if self.count > 1 else self

    def agree_with(self, differs: bool) -> "Estimate":
        """The estimate with 0 outside its interval just if it `differs`. Only rounding can make this move an end."""
        if not differs:
            return replace(self, low=min(self.low, 0.0), high=max(self.high, 0.0))
        least = abs(self.mean) * 1e-9
        return replace(self, low=max(self.low, least)) if self.mean > 0 else replace(self, high=min(self.high, -least))


def corrected_t(values: Floats, test_share: float, level: float) -> Estimate:
    """The corrected resampled t test of the mean of `values`.

    Folds share training rows, so their results vary less than fresh samples would. `test_share`, the number of test
    rows over the number of training rows, makes up for that. With 0, this is Student's plain t test.
    """
    from scipy.special import stdtr, stdtrit

    values = values[np.isfinite(values)]
    count = len(values)
    mean = float(values.mean()) if count else 0.0
    if count < 2:
        return Estimate(count, mean, -math.inf, math.inf, 0.0, 1.0)
    if is_constant(values):
        return Estimate(count, mean, mean, mean, math.copysign(math.inf, mean) if mean else 0.0, 0.0 if mean else 1.0)
    error = math.sqrt((1 / count + test_share) * values.var(ddof=1))
    reach = float(stdtrit(count - 1, 1 - level / 2)) * error
    return Estimate(
        count, mean, mean - reach, mean + reach, mean / error, float(2 * stdtr(count - 1, -abs(mean) / error))
    )


def holm(p_values: Sequence[float]) -> list[float]:
    """p-values adjusted so that the chance of any false claim among them stays within the level."""
    order = np.argsort(np.array(p_values, float))
    adjusted = np.empty(len(order))
    adjusted[order] = np.minimum(np.maximum.accumulate(np.sort(p_values) * np.arange(len(order), 0, -1)), 1)
    return [float(p) for p in adjusted]


def holm_levels(p_values: Sequence[float], level: float) -> list[float]:
    """The level at which Holm's method decides each test. An interval at that level holds 0 unless the test rejects.

    The smallest of m p-values meets level / m, the next level / (m - 1), and so on. The first that fails stops the
    method, so the rest keep its level.
    """
    levels, remaining = [0.0] * len(p_values), len(p_values)
    for i in np.argsort(np.array(p_values, float)).tolist():
        levels[i] = level / remaining
        remaining -= p_values[i] * remaining <= level
    return levels


def is_constant(values: Floats) -> bool:
    """Whether the values differ by no more than rounding."""
    return bool(np.ptp(values) <= 1e-12 * np.abs(values).max())
