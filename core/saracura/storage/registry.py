"""Looking up the stored classes, and the fields that each has in a file."""

import dataclasses
from functools import cache
from typing import Any, NamedTuple, get_type_hints

from saracura.runtime.stored import STORED_TYPES, StoredType
from saracura.schemes import registry
from saracura.storage.contents import NewerRelease

# A field may hold any subclass of its type, and these packages have subclasses that nothing else imports.
_PACKAGES = (*registry.PACKAGES, "history", "editing", "evaluation")


class StoredField(NamedTuple):
    name: str
    """In Python."""
    annotation: Any


def find_by_tag(tag: str) -> StoredType:
    if tag not in STORED_TYPES:
        # Most tags end in the name of their scheme's file, which spares a short command all the other imports.
        registry.load_likely(tag.replace("_", ""))
    if tag not in STORED_TYPES:
        load_all()
    if tag not in STORED_TYPES:
        raise NewerRelease(tag)
    return STORED_TYPES[tag]


@cache
def find_by_class(cls: type) -> StoredType:
    for each in STORED_TYPES.values():
        if each.cls is cls:
            return each
    raise TypeError(f"A {cls.__name__} cannot go into a file until its class is marked @stored.")


def load_all() -> None:
    registry.load_all(_PACKAGES)


@cache
def list_fields(cls: Any) -> dict[str, StoredField]:
    """A stored class's fields, by their keys in a file."""
    hints = get_type_hints(getattr(cls, "from_state", cls))
    if hasattr(cls, "from_state") or issubclass(cls, tuple):
        names = [name for name in hints if name != "return"]
    else:
        names = [field.name for field in dataclasses.fields(cls) if field.init]
    keys = find_by_class(cls).keys
    return {keys.get(name, name): StoredField(name, hints[name]) for name in names}
