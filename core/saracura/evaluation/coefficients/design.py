"""A model's attributes as the terms of a regression table: one for a number, one for each label but the reference."""

from typing import NamedTuple

import numpy as np

from saracura.data import MISSING, Dataset, Kind
from saracura.data.columns import label_weights, mean
from saracura.data.positive import EVENT_WORDS
from saracura.models.linear import Effect
from saracura.runtime.arrays import Bools, Floats, Ints
from saracura.runtime.messages import Message
from saracura.text.dates import unit_of


class Term(NamedTuple):
    name: str
    position: int
    """That of its attribute."""
    labels: tuple[int, ...] = ()
    reference: str = ""
    """The labels with which these are compared."""


def list_terms(data: Dataset, effects: list[Effect]) -> list[Term]:
    terms = []
    for j, levels in effects:
        attribute = data.attributes[j]
        if attribute.kind is Kind.DATE:
            terms.append(Term(Message("{name} (per day)", name=attribute.name), j))
        elif attribute.is_numeric:
            terms.append(Term(attribute.name, j))
        elif levels := _reference_first(data, j, levels):
            reference, *names = (",".join(attribute.labels[code] for code in level) for level in levels)
            pairs = zip(names, levels[1:], strict=True)
            terms += [Term(f"{attribute.name}={name}", j, level, reference) for name, level in pairs]
    return terms


def make_design_matrix(data: Dataset, terms: list[Term]) -> Floats:
    """A column of ones and a column for each term, with missing values filled in as the learners do."""
    x = np.ones((len(data), 1 + len(terms)), order="F")
    for column, term in zip(x.T[1:], terms, strict=True):
        values, missing = data.column(term.position), data.missing(term.position)
        if term.labels:
            column[:] = np.isin(_fill_labels(data, term.position), term.labels)
            missing = missing & data.class_attribute.is_numeric
        else:
            column[:] = values / unit_of(data.attributes[term.position])
        if missing.any():
            column[missing] = 0 if missing.all() else mean(column[~missing], data.weights[~missing])
    return x


def find_absent_classes(data: Dataset, j: int) -> Bools:
    """Which classes never occur with each of an attribute's labels that does occur, as (n_labels, n_classes)."""
    shape = len(data.attributes[j].labels), len(data.class_attribute.labels)
    cells = _fill_labels(data, j).astype(np.intp) * shape[1] + data.target
    seen = np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape) > 0
    absent: Bools = ~seen & seen.any(axis=0) & seen.any(axis=1, keepdims=True)
    return absent


def _fill_labels(data: Dataset, j: int) -> Ints:
    codes = data.column(j)
    return np.where(codes == MISSING, label_weights(data, j).argmax(), codes) if data.missing(j).any() else codes


def _reference_first(data: Dataset, j: int, levels: tuple[tuple[int, ...], ...]) -> tuple[tuple[int, ...], ...]:
    """The levels that have rows. The reference is the first, but not a yes, nor one that lacks a class."""
    labels, weights = data.attributes[j].labels, label_weights(data, j)
    present = sorted(filter(None, (tuple(sorted(code for code in level if weights[code] > 0)) for level in levels)))
    if len(present) < 2:
        return ()
    is_logistic = data.class_attribute.is_nominal
    lacking = find_absent_classes(data, j).sum(axis=1) if is_logistic else np.zeros(len(labels))
    is_pair = len(labels) == 2 and set(labels) != {"1", "2"}
    reference = min(
        present,
        key=lambda level: (is_pair and labels[level[0]].strip().casefold() in EVENT_WORDS, lacking[level[0]]),
    )
    return (reference, *(level for level in present if level != reference))
