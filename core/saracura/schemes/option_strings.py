"""Weka's option strings: `J48 -C 0.1`, `SMO -K "RBFKernel -G 0.5"`, `Bagging -W J48 -- -U`."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any

from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message
from saracura.runtime.numbers import format_exact, parse_number
from saracura.schemes.options import Field

MAX_DEPTH = 20
_WORD = re.compile(r""""((?:\\.|[^"\\])*)"|'([^']*)'(?!\S)|(\S+)""", re.DOTALL)
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t", "\\": "\\", '"': '"', "'": "'", "%": "%"}

# Weka's schemes all take these, and none changes a result. True means that a value follows.
_HARMLESS = {
    "-output-debug-info": False,
    "-do-not-check-capabilities": False,
    "-num-decimal-places": True,
    "-batch-size": True,
    "-num-slots": True,
}


def split(text: str) -> list[str]:
    words = []
    for found in _WORD.finditer(text):
        double, single, bare = found.groups()
        if double is not None:
            words.append(re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[0]), double))
        elif bare and bare.startswith('"'):
            raise SaracuraError(Message("A quotation mark is never closed in: {text}", text=text))
        else:
            words.append(bare or single)
    return words


def join(words: Iterable[str]) -> str:
    return " ".join(word if re.fullmatch(r"""[^\s"']+""", word) else _quote(word) for word in words)


def _quote(word: str) -> str:
    for letter in '\\"nrt':
        word = word.replace(_ESCAPES[letter], "\\" + letter)
    return f'"{word}"'


def write(fields: Iterable[Field], scheme: Any) -> Iterator[str]:
    """The words that set a scheme's options."""
    for field in sorted(fields, key=lambda field: field.option.trailing):
        flag, value = field.option.flag, getattr(scheme, field.name)
        if field.type is bool:
            yield from [flag] * (value != field.default)
        elif field.choices:
            yield from filter(None, (flag, field.words[value]))
        elif field.option.trailing:
            name, *options = value.words()
            yield from (flag, name, "--", *options) if options else (flag, name)
        elif value is not None and not value == field.default == "":
            for each in value if field.repeated else [value]:
                yield from (flag, format_exact(each) if field.type is float else str(each))


def read(
    name: str, fields: Iterable[Field], words: list[str], fixed: Mapping[str, str], ignored: Mapping[str, bool]
) -> dict[str, Any]:
    """The option values that these words set, by field name."""
    check_depth(name, words)
    flags: dict[str, Field] = {}
    for field in fields:
        flags |= dict.fromkeys(filter(None, [field.option.flag] if field.option.flag else field.option.words), field)
    harmless = {**_HARMLESS, **ignored}
    values: dict[str, Any] = {}
    rest = iter(words)

    def value_of(flag: str) -> str:
        if (text := next(rest, None)) is None:
            raise SaracuraError(Message("{name}'s option {flag} needs a value.", name=name, flag=flag))
        return text

    for word in rest:
        if word in flags:
            field = flags[word]
            if field.repeated:
                values.setdefault(field.name, []).append(field.parse(value_of(word)))
            elif field.name in values:
                raise SaracuraError(
                    Message(
                        "{name}'s option {word} sets '{label}' a second time.", name=name, word=word, label=field.label
                    )
                )
            elif field.type is bool:
                values[field.name] = not field.default
            else:
                values[field.name] = field.parse(value_of(word) if field.option.flag else word)
        elif word == "--" and (inner := next((field for field in flags.values() if field.option.trailing), None)):
            values[inner.name] = inner.parse(join([values.get(inner.name, inner.default).name, *rest]))
        elif word in harmless:
            if harmless[word]:
                value_of(word)
        elif word in fixed:
            if _normalize(value_of(word)) != _normalize(fixed[word]):
                raise SaracuraError(
                    Message(
                        "{name} takes the option {word} only at Weka's default, {default}.",
                        name=name,
                        word=word,
                        default=fixed[word],
                    )
                )
        elif word != "--":
            known = (
                Message("Its options are {flags}.", flags=" ".join(flags)) if flags else Message("It has no options.")
            )
            raise SaracuraError(
                Message("{name} does not take the option {word}. {known}", name=name, word=word, known=known)
            )
    return values


def check_depth(name: str, words: list[str]) -> None:
    if words.count("--") > MAX_DEPTH:
        raise SaracuraError(
            Message(
                "{name} holds more than {limit} schemes, one inside the other, which is the limit.",
                name=name,
                limit=MAX_DEPTH,
            )
        )


def _normalize(text: str) -> object:
    with suppress(SaracuraError):
        return parse_number(text)
    return re.sub(r"weka(\.[a-z]\w*)*\.|[\s\"\\]", "", text)
