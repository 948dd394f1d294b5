"""Declaring which classes may go into model and project files, and under which names.

A file knows a class only by its tag, so the class may be renamed or moved freely.
"""

from collections.abc import Callable, Mapping
from typing import NamedTuple, TypeVar

C = TypeVar("C", bound=type)


class StoredType(NamedTuple):
    cls: type
    tag: str
    version: int
    keys: Mapping[str, str]


STORED_TYPES: dict[str, StoredType] = {}
"""By tag, for the modules that have been imported."""


def stored(tag: str, version: int = 1, keys: Mapping[str, str] | None = None) -> Callable[[C], C]:
    """Let a dataclass or a named tuple be stored in files. Subclasses need tags of their own.

    Its fields are stored under their names, or under the `keys` given for those that were renamed after a release. Any
    other change to what is stored needs a higher `version` and a migration. The class may define:

    - `to_state(self) -> dict` and a class method `from_state(**state)`, to store what was learned in place of fields
      that are laid out for speed. The annotations of `from_state` then give the types.
    - `validate(self) -> None`, which uses `require` on whatever compiled code would take on trust.
    """

    def register(cls: C) -> C:
        other = STORED_TYPES.get(tag)
        if other and (other.cls.__module__, other.cls.__qualname__) != (cls.__module__, cls.__qualname__):
            raise TypeError(f"{other.cls.__name__} has the tag '{tag}' already.")
        STORED_TYPES[tag] = StoredType(cls, tag, version, keys or {})
        return cls

    return register


def require(*conditions: object) -> None:
    """Reject an object that came from a file, unless all these conditions hold."""
    if not all(conditions):
        raise ValueError("The parts of a stored object do not agree.")
