"""What all edits by hand share."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from saracura.data.attribute import Attribute
from saracura.data.dataset import Column, Dataset
from saracura.data.sparse import SparseColumn
from saracura.history.edits.diffs import Diff, make_diffs
from saracura.history.recipe import FittedStep, apply_transforms, fit_steps
from saracura.history.steps import Applied, Step, Transform
from saracura.runtime.arrays import frozen
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message
from saracura.runtime.phrases import count_attributes
from saracura.runtime.stored import stored


class Edit(Step):
    """A change made by hand. There may be thousands, so a Document keeps only what each one changed."""

    def make_diffs(self, before: Dataset, after: Dataset) -> tuple[Diff, Diff]:
        """The diffs that undo and redo the edit: from `after` to `before`, and from `before` to `after`."""
        return make_diffs(before, after)


class AttributeEdit(Edit, Transform):
    """An edit that new rows follow, and that needs nothing from the training rows."""

    def fit_transform(self, data: Dataset) -> Applied:
        return Applied.of(self, data)


@stored("edit.gesture")
@dataclass(frozen=True)
class Gesture(Edit):
    """An edit that was made bit by bit with the mouse. It holds only a name, and a Document is given its outcome."""

    name: str

    def fit_transform(self, data: Dataset) -> Applied:
        raise SaracuraError(Message("'{name}' was done by hand, and cannot be done again.", name=self.name))

    def describe(self) -> str:
        return self.name

    @property
    def replayable(self) -> bool:
        return False


@stored("edit.compound")
@dataclass(frozen=True, eq=False)
class CompoundEdit(Edit):
    """Edits that are done and undone as one."""

    title: str
    edits: tuple[Step, ...]
    notes: tuple[str, ...] = ()
    """What the user should be told about the edits."""

    def fit_transform(self, data: Dataset) -> Applied:
        data, fitted_steps = fit_steps(self.edits, data)
        followed = tuple(fitted for fitted in fitted_steps if fitted.transform)
        return Applied(data, Chain(followed) if followed else None)

    def describe(self) -> str:
        return self.title

    @property
    def replayable(self) -> bool:
        return all(edit.replayable for edit in self.edits)


@stored("transform.chain")
@dataclass(frozen=True, eq=False)
class Chain(Transform):
    fitted_steps: tuple[FittedStep, ...]

    def apply(self, data: Dataset) -> Dataset:
        return apply_transforms(self.fitted_steps, data)

    def notes(self, data: Dataset) -> list[str]:
        notes = []
        for transform in (fitted.transform for fitted in self.fitted_steps if fitted.transform):
            notes += transform.notes(data)
            data = transform.apply(data)
        return notes

    def formulas(self, before: Dataset) -> dict[str, set[str]]:
        found: dict[str, set[str]] = {}
        for transform, header in ((fitted.transform, fitted.before) for fitted in self.fitted_steps):
            for name, used in transform.formulas(header).items() if transform else ():
                found[name] = set().union(*(found.get(each, {each}) for each in used))
        return found

    def sources(self, names: set[str], before: Dataset) -> set[str]:
        for fitted in reversed(self.fitted_steps):
            names = fitted.transform.sources(names, fitted.before) if fitted.transform else names
        return names


def combine_edits(title: str, edits: Sequence[Step]) -> Step:
    return edits[0] if len(edits) == 1 else CompoundEdit(title, tuple(edits))


def names_of(data: Dataset, columns: Iterable[int]) -> tuple[str, ...]:
    return tuple(data.attributes[j].name for j in columns)


def replace_unchecked(
    data: Dataset, columns: Iterable[tuple[int, Column]] = (), attributes: Iterable[tuple[int, Attribute]] = ()
) -> Dataset:
    """The table with other columns or attributes at some positions, at no cost for the others."""
    stored, kinds = dict(columns), dict(attributes)
    data = data.with_stored(
        stored, (each if isinstance(each, SparseColumn) else frozen(each) for each in stored.values())
    )
    if kinds:
        return replace(data, attributes=tuple(kinds.get(j, each) for j, each in enumerate(data.attributes)))
    return data


def describe_attributes(names: Sequence[str]) -> str:
    """One attribute by its name, or several by their number."""
    return f"'{names[0]}'" if len(names) == 1 else count_attributes(len(names))
