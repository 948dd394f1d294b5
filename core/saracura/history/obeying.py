"""Making a recipe obey its table's roles or, as shown, set aside those that Saracura found."""

from dataclasses import replace

from saracura.data.dataset import Dataset
from saracura.data.ordering import group_numbers
from saracura.data.roles import Assignment, Role
from saracura.history.leaks import find_class_roles
from saracura.history.recipe import Recipe
from saracura.history.role_steps import ObeyRoles
from saracura.runtime.arrays import frozen


def obey_roles(recipe: Recipe, source: Dataset) -> Recipe:
    """The recipe with the roles that follow from its class. `source` is the table before its first step."""
    by_table = find_class_roles(source, recipe.fitted_steps, recipe.transformed)
    if recipe.as_shown:
        return _set_found_roles_aside(replace(recipe, may_leak=recipe.may_leak or _bars_any(by_table[-1])))
    if recipe.per_fold_steps and (early := by_table[len(recipe.global_steps)]):
        # The per-fold steps must not see them either, or a selection would choose nothing else.
        early = {name: each for name, each in early.items() if name != recipe.transformed.class_attribute.name}
        if all(fitted.step.replayable for fitted in recipe.per_fold_steps):
            recipe = recipe.with_global_step(ObeyRoles(early))
            by_table = find_class_roles(source, recipe.fitted_steps, recipe.transformed)
    return recipe.with_last_step(ObeyRoles(by_table[-1])) if by_table[-1] else recipe


def with_role_values(data: Dataset, role: Role, name: str) -> Dataset:
    """The table with an attribute's values as its rows' groups or times."""
    if role is Role.GROUP:
        return replace(data, groups=frozen(group_numbers(data, name)))
    return data if data.attributes[j := data.index(name)].is_string else replace(data, times=frozen(data.numbers(j)))


def _set_found_roles_aside(recipe: Recipe) -> Recipe:
    data = recipe.transformed
    found = {
        name: each for name, each in data.roles.assigned.items() if each.reason and data.role(name) is not Role.CLASS
    }
    if found:
        recipe = recipe.with_last_step(ObeyRoles(dict.fromkeys(found, Assignment(Role.INPUT))))
    return replace(recipe, may_leak=recipe.may_leak or _bars_any(found)).with_fields(as_shown=True)


def _bars_any(roles: dict[str, Assignment]) -> bool:
    return any(role is not Role.TEXT for role, _ in roles.values())
