"""ARFF's rows, one by one: each is put in normal form and decoded by liac-arff."""

import math
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import arff
import numpy as np

from saracura.data import Attribute, Kind
from saracura.formats.arff.dates import java_dates
from saracura.formats.arff.syntax import fields, normalize_word, quote_text, tokenize, unquote
from saracura.runtime.arrays import Array, Floats, Ints
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message, join_messages
from saracura.runtime.phrases import count_attributes, quote_briefly, quote_names

_REFUSALS = (arff.ArffException, ValueError)


@dataclass
class Rows:
    """Some rows of a file: whole columns if it is dense, else entries and the few columns of strings."""

    weights: Floats
    columns: dict[int, Array] = field(default_factory=dict)
    """For each group of `group_by_type`, by its position: a matrix of the shape (n_attributes, n_rows)."""
    entries: tuple[Ints, Ints, Floats] | None = None
    """The row, the attribute and the stored value of each, as `sort_by_attribute` orders them."""


def sort_by_attribute(row_indices: Ints, indices: Ints, values: Floats) -> tuple[Ints, Ints, Floats]:
    # Numbers of 16 bits take less memory, and are sorted by counting.
    indices = indices.astype(np.uint16 if indices.max(initial=0) < 2**16 else np.int32)
    order = np.argsort(indices, kind="stable")
    return row_indices.take(order), indices.take(order), values.take(order)


def group_by_type(attributes: Sequence[Attribute]) -> list[list[int]]:
    """The positions of the attributes of each type, which are handled together: ten thousand items are all {f,t}."""
    groups = defaultdict(list)
    for j, each in enumerate(attributes):
        groups[each.kind, each.labels, each.date_format].append(j)
    return list(groups.values())


class Decoder:
    """Turns words into stored values. After raising one of `_REFUSALS`, it cannot be used again."""

    def __init__(self, attributes: Sequence[Attribute], sparse: bool) -> None:
        self._attributes = attributes
        self._waiting = deque(["@relation r", *(f"@attribute a{j} {_type(a)}" for j, a in enumerate(attributes))])
        self._waiting.append("@data")
        form = arff.LOD_GEN if sparse else arff.DENSE_GEN
        self._rows: Iterator[Any] = arff.load(iter(self._waiting.popleft, None), True, form)["data"]

    def dense(self, words: Sequence[str]) -> list[Any]:
        self._waiting.append(",".join(map(normalize_word, words)))
        return list(map(_stored, self._attributes, next(self._rows)))

    def sparse(self, words: dict[int, str]) -> dict[int, Any]:
        self._waiting.append("{" + ",".join(f"{j} {normalize_word(word)}" for j, word in words.items()) + "}")
        return {j: _stored(self._attributes[j], value) for j, value in next(self._rows).items()}


def decode_words(attribute: Attribute, words: Sequence[str]) -> list[Any] | None:
    """One attribute's stored values; None unless each text is a single word that is right for it."""
    labels = {quote_text(label): k for k, label in enumerate(attribute.labels)}
    if all(word in labels for word in words):
        return [labels[word] for word in words]
    if any(word.strip() in ("{", "}") for word in words):
        return None
    decoder = Decoder([attribute], sparse=False)
    try:
        return [decoder.dense([word])[0] for [word] in map(tokenize, words)]
    except (*_REFUSALS, SaracuraError):
        return None


def find_ignored(attribute: Attribute, word: str) -> str:
    """The end of a date that its attribute's pattern does not cover."""
    return java_dates.find_ignored(unquote(word), attribute.date_format) if attribute.kind is Kind.DATE else ""


class RowReader:
    def __init__(self, attributes: Sequence[Attribute], groups: list[list[int]], sparse: bool) -> None:
        self.attributes, self._groups, self.is_sparse = attributes, groups, sparse
        self.notes: dict[str, str] = {}
        self._decoders: dict[bool, Decoder] = {}
        self._dates = [j for j, each in enumerate(attributes) if each.kind is Kind.DATE]

    def read(self, lines: str, first_line: int) -> Rows:
        rows, weights = [], []
        for number, line in enumerate(lines.split("\n"), first_line):
            try:
                words = tokenize(line)
                if words.count(",") < len(words):
                    weights.append(_pop_weight(words))
                    rows.append(self._row(words, number))
            except SaracuraError as error:
                raise SaracuraError(Message("On line {line}, {error}.", line=number, error=error)) from None
        return (self._entries if self.is_sparse else self._columns)(rows, np.array(weights, np.float64))

    def _row(self, words: list[str], line: int) -> Any:
        sparse = words[0] == "{"
        if sparse not in self._decoders:
            self._decoders[sparse] = Decoder(self.attributes, sparse)
        cells: Any = self._sparse_words(words) if sparse else self._dense_words(words, line)
        try:
            values: Any = self._decoders[sparse].sparse(cells) if sparse else self._decoders[sparse].dense(cells)
        except _REFUSALS:
            raise SaracuraError(self._complaint(cells if sparse else dict(enumerate(cells)))) from None
        if self._dates and "ignored" not in self.notes:
            self._note_ignored(cells if sparse else dict(enumerate(cells)), line)
        if sparse == self.is_sparse:
            return values
        if self.is_sparse:
            return dict(enumerate(values))
        return [values.get(j, "" if each.is_string else 0) for j, each in enumerate(self.attributes)]

    def _note_ignored(self, cells: dict[int, str], line: int) -> None:
        for j in self._dates:
            if j in cells and (end := find_ignored(self.attributes[j], cells[j])):
                self.notes["ignored"] = Message(
                    "As in Weka, text past the end of a date's pattern was ignored, such as {text} in {name} on "
                    "line {line}.",
                    text=quote_briefly(end),
                    name=quote_briefly(self.attributes[j].name),
                    line=line,
                )
                return

    def _dense_words(self, words: list[str], line: int) -> list[str]:
        width = len(self.attributes)
        if "{" in words or "}" in words:
            raise SaracuraError(Message("a brace is out of place. Put a value that has one in quotes"))
        values = [word for word in words if word != ","]
        if len(values) == width and (len(words) == 2 * width - 1 or words.count(",") != width - 1):
            return values
        groups = fields(words)
        if len(groups) > width and not any(groups[width:]):
            groups = groups[:width]
        if len(groups) != width:
            count = len(values) if len(groups) == 1 or not all(groups) else len(groups)
            problem = Message(
                "the row has {values} for {attributes}",
                values=Message("{count:,} value", "{count:,} values", count=count),
                attributes=count_attributes(width),
            )
            advice = Message("A decimal comma splits a number in two") if count > width else ""
            advice = Message("Separate values with commas, not semicolons") if ";" in "".join(words) else advice
            raise SaracuraError(join_messages([problem, advice], ". "))
        if not all(groups):
            self.notes.setdefault(
                "empty", Message("Empty values, the first on line {line}, were read as missing.", line=line)
            )
        if any(group[1:] for group in groups):
            self.notes.setdefault(
                "spaces", Message("Values with spaces and no quotes, as on line {line}, were kept whole.", line=line)
            )
        return [quote_text(" ".join(map(unquote, group))) if group[1:] else "".join(group) or "?" for group in groups]

    def _sparse_words(self, words: list[str]) -> dict[int, str]:
        *inner, last = (word for word in words if word != ",")
        inner = inner[1:]
        indices = inner[::2]
        if last != "}" or len(inner) % 2 or "{" in inner or "}" in inner or not all(map(str.isdecimal, indices)):
            raise SaracuraError(
                Message("a sparse row must hold pairs of a position and a value, such as {0 1.5, 3 yes}")
            )
        width = len(self.attributes)
        if beyond := [index for index in indices if len(index) > 18 or int(index) >= width]:
            raise SaracuraError(
                Message(
                    "the position {beyond} is past the last attribute, which is {last}",
                    beyond=quote_briefly(beyond[0]),
                    last=width - 1,
                )
            )
        cells = dict(zip(map(int, indices), inner[1::2], strict=True))
        if len(cells) < len(indices):
            raise SaracuraError(Message("the sparse row gives one position twice"))
        return cells

    def _complaint(self, cells: dict[int, str]) -> str:
        for j, word in cells.items():
            attribute = self.attributes[j]
            if decode_words(attribute, [word]) is None:
                value, name = quote_briefly(unquote(word)), quote_briefly(attribute.name)
                if attribute.is_nominal:
                    labels = quote_names(list(attribute.labels), 8) or Message("none")
                    return Message(
                        "{value} is not a label of {name}, which has {labels}", value=value, name=name, labels=labels
                    )
                if attribute.kind is Kind.DATE:
                    form = attribute.date_format or java_dates.ISO
                    return Message(
                        "{value} is not a date of the form {form}, as {name} needs", value=value, form=form, name=name
                    )
                return Message("{value} is not a number, as {name} needs", value=value, name=name)
        return Message("the row cannot be read")

    def _columns(self, rows: list[list[Any]], weights: Floats) -> Rows:
        if not rows:
            return Rows(weights)
        columns = list(zip(*rows, strict=True))
        matrices = (np.array([columns[j] for j in group], self.attributes[group[0]].dtype) for group in self._groups)
        return Rows(weights, dict(enumerate(matrices)))

    def _entries(self, rows: list[dict[int, Any]], weights: Floats) -> Rows:
        columns = {
            key: np.array([[row.pop(j, "") for row in rows] for j in group], object)
            for key, group in enumerate(self._groups)
            if self.attributes[group[0]].is_string
        }
        row_indices = np.repeat(np.arange(len(rows), dtype=np.int32), [len(row) for row in rows])
        indices = np.array([j for row in rows for j in row], np.int32)
        values = np.array([value for row in rows for value in row.values()], float)
        return Rows(weights, columns, sort_by_attribute(row_indices, indices, values))


def _pop_weight(words: list[str]) -> float:
    """Take a final {weight} off the row."""
    while words[-1] == "," and "}" in words[-3:]:
        words.pop()
    if len(words) < 4 or words[-3] != "{" or words[-1] != "}":
        return 1.0
    try:
        weight = float(words[-2])
    except ValueError:
        weight = math.nan
    if not 0 <= weight < math.inf:
        raise SaracuraError(
            Message("the weight {weight} is not a number of 0 or more", weight=quote_briefly(words[-2]))
        )
    del words[-4 if words[-4] == "," and len(words) > 4 else -3 :]
    return weight


def _type(attribute: Attribute) -> str:
    if attribute.labels:
        return "{" + ",".join(map(quote_text, attribute.labels)) + "}"
    # liac-arff has no dates, and its integers cut fractions off.
    return "NUMERIC" if attribute.kind is Kind.NUMERIC else "STRING"


def _stored(attribute: Attribute, value: Any) -> Any:
    if value is None:
        return attribute.missing_value
    if type(value) is not str or attribute.is_string:
        return value
    if attribute.kind is Kind.DATE:
        return java_dates.parse(value, attribute.date_format)
    raise ValueError(value)
