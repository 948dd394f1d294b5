"""Edits of the attributes and their labels. New rows follow them."""

from collections.abc import Container, Iterator
from dataclasses import dataclass, replace
from itertools import count

import numpy as np

from saracura.data.attribute import MISSING, Attribute
from saracura.data.columns import entries, with_entries
from saracura.data.dataset import Dataset
from saracura.history.edits.base import AttributeEdit, Edit, describe_attributes, replace_unchecked
from saracura.history.steps import Applied
from saracura.runtime.arrays import frozen
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message
from saracura.runtime.stored import stored


@stored("edit.rename_attribute")
@dataclass(frozen=True)
class RenameAttribute(AttributeEdit):
    old: str
    new: str

    def apply(self, data: Dataset) -> Dataset:
        j = data.index(self.old)
        if self.new != self.old:
            check_name(self.new, data.positions)
        roles = data.roles.rename({name: name for name in data.roles.names} | {self.old: self.new})
        return replace_unchecked(data, attributes=[(j, replace(data.attributes[j], name=self.new))]).with_roles(roles)

    def formulas(self, before: Dataset) -> dict[str, set[str]]:
        return {self.new: {self.old}}

    def sources(self, names: set[str], before: Dataset) -> set[str]:
        return {self.old if name == self.new else name for name in names}

    def describe(self) -> str:
        return Message("Rename '{old}' to '{new}'", old=self.old, new=self.new)


@stored("edit.insert_attributes")
@dataclass(frozen=True)
class InsertAttributes(AttributeEdit):
    """New attributes, with every value missing."""

    position: int
    attributes: tuple[Attribute, ...]

    def apply(self, data: Dataset) -> Dataset:
        taken, at = set(data.positions), min(self.position, len(data.attributes))
        for attribute in self.attributes:
            check_name(attribute.name, taken)
            _check_labels(attribute)
            taken.add(attribute.name)
        blanks = (frozen(np.full(len(data), each.missing_value, each.dtype)) for each in self.attributes)
        old = data.class_index
        return replace(
            data,
            attributes=(*data.attributes[:at], *self.attributes, *data.attributes[at:]),
            stored=(*data.stored[:at], *blanks, *data.stored[at:]),
            class_index=None if old is None else old + len(self.attributes) * (at <= old),
        )

    def notes(self, data: Dataset) -> list[str]:
        return [
            Message("The new rows have no values for what was added by hand: {attributes}.", attributes=self._named)
        ]

    def sources(self, names: set[str], before: Dataset) -> set[str]:
        return names - {each.name for each in self.attributes}

    def describe(self) -> str:
        return Message("Insert {attributes}", attributes=self._named)

    @property
    def _named(self) -> str:
        return describe_attributes([each.name for each in self.attributes])


@stored("edit.delete_attributes")
@dataclass(frozen=True)
class DeleteAttributes(AttributeEdit):
    names: tuple[str, ...]

    def apply(self, data: Dataset) -> Dataset:
        gone = set(map(data.index, self.names))
        if len(gone) == len(data.attributes):
            raise SaracuraError(Message("That would leave no attribute."))
        return _select_unchecked(data, [j for j in range(len(data.attributes)) if j not in gone])

    def describe(self) -> str:
        return Message("Delete {attributes}", attributes=describe_attributes(self.names))


@stored("edit.move_attribute")
@dataclass(frozen=True)
class MoveAttribute(AttributeEdit):
    name: str
    position: int

    def apply(self, data: Dataset) -> Dataset:
        order = list(range(len(data.attributes)))
        order.insert(self.position, order.pop(data.index(self.name)))
        return _select_unchecked(data, order)

    def describe(self) -> str:
        return Message("Move '{name}' to place {position}", name=self.name, position=self.position + 1)


@stored("edit.add_labels")
@dataclass(frozen=True)
class AddLabels(AttributeEdit):
    added: tuple[tuple[str, tuple[str, ...]], ...]
    """Attribute names, each with the labels to put after its own."""

    def apply(self, data: Dataset) -> Dataset:
        def longer(name: str, labels: tuple[str, ...]) -> tuple[int, Attribute]:
            j, old = _nominal(data, name)
            return j, _check_labels(replace(old, labels=old.labels + labels))

        return replace_unchecked(data, attributes=(longer(name, labels) for name, labels in self.added))

    def describe(self) -> str:
        return Message("Add labels to {attributes}", attributes=describe_attributes([name for name, _ in self.added]))


@stored("edit.rename_label")
@dataclass(frozen=True)
class RenameLabel(AttributeEdit):
    name: str
    old: str
    new: str

    def apply(self, data: Dataset) -> Dataset:
        j, attribute = _nominal(data, self.name)
        labels = list(attribute.labels)
        labels[label_code(attribute, self.old)] = self.new
        return replace_unchecked(data, attributes=[(j, _check_labels(replace(attribute, labels=tuple(labels))))])

    def describe(self) -> str:
        return Message("Rename '{old}' to '{new}' in '{name}'", old=self.old, new=self.new, name=self.name)


@stored("edit.merge_labels")
@dataclass(frozen=True)
class MergeLabels(AttributeEdit):
    """Merge several labels into one, at the position of the first. With no `new` they are deleted."""

    name: str
    labels: tuple[str, ...]
    new: str | None

    def apply(self, data: Dataset) -> Dataset:
        j, old = _nominal(data, self.name)
        merged = {label_code(old, label) for label in self.labels}
        targets = [self.new if code in merged else label for code, label in enumerate(old.labels)]
        codes = {label: code for code, label in enumerate(dict.fromkeys(t for t in targets if t is not None))}
        # The code of a missing value, -1, picks the last entry.
        table = np.array([MISSING if label is None else codes[label] for label in [*targets, None]], np.int32)
        column = with_entries(data.stored[j], table[entries(data.stored[j])])
        return replace_unchecked(data, [(j, column)], [(j, replace(old, labels=tuple(codes)))])

    def describe(self) -> str:
        labels = ", ".join(self.labels)
        return (
            Message("Delete {labels} from '{name}'", labels=labels, name=self.name)
            if self.new is None
            else Message("Merge {labels} into '{new}'", labels=labels, new=self.new)
        )


@stored("edit.set_properties")
@dataclass(frozen=True)
class SetProperties(Edit):
    """The relation's name, and the comment at the top of its ARFF file."""

    name: str
    comment: str

    def fit_transform(self, data: Dataset) -> Applied:
        if not self.name.strip():
            raise SaracuraError(Message("The relation needs a name."))
        return Applied(replace(data, name=self.name, comment=self.comment))

    def describe(self) -> str:
        return Message("Change the relation's name or comment")


def check_name(name: str, taken: Container[str]) -> None:
    if not name.strip():
        raise SaracuraError(Message("An attribute needs a name."))
    if name in taken:
        raise SaracuraError(Message("There is an attribute named '{name}' already.", name=name))


def fresh_names(data: Dataset) -> Iterator[str]:
    """Names for new attributes."""
    names = (f"attribute{number}" for number in count(len(data.attributes) + 1))
    return (name for name in names if name not in data.positions)


def label_code(attribute: Attribute, label: object) -> int:
    if label not in attribute.labels:
        raise SaracuraError(Message("'{attribute}' has no label '{label}'.", attribute=attribute.name, label=label))
    return attribute.labels.index(label)


def _nominal(data: Dataset, name: str) -> tuple[int, Attribute]:
    j = data.index(name)
    if not data.attributes[j].is_nominal:
        raise SaracuraError(
            Message("'{name}' is {kind}, so it has no labels.", name=name, kind=data.attributes[j].kind.caption)
        )
    return j, data.attributes[j]


def _check_labels(attribute: Attribute) -> Attribute:
    seen = set()
    for label in attribute.labels:
        if label in seen:
            raise SaracuraError(
                Message("'{attribute}' has the label '{label}' already.", attribute=attribute.name, label=label)
            )
        seen.add(label)
    return attribute


def _select_unchecked(data: Dataset, order: list[int]) -> Dataset:
    """Select attributes without the checks of every column that `Dataset.select` makes, which slow a wide table."""
    return replace(
        data,
        attributes=tuple(map(data.attributes.__getitem__, order)),
        stored=tuple(map(data.stored.__getitem__, order)),
        class_index=order.index(data.class_index) if data.class_index in order else None,
    ).drop_stale_roles()
