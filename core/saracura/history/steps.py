"""Steps: the filters and edits that turn one table into the next."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from saracura.data.dataset import Dataset
from saracura.runtime.arrays import Floats, Ints
from saracura.runtime.messages import Message
from saracura.runtime.stored import stored


class Transform(ABC):
    """What a fitted step does to new rows. It keeps every row, in order. Subclasses are frozen dataclasses."""

    @abstractmethod
    def apply(self, data: Dataset) -> Dataset:
        """Convert rows that have the attributes on which the step was fitted."""

    def notes(self, data: Dataset) -> list[str]:
        """Notes on the values that will not fit, among rows that `apply` is about to get."""
        return []

    def formulas(self, before: Dataset) -> dict[str, set[str]]:
        """The new attributes that are old ones in another form, each with those. What a model predicts is none."""
        return {}

    def sources(self, names: set[str], before: Dataset) -> set[str]:
        """The attributes of `before` from which those in `names` are made. By default a new one depends on them all."""
        return names if names <= before.positions.keys() else set(before.positions)


@dataclass(frozen=True)
class Applied:
    """A step's outcome. Row filters and cell edits concern the training data only, so they have no transform."""

    data: Dataset
    transform: Transform | None = None

    @classmethod
    def of(cls, transform: Transform, data: Dataset) -> "Applied":
        return cls(transform.apply(data), transform)


class ValueRanges(NamedTuple):
    """The range of nearly all training values of some attributes, on either side of a step that rescales them."""

    indices: Ints
    before: Floats
    """(n_indices, 2): the low and the high end."""
    after: Floats


class Step(ABC):
    """A filter or an edit. Subclasses are frozen dataclasses."""

    is_filter: ClassVar[bool] = False
    is_automatic: ClassVar[bool] = False
    """Whether an evaluation adds such a step by itself, so that it is none of the user's."""

    @abstractmethod
    def fit_transform(self, data: Dataset) -> Applied:
        """Fit the step on a table. Returns the next table, and what the step does to new rows."""

    @abstractmethod
    def describe(self) -> str:
        """One line for the list of steps."""

    def effect(self, before: Dataset) -> str:
        """What the step does to a table with these attributes, in a sentence, if `describe` leaves that in doubt."""
        return ""

    def value_ranges(self, transform: Transform) -> "ValueRanges | None":
        """For a step that rescales numbers but keeps their names: where the training values lay, and where they go."""
        return None

    @property
    def leaks(self) -> bool:
        """Whether the step learns from the class or repeats rows, and so must be fitted again in each training fold."""
        return False

    @property
    def needs_nominal_class(self) -> bool:
        """Whether the step takes a class with two numbers for one with two labels."""
        return False

    @property
    def replayable(self) -> bool:
        """Whether the step can be fitted on a part of the rows. An edit of particular cells cannot."""
        return not self.replaces_rows

    @property
    def replaces_rows(self) -> bool:
        """Whether the step's table has other rows altogether, as after Transpose, so that new rows join after it."""
        return False


@stored("step.set_class")
@dataclass(frozen=True)
class SetClass(Step, Transform):
    """Make an attribute the class, or have none."""

    name: str | None

    def fit_transform(self, data: Dataset) -> Applied:
        return Applied.of(self, data)

    def apply(self, data: Dataset) -> Dataset:
        return data.with_class(self.name)

    def describe(self) -> str:
        return Message("No class") if self.name is None else Message("Class: {name}", name=self.name)
