"""The part of an ARFF file that comes before its rows."""

import re
from dataclasses import dataclass, field

from saracura.data import Attribute, Kind
from saracura.formats import limits
from saracura.formats.arff.dates import java_dates
from saracura.formats.arff.syntax import fields, tokenize, unquote
from saracura.formats.text import Text, decode_text
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message
from saracura.runtime.phrases import list_either, quote_briefly

_KINDS = {"numeric": Kind.NUMERIC, "real": Kind.NUMERIC, "integer": Kind.NUMERIC, "string": Kind.STRING}
_PLAIN = re.compile(rb"(?i)@attribute[ \t]+([\w.-]+)([ \t].*)", re.DOTALL)


@dataclass
class Header:
    joins_words: bool
    """Whether words between two commas make one label. Weka makes a label of each."""
    has_joined: bool = False
    name: str = ""
    comments: list[str] = field(default_factory=list)
    attributes: dict[str, Attribute] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    line: int = 0
    """The number of the @data line."""
    rest: str = ""
    """What follows @data on its line."""


def read_header(text: Text, joins_words: bool) -> Header:
    """Read up to @data, and leave the text at the line after it."""
    text.rewind()
    header = Header(joins_words)
    words: list[str] = []
    types: dict[bytes, Attribute] = {}
    for number, raw in enumerate(iter(text.stream.readline, b""), 1):
        # A wide table declares one type thousands of times, and it is worked out once.
        plain = None if words else _PLAIN.match(raw)
        if plain and (like := types.get(plain[2])) and (name := plain[1].decode()) not in header.attributes:
            header.attributes[name] = Attribute(name, like.kind, like.labels, like.date_format)
            limits.check_table(0, len(header.attributes))
            continue
        line = decode_text(raw, first_line=number).strip(" \t\r\n")
        if line.startswith("%") and not (header.name or header.attributes):
            header.comments.append(line[1:].removeprefix(" "))
            continue
        if not words:
            header.line = number
        try:
            more = tokenize(line)
            if words and more and more[0].lower() in ("@attribute", "@data"):
                raise SaracuraError(
                    Message("the list of labels has no closing brace") if "{" in words else Message("a type is missing")
                )
            words += more
            if not words or _is_continued(words, more):
                continue
            if words[0].lower() == "@data":
                if not header.attributes:
                    raise SaracuraError(Message("@data comes before any @attribute"))
                header.rest = line[len("@data") :] if len(words) > 1 else ""
                return header
            _declare(header, words)
        except SaracuraError as error:
            raise SaracuraError(Message("On line {line}, {error}.", line=header.line, error=error)) from None
        if plain and not header.notes:
            types[plain[2]] = header.attributes[plain[1].decode()]
        limits.check_table(0, len(header.attributes))
        words = []
    raise SaracuraError(Message("The file has no @data line."))


def _is_continued(words: list[str], latest: list[str]) -> bool:
    """Whether a declaration continues on the next line, as long lists of labels do."""
    return words[0].lower() == "@attribute" and (len(words) < 3 or (words[2] == "{" and "}" not in latest))


def _declare(header: Header, words: list[str]) -> None:
    keyword = words[0].lower()
    if keyword == "@relation":
        header.name = " ".join(map(unquote, words[1:]))
    elif keyword == "@attribute":
        attribute = _attribute(header, unquote(words[1]), words[2:])
        if attribute.name in header.attributes:
            raise SaracuraError(
                Message("a second attribute is named {attribute}", attribute=quote_briefly(attribute.name))
            )
        header.attributes[attribute.name] = attribute
    else:
        expected = list_either(["@attribute", "@data"]) if header.name or header.attributes else "@relation"
        raise SaracuraError(
            Message(
                "{expected} was expected, but the line starts with {word}",
                expected=expected,
                word=quote_briefly(unquote(words[0])),
            )
        )


def _attribute(header: Header, name: str, words: list[str]) -> Attribute:
    kind = words[0].lower().partition("[")[0]
    if kind == "{":
        return Attribute.nominal(name, _labels(header, name, words[1 : words.index("}")]))
    if kind in _KINDS and "{" not in words:
        return Attribute(name, _KINDS[kind])
    if kind == "date":
        pattern = " ".join(map(unquote, words[1:]))
        java_dates.split_pattern(pattern)
        return Attribute(name, Kind.DATE, date_format="" if pattern == java_dates.ISO else pattern)
    if kind == "relational":
        raise SaracuraError(
            Message("the attribute {name} is relational, which a flat table cannot hold", name=quote_briefly(name))
        )
    name, word = quote_briefly(name), quote_briefly(words[0])
    raise SaracuraError(
        Message(
            "the attribute {name} has the unknown type {word}. Put a name with spaces in quotes", name=name, word=word
        )
        if words[1:]
        else Message(
            "the attribute {name} has the unknown type {word}. Use numeric, string, date or a list such as {a,b}",
            name=name,
            word=word,
        )
    )


def _labels(header: Header, name: str, words: list[str]) -> list[str]:
    groups = fields(words)
    has_quotes = any(word[0] in "'\"" for group in groups if group[1:] for word in group)
    if len(groups) == 1 or has_quotes or not header.joins_words:
        groups = [[word] for word in words if word != ","]
    labels = [" ".join(map(unquote, group)) for group in groups if group]
    if spaced := next((" ".join(group) for group in groups if group[1:]), None):
        header.has_joined = True
        header.notes.append(
            Message(
                "On line {line}, {spaced} has no quotes and was read as one label.",
                line=header.line,
                spaced=quote_briefly(spaced),
            )
        )
    distinct = list(dict.fromkeys(labels))
    if len(distinct) < len(labels):
        twice = next(label for label, kept in zip(labels, [*distinct, None], strict=False) if label != kept)
        header.notes.append(
            Message(
                "On line {line}, {name} has the label {twice} twice; it counts once.",
                line=header.line,
                name=quote_briefly(name),
                twice=quote_briefly(twice),
            )
        )
    return distinct
