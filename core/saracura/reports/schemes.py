"""The schemes described in words, from their own declarations."""

import textwrap
from collections.abc import Sequence
from itertools import groupby
from typing import Any

from saracura.runtime.numbers import format_exact
from saracura.schemes import Scheme
from saracura.schemes.options import Field


def catalogue(schemes: Sequence[type[Scheme]]) -> str:
    """A line for each scheme, under its family and group."""
    width = max(len(scheme.name) for scheme in schemes) + 2
    parts = []
    for (family, group), members in groupby(schemes, lambda scheme: (scheme.family, scheme.group)):
        heading = family.capitalize() + (f": {group}" if group != Scheme.group else "")
        parts.append("\n".join([heading, *(f"  {each.name:<{width}}{each.summary()}" for each in members)]))
    return "\n\n".join(parts)


def details(scheme: type[Scheme]) -> str:
    """One scheme's help and options."""
    parts = [f"{scheme.name} ({scheme.family})", scheme.help(), f"Default: {scheme()}"]
    for field in scheme.fields():
        text = textwrap.fill(explanation(field), 100, initial_indent="    ", subsequent_indent="    ")
        parts.append(f"{usage(field)}  {field.label} (in Python: {field.name})\n{text}")
    return "\n\n".join(parts)


def usage(field: Field) -> str:
    """How an option is written in an option string."""
    flag = field.option.flag
    if field.choices:
        return f"{flag} {'|'.join(filter(None, field.words.values()))}".strip()
    return flag if field.type is bool else f"{flag} {'SCHEME' if field.is_scheme else 'VALUE'}"


def explanation(field: Field) -> str:
    """An option's help, with the values that it takes and its default."""
    text = field.option.help
    if field.type is bool:
        return f"{text} {'On' if field.default else 'Off'} unless {field.option.flag} is given."
    if field.choices:
        choices = (f"{choice} ({word})" if word not in ("", choice) else choice for choice, word in field.words.items())
        text += f" One of: {', '.join(choices)}."
    elif field.type in (int, float):
        text += f" {field.allowed_values.capitalize()}."
    return f"{text} Default: {default_text(field)}."


def default_text(field: Field) -> str:
    if field.default is None:
        return "automatic"
    values = field.default if field.repeated else [field.default]
    return ", ".join(format_exact(each) if field.type is float else str(each) for each in values) or "none"


def values_of(scheme: type[Scheme]) -> dict[str, Any]:
    options = [
        {
            "name": field.name,
            "flag": usage(field).split()[0],
            "help": field.option.help,
            "takes": field.allowed_values,
            "default": default_text(field) if field.is_scheme else field.default,
        }
        for field in scheme.fields()
    ]
    about = {"name": scheme.name, "family": scheme.family, "group": scheme.group, "help": scheme.help()}
    return about | {"default": str(scheme()), "options": options}
