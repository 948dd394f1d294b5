"""Rows that belong together, such as the cells of one slide or the visits of one patient."""

from dataclasses import dataclass, replace

import numpy as np

from saracura.data import Attribute, Dataset, Kind, Role
from saracura.data.ordering import group_numbers
from saracura.data.pictures import IMAGE, names_pictures
from saracura.history import Applied, Step, Transform
from saracura.history.recipe import Recipe, fit_steps
from saracura.runtime.arrays import Array, Ints, frozen
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message
from saracura.runtime.stored import stored


@stored("step.name_rows_by")
@dataclass(frozen=True)
class NameRowsBy(Step, Transform):
    """Make string attributes of some attributes. They then name rows and are no inputs, but keep their positions."""

    is_automatic = True

    names: tuple[str, ...]

    def fit_transform(self, data: Dataset) -> Applied:
        return Applied.of(self, data)

    def apply(self, data: Dataset) -> Dataset:
        def as_text(j: int) -> tuple[Attribute, Array]:
            attribute = data.attributes[j]
            if attribute.is_string:
                return attribute, data.column(j)
            distinct, inverse = np.unique(data.column(j), return_inverse=True)
            texts = np.array(list(map(attribute.text, distinct.tolist())), object)
            return Attribute(attribute.name, Kind.STRING), texts[inverse]

        return data.replace_columns({j: as_text(j) for j in map(data.index, self.names)})

    def describe(self) -> str:
        return Message("Name the rows by {names}", names=", ".join(self.names))


@stored("step.group_rows_by")
@dataclass(frozen=True)
class GroupRowsBy(NameRowsBy):
    """Put the rows that share an attribute's value into one group. The attribute then only names rows."""

    def fit_transform(self, data: Dataset) -> Applied:
        (name,) = self.names
        return Applied(replace(self.apply(data), groups=frozen(group_numbers(data, name))), self)

    def describe(self) -> str:
        return Message("Group the rows by {name}", name=self.names[0])


def group_rows(recipe: Recipe, name: str | None) -> Recipe:
    """The recipe with its rows grouped by an attribute. None finds the attribute, and "" asks for no groups."""
    if name is None:
        # Every split finds this group by itself, so there is only an input to take away.
        name = find_default_group(recipe.split_source)
        if recipe.transformed.positions.get(name) not in recipe.transformed.inputs:
            return recipe
    if not name:
        return recipe
    if name == recipe.transformed.class_attribute.name:
        raise SaracuraError(
            Message("'{name}' is the class, so it cannot also say which rows to keep together.", name=name)
        )
    recipe = recipe.with_global_step(GroupRowsBy((name,)))
    if recipe.transformed.positions.get(name) not in recipe.transformed.inputs:
        return recipe
    # A later step, such as StringToNominal, has made an input of it again.
    shown, naming = fit_steps([NameRowsBy((name,))], recipe.transformed)
    return replace(recipe, transformed=shown, per_fold_steps=recipe.per_fold_steps + naming)


def groups_of(data: Dataset) -> Ints | None:
    """Each row's group, numbered from 0, for a split of the rows; None if they stand alone."""
    if data.groups is not None:
        return np.unique(data.groups, return_inverse=True)[1]
    return group_numbers(data, name) if (name := find_default_group(data)) else None


def find_default_group(data: Dataset) -> str:
    """The attribute by which rows are grouped unless the user says otherwise; empty if there is none."""
    if groups := data.names_with_role(Role.GROUP):
        return groups[0]
    j = data.positions.get(IMAGE)
    if j is None or j == data.class_index:
        return ""
    attribute = data.attributes[j]
    # Weka, or a filter, may have made the files' names nominal.
    if not (attribute.is_string or (attribute.is_nominal and names_pictures(IMAGE, attribute.labels))):
        return ""
    names = data.column(j)[~data.missing(j)]
    return IMAGE if len(set(names.tolist())) < len(names) else ""
