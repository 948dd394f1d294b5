"""The schemes described in words, from their own declarations."""

import textwrap
from collections.abc import Sequence
from itertools import groupby
from typing import Any

from saracura.runtime.messages import Message, declared, join_messages, numeral, tr, translate
from saracura.runtime.numbers import format_exact
from saracura.schemes import Scheme
from saracura.schemes.options import Field
from saracura.schemes.scheme import read_paragraphs


def catalogue(schemes: Sequence[type[Scheme]]) -> str:
    """A line for each scheme, under its family and group."""
    width = max(len(scheme.name) for scheme in schemes) + 2
    parts = []
    for (family, group), members in groupby(schemes, lambda scheme: (scheme.family, scheme.group)):
        heading = (
            tr("{family}: {group}", family=declared(family), group=declared(group))
            if group != Scheme.group
            else translate(declared(family))
        )
        lines = (f"  {each.name:<{width}}{translate(each.summary())}" for each in members)
        parts.append("\n".join([heading[0].upper() + heading[1:], *lines]))
    return "\n\n".join(parts)


def details(scheme: type[Scheme]) -> str:
    """One scheme's help and options."""
    paragraphs = (textwrap.fill(translate(each), 100) for each in read_paragraphs(scheme))
    parts = [
        f"{scheme.name} ({translate(declared(scheme.family))})",
        *paragraphs,
        tr("Default: {options}", options=scheme()),
    ]
    for field in scheme.fields():
        text = textwrap.fill(translate(explanation(field)), 100, initial_indent="    ", subsequent_indent="    ")
        title = tr("{label} (in Python: {keyword})", label=field.label, keyword=field.name)
        parts.append(f"{usage(field)}  {title}\n{text}")
    return "\n\n".join(parts)


def usage(field: Field) -> str:
    """How an option is written in an option string."""
    flag = field.option.flag
    if field.choices:
        return f"{flag} {'|'.join(filter(None, field.words.values()))}".strip()
    return flag if field.type is bool else f"{flag} {'SCHEME' if field.is_scheme else 'VALUE'}"


def explanation(field: Field) -> str:
    """An option's help, with the values that it takes and its default."""
    flag, parts = field.option.flag, [field.help]
    if field.type is bool:
        return join_messages(
            [
                *parts,
                Message("On unless {flag} is given.", flag=flag)
                if field.default
                else Message("Off unless {flag} is given.", flag=flag),
            ]
        )
    if field.choices:
        choices = (
            Message("{choice} ({word})", choice=declared(choice), word=word)
            if word not in ("", choice)
            else declared(choice)
            for choice, word in field.words.items()
        )
        parts.append(Message("One of: {choices}.", choices=join_messages(choices, ", ")))
    elif field.type in (int, float):
        parts.append(Message("Takes {values}.", values=field.allowed_values))
    return join_messages([*parts, Message("Default: {value}.", value=default_text(field))])


def default_text(field: Field) -> str:
    if field.default is None:
        return Message("automatic")
    if field.choices:
        return declared(field.default)
    if field.type in (int, float):
        return numeral(format_exact(field.default))
    return ", ".join(map(str, field.default if field.repeated else [field.default])) or Message("none")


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
