"""Measures that see a rare class, as functions of the predictions and the positive label. NaN stands for 0/0."""

import math

import numpy as np

from saracura.data import MISSING, Dataset
from saracura.data.columns import label_weights
from saracura.data.positive import RARE_SHARE
from saracura.evaluation.curves import ratio
from saracura.evaluation.metrics import ScoredPredictions
from saracura.runtime.arrays import Floats


def find_rarest_label(data: Dataset) -> int | None:
    """The label with the fewest rows, if one label has so many that always answering it looks like a good model."""
    if not data.class_attribute.is_nominal:
        return None
    sizes = label_weights(data, data.class_position)
    if not 0 < sizes.sum() - sizes.max(initial=0) < RARE_SHARE * sizes.sum():
        return None
    return int(np.where(sizes > 0, sizes, np.inf).argmin())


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


def row_costs(scored: ScoredPredictions, costs: Floats) -> Floats:
    """What each prediction costs, by a matrix of (actual, predicted).

    As in Weka, an unclassified row costs as much as its worst mistake would. A row with no class costs nothing.
    """
    actual, predicted = scored.actual, scored.predictions.values
    paid = np.where(predicted == MISSING, costs.max(axis=1)[actual], costs[actual, predicted])
    return np.where(actual == MISSING, 0, paid)


def total_cost(scored: ScoredPredictions, costs: Floats) -> float:
    return float(row_costs(scored, costs) @ scored.weights)


def average_cost(scored: ScoredPredictions, costs: Floats) -> float:
    return float(ratio(total_cost(scored, costs), scored.class_sizes.sum()))
