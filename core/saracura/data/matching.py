"""Fitting new rows to the attributes of a training table, by name and by label text."""

from collections.abc import Callable, Collection
from contextlib import suppress
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np

from saracura.data.attribute import MISSING, Attribute, Kind
from saracura.data.dataset import Column, Dataset
from saracura.runtime.arrays import Array, Bools
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message, join_messages
from saracura.runtime.numbers import AmbiguousNumber, format_exact, parse_number
from saracura.runtime.phrases import quote_briefly, quote_names


def match(data: Dataset, header: Dataset, required: Collection[str]) -> tuple[Dataset, list[str]]:
    """The rows of `data` under the attributes of `header`, and notes on what did not fit.

    An attribute that `data` lacks is all missing, unless it is `required`.
    """
    if data.attributes == header.attributes:
        return data.with_class(header.class_index).with_roles(header.roles), []
    pairs = list(zip(header.attributes, find_attributes(data, header), strict=True))
    if absent := [attribute.name for attribute, j in pairs if j == MISSING and attribute.name in required]:
        raise SaracuraError(
            Message(
                "The new rows lack {count:,} attribute of the model: {absent}.",
                "The new rows lack {count:,} attributes of the model: {absent}.",
                count=len(absent),
                absent=quote_names(absent),
            )
        )
    columns, notes = [], []
    for attribute, j in pairs:
        if j == MISSING:
            column: Column = np.full(len(data), attribute.missing_value, attribute.dtype)
        elif (data.attributes[j].kind, data.attributes[j].labels) == (attribute.kind, attribute.labels):
            column = data.stored[j]
        else:
            column = _convert(data.attributes[j], data.column(j), attribute)
            notes += _respelling_note(data.attributes[j], attribute)
            if (lost := attribute.missing(column) & ~data.missing(j)).any():
                notes.append(describe_unseen(attribute.name, data, j, lost))
        columns.append((attribute, column))
    return data.with_columns(columns, header.class_index).with_roles(header.roles), notes


def find_attributes(data: Dataset, header: Dataset) -> list[int]:
    """For each attribute of `header`, the index of its namesake in `data`, or -1."""
    # A name that matches one attribute exactly is not also a loose match for another.
    find = make_finder(list(data.positions), taken=header.positions)
    return [find(attribute.name) for attribute in header.attributes]


def describe_unseen(name: str, data: Dataset, j: int, lost: Bools) -> str:
    """A note that the `lost` cells of attribute `j` were not seen in training, and so count as missing."""
    examples = quote_names(
        list(dict.fromkeys(str(data.text(row, j)) for row in np.flatnonzero(lost)[:1000].tolist()))[:4]
    )
    return Message(
        "'{name}' has {count:,} value not seen in training, counted as missing: {examples}.",
        "'{name}' has {count:,} values not seen in training, counted as missing: {examples}.",
        count=int(lost.sum()),
        name=name,
        examples=examples,
    )


def _convert(source: Attribute, column: Array, target: Attribute) -> Array:
    if source.is_nominal:
        values, codes = np.arange(len(source.labels)), column
    else:
        known = ~source.missing(column)
        codes = np.full(len(column), MISSING)
        values, codes[known] = np.unique(column[known], return_inverse=True)
    read = _make_parser(target)
    return np.array([*(read(str(source.text(value))) for value in values), target.missing_value], target.dtype)[codes]


def _make_parser(attribute: Attribute) -> Callable[[str], Any]:
    if attribute.is_nominal:
        return make_finder(attribute.labels)
    if attribute.is_string:
        return str

    def read(text: str) -> float:
        try:
            return float(np.datetime64(text, "ms").astype(float)) if attribute.kind is Kind.DATE else parse_number(text)
        except AmbiguousNumber as error:
            raise SaracuraError(Message("{attribute}: {error}", attribute=attribute.name, error=error)) from None
        except (SaracuraError, ValueError):
            raise SaracuraError(
                Message(
                    "'{attribute}' was {kind} in training, but the new rows hold '{text}'.",
                    attribute=attribute.name,
                    kind=attribute.kind.caption,
                    text=text,
                )
            ) from None

    return read


def make_finder(names: Collection[str], taken: Collection[str] = ()) -> Callable[[str], int]:
    """A function that gives the index of a text among `names`, or -1.

    A text that is not there matches the only name that differs from it just in letter case, spaces, a final full stop
    or the form of a number.
    """
    return _Finder(names, taken).__getitem__


class _Finder(dict[str, int]):
    """Each name's index. Other spellings are worked out only once a text is not among the names."""

    def __init__(self, names: Collection[str], taken: Collection[str]) -> None:
        super().__init__((name, i) for i, name in enumerate(names))
        self._taken = taken

    def __missing__(self, text: str) -> int:
        return self._by_normal_form.get(_normalize(text), MISSING)

    @cached_property
    def _by_normal_form(self) -> dict[str, int]:
        indices: dict[str, int] = {}
        for name, i in self.items():
            if name not in self._taken:
                plain = _normalize(name)
                indices[plain] = MISSING if plain in indices else i
        return indices


def _normalize(text: str) -> str:
    text = text.strip().removesuffix(".")
    with suppress(SaracuraError):
        return format_exact(parse_number(text))
    return "".join(text.split()).casefold()


def _respelling_note(source: Attribute, target: Attribute) -> list[str]:
    known = set(target.labels)
    if not known or not (others := [label for label in source.labels if label not in known]):
        return []
    find = make_finder(target.labels)
    pairs = (
        Message("{given} as {known}", given=quote_briefly(label), known=quote_briefly(target.labels[k]))
        for label in others
        if (k := find(label)) != MISSING
    )
    examples = join_messages(islice(pairs, 4), ", ")
    return (
        [
            Message(
                "In '{target}', labels were read as training spells them: {examples}.",
                target=target.name,
                examples=examples,
            )
        ]
        if examples
        else []
    )
