"""Measures that see a rare class, as functions of the predictions and the positive label. NaN stands for 0/0."""

import math

from saracura.data import MISSING
from saracura.evaluation.curves import ratio
from saracura.evaluation.metrics import ScoredPredictions
from saracura.runtime.arrays import Floats


def recalls(scored: ScoredPredictions) -> Floats:
    """The share of each label's rows that were found. Unlike in Weka's TP rate, an unclassified row is a miss."""
    return ratio(scored.confusion.diagonal(), scored.class_sizes)


def balanced_accuracy(scored: ScoredPredictions, positive: int | None = None) -> float:
    """The mean recall of the labels that have test rows. It treats all labels alike, so `positive` plays no part."""
    found = recalls(scored)[scored.class_sizes > 0]
    return float(found.mean()) if len(found) else math.nan


def f_measure(scored: ScoredPredictions, positive: int) -> float:
    """The harmonic mean of precision and recall. It is 0, where Weka has none, if the label is never predicted."""
    matrix = scored.confusion
    return float(ratio(2 * matrix[positive, positive], scored.class_sizes[positive] + matrix[:, positive].sum()))


def mcc(scored: ScoredPredictions, positive: int) -> float:
    """Matthews's correlation. It is 0, where Weka has none, if the prediction is always the same."""
    value = float(scored.rates["mcc"][positive])
    return 0.0 if math.isnan(value) and 0 < scored.class_sizes[positive] < scored.class_sizes.sum() else value


def roc_area(scored: ScoredPredictions, positive: int) -> float:
    return scored.curve(positive).roc_area


def prc_area(scored: ScoredPredictions, positive: int) -> float:
    return scored.curve(positive).prc_area


def total_cost(scored: ScoredPredictions, costs: Floats) -> float:
    """The cost of the predictions, by a matrix of (actual, predicted). An unclassified row costs its line's most."""
    is_unclassified = (scored.predictions.values == MISSING) & (scored.actual != MISSING)
    unclassified = costs.max(axis=1)[scored.actual[is_unclassified]] @ scored.weights[is_unclassified]
    return float((scored.confusion * costs).sum() + unclassified)


def average_cost(scored: ScoredPredictions, costs: Floats) -> float:
    return float(ratio(total_cost(scored, costs), scored.class_sizes.sum()))
