"""Which two attributes a picture shows, and which part of their plane."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from saracura.data import Dataset
from saracura.history import Applied, Step, Transform
from saracura.runtime.arrays import Array, Floats
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message
from saracura.schemes.capabilities import Handles, check

MAX_CLASSES = 100
PADDING = 0.08
SAMPLED_ROWS = 20_000

Span = tuple[float, float]


@dataclass(frozen=True)
class Viewport:
    """A rectangle of the plane, cut into pixels, whose rows count from the top."""

    x: Span
    y: Span
    width: int = 600
    height: int = 600
    scale: int = 1
    """How many of these pixels make one of an ordinary screen."""

    def coordinates(self, rows: Array, columns: Array) -> tuple[Floats, Floats]:
        """The x and y at the centres of these pixels."""
        (left, right), (bottom, top) = self.x, self.y
        across, down = (right - left) / self.width, (top - bottom) / self.height
        return left + (columns + 0.5) * across, top - (rows + 0.5) * down

    def pixels(self, x: Floats, y: Floats) -> tuple[Floats, Floats]:
        """The rows and columns of the pixels at these coordinates."""
        (left, right), (bottom, top) = self.x, self.y
        return (top - y) * (self.height / (top - bottom)) - 0.5, (x - left) * (self.width / (right - left)) - 0.5


@dataclass(frozen=True)
class Plane(Step, Transform):
    """The attributes on the axes. As a step, it leaves what the model learns from."""

    x: str
    y: str
    held: Mapping[str, float] = field(default_factory=dict)
    """Other attributes to learn from, each with the value at which the picture slices it."""

    @classmethod
    def of(cls, data: Dataset, x: str | None = None, y: str | None = None) -> "Plane":
        """The plane of these attributes, or of the first that will do. Raises if the table cannot be pictured."""
        names = axis_names(data)
        if len(names) < 2:
            raise SaracuraError(
                Message("A boundary needs two numeric attributes besides the class, and this table has only one.")
                if names
                else Message("A boundary needs two numeric attributes besides the class, and this table has none.")
            )
        check(Message("The Boundary Visualizer"), Handles.ANY_INPUT | Handles.NOMINAL_CLASS, data)
        if (labels := len(data.class_attribute.labels)) > MAX_CLASSES:
            raise SaracuraError(
                Message(
                    "A picture can show {limit} classes, and this class has {labels:,} labels.",
                    limit=MAX_CLASSES,
                    labels=labels,
                )
            )
        for name in (x, y):
            if name is not None and data.attributes[data.index(name)].name not in names:
                raise SaracuraError(
                    Message("'{name}' cannot be an axis: choose a numeric attribute that is not the class.", name=name)
                )
        if x is not None and x == y:
            raise SaracuraError(Message("Both axes are '{x}'. Choose two different attributes.", x=x))
        x = next(name for name in names if name != y) if x is None else x
        return cls(x, next(name for name in names if name != x) if y is None else y)

    def hold_others(self, data: Dataset) -> "Plane":
        """The same axes with every other input held at its mean or its commonest label."""
        others = [j for j in data.inputs if data.attributes[j].name not in (self.x, self.y)]
        return replace(self, held={data.attributes[j].name: _typical(data, j) for j in others})

    def fit_transform(self, data: Dataset) -> Applied:
        return Applied.of(self, data)

    def apply(self, data: Dataset) -> Dataset:
        # What is no input stays, since it may tell cross-validation which rows belong together.
        names, inputs = {self.x, self.y, *self.held}, set(data.inputs)
        return data.select(j for j, each in enumerate(data.attributes) if each.name in names or j not in inputs)

    def describe(self) -> str:
        return Message("Keep {x} and {y}", x=self.x, y=self.y)

    def coordinates(self, data: Dataset) -> tuple[Floats, Floats]:
        return data.column(data.index(self.x)), data.column(data.index(self.y))

    def rows_at(self, header: Dataset, x: Floats, y: Floats) -> Dataset:
        """Rows for these points on the plane. What the plane does not fix is missing."""
        values: dict[str, Any] = {**self.held, self.x: x, self.y: y}
        columns = (np.full(len(x), values.get(each.name, each.missing_value), each.dtype) for each in header.attributes)
        return Dataset.build(header.attributes, columns).with_class(header.class_index).with_roles(header.roles)

    def home(self, data: Dataset) -> tuple[Span, Span]:
        """The ranges that show every point, with a margin."""
        x, y = self.coordinates(data)
        return span(x, PADDING), span(y, PADDING)


def axis_names(data: Dataset) -> list[str]:
    return [data.attributes[j].name for j in data.inputs if data.attributes[j].is_numeric]


def span(values: Floats, padding: float = 0) -> Span:
    """The range from the min to the max of some values. It has a width even when they have none."""
    known = values[np.isfinite(values)]
    low, high = (float(known.min()), float(known.max())) if len(known) else (0.0, 10.0)
    room = (high - low) * padding if high > low else max(1.0, abs(low) / 10)
    return low - room, high + room


def _typical(data: Dataset, j: int) -> float:
    attribute, values = data.attributes[j], data.column(j)[:: 1 + len(data) // SAMPLED_ROWS]
    known = values[~attribute.missing(values)]
    if not len(known):
        return float(attribute.missing_value)
    return float(np.bincount(known).argmax() if attribute.is_nominal else known.mean())
