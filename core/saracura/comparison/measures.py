"""The measures by which schemes are compared."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from saracura.evaluation import measures
from saracura.evaluation.metrics import ScoredPredictions
from saracura.runtime.arrays import Floats
from saracura.runtime.messages import Message

OfLabel = Callable[[ScoredPredictions, int], float]


@dataclass(frozen=True)
class Measure:
    title: str
    of: Callable[[ScoredPredictions], float] | None
    """The measure over all the labels. None for time and cost, which take more than the predictions."""
    lower_is_better: bool = True
    is_share: bool = False
    """Whether people read it as a percentage."""
    needs: str = ""
    """The kind of class that it is defined for, if not both."""
    limits: tuple[float, float] = (0, 1)
    of_label: OfLabel | None = None
    """The measure of the positive label."""
    of_guess: OfLabel | None = None
    """What the best guess scores for a label, where a guess would beat ZeroR."""

    @property
    def scale(self) -> float:
        return 100 if self.is_share else 1

    @property
    def bounds(self) -> tuple[float, float]:
        """The measure's `limits`, as people read it."""
        return self.limits[0] * self.scale, self.limits[1] * self.scale

    @property
    def decimals(self) -> int:
        return 2 if self.is_share else 4

    @property
    def label(self) -> str:
        return Message("{title} (%)", title=self.title) if self.is_share else self.title


def average_over_labels(of_label: OfLabel, scored: ScoredPredictions) -> float:
    """A measure's mean over the labels that have test rows, weighted by their size."""
    sizes = scored.class_sizes
    present = np.flatnonzero(sizes).tolist()
    if len(present) < 2:
        return math.nan
    return float(np.average([of_label(scored, label) for label in present], weights=sizes[present]))


def f_of_guess(scored: ScoredPredictions, label: int) -> float:
    """The F-measure of always answering the label, which no other guess betters."""
    size = scored.class_sizes[label]
    return float(2 * size / (size + scored.class_sizes.sum()))


def prc_area_of_guess(scored: ScoredPredictions, label: int) -> float:
    """The expected PRC area of rows ranked at random. In a small fold it is well above the label's share."""
    rows = int((~scored.attribute.missing(scored.actual)).sum())
    hits, harmonic = int((scored.actual == label).sum()), float((1 / np.arange(1, rows + 1)).sum())
    # A row of the label at rank k has, on average, (k - 1)(hits - 1)/(rows - 1) others of the label above it.
    expected = (harmonic + (hits - 1) / (rows - 1) * (rows - harmonic)) / rows
    return expected + float(scored.class_sizes[label] / scored.class_sizes.sum()) - hits / rows


def cost_of_guess(scored: ScoredPredictions, costs: Floats) -> float:
    """The average cost of always giving the answer that is cheapest on the training rows."""
    sizes, answer = scored.class_sizes, (scored.priors[0] @ costs).argmin()
    return float(sizes @ costs[:, answer] / sizes.sum()) if sizes.any() else math.nan


MEASURES = {
    "error": Measure(Message("Error"), lambda scored: scored.error, is_share=True, needs="nominal"),
    "accuracy": Measure(Message("Accuracy"), lambda scored: 1 - scored.error, False, is_share=True, needs="nominal"),
    "balanced-accuracy": Measure(
        Message("Balanced accuracy"),
        measures.balanced_accuracy,
        False,
        is_share=True,
        needs="nominal",
        of_label=measures.balanced_accuracy,
    ),
    "kappa": Measure(Message("Kappa"), lambda scored: scored.summary["kappa"], False, needs="nominal", limits=(-1, 1)),
    # A class that is never predicted has no precision. Its F counts as 0 here, so that every fold has a value.
    "f": Measure(
        Message("F-measure"),
        lambda scored: scored.average(np.nan_to_num(scored.rates["f_measure"])),
        False,
        needs="nominal",
        of_label=measures.f_measure,
        of_guess=f_of_guess,
    ),
    "mcc": Measure(
        Message("MCC"),
        lambda scored: average_over_labels(measures.mcc, scored),
        False,
        needs="nominal",
        limits=(-1, 1),
        of_label=measures.mcc,
    ),
    "roc": Measure(
        Message("ROC area"),
        lambda scored: scored.average(scored.per_class["roc_area"]),
        False,
        needs="nominal",
        of_label=measures.roc_area,
    ),
    "prc": Measure(
        Message("PRC area"),
        lambda scored: average_over_labels(measures.prc_area, scored),
        False,
        needs="nominal",
        of_label=measures.prc_area,
        of_guess=prc_area_of_guess,
    ),
    "cost": Measure(Message("Average cost"), None, needs="nominal"),
    "mae": Measure(Message("Mean absolute error"), lambda scored: scored.summary["mae"], limits=(0, math.inf)),
    "rmse": Measure(Message("RMS error"), lambda scored: scored.summary["rmse"], limits=(0, math.inf)),
    "correlation": Measure(
        Message("Correlation"), lambda scored: scored.summary["correlation"], False, needs="numeric", limits=(-1, 1)
    ),
    "time": Measure(Message("Seconds"), None, limits=(0, math.inf)),
}
