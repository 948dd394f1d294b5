"""Changing points by hand. Each function gives a new table, and a whole gesture becomes one step to undo."""

import math
from dataclasses import replace
from itertools import chain, count
from string import ascii_uppercase
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from saracura.boundary.plane import MAX_CLASSES, Plane
from saracura.data import Dataset
from saracura.history import Applied, Document
from saracura.history.edits.attributes import AddLabels
from saracura.history.edits.base import Gesture, replace_unchecked
from saracura.history.steps import SetClass
from saracura.runtime.arrays import Floats, Ints, frozen
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message

# An edit copies the table, and must keep up with a hand.
MAX_CELLS = 20_000_000


def append_gesture(origin: Document, data: Dataset) -> Document:
    """The document that some points came from, with all the edits since as one more step."""
    if data.attributes == origin.data.attributes and all(
        np.array_equal(data.column(j), origin.data.column(j), equal_nan=each.is_numeric)
        for j, each in enumerate(data.attributes)
    ):
        same_class = data.class_index == origin.data.class_index
        return (
            origin
            if same_class
            else origin.apply(SetClass(None if data.class_index is None else data.class_attribute.name))
        )
    return origin.apply(Gesture(Message("Edit the points")), Applied(data))


class Pointer(NamedTuple):
    """Where the mouse pointer is, and the size of a pixel there, all in the data's units."""

    x: float
    y: float
    across: float
    down: float

    def around(self, right: ArrayLike = 0, up: ArrayLike = 0) -> tuple[Floats, Floats]:
        """The coordinates so many pixels away, with no more decimals than a mouse can mean."""
        x, y = self.x + np.atleast_1d(right) * self.across, self.y + np.atleast_1d(up) * self.down
        return np.round(x, math.ceil(-math.log10(self.across))), np.round(y, math.ceil(-math.log10(self.down)))


def check_size(data: Dataset) -> None:
    if len(data) * len(data.attributes) > MAX_CELLS:
        raise SaracuraError(
            Message(
                "Points can be edited in tables of up to {limit:,} cells. Take a sample of the rows.", limit=MAX_CELLS
            )
        )


def find_rows_near(data: Dataset, plane: Plane, spot: Pointer, reach: float, start: Pointer | None = None) -> Ints:
    """The rows within `reach` pixels of the pointer, or of the stroke that led to it from `start`, nearest first."""
    x, y = plane.coordinates(data)
    right, up = (x - spot.x) / spot.across, (y - spot.y) / spot.down
    if start and start != spot:
        dx, dy = (start.x - spot.x) / spot.across, (start.y - spot.y) / spot.down
        along = np.clip((right * dx + up * dy) / (dx * dx + dy * dy or 1), 0, 1)
        right, up = right - along * dx, up - along * dy
    squares = right * right + up * up
    # Among equals the last comes first, since it is drawn on top.
    near = np.flatnonzero(squares <= reach * reach)[::-1]
    return near[squares[near].argsort(kind="stable")]


def find_rows_under(data: Dataset, plane: Plane, spot: Pointer, reach: float) -> Ints:
    """The nearest row within reach, with any that it hides exactly."""
    rows = find_rows_near(data, plane, spot, reach)
    x, y = (values[rows] for values in plane.coordinates(data))
    return rows.compress((x == x[:1]) & (y == y[:1]))


def add_point(data: Dataset, plane: Plane, x: Floats, y: Floats, label: int) -> Dataset:
    new = relabel_points(plane.rows_at(data, x, y), np.arange(len(x)), label)
    columns = (np.concatenate([data.column(j), new.column(j)]) for j in range(len(data.attributes)))
    return replace(
        data,
        stored=tuple(map(frozen, columns)),
        weights=frozen(np.concatenate([data.weights, new.weights])),
        row_numbers=frozen(np.concatenate([data.row_numbers, new.row_numbers + data.row_numbers.max(initial=0)])),
    )


def spray_point(
    data: Dataset, plane: Plane, spot: Pointer, reach: float, label: int, random: np.random.Generator
) -> Dataset:
    """One more point, anywhere within `reach` pixels."""
    distance, angle = reach * math.sqrt(random.random()), random.uniform(0, math.tau)
    return add_point(data, plane, *spot.around(distance * math.cos(angle), distance * math.sin(angle)), label)


def move_point(data: Dataset, plane: Plane, row: int, spot: Pointer) -> Dataset:
    x, y = spot.around()
    return _set(_set(data, data.index(plane.x), [row], x), data.index(plane.y), [row], y)


def relabel_points(data: Dataset, rows: Ints, label: int) -> Dataset:
    return _set(data, data.class_position, rows, label)


def new_class(data: Dataset, name: str) -> AddLabels:
    attribute = data.class_attribute
    if not name.strip():
        raise SaracuraError(Message("A class needs a name."))
    if len(attribute.labels) >= MAX_CLASSES:
        raise SaracuraError(Message("A picture can show {limit} classes.", limit=MAX_CLASSES))
    return AddLabels(((attribute.name, (name.strip(),)),))


def free_class_name(data: Dataset) -> str:
    names = chain(ascii_uppercase, (f"class {number}" for number in count(27)))
    return next(name for name in names if name not in data.class_attribute.labels)


def _set(data: Dataset, j: int, rows: Ints | list[int], value: ArrayLike) -> Dataset:
    if (data.column(j)[rows] == value).all():
        return data
    column = data.column(j).copy()
    column[rows] = value
    return replace_unchecked(data, [(j, column)])
