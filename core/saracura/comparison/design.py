"""What an experiment does, and what it measures."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from numpy import nan_to_num

from saracura.evaluation.groups import find_default_group
from saracura.evaluation.metrics import ScoredPredictions
from saracura.evaluation.modes import CrossValidation, PercentageSplit
from saracura.evaluation.splits import Split, experiment_split
from saracura.evaluation.tester import Tester
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message
from saracura.runtime.stored import stored

THESIS = ("J48", "PART", "NaiveBayes", "IBk -K 3", "IBk -K 1")
"""The five schemes that Jucá (2004) compared on yeast genes."""
MAX_RUNS = 1000


@dataclass(frozen=True)
class Measure:
    title: str
    of: Callable[[ScoredPredictions], float] | None
    """The function that computes the measure. None stands for the time that a fold took."""
    lower_is_better: bool = True
    is_share: bool = False
    """Whether people read it as a percentage."""
    needs: str = ""
    """The kind of class that it is defined for, if not both."""
    limits: tuple[float, float] = (0, 1)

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


MEASURES = {
    "error": Measure(Message("Error"), lambda scored: scored.error, is_share=True, needs="nominal"),
    "accuracy": Measure(Message("Accuracy"), lambda scored: 1 - scored.error, False, is_share=True, needs="nominal"),
    "kappa": Measure(Message("Kappa"), lambda scored: scored.summary["kappa"], False, needs="nominal", limits=(-1, 1)),
    # A class that is never predicted has no precision. Its F counts as 0 here, so that every fold has a value.
    "f": Measure(
        Message("F-measure"),
        lambda scored: scored.average(nan_to_num(scored.rates["f_measure"])),
        False,
        needs=Message("nominal"),
    ),
    "roc": Measure(
        Message("ROC area"), lambda scored: scored.average(scored.per_class["roc_area"]), False, needs="nominal"
    ),
    "mae": Measure(Message("Mean absolute error"), lambda scored: scored.summary["mae"], limits=(0, math.inf)),
    "rmse": Measure(Message("RMS error"), lambda scored: scored.summary["rmse"], limits=(0, math.inf)),
    "correlation": Measure(
        Message("Correlation"), lambda scored: scored.summary["correlation"], False, needs="numeric", limits=(-1, 1)
    ),
    "time": Measure(Message("Seconds"), None, limits=(0, math.inf)),
}


@stored("comparison.design")
@dataclass(frozen=True)
class Design:
    runs: int = 10
    folds: int = 10
    percent: float | None = None
    """With this, each run is one random split rather than a cross-validation."""
    measure: str = "error"
    level: float = 0.05
    group: str | None = None

    def __post_init__(self) -> None:
        if not 1 <= self.runs <= MAX_RUNS:
            raise SaracuraError(
                Message("The repetitions must number from 1 to {limit:,}, not {runs}.", limit=MAX_RUNS, runs=self.runs)
            )
        if not 0 < self.level <= 0.5:
            raise SaracuraError(Message("The level must be above 0 and at most 0.5, not {level}.", level=self.level))
        if self.measure not in MEASURES:
            raise SaracuraError(
                Message(
                    "The measure must be one of {measures}, not '{measure}'.",
                    measures=", ".join(MEASURES),
                    measure=self.measure,
                )
            )
        if self.percent is None and self.folds < 2:
            raise SaracuraError(Message("Cross-validation needs at least 2 folds, not {folds}.", folds=self.folds))

    def describe(self) -> str:
        if self.percent is None:
            return Message("{runs} × {folds}-fold cross-validation", runs=self.runs, folds=self.folds)
        return Message(
            "{count:,} random split, {percent}% for training",
            "{count:,} random splits, {percent}% for training",
            count=self.runs,
            percent=self.percent,
        )

    def measure_for(self, is_nominal: bool) -> Measure:
        """For a numeric class, "error" means the RMS error."""
        return MEASURES["rmse" if self.measure == "error" and not is_nominal else self.measure]

    def splits(self, tester: Tester, run: int) -> Iterable[Split]:
        """The splits of a run, counted from 1, which is also its seed. Every scheme gets the same ones."""
        data, classes = tester.recipe.split_source, tester.classes
        if self.percent is None:
            return CrossValidation(self.folds, run, self.group).plan(data, classes).splits
        if find_default_group(data) if self.group is None else self.group:
            return PercentageSplit(self.percent, run, self.group).plan(data, classes).splits
        return [experiment_split(len(data), classes, len(tester.attribute.labels), self.percent, run)]
