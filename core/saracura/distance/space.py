"""Rows as points, for the methods that have no class to go by.

Missing values are imputed by the mean or the mode, numbers are scaled by their range, and labels differ by 0 or 1.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from saracura.data.attribute import Kind
from saracura.data.columns import known_values, label_weights, mean
from saracura.data.dataset import Dataset
from saracura.data.limits import MAX_CELLS, check_dense_size
from saracura.data.matching import match
from saracura.data.ranges import parse_range
from saracura.distance.metric import Distance
from saracura.runtime.arrays import Bools, Floats, Ints
from saracura.runtime.errors import Fix, SaracuraError
from saracura.runtime.messages import Message
from saracura.runtime.stored import require, stored

ROBUST_SAMPLE_ROWS = 50_000
FAR = 1000
"""How many times its range a value may lie outside it before it is clipped."""


@stored("feature_space")
@dataclass(frozen=True, eq=False)
class FeatureSpace:
    """How to impute and scale a table's inputs.

    The methods pass around `values`, of the shape (n_attributes, n_rows).
    """

    header: Dataset
    """The attributes that count, with no rows and no class."""
    imputed_values: Floats
    low: Floats
    high: Floats

    @classmethod
    def of(cls, data: Dataset) -> "FeatureSpace":
        return cls._of_ranges(data)._check()

    @classmethod
    def of_robust(cls, data: Dataset) -> "FeatureSpace":
        """A space that outliers cannot bend: it imputes the median, and a range is that of the middle 90%."""
        space = cls._of_ranges(data)
        # Where there is only one label, as in baskets, its absence is the other value.
        space.imputed_values[[len(each.labels) == 1 for each in space.header.attributes]] = 1
        rows = sample_rows(len(data), ROBUST_SAMPLE_ROWS)
        for j in np.flatnonzero(~space.nominal & (space.high > space.low)):
            column = data.cells(data.inputs[j], rows)
            if len(rising := np.sort(column[np.isfinite(column)])):
                trimmed = (len(rising) + 15) // 20
                space.imputed_values[j], low, high = np.median(rising), rising[trimmed], rising[-1 - trimmed]
                if high > low:
                    space.low[j], space.high[j] = low, high
        return space._check()

    @classmethod
    @np.errstate(all="ignore")
    def _of_ranges(cls, data: Dataset) -> "FeatureSpace":
        _check_size(len(data), len(data.inputs))
        fills, low, high = np.array([_extent(data, j) for j in data.inputs], np.float64).reshape(-1, 3).T.copy()
        return cls(data.header.select(data.inputs), fills, low, high)

    @np.errstate(over="ignore")
    def _check(self) -> "FeatureSpace":
        if len(wide := np.flatnonzero(np.isinf(self.high - self.low))):
            raise SaracuraError(
                Message("The values of '{name}' lie too far apart to measure distances by.", name=self.names[wide[0]])
            )
        return self

    def validate(self) -> None:
        require(self.imputed_values.shape == self.low.shape == self.high.shape == (len(self.header.attributes),))

    def fits(self, values: Floats) -> bool:
        """Whether a matrix from a file has the shape (n_attributes, any)."""
        return values.ndim == 2 and len(values) == len(self.imputed_values)

    @property
    def names(self) -> list[str]:
        return list(self.header.positions)

    @property
    def nominal(self) -> Bools:
        return self.header.kinds[Kind.NOMINAL].copy()

    @cached_property
    def distance(self) -> Distance:
        last_labels = [max(len(each.labels) - 1, 1) for each in self.header.attributes]
        return Distance(self.nominal, self.low, np.where(self.nominal, last_labels, self.high))

    def raw(self, data: Dataset) -> Floats:
        """The values of new rows, with NaN where missing. They are matched by attribute name and label text."""
        return match(data, self.header, self.header.positions)[0].by_attribute(range(len(self.imputed_values)))

    def values(self, data: Dataset) -> Floats:
        """The values of new rows, imputed. One that lies farther out than FAR, such as an infinity, is clipped."""
        values = self.raw(data)
        with np.errstate(over="ignore"):
            reaches = np.where(self.nominal, np.inf, FAR * (self.high - self.low))
            floors, ceilings = self.low - reaches, self.high + reaches
        within = (values.min(axis=1, initial=np.inf) >= floors) & (values.max(axis=1, initial=-np.inf) <= ceilings)
        for j in np.flatnonzero(~within):
            column = values[j].clip(floors[j], ceilings[j], out=values[j])
            column[np.isnan(column)] = self.imputed_values[j]
        return values

    def coordinate_attributes(self) -> Ints:
        """The attribute behind each coordinate of `points`."""
        sizes = [len(each.labels) if len(each.labels) > 2 else 1 for each in self.header.attributes]
        return np.repeat(np.arange(len(sizes)), sizes)

    def points(self, values: Floats) -> Floats:
        """The rows as (n_rows, n_coordinates), such that Euclidean distance is the distance here. Missing stays NaN."""
        owners, scaled = self.coordinate_attributes(), self.distance.scale(values)
        if len(owners) == len(values):
            return scaled.T
        widest = int(np.bincount(owners).argmax())
        _check_size(values.shape[1], len(owners), self.names[widest])
        points = scaled[owners]
        for j in np.flatnonzero(np.bincount(owners) > 1):
            for label, column in enumerate(np.flatnonzero(owners == j)):
                # Rows with different labels differ in two coordinates, whose squares must add up to 1.
                points[column] = np.where(np.isnan(scaled[j]), np.nan, (scaled[j] == label) * np.sqrt(0.5))
        return points.T


def release_class(data: Dataset) -> Dataset:
    """The table with no class, if its class is only a number that stands last. Otherwise a class is left out."""
    is_by_chance = data.class_index is not None and data.class_attribute.is_numeric
    is_by_chance = is_by_chance and data.class_index == len(data.attributes) - 1 and not data.roles.chosen_class
    return data.with_class(None) if is_by_chance else data


def drop_ignored(data: Dataset, ignored: str) -> Dataset:
    """The table without the listed attributes. Its class stays, being no input anyway."""
    dropped = set(parse_range(ignored, data.positions)) - {data.class_index}
    return data.select(j for j in range(len(data.attributes)) if j not in dropped) if dropped else data


def sample_rows(count: int, limit: int) -> Ints:
    """All the positions up to `count` or, if there are more than `limit`, always the same sample of them."""
    return np.arange(count) if count <= limit else np.sort(np.random.default_rng(1).choice(count, limit, replace=False))


def check_points(name: str, data: Dataset) -> None:
    if not data.inputs:
        raise SaracuraError(
            Message("{name} needs a numeric or nominal attribute that is neither the class nor ignored.", name=name)
        )
    if not data.weights.any():
        raise SaracuraError(Message("{name} needs at least one row, with a weight above 0.", name=name))


def sample_fix(rows: int, wanted: int) -> Fix:
    percent = float(f"{100 * wanted / rows:.1g}")
    return Fix(Message("Take a sample of {percent:g}%", percent=percent), f"Resample -no-replacement -Z {percent:g}")


def _extent(data: Dataset, j: int) -> tuple[float, float, float]:
    if data.attributes[j].is_nominal:
        return int(label_weights(data, j).argmax()) if data.attributes[j].labels else 0, 0, 1
    values, weights = known_values(data, j, finite=True)
    if not len(values):
        return 0, 0, 0
    centre = mean(values, weights)
    return centre if centre == centre else values[0], values.min(), values.max()


def _check_size(rows: int, columns: int, culprit: str = "") -> None:
    if rows * columns:
        ignore = Message("Ignore '{culprit}', whose labels take a column each, or take a sample.", culprit=culprit)
        fix = sample_fix(rows, max(1, MAX_CELLS // columns // 2))
        check_dense_size(rows, columns, ignore if culprit else Message("Take a sample."), fix)
