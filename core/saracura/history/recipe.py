"""A document's steps, parted into those that run once and those that each training fold must fit again."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from saracura.data.dataset import Dataset
from saracura.history.steps import Step, Transform
from saracura.runtime.stored import stored


@stored("fitted_step")
@dataclass(frozen=True)
class FittedStep:
    """A fitted step, without its rows."""

    step: Step
    before: Dataset
    """The header of the table on which it was fitted."""
    transform: Transform | None

    def validate(self) -> None:
        if self.transform:
            self.step.value_ranges(self.transform)
            self.transform.apply(self.before)


@stored("recipe")
@dataclass(frozen=True)
class Recipe:
    split_source: Dataset
    """The rows as they stood before the first step that leaks. Folds are cut from these."""
    transformed: Dataset
    """The rows after every step."""
    global_steps: tuple[FittedStep, ...] = ()
    per_fold_steps: tuple[FittedStep, ...] = ()
    may_leak: bool = False
    """Whether something may give the answers away, because the user asked for the rows as shown."""
    as_shown: bool = False

    @property
    def fitted_steps(self) -> tuple[FittedStep, ...]:
        return self.global_steps + self.per_fold_steps

    def with_last_step(self, step: Step) -> "Recipe":
        """The recipe with one more step after all the others, in each fold if any step is or if this one leaks."""
        if not (self.per_fold_steps or step.leaks):
            return self.with_global_step(step)
        shown, added = fit_steps([step], self.transformed)
        return replace(self, transformed=shown, per_fold_steps=self.per_fold_steps + added)

    def with_fields(self, **changes: Any) -> "Recipe":
        """The recipe with other values for fields of its tables, such as `as_shown`."""
        base = replace(self.split_source, **changes)
        return replace(
            self, split_source=base, transformed=replace(self.transformed, **changes) if self.per_fold_steps else base
        )

    def without_times(self) -> "Recipe":
        """The recipe for a test that takes no account of time order."""
        return self if self.split_source.times is None else self.with_fields(times=None)

    def with_global_step(self, step: Step) -> "Recipe":
        """The recipe with one more step before the folds are cut. The per-fold steps are fitted again after it."""
        base, added = fit_steps([step], self.split_source)
        shown, late = fit_steps((fitted.step for fitted in self.per_fold_steps), base)
        return replace(
            self, split_source=base, transformed=shown, global_steps=self.global_steps + added, per_fold_steps=late
        )

    def without_resampling(self) -> "Recipe":
        """The recipe without the per-fold steps that drop, repeat or reweight rows. Baselines refer to it."""
        if any(fitted.step.replaces_rows for fitted in self.per_fold_steps):
            return self
        late = tuple(fitted for fitted in self.per_fold_steps if fitted.transform)
        return (
            replace(self, transformed=apply_transforms(late, self.split_source), per_fold_steps=late)
            if len(late) < len(self.per_fold_steps)
            else self
        )


def fit_steps(steps: Iterable[Step], data: Dataset) -> tuple[Dataset, tuple[FittedStep, ...]]:
    """Fit steps one after another, and give the table that comes out."""
    fitted_steps = []
    for step in steps:
        outcome = step.fit_transform(data)
        fitted_steps.append(FittedStep(step, data.header, outcome.transform))
        data = outcome.data
    return data, tuple(fitted_steps)


def apply_transforms(fitted_steps: Iterable[FittedStep], data: Dataset) -> Dataset:
    """Take new rows through the transforms of fitted steps."""
    for fitted in fitted_steps:
        if fitted.transform:
            data = fitted.transform.apply(data)
    return data
