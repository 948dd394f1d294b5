"""Schemes ranked over several tables: Friedman's test and Nemenyi's critical difference (Demšar, 2006)."""

import math
from dataclasses import dataclass

import numpy as np

from saracura.comparison.classical import DECIMALS
from saracura.runtime.arrays import Floats
from saracura.runtime.stored import stored


@stored("comparison.ranking")
@dataclass(frozen=True, eq=False)
class Ranking:
    tables: int
    mean_ranks: Floats
    """Each scheme's mean rank, where 1 is the best."""
    statistic: float
    p: float
    critical_difference: float

    def cliques(self) -> list[tuple[float, float]]:
        """The longest spans of mean rank whose schemes cannot be told apart."""
        ranks = np.sort(self.mean_ranks)
        ends = np.searchsorted(ranks, ranks + self.critical_difference) - 1
        longest = (i for i, end in enumerate(ends) if end > i and (i == 0 or end > ends[i - 1]))
        return [(float(ranks[i]), float(ranks[ends[i]])) for i in longest]


def rank(losses: Floats, level: float) -> Ranking:
    """Rank schemes by `losses`, (n_tables, n_schemes). Lower is better."""
    from scipy import stats

    tables, schemes = losses.shape
    ranks = stats.rankdata(np.round(losses, DECIMALS), axis=1)
    if not np.ptp(ranks, axis=1).any():
        statistic = 0.0
    elif schemes > 2:
        statistic = float(stats.friedmanchisquare(*ranks.T).statistic)
    else:
        # scipy refuses two schemes, for which Friedman's statistic is that of the sign test.
        signs = np.sign(ranks[:, 0] - ranks[:, 1])
        statistic = float(signs.sum() ** 2 / np.abs(signs).sum())
    studentized = float(stats.studentized_range.isf(level, schemes, np.inf))
    critical = studentized / math.sqrt(2) * math.sqrt(schemes * (schemes + 1) / (6 * tables))
    return Ranking(tables, ranks.mean(axis=0), statistic, float(stats.chi2.sf(statistic, schemes - 1)), critical)
