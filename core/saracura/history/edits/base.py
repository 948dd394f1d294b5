"""What all edits by hand share."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from saracura.data.attribute import Attribute
from saracura.data.dataset import Column, Dataset
from saracura.data.sparse import SparseColumn
from saracura.history.edits.diffs import Difference, differences
from saracura.history.recipe import Stage, fit_steps, pass_through
from saracura.history.steps import Applied, Step, Transform
from saracura.runtime.arrays import frozen
from saracura.runtime.errors import SaracuraError
from saracura.runtime.numbers import counted
from saracura.runtime.stored import stored


class Edit(Step):
    """A change made by hand. There may be thousands, so a Document keeps only what each one changed."""

    def differences(self, before: Dataset, after: Dataset) -> tuple[Difference, Difference]:
        """The way back to `before`, and the way forth to `after`."""
        return differences(before, after)


class AttributeEdit(Edit, Transform):
    """An edit that new rows follow, and that needs nothing from the training rows."""

    def fit(self, data: Dataset) -> Applied:
        return Applied.of(self, data)


@stored("edit.gesture")
@dataclass(frozen=True)
class Gesture(Edit):
    """The name of an edit that was made bit by bit. A Document is given its outcome."""

    name: str

    def fit(self, data: Dataset) -> Applied:
        raise SaracuraError(f"'{self.name}' was done by hand, and cannot be done again.")

    def describe(self) -> str:
        return self.name

    @property
    def replayable(self) -> bool:
        return False


@stored("edit.compound")
@dataclass(frozen=True, eq=False)
class Several(Edit):
    """Edits that are done and undone as one."""

    title: str
    edits: tuple[Step, ...]
    notes: tuple[str, ...] = ()
    """What the user should be told about them."""

    def fit(self, data: Dataset) -> Applied:
        data, stages = fit_steps(self.edits, data)
        followed = tuple(stage for stage in stages if stage.transform)
        return Applied(data, Chain(followed) if followed else None)

    def describe(self) -> str:
        return self.title

    @property
    def replayable(self) -> bool:
        return all(edit.replayable for edit in self.edits)


@stored("transform.chain")
@dataclass(frozen=True, eq=False)
class Chain(Transform):
    stages: tuple[Stage, ...]

    def apply(self, data: Dataset) -> Dataset:
        return pass_through(self.stages, data)

    def notes(self, data: Dataset) -> list[str]:
        notes = []
        for transform in (stage.transform for stage in self.stages if stage.transform):
            notes += transform.notes(data)
            data = transform.apply(data)
        return notes

    def sources(self, names: set[str], before: Dataset) -> set[str]:
        for stage in reversed(self.stages):
            names = stage.transform.sources(names, stage.before) if stage.transform else names
        return names


def as_one(title: str, edits: Sequence[Step]) -> Step:
    return edits[0] if len(edits) == 1 else Several(title, tuple(edits))


def names_of(data: Dataset, columns: Iterable[int]) -> tuple[str, ...]:
    return tuple(data.attributes[j].name for j in columns)


def edited(
    data: Dataset, columns: Iterable[tuple[int, Column]] = (), attributes: Iterable[tuple[int, Attribute]] = ()
) -> Dataset:
    """The table with other columns or attributes at some positions. It costs a wide table only those."""
    stored, kinds = dict(columns), dict(attributes)
    data = data.with_stored(
        stored, (each if isinstance(each, SparseColumn) else frozen(each) for each in stored.values())
    )
    if kinds:
        return replace(data, attributes=tuple(kinds.get(j, each) for j, each in enumerate(data.attributes)))
    return data


def named(names: Sequence[str]) -> str:
    """One attribute by its name, or several by their number."""
    return f"'{names[0]}'" if len(names) == 1 else counted(len(names), "attribute")
