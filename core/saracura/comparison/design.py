"""What an experiment does, and what it measures."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace

from saracura.comparison.measures import MEASURES, Measure, average_over_labels, cost_of_guess
from saracura.evaluation.groups import groups_of
from saracura.evaluation.measures import average_cost
from saracura.evaluation.metrics import ScoredPredictions
from saracura.evaluation.modes import CrossValidation, InTimeOrder, PercentageSplit
from saracura.evaluation.splits import Split, experiment_split
from saracura.evaluation.tester import Tester
from saracura.models.costs import costs_for, parse_costs
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message
from saracura.runtime.stored import stored

THESIS = ("J48", "PART", "NaiveBayes", "IBk -K 3", "IBk -K 1")
"""The five schemes that Jucá (2004) compared on yeast genes."""
MAX_RUNS = 1000
AUTOMATIC = "auto"
"""In place of a measure: error, unless there are costs or the class has a rare label."""


@stored("comparison.design", version=2)
@dataclass(frozen=True)
class Design:
    runs: int = 10
    folds: int = 10
    percent: float | None = None
    """With this, each run is one random split rather than a cross-validation."""
    measure: str = AUTOMATIC
    level: float = 0.05
    group: str | None = None
    costs: str = ""
    """A cost matrix, such as "[0 1; 5 0]"."""
    in_time_order: bool | None = None
    """Whether to test on later rows, in one run. None does so on the tables that have a time."""
    base: int | None = 0
    """The index of the scheme that the grid tests the others against. With None, reports have no grid."""
    as_shown: bool = False
    positive: str | None = None
    """In the design of one table, the label that is measured, in place of an average over the labels."""

    def __post_init__(self) -> None:
        if not 1 <= self.runs <= MAX_RUNS:
            raise SaracuraError(
                Message("The repetitions must number from 1 to {limit:,}, not {runs}.", limit=MAX_RUNS, runs=self.runs)
            )
        if not 0 < self.level <= 0.5:
            raise SaracuraError(Message("The level must be above 0 and at most 0.5, not {level}.", level=self.level))
        if self.measure not in (AUTOMATIC, *MEASURES):
            raise SaracuraError(
                Message(
                    "The measure must be one of {measures}, not '{measure}'.",
                    measures=", ".join(MEASURES),
                    measure=self.measure,
                )
            )
        if self.costs:
            parse_costs(self.costs)
            if self.measure not in (AUTOMATIC, "cost"):
                raise SaracuraError(
                    Message("A cost matrix is for the measure 'cost', not '{measure}'.", measure=self.measure)
                )
        if self.in_time_order and self.percent is not None:
            raise SaracuraError(Message("A test is either in time order or on random splits. Ask for one of them."))
        if self.percent is None and self.folds < 2 and not self.in_time_order:
            raise SaracuraError(Message("Cross-validation needs at least 2 folds, not {folds}.", folds=self.folds))

    @property
    def has_guess_as_baseline(self) -> bool:
        """Whether the baseline is the best guess, because by this measure even noise would beat ZeroR."""
        return not self.as_shown and (self.measure in ("cost", "prc") or (self.measure == "f" and bool(self.positive)))

    def describe(self) -> str:
        if self.in_time_order:
            return InTimeOrder(self.folds).describe()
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
        measure = MEASURES["rmse" if self.measure == "error" and not is_nominal else self.measure]
        if self.costs:
            costs = parse_costs(self.costs)
            return replace(measure, limits=(float(costs.min()), float(costs.max())))
        if self.positive is not None and self.measure in ("f", "prc"):
            title = Message("{measure} of '{label}'", measure=measure.title, label=self.positive)
            return replace(measure, title=title)
        return measure

    def score(self, scored: ScoredPredictions, is_baseline: bool) -> float:
        """Any measure but time, in one fold. That of a label is NaN unless the fold has rows with and without it."""
        measure, guesses = self.measure_for(scored.attribute.is_nominal), is_baseline and self.has_guess_as_baseline
        if measure.of is None:
            return (cost_of_guess if guesses else average_cost)(scored, costs_for(self.costs, scored.attribute))
        of_label = measure.of_guess if guesses else measure.of_label
        if of_label and self.positive is not None:
            label = scored.attribute.labels.index(self.positive)
            return of_label(scored, label) if scored.class_sizes.all() else math.nan
        return average_over_labels(of_label, scored) if of_label and guesses else measure.of(scored)

    def splits(self, tester: Tester, run: int) -> Iterable[Split]:
        """The splits of a run, counted from 1, which is also its seed. Every scheme gets the same ones."""
        data, classes = tester.recipe.split_source, tester.classes
        if self.in_time_order:
            return InTimeOrder(self.folds).plan(data, classes).splits
        if self.percent is None:
            return CrossValidation(self.folds, run, self.group).plan(data, classes).splits
        if self.group != "" and groups_of(data) is not None:
            return PercentageSplit(self.percent, run, self.group).plan(data, classes).splits
        return [experiment_split(len(data), classes, len(tester.attribute.labels), self.percent, run)]
