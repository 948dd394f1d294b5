"""What files may hold, as plain values. The tests hold this against the record of every released version."""

import math
from collections.abc import Mapping
from enum import Enum
from typing import Any, Literal, get_args, get_origin

import numpy as np

from saracura.runtime.stored import STORED_TYPES
from saracura.schemes import Scheme
from saracura.schemes.options import Field
from saracura.storage import models, projects, registry  # noqa: F401 (the roots of the two kinds of file)
from saracura.storage.contents import SCHEME_VERSION
from saracura.storage.decoder import list_alternatives


def describe_types() -> dict[str, dict[str, str]]:
    """The type of each field of each stored class, by `tag version`. No name of a Python class appears."""
    registry.load_all()
    return {
        f"{each.tag} {each.version}": {
            key: _describe(field.annotation) for key, field in registry.list_fields(each.cls).items()
        }
        for each in STORED_TYPES.values()
        if each.cls.__module__.startswith("saracura.")
    }


def describe_options() -> dict[str, str]:
    """What each flag of each scheme takes, by `family name flag version`."""
    return {
        f"{scheme.family} {scheme.name} {flag} {SCHEME_VERSION}": takes
        for scheme in Scheme.available()
        if scheme.__module__.startswith("saracura.")
        for flag, takes in [("(name)", ""), *(pair for field in scheme.fields() for pair in _describe_flags(field))]
    }


def _describe(annotation: Any) -> str:
    if len(types := list_alternatives(annotation)) > 1:
        return " | ".join(sorted(set(map(_describe, types))))
    origin, parts = get_origin(annotation), get_args(annotation)
    if origin is np.ndarray:
        scalar = get_args(parts[1])[0]
        return "array" if scalar is Any else f"array of {(get_origin(scalar) or scalar).__name__}"
    if origin is Literal:
        return " | ".join(map(repr, parts))
    if origin in (tuple, Mapping):
        return f"{origin.__name__.lower()}[{', '.join('...' if each is ... else _describe(each) for each in parts)}]"
    if issubclass(annotation, Enum):
        return " | ".join(repr(member.value) for member in annotation)
    if issubclass(annotation, Scheme):
        return f"<{annotation.family}>"
    if annotation.__module__.startswith("saracura."):
        # A base class has no tag, but the tags of its subclasses start alike.
        tags = {tag: each.cls for tag, each in STORED_TYPES.items() if issubclass(each.cls, annotation)}
        own = [tag for tag, cls in tags.items() if cls is annotation]
        return f"<{own[0]}>" if own else f"<{'/'.join(sorted({tag.partition('.')[0] for tag in tags}))}.*>"
    return "null" if annotation is type(None) else str(annotation.__name__).lower()


def _describe_flags(field: Field) -> list[tuple[str, str]]:
    flag = field.option.flag
    if field.choices:
        return [(f"{flag} {word}".strip() or "(no flag)", choice) for choice, word in field.words.items()]
    if field.type is bool:
        # A flag means the opposite of the default, so a new default would turn old files round.
        return [(flag, "turns on" if not field.default else "turns off")]
    if field.type in (int, float):
        low, high = (repr(end) if math.isfinite(end) else "any" for end in (field.option.low, field.option.high))
        return [(flag, f"{field.type.__name__} from {low} to {high}")]
    return [(flag, field.type.family if field.is_scheme else "text")]
