"""The fences of the box plot: Tukey (1977), "Exploratory Data Analysis"."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from saracura.data import Dataset
from saracura.distance.space import FeatureSpace
from saracura.runtime.arrays import Floats
from saracura.runtime.stored import require, stored
from saracura.schemes import Option
from saracura.schemes.families.detector import Detector, DetectorModel, OutlierScores
from saracura.text.centres import format_value
from saracura.text.layout import format_table

# So that an infinity still has a score that can be sorted, drawn and written.
MAX_SCORE = 1e12


@stored("model.interquartile_range")
@dataclass(frozen=True, eq=False)
class FenceModel(DetectorModel):
    factor: float
    quartiles: Floats
    """The first and third quartiles, as (n_attributes, 2)."""
    deviations: Floats
    rarities: tuple[Floats, ...]
    """For each label of each attribute: from 0 for the commonest, to 1 for one that never came."""

    def validate(self) -> None:
        pairs = zip(self.rarities, self.space.header.attributes, strict=True)
        require(*(len(rarities) >= len(attribute.labels) for rarities, attribute in pairs))

    def _score_samples(self, data: Dataset) -> OutlierScores:
        values = self.space.raw(data)
        for j, column in enumerate(values):
            missing = np.isnan(column)
            if self.space.header.attributes[j].is_nominal:
                column[~missing] = self.rarities[j][column[~missing].astype(np.int64)] * min(self.factor, 1)
            else:
                column[:] = self._beyond(j, column)
            column[missing] = 0
        return OutlierScores.of(values.max(axis=0), np.ascontiguousarray(values.T))

    def _beyond(self, j: int, values: Floats) -> Floats:
        first, third = self.quartiles[j]
        beyond: Floats = np.maximum(np.maximum(first - values, values - third), 0)
        if third > first:
            beyond /= third - first
            # For a value on the fence, the division may round to the other side than Weka's comparison does.
            near, reach = np.flatnonzero(np.abs(beyond - self.factor) < 1e-9), self.factor * (third - first)
            is_out = (values[near] < first - reach) | (values[near] > third + reach)
            beyond[near] = np.where(is_out, np.nextafter(self.factor, np.inf), self.factor)
        else:
            # With no range, every other value is past the fence. How far is told in standard deviations.
            beyond = np.where(beyond > 0, self.factor + beyond / (self.deviations[j] or 1), 0)
        return np.minimum(beyond, MAX_SCORE)

    def describe(self) -> str:
        lines = [["Attribute", "Lower fence", "First quartile", "Third quartile", "Upper fence"]]
        for attribute, (first, third) in zip(self.space.header.attributes, self.quartiles, strict=True):
            if attribute.is_numeric:
                reach = self.factor * (third - first)
                numbers = first - reach, first, third, third + reach
                lines.append([attribute.name, *(format_value(attribute, each) for each in numbers)])
        return f"Interquartile ranges\n\n{format_table(lines)}\n"


@dataclass(frozen=True)
class InterquartileRange(Detector):
    """Look at one attribute at a time, for numbers far outside the middle half of its values.

    A row's score is how far its worst number lies beyond the quartiles, in interquartile ranges. The rows above the
    factor are those that Weka's filter of this name calls outliers or extreme values. It cannot see a row whose
    values are odd only together. A rare label scores up to 1, and a missing value 0.
    """

    weka_fixed = {"-R": "first-last", "-E": "6.0"}  # noqa: RUF012

    factor: Annotated[
        float,
        Option(
            "Rows that score more are outliers. A box plot uses 1.5.",
            flag="-O",
            low=0,
            limit=1e9,
            label="Outlier factor",
        ),
    ] = 3.0

    @property
    def threshold(self) -> float:
        return self.factor

    def _fit(self, data: Dataset, space: FeatureSpace) -> tuple[FenceModel, OutlierScores]:
        quartiles, deviations, rarities = np.zeros((len(data.inputs), 2)), np.zeros(len(data.inputs)), []
        for j, position in enumerate(data.inputs):
            attribute, column = data.attributes[position], data.column(position)
            counts = np.zeros(0, np.int64)
            if attribute.is_nominal:
                counts = np.bincount(column[column >= 0], minlength=len(attribute.labels))
            elif len(finite := column[np.isfinite(column)]):
                quartiles[j] = first, third = _quartiles(np.sort(finite))
                deviations[j] = 0 if third > first else finite.std()
            rarities.append(1 - counts / counts.max(initial=1))
        model = FenceModel(space, self.factor, quartiles, deviations, tuple(rarities))
        return model, model.score_samples(data)


def _quartiles(ascending: Floats) -> tuple[float, float]:
    """The medians of the lower and the upper half. Where one falls between two values, Weka takes the next one up."""
    count, half = len(ascending), len(ascending) // 2
    quarter = half // 2
    if half % 2 or not half:
        return ascending[quarter], ascending[count - quarter - 1]
    return ascending[quarter : quarter + 2].mean(), ascending[count - quarter - 1 : count - quarter + 1].mean()
