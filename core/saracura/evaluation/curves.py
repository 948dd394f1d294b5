"""How one class fares against the rest as the threshold on its probability moves."""

import math
from dataclasses import dataclass

import numpy as np

from saracura.runtime.arrays import Bools, Floats, Ints


@dataclass(frozen=True, eq=False)
class Curve:
    """A point for each distinct score, from the highest down, after a first point at which nothing is accepted."""

    thresholds: Floats
    true_positives: Floats
    """The weight of the positive rows that score at least the threshold."""
    false_positives: Floats
    """The weight of the other rows that score at least the threshold."""

    @classmethod
    def of(cls, scores: Floats, positive: Bools, weights: Floats) -> "Curve":
        order = np.argsort(-scores)
        # A first row of no weight, above every score, makes the first point.
        scores = np.append(np.inf, scores.take(order))
        weights = np.append(0.0, weights if (weights == weights[:1]).all() else weights.take(order))
        hits = weights * np.append(False, positive.take(order))
        is_last = np.append(scores[1:] != scores[:-1], True)
        is_last[0] = True
        return cls(scores[is_last], np.cumsum(hits)[is_last], np.cumsum(weights - hits)[is_last])

    @property
    def recall(self) -> Floats:
        return ratio(self.true_positives, self.true_positives[-1])

    @property
    def false_positive_rate(self) -> Floats:
        return ratio(self.false_positives, self.false_positives[-1])

    @property
    def precision(self) -> Floats:
        return ratio(self.true_positives, self.true_positives + self.false_positives)

    @property
    def roc_area(self) -> float:
        """The chance that a row of the class outscores another row, with ties counting half."""
        pairs = self.true_positives[-1] * self.false_positives[-1]
        return float(np.trapezoid(self.true_positives, self.false_positives) / pairs) if pairs > 0 else math.nan

    @property
    def prc_area(self) -> float:
        """Average precision, with no interpolation."""
        return float(np.nansum(np.diff(self.recall) * self.precision[1:])) if self.true_positives[-1] > 0 else math.nan

    def point_at(self, threshold: float) -> int:
        """The point that accepts the rows scoring at least this."""
        return len(self.thresholds) - 1 - int(np.searchsorted(self.thresholds[::-1], threshold))

    def matrix(self, point: int) -> Floats:
        """The confusion matrix at a point, with the class first and the rest second."""
        hits, alarms = self.true_positives[point], self.false_positives[point]
        return np.array([[hits, self.true_positives[-1] - hits], [alarms, self.false_positives[-1] - alarms]])

    def costs(self, miss: float, false_alarm: float) -> Floats:
        """The total cost at each point."""
        costs: Floats = (self.true_positives[-1] - self.true_positives) * miss + self.false_positives * false_alarm
        return costs

    def outline(self, limit: int = 2000) -> Ints:
        """The indices of enough points to draw the curve."""
        if len(self.true_positives) <= limit:
            return np.arange(len(self.true_positives))
        length = np.nan_to_num(self.recall) + np.nan_to_num(self.false_positive_rate)
        return np.unique(np.searchsorted(length, np.linspace(0, length[-1], limit)))


def ratio(top: Floats | float, bottom: Floats | float) -> Floats:
    """A quotient, in which 0/0 is NaN without a warning."""
    with np.errstate(all="ignore"):
        return np.asarray(np.divide(top, bottom))
