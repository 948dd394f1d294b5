"""Finding the roles that depend on the class: of inputs that would give it away, and of a text that is all there is."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from saracura.data.attribute import Kind
from saracura.data.dataset import Dataset
from saracura.data.roles import Assignment, Role, describe_origin
from saracura.history.names import names_identifier
from saracura.history.recipe import FittedStep
from saracura.history.role_finding import (
    HARDLY_REPEATS,
    HEAD_ROWS,
    MIN_ROWS,
    count_distinct,
    counts_rows,
    identifies_subjects,
    is_free_text,
    list_candidates,
    read_codes,
)
from saracura.runtime.arrays import Array, Ints
from saracura.runtime.messages import Message

MIN_MATCHING_ROWS = 50
# By so many standard errors must rows be more alike than by chance, for a leak to be proved.
STANDARD_ERRORS = 3


def find_class_roles(
    source: Dataset, fitted_steps: Sequence[FittedStep], shown: Dataset
) -> list[dict[str, Assignment]]:
    """The roles to add to each table of a history, from `source` to `shown`. The user's own choices stand.

    `source` has rows, and is the table before the first step. A role passes to whatever is made from its attribute.
    """
    if shown.class_index is None:
        return [{} for _ in range(len(fitted_steps) + 1)]
    headers = [*(fitted.before for fitted in fitted_steps), shown]
    forms = _trace_class(fitted_steps, shown)
    # Steps may hide what an attribute was, so the source is looked at too, under the class that was chosen in the end.
    is_same_class = bool(fitted_steps) and shown.class_attribute.name in source.positions
    found = dict(_judge_values(source.with_class(shown.class_attribute.name))) if is_same_class else {}
    by_table = []
    for i, header in enumerate(headers):
        found |= {name: _as_class(name) for name in forms[i]}
        found = dict(_judge_values(shown)) | found if header is shown else found
        found = {name: each for name, each in found.items() if name in header.positions}
        by_table.append(found)
        if header is not shown and (transform := fitted_steps[i].transform):
            found = found | _pass_on(found, fitted_steps[i], headers[i + 1], transform.formulas(header))
    chosen = {name for name, each in shown.roles.assigned.items() if not each.reason} | {shown.class_attribute.name}
    by_table = [
        {name: each for name, each in found.items() if name not in chosen and header.role(name).is_learned_from}
        for header, found in zip(headers, by_table, strict=True)
    ]
    by_table[-1] |= _find_lone_texts(shown.with_roles(shown.roles.assign(by_table[-1])))
    return by_table


def _trace_class(fitted_steps: Sequence[FittedStep], shown: Dataset) -> list[set[str]]:
    """For each table of a history, the attributes that are the class or that a formula made it from."""
    forms = [{shown.class_attribute.name}]
    for fitted in reversed(fitted_steps):
        made = fitted.transform.formulas(fitted.before) if fitted.transform else {}
        names = set().union(*(made.get(name, {name}) for name in forms[-1])) & fitted.before.positions.keys()
        forms.append(set() if fitted.step.replaces_rows else names)
    return forms[::-1]


def _pass_on(
    found: dict[str, Assignment], fitted: FittedStep, after: Dataset, formulas: dict[str, set[str]]
) -> dict[str, Assignment]:
    """The roles of the attributes that a step makes out of those which have been `found`."""
    assert fitted.transform
    new = after.positions.keys() - fitted.before.positions.keys()
    learned = new - formulas.keys()
    # What a model makes, such as principal components, carries whatever gave the class away among its inputs.
    used = sorted(fitted.transform.sources(learned, fitted.before) & found.keys()) if learned else []
    passed = {name: Assignment(Role.IGNORED, describe_origin(name, used[0])) for name in learned if used}
    for name in new & formulas.keys():
        if sources := sorted(formulas[name] & found.keys()):
            is_id = found[sources[0]].role is Role.ID and len(formulas[name]) == 1
            passed[name] = Assignment(Role.ID if is_id else Role.IGNORED, describe_origin(name, sources[0]))
    return passed


def _as_class(name: str) -> Assignment:
    reason = Message("'{name}' is the class in another form, so it is not learned from.", name=name)
    return Assignment(Role.IGNORED, reason)


def _judge_values(data: Dataset) -> Iterator[tuple[str, Assignment]]:
    if len(data) < MIN_ROWS or data.class_attribute.is_string:
        return
    has_group, inputs = bool(data.names_with_role(Role.GROUP)), set(data.inputs)
    for j in (j for j in list_candidates(data) if j in inputs):
        name = data.attributes[j].name
        if _matches_class(data, j):
            yield name, _as_class(name)
        elif not has_group and identifies_subjects(data, j) and _sorts_classes(data, j):
            has_group = True
            reason = Message(
                "Rows with the same '{name}' give away each other's class, so they stay together.", name=name
            )
            yield name, Assignment(Role.GROUP, reason)
        elif _is_serial_number(data, j) and _sorts_classes(data, j):
            reason = Message(
                "'{name}' numbers the rows in class order, which gives the class away, so it is not learned from.",
                name=name,
            )
            yield name, Assignment(Role.ID, reason)


def _is_serial_number(data: Dataset, j: int) -> bool:
    if data.attributes[j].kind is not Kind.NUMERIC:
        return False
    if not names_identifier(data.attributes[j].name):
        # Beside a numeric class, a counter with another name is as likely to be time in a trend.
        return data.class_attribute.is_nominal and len(data.inputs) > 1 and counts_rows(data, j)
    return (codes := read_codes(data, j)) is not None and count_distinct(codes) >= HARDLY_REPEATS * len(codes)


def _sorts_classes(data: Dataset, j: int) -> bool:
    """Whether rows that are neighbours by an attribute have classes far more alike than by chance."""
    known = ~data.missing(j) & ~data.missing(data.class_position)
    classes = data.target[known][np.argsort(data.column(j)[known], kind="stable")]
    if (pairs := len(classes) - 1) < MIN_ROWS - 1:
        return False
    if not data.class_attribute.is_nominal:
        # Von Neumann's ratio, which is 2 by chance.
        with np.errstate(all="ignore"):
            return bool(np.square(np.diff(classes)).mean() / classes.var() < 2 - 2 * STANDARD_ERRORS / math.sqrt(pairs))
    chance = 1 - ((np.bincount(classes) / len(classes)) ** 2).sum()
    expected = chance * pairs
    return bool(np.count_nonzero(np.diff(classes)) < expected - STANDARD_ERRORS * math.sqrt(expected * (1 - chance)))


def _matches_class(data: Dataset, j: int) -> bool:
    """Whether an attribute has one value for each label of the class, or a numeric class's very numbers."""
    attribute, target = data.attributes[j], data.class_attribute
    if len(data) < MIN_MATCHING_ROWS or not (target.is_nominal or attribute.is_numeric):
        return False
    for rows in (slice(None, None, 1 + len(data) // 64), slice(None, None, 1 + len(data) // HEAD_ROWS), slice(None)):
        values, classes = data.column(j)[rows], data.target[rows]
        known = ~attribute.missing(values) & ~target.missing(classes)
        values, classes = values[known], classes[known]
        if not (_pairs_off(values, classes) if target.is_nominal else (values == classes).all()):
            return False
    # Each of several classes must be seen often, or the match could be an accident.
    counts = np.bincount(classes) if target.is_nominal else np.array([count_distinct(classes)] * 2)
    return len(values) >= MIN_MATCHING_ROWS and int(np.count_nonzero(counts >= 5)) > 1


def _pairs_off(values: Array, classes: Ints) -> bool:
    by_class = np.full(classes.max(initial=0) + 1, np.nan)
    by_class[classes] = values
    return bool((by_class[classes] == values).all()) and len(set(used := by_class[by_class == by_class])) == len(used)


def _find_lone_texts(data: Dataset) -> dict[str, Assignment]:
    """The role of text for free texts, if nothing else could be learned from."""
    if data.names_with_role(Role.TEXT) or any(not is_free_text(data, j) for j in data.inputs):
        return {}
    chosen = {name for name, each in data.roles.assigned.items() if not each.reason}
    names = [
        data.attributes[j].name
        for j in list_candidates(data)
        if data.role(j) in (Role.ID, Role.INPUT) and data.attributes[j].name not in chosen and is_free_text(data, j, 3)
    ]
    return {
        name: Assignment(
            Role.TEXT, Message("'{name}' is all there is to learn from, so its words are counted.", name=name)
        )
        for name in names
    }
