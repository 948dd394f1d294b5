"""A document's steps, parted into those that run once and those that each training fold must fit again."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from saracura.data.dataset import Dataset
from saracura.history.serial_numbers import NameRowsBy, telling_serial_numbers
from saracura.history.steps import Step, Transform
from saracura.runtime.stored import stored


@stored("fitted_step")
@dataclass(frozen=True)
class Stage:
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
    base: Dataset
    """The rows as they stood before the first step that leaks. Folds are cut from these."""
    shown: Dataset
    """The rows after every step."""
    early: tuple[Stage, ...] = ()
    late: tuple[Stage, ...] = ()
    leaky: bool = False
    """Whether something may give the answers away, because the user asked for the rows as shown."""
    as_shown: bool = False

    @property
    def stages(self) -> tuple[Stage, ...]:
        return self.early + self.late

    def without_serial_numbers(self) -> "Recipe":
        """With one more step, before any that learns, if a serial number among the inputs gives the class away."""
        found = telling_serial_numbers(self._base_with_class())
        names = tuple(name for name in found if self.shown.positions.get(name) in self.shown.inputs)
        if not names or self.as_shown:
            return replace(self, leaky=True) if names else self
        return self.with_early_step(NameRowsBy(names))

    def with_early_step(self, step: Step) -> "Recipe":
        """With one more step before the folds are cut. The later steps are fitted again after it."""
        base, added = fit_steps([step], self.base)
        shown, late = fit_steps((stage.step for stage in self.late), base)
        return replace(self, base=base, shown=shown, early=self.early + added, late=late)

    def without_resampling(self) -> "Recipe":
        """Without the late steps that drop, repeat or reweight rows. Baselines and relative errors refer to this."""
        if any(stage.step.starts_afresh for stage in self.late):
            return self
        late = tuple(stage for stage in self.late if stage.transform)
        return replace(self, shown=pass_through(late, self.base), late=late) if len(late) < len(self.late) else self

    def _base_with_class(self) -> Dataset:
        """The class may have been chosen by a later step."""
        if not self.late:
            return self.base
        name = None if self.shown.class_index is None else self.shown.class_attribute.name
        return self.base.with_class(name) if name in self.base.positions else self.base


def step_that_copies_class(stages: Sequence[Stage], shown: Dataset) -> Step | None:
    """A step that made one of the inputs out of what is now the class, so that the input gives the answer away."""
    if shown.class_index is None:
        return None
    inputs, target = {shown.attributes[j].name for j in shown.inputs}, {shown.class_attribute.name}
    for stage in reversed(stages):
        if stage.step.starts_afresh:
            break
        if transform := stage.transform:
            # A class that was worked out from several attributes is no longer any one of them.
            if len(target := transform.sources(target, stage.before)) != 1:
                break
            made = inputs - stage.before.positions.keys()
            if made and target <= transform.sources(made, stage.before):
                return stage.step
            inputs = transform.sources(inputs, stage.before)
    return None


def fit_steps(steps: Iterable[Step], data: Dataset) -> tuple[Dataset, tuple[Stage, ...]]:
    """Fit steps one after another, and give the table that comes out."""
    stages = []
    for step in steps:
        outcome = step.fit(data)
        stages.append(Stage(step, data.header, outcome.transform))
        data = outcome.data
    return data, tuple(stages)


def pass_through(stages: Iterable[Stage], data: Dataset) -> Dataset:
    """Take new rows through fitted steps."""
    for stage in stages:
        if stage.transform:
            data = stage.transform.apply(data)
    return data
