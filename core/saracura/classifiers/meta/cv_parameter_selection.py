"""Choosing options by cross-validation, as in Kohavi (1995), "Wrappers for performance enhancement"."""

import math
from dataclasses import dataclass, field, replace
from itertools import product
from typing import Annotated, Literal, TypeVar

import numpy as np

from saracura.classifiers.meta.base import Seed, Wrapped, Wrapper
from saracura.classifiers.meta.weka_names import weka_name
from saracura.classifiers.rules.zero_r import ZeroR
from saracura.compute.java_random import JavaRandom
from saracura.compute.jobs import parallel_map, progress
from saracura.data import Dataset
from saracura.evaluation.groups import groups_of
from saracura.evaluation.inner import inner_splits
from saracura.evaluation.splits import Split
from saracura.evaluation.tester import Tester
from saracura.evaluation.tuning import (
    CostMatrix,
    check_measure,
    compute_merit,
    count_separable,
    find_judged_label,
    heeds_rare_label,
)
from saracura.history.recipe import Recipe
from saracura.models.pipeline import ModelWithSteps
from saracura.runtime.arrays import Floats
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message
from saracura.runtime.numbers import format_exact, format_like_java, format_rounded, parse_number
from saracura.runtime.stored import stored
from saracura.schemes import Classifier, Model, Option, Scheme
from saracura.schemes.option_strings import join

S = TypeVar("S", bound=Scheme)
MAX_SETTINGS = 10_000
BY_ERROR = ("default", "accuracy")


@dataclass(frozen=True)
class CVParameterSelection(Wrapper):
    """Try several values of a classifier's options, such as SMO's C, and keep those that cross-validate best.

    A range is an option's letter, its lowest and highest value, and the number of values to try: "C 1 5 5" tries 1,
    2, 3, 4 and 5. Add L for values that grow by a factor: "C 0.01 100 5 L" tries 0.01, 0.1, 1, 10 and 100. A kernel's
    options can be named too, such as G for gamma. The choice is made from the training rows alone, so the estimate of
    the chosen model stays honest.

    Settings are judged by their error, as in Weka. With a rare class they are judged by balanced accuracy, since the
    least error often comes from never predicting it.
    """

    ranges: Annotated[tuple[str, ...], Option("The values to try, such as: C 1 5 5", flag="-P")] = ()
    folds: Annotated[int, Option("The number of folds with which each setting is tested.", flag="-X", low=2)] = 10
    measure: Annotated[
        Literal["default", "accuracy", "balanced accuracy", "F-measure", "MCC", "ROC area", "PRC area", "cost"],
        Option(
            "What to judge by. The default is accuracy, balanced accuracy for a rare class, or RMSE for a numeric one.",
            flag="-E",
            words=("DEFAULT", "ACC", "BALANCED", "F-MEAS", "MCC", "AUC", "AUPRC", "COST"),
            label="Judge by",
        ),
    ] = "default"
    cost_matrix: CostMatrix = ""
    seed: Seed = 1
    classifier: Wrapped = field(default_factory=ZeroR)

    def check(self, data: Dataset) -> None:
        super().check(data)
        self.classifier.check(data)
        check_measure(self.name, self.measure, self.cost_matrix, data)
        for each in self._ranges():
            for value in (each.low, each.high):
                each.set_in(self.classifier, value)

    def _ranges(self) -> list["_Range"]:
        ranges = [_Range.parse(text) for text in self.ranges]
        if (count := math.prod(each.steps for each in ranges)) > MAX_SETTINGS:
            raise SaracuraError(
                Message(
                    "These ranges make {count:,} settings, and at most {limit:,} can be tried.",
                    count=count,
                    limit=MAX_SETTINGS,
                )
            )
        return ranges

    def _fit(self, data: Dataset) -> Model:
        ranges = self._ranges()
        grid = np.array(list(product(*(each.values() for each in ranges))))
        candidates = [self.classifier] * len(grid)
        for each, values in zip(ranges, grid.T, strict=True):
            candidates = [each.set_in(scheme, value) for scheme, value in zip(candidates, values, strict=True)]
        errors, measure = np.full(len(grid), np.nan), self.measure
        if measure == "default" and heeds_rare_label(data):
            measure = "balanced accuracy"
        if ranges and (splits := self._splits(data)):
            for i, candidate in enumerate(candidates):
                progress(Message("Trying settings"), i, len(candidates))
                errors[i] = self._compute_error(candidate, data, splits, measure)
        best = candidates[np.nan_to_num(errors, nan=np.inf).argmin()]
        if measure in BY_ERROR:
            return TunedModel(data.header, (), best.fit(data), self.ranges, best, grid, errors)
        return TunedByMeasure(data.header, (), best.fit(data), self.ranges, best, grid, errors, measure)

    def _compute_error(self, scheme: Classifier, data: Dataset, splits: list[Split], measure: str) -> float:
        """How badly a setting does. A measure of which more is better counts as negative."""
        tester = Tester(scheme, Recipe(data, data))
        scored = tester.scored(list(parallel_map(tester.run, splits)))
        if not data.class_attribute.is_nominal:
            return scored.summary["rmse"]
        if measure in BY_ERROR:
            return scored.summary["incorrect"] / (scored.summary["total"] or 1)
        return -compute_merit(scored, measure, find_judged_label(data), self.cost_matrix)

    def _splits(self, data: Dataset) -> list[Split]:
        if (folds := min(self.folds, count_separable(data))) < 2:
            return []
        splits = inner_splits(data, folds, self.seed)
        if data.times is not None or groups_of(data) is not None:
            return splits
        tests = [split.test for split in splits]
        # Here Weka shuffles every training set with a new generator of seed 1.
        return [
            Split(JavaRandom(1).shuffle(np.concatenate(tests[:i] + tests[i + 1 :])), test)
            for i, test in enumerate(tests)
        ]


@dataclass(frozen=True)
class _Range:
    flag: str
    low: float
    high: float
    steps: int
    whole: bool
    by_factor: bool

    @classmethod
    def parse(cls, text: str) -> "_Range":
        words = text.split()
        marks = {word.upper() for word in words[4:]}
        if len(words) < 4 or not marks <= {"R", "L"}:
            raise SaracuraError(
                Message(
                    "A range is an option's letter, two values and a number of steps, like 'C 1 5 5', not '{text}'.",
                    text=text,
                )
            )
        low, high = (parse_number(word, whole="R" in marks) for word in words[1:3])
        steps = parse_number(words[3], whole=True)
        if low > high or steps < 1 or steps % 1:
            raise SaracuraError(
                Message("The range '{text}' must go from low to high in a whole number of steps.", text=text)
            )
        if "L" in marks and low <= 0:
            raise SaracuraError(Message("The range '{text}' grows by a factor, so it must start above 0.", text=text))
        return cls("-" + words[0].removeprefix("-"), low, high, int(steps), "R" in marks, "L" in marks)

    def values(self) -> list[float]:
        spaced = (np.geomspace if self.by_factor else np.linspace)(self.low, self.high, self.steps)
        # Weka keeps four decimals, which would turn a very small value into 0.
        kept = [float(format_rounded(x, 4) if abs(x) >= 1e-3 and not self.by_factor else f"{x:.4g}") for x in spaced]
        return [float(math.floor(value + 0.5)) for value in kept] if self.whole else kept

    def set_in(self, scheme: S, value: float) -> S:
        if (changed := self._with_value(scheme, value)) is None:
            raise SaracuraError(
                Message("{scheme} has no option {flag} that takes a number.", scheme=scheme.name, flag=self.flag)
            )
        return changed

    def _with_value(self, scheme: S, value: float) -> S | None:
        """The scheme with this value for its own option or, failing that, for one of a scheme inside it."""
        for each in scheme.fields():
            if each.option.flag == self.flag and each.type in (int, float):
                return replace(scheme, **{each.name: math.floor(value + 0.5) if each.type is int else value})
        for each in scheme.fields():
            if each.is_scheme and not each.repeated and (inner := self._with_value(getattr(scheme, each.name), value)):
                return replace(scheme, **{each.name: inner})
        return None


@stored("model.cv_parameter_selection")
@dataclass(frozen=True, eq=False)
class TunedModel(ModelWithSteps):
    ranges: tuple[str, ...]
    chosen: Classifier
    grid: Floats
    """The values that were tried, as (n_settings, n_ranges)."""
    errors: Floats

    def describe(self) -> str:
        ranges = [_Range.parse(text) for text in self.ranges]
        lines = ["Cross-validated Parameter selection.", f"Classifier: {weka_name(self.chosen)}"]
        for each in ranges:
            low, high, steps = map(format_like_java, (each.low, each.high, each.steps))
            lines.append(f"Cross-validation Parameter: '{each.flag}' ranged from {low} to {high} with {steps} steps")
        lines.append(f"Classifier Options: {join(self.chosen.words()[1:])}")
        if ranges:
            lines += ["", self._heading()]
            for values, error in zip(self.grid, self.errors, strict=True):
                setting = " ".join(
                    f"{each.flag} {format_exact(value)}" for each, value in zip(ranges, values, strict=True)
                )
                lines.append(f"  {setting:<20} {self._format(error)}")
        return "\n".join([*lines, "", self.model.describe()])

    def _heading(self) -> str:
        return f"{'Error rate' if self.class_attribute.is_nominal else 'Root mean squared error'} of each setting:"

    def _format(self, error: float) -> str:
        return f"{format_rounded(100 * error, 2)} %" if self.class_attribute.is_nominal else format_rounded(error, 4)


@stored("model.cv_parameter_selection_by_measure")
@dataclass(frozen=True, eq=False)
class TunedByMeasure(TunedModel):
    """A model whose setting was not chosen by its error. `errors` has the costs, or another measure's negatives."""

    measure: str

    def _heading(self) -> str:
        return f"Each setting's {self.measure}, where Weka judges by the error rate:"

    def _format(self, error: float) -> str:
        return format_rounded(error if self.measure == "cost" else 0 - error, 4)
