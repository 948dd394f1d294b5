"""Bringing the objects of older files up to the versions that the stored classes have now.

When what a class stores changes, raise the version in its `@stored`, and add a function to MIGRATIONS that rewrites the
fields of one object from the version before. It must use nothing but the JSON and the arrays, because the classes will
go on changing and it will not.
"""

from collections.abc import Callable
from typing import Any, TypeAlias

from saracura.storage.contents import SCHEME_TAG, SCHEME_VERSION, Contents, NewerRelease
from saracura.storage.registry import find_by_tag

Migration: TypeAlias = Callable[[dict[str, Any], Contents], None]


def _add_roles(fields: dict[str, Any], contents: Contents) -> None:
    none: dict[str, Any] = {"assigned": {"pairs": []}, "positive": {"pairs": []}, "two_valued": [], "chosen_class": []}
    fields.update(times=None, as_shown=False, roles=contents.add({"tag": "roles", "fields": none}))
    contents.versions.setdefault("roles", 1)


MIGRATIONS: dict[tuple[str, int], Migration] = {
    ("comparison.design", 1): lambda fields, _: fields.update(
        costs="", in_time_order=None, base=None, as_shown=False, positive=None
    ),
    ("comparison.experiment", 1): lambda fields, _: fields.update(designs=[fields["design"]] * len(fields["tables"])),
    ("dataset", 1): _add_roles,
    ("diff.columns", 1): lambda fields, _: fields.update(roles=None),
    ("model.ibk", 1): lambda fields, _: None,  # its points may now be sparse too
    ("model.linear_regression", 1): lambda fields, _: fields.update(analysis=None),
    ("model.rep_tree", 1): lambda fields, _: fields.update(split_errors=None),
    ("project.tab", 1): lambda fields, _: None,  # its test mode may now be in time order too
    ("result.comparison", 1): lambda fields, _: fields.update(has_adjusted_intervals=False),
    ("result.evaluation", 1): lambda fields, _: fields.update(costs=None, has_plain_report=True),
}
"""By tag, and by the version from which each leads to the next."""


def migrate(contents: Contents) -> None:
    for tag in list(contents.versions):
        current = SCHEME_VERSION if tag == SCHEME_TAG else find_by_tag(tag).version
        if contents.versions[tag] > current:
            raise NewerRelease(f"{tag}, version {contents.versions[tag]}")
        for version in range(contents.versions[tag], current):
            for fields in contents.find(tag):
                MIGRATIONS[tag, version](fields, contents)
        contents.versions[tag] = current
