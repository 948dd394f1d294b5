"""The steps that an evaluation adds by itself, as the table's roles and the scheme ask."""

from dataclasses import dataclass, replace

import numpy as np

from saracura.data import Dataset, Role
from saracura.data.ordering import with_groups_and_times
from saracura.history import Applied, Step
from saracura.history.obeying import with_role_values
from saracura.history.recipe import Recipe
from saracura.history.role_steps import SuitClass, retype_two_valued
from saracura.history.transforms.word_counts import WordCounts
from saracura.runtime.arrays import frozen
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message, join_messages
from saracura.runtime.stored import stored
from saracura.schemes import Handles, Scheme

MAX_REASONS = 3


@stored("step.count_words")
@dataclass(frozen=True)
class CountWords(Step):
    """Turn an attribute with the role of text into word counts. The vocabulary comes from training rows alone."""

    is_automatic = True

    name: str

    def fit_transform(self, data: Dataset) -> Applied:
        return Applied.of(WordCounts.fit(data, self.name), data)

    def describe(self) -> str:
        return Message("Count the words of '{name}'", name=self.name)

    @property
    def leaks(self) -> bool:
        return True


def suit_class(recipe: Recipe, scheme: Scheme | None) -> Recipe:
    """Make a class that was read as two numbers nominal, unless the scheme only predicts numbers."""
    step = None if recipe.as_shown else _find_retyping(recipe.transformed, scheme)
    return recipe.with_last_step(step) if step else recipe


def with_suitable_class(data: Dataset, scheme: Scheme) -> Dataset:
    """What `suit_class` does, for a table."""
    return step.apply(data) if (step := _find_retyping(data, scheme)) else data


def _find_retyping(shown: Dataset, scheme: Scheme | None) -> SuitClass | None:
    if shown.class_index is None:
        return None
    name, nominal = (
        shown.class_attribute.name,
        not scheme or scheme.handles & Handles.ANY_CLASS != Handles.NUMERIC_CLASS,
    )
    attribute = retype_two_valued(shown, name, nominal)
    return SuitClass(name, (attribute,)) if attribute else None


def add_groups_and_times(recipe: Recipe, has_groups: bool) -> Recipe:
    """Give the rows the groups and times of the attributes with those roles, which every split then respects."""
    base = recipe.split_source if has_groups else replace(recipe.split_source, groups=None)
    headers = [recipe.transformed, *(fitted.before for fitted in reversed(recipe.per_fold_steps))]
    for role, is_wanted in ((Role.GROUP, has_groups and base.groups is None), (Role.TIME, base.times is None)):
        # A per-fold step may have given the role, or removed the attribute.
        names = (name for header in headers for name in header.names_with_role(role) if name in base.positions)
        name = next((each for each in names if each not in headers[0].positions or headers[0].role(each) is role), "")
        if is_wanted and name:
            base = with_role_values(base, role, name)
    if base is recipe.split_source and base.groups is None and base.times is None:
        return recipe
    shown = with_groups_and_times(recipe.transformed, base) if recipe.per_fold_steps else base
    return replace(recipe, split_source=base, transformed=shown)


def with_row_order_as_time(recipe: Recipe) -> Recipe:
    """The recipe for a test in time order. If the rows have no times, they are taken to be in order."""
    if recipe.split_source.times is not None:
        return recipe
    base = replace(recipe.split_source, times=frozen(np.arange(len(recipe.split_source), dtype=np.float64)))
    return add_groups_and_times(replace(recipe, split_source=base), base.groups is not None)


def count_words(recipe: Recipe) -> Recipe:
    for name in recipe.transformed.names_with_role(Role.TEXT):
        recipe = recipe.with_last_step(CountWords(name))
    return recipe


def check_has_inputs(data: Dataset) -> None:
    if not data.inputs and data.class_index is not None:
        found = (each.reason for name, each in data.roles.assigned.items() if data.role(name) is not Role.CLASS)
        problem = Message("No attribute is left to predict '{name}' from.", name=data.class_attribute.name)
        cure = Message("Give one the role of input or of text, or choose another class.")
        raise SaracuraError(join_messages([problem, *list(found)[:MAX_REASONS], cure]))
