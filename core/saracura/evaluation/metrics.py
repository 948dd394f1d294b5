"""Weka's metrics, all derived from the predictions row by row."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from saracura.compute.jobs import parallel_map
from saracura.data import MISSING, Attribute, Dataset
from saracura.evaluation.curves import Curve, ratio
from saracura.runtime.arrays import Array, Bools, Floats, Ints
from saracura.runtime.messages import Message
from saracura.runtime.stored import stored
from saracura.schemes.families.predictions import Predictions

PER_CLASS = {
    "tp_rate": Message("TP Rate"),
    "fp_rate": Message("FP Rate"),
    "precision": Message("Precision"),
    "recall": Message("Recall"),
    "f_measure": Message("F-Measure"),
    "mcc": Message("MCC"),
    "roc_area": Message("ROC Area"),
    "prc_area": Message("PRC Area"),
    "specificity": Message("Specificity"),
}


def compute_prior(attribute: Attribute, classes: Array, weights: Floats) -> Floats:
    """What training rows predict with no model: smoothed class shares, or the mean. Relative errors refer to it."""
    if (missing := attribute.missing(classes)).any():
        classes, weights = classes[~missing], weights[~missing]
    if not attribute.is_nominal:
        return ratio((classes * weights).sum(), weights.sum()).reshape(1)
    return laplace_smooth(np.bincount(classes, weights, len(attribute.labels)))


def laplace_smooth(counts: Array) -> Floats:
    """Shares from counts, by Laplace's rule."""
    return ratio(counts + 1.0, (counts + 1.0).sum())


def compute_prior_of(data: Dataset) -> Floats:
    return compute_prior(data.class_attribute, data.target, data.weights)


@stored("scored_predictions")
@dataclass(frozen=True, eq=False)
class ScoredPredictions:
    """Predictions beside the truth, in the order in which the rows were tested."""

    predictions: Predictions
    actual: Array
    weights: Floats
    folds: Ints
    priors: Floats
    """What each fold's training rows predict with no model, as (n_folds, n_outputs)."""
    curves_as_in_weka: bool = False
    """Whether a row with no class counts against every class in the curves and their areas."""

    @property
    def attribute(self) -> Attribute:
        return self.predictions.attribute

    @property
    def has_classes(self) -> bool:
        """Whether there is a confusion matrix to speak of."""
        return self.attribute.is_nominal and self.summary["total"] > 0

    @cached_property
    def summary(self) -> dict[str, float]:
        """The metrics of Weka's summary. NaN stands for 0/0."""
        known, is_classified = ~self.attribute.missing(self.actual), self._is_classified
        total = float(_mask(known, self.weights).sum())
        columns = self.weights, self.actual, self.predictions.values, self.folds
        weights, actual, predicted, folds = (_mask(is_classified, each) for each in columns)
        errors = _errors(self.predictions.scores.compress(is_classified, axis=0), actual, weights, self.attribute)
        baseline = _errors(self.priors.take(folds, axis=0), actual, weights, self.attribute)
        # Weka spreads the prior's error over the unclassified rows too.
        mean, prior_mean = ratio(errors, weights.sum()), ratio(baseline, total)
        metrics = {
            "total": total,
            "unclassified": float(self.weights[known & ~is_classified].sum()),
            "ignored": float(self.weights[~known].sum()),
            "mae": float(mean[0]),
            "rmse": math.sqrt(mean[1]),
            "rae": 100 * float(ratio(mean[0], prior_mean[0])),
            "rrse": 100 * math.sqrt(ratio(mean[1], prior_mean[1])),
        }
        if not self.attribute.is_nominal:
            return metrics | {"correlation": _correlation(predicted, actual, weights)}
        right = predicted == actual
        counts = {"correct": float(weights.compress(right).sum()), "incorrect": float(weights.compress(~right).sum())}
        return metrics | counts | {"kappa": _kappa(self.confusion)}

    @property
    def error(self) -> float:
        """The share of the test rows that were not classified rightly or, for a numeric class, the RMS error."""
        if not self.attribute.is_nominal:
            return self.summary["rmse"]
        weights = np.where(self.actual == MISSING, 0, self.weights)
        total = weights.sum()
        return float(weights[self.predictions.values != self.actual].sum() / total) if total else math.nan

    @cached_property
    def confusion(self) -> Floats:
        """The confusion matrix of weights, as (actual, predicted)."""
        size, is_classified = len(self.attribute.labels), self._is_classified
        cells = _mask(is_classified, self.actual.astype(np.int64) * size + self.predictions.values)
        return (
            np.bincount(cells, _mask(is_classified, self.weights), size * size).astype(np.float64).reshape(size, size)
        )

    @cached_property
    def class_sizes(self) -> Floats:
        """The weight of each label's test rows, the unclassified ones included."""
        known = self.actual != MISSING
        sizes = np.bincount(_mask(known, self.actual), _mask(known, self.weights), len(self.attribute.labels))
        return sizes.astype(np.float64)

    @cached_property
    def rates(self) -> dict[str, Floats]:
        """The metrics of each class that come from the confusion matrix alone."""
        true_positives, actual, predicted = self.confusion.diagonal(), self.confusion.sum(1), self.confusion.sum(0)
        total = actual.sum()
        false_positives, false_negatives = predicted - true_positives, actual - true_positives
        true_negatives = total - actual - false_positives
        recall, precision = ratio(true_positives, actual), ratio(true_positives, predicted)
        spread = np.sqrt(np.maximum(predicted * actual * (total - actual) * (total - predicted), 0))
        return {
            "tp_rate": recall,
            "fp_rate": ratio(false_positives, total - actual),
            "precision": precision,
            "recall": recall,
            "f_measure": np.where(precision + recall == 0, 0, ratio(2 * precision * recall, precision + recall)),
            "mcc": np.where(
                spread > 0, ratio(true_positives * true_negatives - false_positives * false_negatives, spread), np.nan
            ),
            "specificity": ratio(true_negatives, total - actual),
        }

    @cached_property
    def per_class(self) -> dict[str, Floats]:
        """Every metric of `PER_CLASS`, with a value for each class."""
        labels = range(len(self.attribute.labels))
        found = parallel_map(self._areas, labels) if len(self.actual) > 50_000 else map(self._areas, labels)
        areas = np.array(list(found)).reshape(-1, 2)
        return self.rates | {"roc_area": areas[:, 0], "prc_area": areas[:, 1]}

    def average(self, values: Floats) -> float:
        """A metric's mean over the classes that have rows, weighted by their size."""
        sizes = self.confusion.sum(1)
        return float(ratio((values * sizes)[sizes > 0].sum(), sizes.sum()))

    def curve(self, label: int) -> Curve:
        """How one label fares against the others as the threshold on its probability moves."""
        counts = (self.actual != MISSING) | self.curves_as_in_weka
        columns = self.predictions.scores[:, label], self.actual == label, self.weights
        return Curve.of(*(_mask(counts, each) for each in columns))

    def in_cell(self, actual: int, predicted: int = MISSING) -> Ints:
        """The predictions that one cell of the confusion matrix counts."""
        return np.flatnonzero((self.actual == actual) & (self.predictions.values == predicted))

    def wrong(self) -> Bools:
        wrong: Bools = self._is_classified & (self.actual != self.predictions.values)
        return wrong

    def _areas(self, label: int) -> tuple[float, float]:
        curve = self.curve(label)
        return curve.roc_area, curve.prc_area

    @cached_property
    def _is_classified(self) -> Bools:
        return ~(self.attribute.missing(self.actual) | self.attribute.missing(self.predictions.values))


def _mask(chosen: Bools, values: Array) -> Array:
    return values if chosen.all() else values[chosen]


def _errors(scores: Floats, actual: Array, weights: Floats, attribute: Attribute) -> Floats:
    """The summed absolute and squared error, for one class on average. `scores` is overwritten."""
    if attribute.is_nominal:
        scores.reshape(-1)[np.arange(len(actual)) * scores.shape[1] + actual] -= 1
    else:
        scores[:, 0] -= actual
    np.abs(scores, out=scores)
    sums = np.einsum("ij,i->", scores, weights), np.einsum("ij,ij,i->", scores, scores, weights)
    return ratio(np.array(sums), scores.shape[1])


def _kappa(confusion: Floats) -> float:
    total = confusion.sum()
    chance = float(ratio((confusion.sum(0) * confusion.sum(1)).sum(), total * total))
    return 1.0 if chance >= 1 else (float(ratio(confusion.trace(), total)) - chance) / (1 - chance)


def _correlation(x: Floats, y: Floats, weights: Floats) -> float:
    if not weights.sum():
        return math.nan
    if np.ptp(x) == 0 or np.ptp(y) == 0:
        return 0.0
    x, y = x - np.average(x, weights=weights), y - np.average(y, weights=weights)
    return float(
        ratio((x * y * weights).sum(), math.sqrt((x * x * weights).sum()) * math.sqrt((y * y * weights).sum()))
    )
