"""A result's main figures, each with its 95% interval and with what guessing would score."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from saracura.data import MISSING
from saracura.data.ordering import group_numbers
from saracura.evaluation import measures
from saracura.evaluation.curves import ratio
from saracura.evaluation.groups import find_default_group, groups_of
from saracura.evaluation.intervals import (
    UNKNOWN,
    Interval,
    balanced_interval,
    loss_interval,
    roc_area_interval,
    share_interval,
)
from saracura.evaluation.modes import InTimeOrder, SuppliedSet, TrainingSet
from saracura.evaluation.result import Evaluation
from saracura.history.recipe import apply_transforms
from saracura.runtime.arrays import Bools, Floats, Ints

# With fewer folds than this, a test in time order is cut into `STRETCHES` for its intervals.
MIN_FOLDS = 5
STRETCHES = 10


class Estimate(NamedTuple):
    """A figure, the ends of its 95% interval, and what guessing would score. Each is NaN where there is none."""

    value: float
    low: float = math.nan
    high: float = math.nan
    baseline: float = math.nan

    @property
    def has_interval(self) -> bool:
        return not math.isnan(self.low + self.high)


@dataclass(frozen=True)
class Estimates:
    by_name: dict[str, Estimate]
    guess: int | None = None
    """The label that the baseline always answers: the commonest or, if there are costs, the cheapest."""
    repeats_last_value: bool = False
    """Whether the baseline for a number is the last value before each fold, rather than the mean."""


@dataclass(frozen=True)
class _Sample:
    """The test rows, with each way in which they depend on one another."""

    weights: Floats
    groupings: list[Ints | None]

    def interval(self, method: Callable[..., Interval], rows: Bools, *columns: object, **more: Floats) -> Interval:
        """The interval that holds those of all the groupings. `columns` and `more` have only the chosen `rows`."""
        if not self.groupings or not rows.any():
            return UNKNOWN
        weights = self.weights[rows]
        found = np.array(
            [method(*columns, weights, None if each is None else each[rows], **more) for each in self.groupings]
        )
        found = found[~np.isnan(found).any(axis=1)]
        return Interval(float(found[:, 0].min()), float(found[:, 1].max())) if len(found) else UNKNOWN

    def share(self, hits: Bools, rows: Bools, baseline: float = math.nan) -> Estimate:
        value = float(ratio(self.weights[hits & rows].sum(), self.weights[rows].sum()))
        return Estimate(value, *self.interval(share_interval, rows, hits[rows]), baseline)


def estimate(result: Evaluation) -> Estimates:
    """Estimate the main figures of a result. There are none if no test row's class is known."""
    if not result.scored.summary["total"]:
        return Estimates({})
    sample = _Sample(result.scored.weights, _list_groupings(result))
    with np.errstate(all="ignore"):
        return (_estimate_labels if result.scored.attribute.is_nominal else _estimate_numbers)(result, sample)


def find_test_groups(result: Evaluation) -> Ints | None:
    """The group of each prediction's row; None if the rows stand alone."""
    rows, name = result.rows, result.mode.group
    if name == "":
        return None
    groups = groups_of(rows)
    if isinstance(result.mode, SuppliedSet):
        name = name or find_default_group(result.recipe.split_source)
        groups = group_numbers(rows, name) if name in rows.positions else groups
    return None if groups is None else groups[result.positions]


def _list_groupings(result: Evaluation) -> list[Ints | None]:
    if isinstance(result.mode, TrainingSet):
        return []
    groups, folds = find_test_groups(result), result.scored.folds
    if not isinstance(result.mode, InTimeOrder):
        return [groups]
    # Neighbours in time err alike, so a whole stretch counts as one observation.
    stretches = folds if folds.max() + 1 >= MIN_FOLDS else np.arange(len(folds)) * STRETCHES // len(folds)
    return [stretches] if groups is None else [stretches, groups]


def _estimate_labels(result: Evaluation, sample: _Sample) -> Estimates:
    scored, positive = result.scored, result.positive
    actual, predicted, sizes = scored.actual, scored.predictions.values, scored.class_sizes
    known, is_right, shares = actual != MISSING, actual == predicted, sizes / sizes.sum()
    found, guess = {"accuracy": sample.share(is_right, known, float(shares.max()))}, int(sizes.argmax())
    if positive is not None or result.rare_label is not None:
        interval = sample.interval(balanced_interval, known, is_right[known], actual[known])
        chance = 1 / int(np.count_nonzero(sizes))
        found["balanced_accuracy"] = Estimate(measures.balanced_accuracy(scored), *interval, chance)
    if positive is not None:
        is_positive, is_called, prevalence = actual == positive, known & (predicted == positive), shares[positive]
        ranked, curve = known | scored.curves_as_in_weka, scored.curve(positive)
        scores = scored.predictions.scores[ranked, positive]
        # F rises with the share of hits among the rows that are positive or called so, and takes its interval from it.
        overlap = sample.share(is_right, is_positive | is_called)
        found |= {
            "sensitivity": sample.share(is_right, is_positive),
            "specificity": sample.share(is_right, known & ~is_positive),
            "precision": sample.share(is_right, is_called, float(prevalence)),
            "roc_area": Estimate(
                curve.roc_area, *sample.interval(roc_area_interval, ranked, scores, is_positive[ranked]), 0.5
            ),
            "f_measure": Estimate(*(2 * each / (1 + each) for each in overlap[:3])),
            "mcc": Estimate(measures.mcc(scored, positive), baseline=0),
            "prc_area": Estimate(curve.prc_area, baseline=float(prevalence)),
        }
    if (costs := result.costs) is not None:
        least, span, guess = costs.min(), np.ptp(costs) or 1, int((shares @ costs).argmin())
        scaled = (measures.row_costs(scored, costs)[known] - least) / span
        low, high = (float(least + span * end) for end in sample.interval(share_interval, known, scaled))
        found["average_cost"] = Estimate(
            measures.average_cost(scored, costs), low, high, float(shares @ costs[:, guess])
        )
    return Estimates(found, guess)


def _estimate_numbers(result: Evaluation, sample: _Sample) -> Estimates:
    scored = result.scored
    rows = ~(np.isnan(scored.actual) | np.isnan(scored.predictions.values))
    actual, weights, folds = scored.actual[rows], scored.weights[rows], scored.folds[rows]

    def mean(values: Floats) -> float:
        return float(ratio(weights @ values, weights.sum()))

    errors, guessed = np.abs(scored.predictions.values[rows] - actual), np.abs(scored.priors[folds, 0] - actual)
    repeated = np.abs(_find_last_values(result)[folds] - actual) if isinstance(result.mode, InTimeOrder) else guessed
    repeats = mean(repeated**2) < mean(guessed**2)
    guessed = repeated if repeats else guessed
    rmse, baseline = math.sqrt(mean(errors**2)), math.sqrt(mean(guessed**2))
    squared = sample.interval(loss_interval, rows, errors**2)
    relative = sample.interval(loss_interval, rows, errors**2, against=guessed**2)
    found = {
        "rmse": Estimate(rmse, math.sqrt(squared.low), math.sqrt(squared.high), baseline),
        "mae": Estimate(mean(errors), *sample.interval(loss_interval, rows, errors), mean(guessed)),
        "relative_error": Estimate(float(ratio(rmse, baseline)), math.sqrt(relative.low), math.sqrt(relative.high), 1),
    }
    return Estimates(found, repeats_last_value=repeats)


def _find_last_values(result: Evaluation) -> Floats:
    """The last known value of the class before each fold of a test in time order."""
    assert isinstance(result.mode, InTimeOrder)
    rows = result.rows
    values = apply_transforms(result.recipe.per_fold_steps, rows).target
    earlier = (values[split.train] for split in result.mode.plan(rows, None).splits)
    return np.array([np.append(np.nan, each[~np.isnan(each)][-1:])[-1] for each in earlier])
