"""A document's steps, parted into those that run once and those that each training fold must fit again."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from saracura.data.dataset import Dataset
from saracura.history.serial_numbers import NameRowsBy, find_leaking_serial_numbers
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

    def without_serial_numbers(self) -> "Recipe":
        """The recipe with one more global step if a serial number among the inputs gives the class away."""
        found = find_leaking_serial_numbers(self._base_with_class())
        names = tuple(name for name in found if self.transformed.positions.get(name) in self.transformed.inputs)
        if not names or self.as_shown:
            return replace(self, may_leak=True) if names else self
        return self.with_global_step(NameRowsBy(names))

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

    def _base_with_class(self) -> Dataset:
        """`split_source` with the class that a per-fold step may have chosen."""
        if not self.per_fold_steps:
            return self.split_source
        name = None if self.transformed.class_index is None else self.transformed.class_attribute.name
        return self.split_source.with_class(name) if name in self.split_source.positions else self.split_source


def find_step_that_copies_class(fitted_steps: Sequence[FittedStep], shown: Dataset) -> Step | None:
    """A step that made one of the inputs out of what is now the class, so that the input gives the answer away."""
    if shown.class_index is None:
        return None
    inputs, target = {shown.attributes[j].name for j in shown.inputs}, {shown.class_attribute.name}
    for fitted in reversed(fitted_steps):
        if fitted.step.replaces_rows:
            break
        if transform := fitted.transform:
            # A class that was worked out from several attributes is no longer any one of them.
            if len(target := transform.sources(target, fitted.before)) != 1:
                break
            made = inputs - fitted.before.positions.keys()
            if made and target <= transform.sources(made, fitted.before):
                return fitted.step
            inputs = transform.sources(inputs, fitted.before)
    return None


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
