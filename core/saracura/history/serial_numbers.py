"""Serial numbers, which give the class away where rows were collected or sorted class by class."""

import math
import re
from dataclasses import dataclass

import numpy as np

from saracura.data.attribute import MISSING, Attribute, Kind
from saracura.data.dataset import Dataset
from saracura.history.steps import Applied, Step, Transform
from saracura.runtime.arrays import Array
from saracura.runtime.messages import Message
from saracura.runtime.stored import stored

MIN_ROWS = 20
NEAR_AN_END = 100
_WORD = re.compile(r"[A-Z]*[^\W_A-Z]+|[A-Z]+|#")
# Matched against a name's words, in lower case. column1 is what a first column with no heading is called.
_NAME = re.compile(
    r"(.* )?id( .*)?|(.* )?(no|nr|nº)|#|index|idx|number|row ?names?|rowid|unnamed 0|column1"
    r"|(case|instance|obs|observation|participant|record|row|sample|serial|subject)( number| num| #)?"
)


@stored("step.name_rows_by")
@dataclass(frozen=True)
class NameRowsBy(Step, Transform):
    """Make string attributes of serial numbers. They then name rows and are no inputs, but keep their positions."""

    names: tuple[str, ...]

    def fit_transform(self, data: Dataset) -> Applied:
        return Applied.of(self, data)

    def apply(self, data: Dataset) -> Dataset:
        def as_text(j: int) -> tuple[Attribute, Array]:
            attribute = data.attributes[j]
            if attribute.is_string:
                return attribute, data.column(j)
            distinct, inverse = np.unique(data.column(j), return_inverse=True)
            texts = np.array(list(map(attribute.text, distinct.tolist())), object)
            return Attribute(attribute.name, Kind.STRING), texts[inverse]

        return data.replace_columns({j: as_text(j) for j in map(data.index, self.names)})

    def describe(self) -> str:
        return Message("Name the rows by {names}", names=", ".join(self.names))


def find_leaking_serial_numbers(data: Dataset) -> tuple[str, ...]:
    """The inputs that are serial numbers, by their names and their values, and along which the classes come in runs."""
    # Nobody puts one in the middle of thousands of attributes.
    ends = data.inputs[:NEAR_AN_END] + data.inputs[NEAR_AN_END:][-NEAR_AN_END:]
    return tuple(data.attributes[j].name for j in ends if _has_serial_name(data.attributes[j]) and leaks_class(data, j))


def leaks_class(data: Dataset, j: int) -> bool:
    """Whether an attribute numbers the rows, and the class changes along it far more seldom than by chance."""
    if data.class_index is None or not data.class_attribute.is_nominal:
        return False
    known = ~data.missing(j) & (data.target != MISSING)
    values, classes = data.column(j)[known], data.target[known]
    if len(values) < MIN_ROWS or not np.isfinite(values).all():
        return False
    order = np.argsort(values, kind="stable")
    steps = np.diff(values[order])
    # Rescaling leaves the numbers evenly spaced, but for the rows that were removed.
    if not steps.all() or not ((values % 1 == 0).all() or np.isclose(np.median(steps), steps.min(), 1e-6, 0)):
        return False
    chance = 1 - ((np.bincount(classes) / len(classes)) ** 2).sum()
    expected = chance * len(steps)
    return bool(np.count_nonzero(np.diff(classes[order])) < expected - 3 * math.sqrt(expected * (1 - chance)))


def _has_serial_name(attribute: Attribute) -> bool:
    return attribute.kind is Kind.NUMERIC and bool(_NAME.fullmatch(" ".join(_WORD.findall(attribute.name)).lower()))
