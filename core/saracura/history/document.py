"""A table with its history."""

from dataclasses import dataclass, replace
from functools import cached_property
from weakref import WeakValueDictionary

import saracura
from saracura.data.dataset import Dataset, is_frame
from saracura.data.ordering import with_groups_and_times
from saracura.data.pictures import BOX, IMAGE
from saracura.data.roles import Role
from saracura.history.edits.base import Edit
from saracura.history.edits.diffs import Diff, Snapshot, make_diffs
from saracura.history.leaks import find_class_roles
from saracura.history.obeying import obey_roles, with_role_values
from saracura.history.recipe import FittedStep, Recipe
from saracura.history.role_finding import find_roles
from saracura.history.role_steps import SetPositive, SetRoles, choose_class
from saracura.history.steps import Applied, SetClass, Step, Transform
from saracura.runtime.stored import stored


@stored("document.change")
@dataclass(frozen=True, eq=False)
class Change:
    """What a step did. A filter keeps the tables on either side of it; an edit keeps only what differs."""

    undo: Diff
    redo: Diff
    transform: Transform | None
    size: tuple[int, int]
    """The rows and attributes after the step."""
    before: Dataset
    """The header before the step."""


# The tables after edits, for as long as something else keeps them. Undo then comes back to the very same table, by
# which a window knows that there is nothing to save, and a worker that it has the columns already.
_in_use: WeakValueDictionary[Change, Dataset] = WeakValueDictionary()


@stored("document")
@dataclass(frozen=True, eq=False)
class Document:
    """A source table, the steps applied to it, and an undo cursor. Each change gives a new Document."""

    source: Dataset
    history: tuple[tuple[Step, Change], ...] = ()
    cursor: int = 0
    current: Dataset | None = None
    """The table at the cursor, unless that is the source."""

    def __post_init__(self) -> None:
        if is_frame(self.source):
            object.__setattr__(self, "source", find_roles(Dataset.from_frame(self.source)))

    def __repr__(self) -> str:
        return f"<Document of {self.data!r}, after {self.cursor} step{'s' * (self.cursor != 1)}>"

    def _repr_html_(self) -> str:
        return self.data._repr_html_()

    @property
    def data(self) -> Dataset:
        """The table as it stands."""
        return self.source if self.current is None else self.current

    @cached_property
    def settled(self) -> Dataset:
        """The table as it stands, with the roles too that follow from its class and from its steps."""
        data, fitted_steps = self.data, self._list_fitted_steps()
        if found := find_class_roles(self.source, fitted_steps, data)[-1]:
            data = data.with_roles(data.roles.assign(found))
        return self._with_lost_roles(data, self.cursor)

    @property
    def steps(self) -> tuple[Step, ...]:
        return tuple(step for step, _ in self.history[: self.cursor])

    @property
    def sizes(self) -> list[tuple[int, int]]:
        """The rows and attributes of the source, and of the table after each step in the history."""
        return [_size(self.source), *(change.size for _, change in self.history)]

    def effect(self, index: int) -> str:
        """What the step at this index of the history did, if its description leaves that in doubt."""
        step, change = self.history[index]
        return step.effect(change.before)

    @property
    def can_undo(self) -> bool:
        return self.cursor > 0

    @property
    def can_redo(self) -> bool:
        return self.cursor < len(self.history)

    def apply(self, step: Step | str, outcome: Applied | None = None) -> "Document":
        """Add a step, or a filter's option string. `outcome` is given when a worker has already fitted it on `data`."""
        step = step if isinstance(step, Step) else saracura.Filter.of(step)
        if not outcome and step.needs_nominal_class and self.data.class_index is not None:
            choice = choose_class(self.data, self.data.class_attribute.name)
            if type(choice) is not SetClass:
                return self.apply(choice).apply(step)
        outcome = outcome or step.fit_transform(self.data)
        before, after = self.data, outcome.data
        change = Change(*_make_diffs(step, before, after), outcome.transform, _size(after), self._header())
        document = Document(self.source, (*self.history[: self.cursor], (step, change)), self.cursor + 1, after)
        return document._remember()

    def undo(self) -> "Document":
        return self.at(self.cursor - 1)

    def redo(self) -> "Document":
        return self.at(self.cursor + 1)

    def at(self, cursor: int) -> "Document":
        """The document after this many of its steps."""
        cursor = max(0, min(cursor, len(self.history)))
        return replace(self, cursor=cursor, current=self._table(cursor))._remember()

    def recipe(self, as_shown: bool = False) -> Recipe:
        """What evaluation needs of this document. With `as_shown` no step is fitted again in the folds."""
        steps, fitted_steps = self.steps, self._list_fitted_steps()
        # Cells must stay with their slide, so the folds are cut before the attribute that names it is removed.
        of_cells = {IMAGE, BOX} <= self.source.positions.keys()
        loses_slide = (
            of_cells and IMAGE not in after.positions
            for after in (*(each.before for each in fitted_steps[1:]), self.data)
        )
        leaks = (step.leaks or lost for step, lost in zip(steps, loses_slide, strict=False))
        leak = next((i for i, each in enumerate(leaks) if each), len(steps))
        split = len(steps) if as_shown else leak
        base = self._table(split) if as_shown else self._with_lost_roles(self._table(split), split)
        shown = self.data if split < len(steps) else base
        recipe = Recipe(base, shown, fitted_steps[:split], fitted_steps[split:], split > leak, as_shown)
        return obey_roles(recipe, self.source)

    def _list_fitted_steps(self) -> tuple[FittedStep, ...]:
        return tuple(FittedStep(step, change.before, change.transform) for step, change in self.history[: self.cursor])

    def _with_lost_roles(self, data: Dataset, steps: int) -> Dataset:
        """The table after so many steps, with the groups and times of attributes that those steps removed.

        A patient's rows give each other away just as well without the patient's number.
        """
        for i in reversed(range(steps)):
            step, change = self.history[i]
            if step.replaces_rows:
                break
            after = self.history[i + 1][1].before if i + 1 < self.cursor else self.data
            for role, is_known in ((Role.GROUP, data.groups is not None), (Role.TIME, data.times is not None)):
                lost = [name for name in change.before.names_with_role(role) if name not in after.positions]
                if lost and not (is_known or after.names_with_role(role) or self.data.names_with_role(role)):
                    data = with_groups_and_times(data, with_role_values(self._table(i), role, lost[0]))
        return data

    def _table(self, steps: int) -> Dataset:
        """The table after this many steps, made from the nearest one that is at hand."""
        for start in sorted(range(len(self.history) + 1), key=lambda i: abs(i - steps)):
            if (data := self._find_cached(start)) is not None:
                break
        assert data is not None
        for _, change in self.history[start:steps]:
            data = change.redo.apply(data)
        for _, change in reversed(self.history[steps:start]):
            data = change.undo.apply(data)
        return data

    def _find_cached(self, steps: int) -> Dataset | None:
        if steps in (0, self.cursor):
            return self.data if steps else self.source
        change = self.history[steps - 1][1]
        ways = change.redo, *(later.undo for _, later in self.history[steps : steps + 1])
        return next((way.table for way in ways if isinstance(way, Snapshot)), _in_use.get(change))

    def _remember(self) -> "Document":
        # A filter's Change keeps its table alive, so an entry for it would never go.
        if self.cursor and not isinstance((change := self.history[self.cursor - 1][1]).redo, Snapshot):
            _in_use[change] = self.data
        return self

    def _header(self) -> Dataset:
        """The header of the table as it stands, shared with the last step's if they are the same."""
        data = self.data
        last = self.history[self.cursor - 1][1].before if self.cursor else data.header
        same = last.attributes is data.attributes and (last.class_index, last.name) == (data.class_index, data.name)
        return last if same else data.header


def _make_diffs(step: Step, before: Dataset, after: Dataset) -> tuple[Diff, Diff]:
    if isinstance(step, Edit):
        return step.make_diffs(before, after)
    return (
        make_diffs(before, after)
        if isinstance(step, SetClass | SetRoles | SetPositive)
        else (Snapshot(before), Snapshot(after))
    )


def _size(data: Dataset) -> tuple[int, int]:
    return len(data), len(data.attributes)
