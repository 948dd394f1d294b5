"""95% intervals for figures of test rows, which may have weights and may come in groups that are not independent.

Each figure is linearised into one term for each row, and its variance is that of the groups' sums of terms (the
sandwich estimator). `groups` numbers the rows' groups from 0, or is None if the rows stand alone. Only the weights'
proportions matter. An interval that cannot be estimated is `UNKNOWN`.
"""

import math
from typing import NamedTuple

import numpy as np

from saracura.runtime.arrays import Bools, Floats, Ints

Z = 1.959963984540054


class Interval(NamedTuple):
    low: float
    high: float


UNKNOWN = Interval(math.nan, math.nan)


def student_quantile(freedom: float) -> float:
    """The 97.5% point of Student's t, by Fisher's expansion in 1/freedom. It spares a short command loading scipy."""
    if freedom < 3:
        return 12.7062 if freedom < 2 else 4.3027
    terms = (
        (Z**3 + Z) / 4,
        (5 * Z**5 + 16 * Z**3 + 3 * Z) / 96,
        (3 * Z**7 + 19 * Z**5 + 17 * Z**3 - 15 * Z) / 384,
        (79 * Z**9 + 776 * Z**7 + 1482 * Z**5 - 1920 * Z**3 - 945 * Z) / 92160,
    )
    return Z + sum(term / freedom**power for power, term in enumerate(terms, 1))


def wilson_interval(share: float, size: float, quantile: float = Z) -> Interval:
    """Wilson's (1927) score interval for a share of `size` independent rows."""
    pull = quantile**2 / size
    centre, reach = share + pull / 2, math.sqrt(pull * share * (1 - share) + pull**2 / 4)
    return Interval(
        max(0, min(share, (centre - reach) / (1 + pull))), min(1, max(share, (centre + reach) / (1 + pull)))
    )


def share_interval(values: Bools | Floats, weights: Floats, groups: Ints | None) -> Interval:
    """For the mean of values from 0 to 1: Wilson's interval, at the number of independent rows that would vary as much.

    Groups and weights can only lower that number, as in Korn and Graubard (1998).
    """
    if not (total := weights.sum()) > 0:
        return UNKNOWN
    shares, units = weights / total, _count_units(weights, groups)
    mean = min(float((weights * values).sum() / total), 1)
    if groups is not None and units <= 1:
        return UNKNOWN
    quantile = Z if groups is None else student_quantile(units - 1)
    deviations = values - mean
    variance = float(shares @ deviations**2) / _count_units(weights, None)
    if variance < 1e-24:
        # Nothing shows how alike a group's rows are, so each group counts as one row.
        return wilson_interval(mean, units, quantile)
    terms = shares * deviations
    variance = max(variance, float(terms @ terms) if groups is None else _variance(terms, groups, units))
    return wilson_interval(mean, mean * (1 - mean) / variance, quantile)


def balanced_interval(is_right: Bools, actual: Ints, weights: Floats, groups: Ints | None) -> Interval:
    """For the mean of the labels' recalls: their intervals combined by squaring and adding (Newcombe 1998)."""
    terms, found, apart = np.zeros(len(actual)), [], 0.0
    for label in np.flatnonzero(np.bincount(actual, weights)):
        rows = np.flatnonzero(actual == label)
        right, own, among = is_right[rows], weights[rows], None if groups is None else groups[rows]
        recall = float(own @ right / own.sum())
        found.append((recall, *share_interval(right, own, among)))
        terms[rows] = own * (right - recall) / own.sum()
        apart += float((_sum_by_group(terms[rows], among) ** 2).sum())
    if not found:
        return UNKNOWN
    recalls, lows, highs = np.array(found).T
    # A group with rows of several labels may make their recalls rise and fall together.
    together = max(1, float((_sum_by_group(terms, groups) ** 2).sum()) / apart) if apart > 1e-24 else 1
    down, up = (math.sqrt(together * ((ends - recalls) ** 2).sum()) / len(recalls) for ends in (lows, highs))
    return Interval(*np.clip([recalls.mean() - down, recalls.mean() + up], 0, 1).tolist())


def roc_area_interval(scores: Floats, positive: Bools, weights: Floats, groups: Ints | None) -> Interval:
    """DeLong's (1988) variance, or Obuchowski's (1997) for groups, on the logit scale."""
    sides = positive, ~positive
    if not all(weights[side].sum() > 0 for side in sides):
        return UNKNOWN
    units = [_count_units(weights[side], None if groups is None else groups[side]) for side in sides]
    if min(units) <= 1:
        return UNKNOWN
    shares = weights / np.where(positive, *(weights[side].sum() for side in sides))
    ranks = np.unique(scores, return_inverse=True)[1]
    hits, others = (np.bincount(ranks, shares * side) for side in sides)
    # The share of the other side's rows against which each row is ranked rightly.
    placements = np.where(positive, (others.cumsum() - others / 2)[ranks], (1 - hits.cumsum() + hits / 2)[ranks])
    area = float((shares * placements)[positive].sum())
    if not 1e-9 < area < 1 - 1e-9:
        return wilson_interval(round(area), min(units))
    terms = shares * (placements - area) * np.where(positive, *(math.sqrt(n / (n - 1)) for n in units))
    error = math.sqrt((_sum_by_group(terms, groups) ** 2).sum()) / (area * (1 - area))
    logit, reach = math.log(area / (1 - area)), student_quantile(min(units) - 1) * error
    return Interval(*((1 + math.tanh(end / 2)) / 2 for end in (logit - reach, logit + reach)))


def loss_interval(losses: Floats, weights: Floats, groups: Ints | None, against: Floats | None = None) -> Interval:
    """For a mean of losses, or its ratio to the mean of the same rows' losses `against`: Student's t on the log scale.

    A few large losses make the variance itself uncertain, so they lower the degrees of freedom (Satterthwaite 1946).
    """
    top, bottom = weights * losses, weights if against is None else weights * against
    if not (0 < bottom.sum() < math.inf and top.sum() < math.inf) or (units := _count_units(weights, groups)) <= 1:
        return UNKNOWN
    if not (mean := float(top.sum() / bottom.sum())):
        return Interval(0, 0)
    squares = _sum_by_group(top / top.sum() - bottom / bottom.sum(), groups) ** 2
    spread = float((squares**2).sum() - squares.sum() ** 2 / len(squares))
    freedom = min(units - 1, max(3, 2 * squares.sum() ** 2 / spread) if spread > 0 else math.inf)
    factor = math.exp(min(student_quantile(freedom) * math.sqrt(squares.sum() * units / (units - 1)), 100))
    return Interval(mean / factor, mean * factor)


def _sum_by_group(values: Floats, groups: Ints | None) -> Floats:
    return values if groups is None else np.bincount(groups, values).astype(np.float64)


def _count_units(weights: Floats, groups: Ints | None) -> float:
    """Kish's effective number of rows or, if there are groups, of groups."""
    sizes = _sum_by_group(weights / weights.max(), groups)
    return round(float(sizes.sum() ** 2 / (sizes @ sizes)), 9)


def _variance(terms: Floats, groups: Ints, units: float) -> float:
    return float((_sum_by_group(terms, groups) ** 2).sum()) * units / (units - 1)
