"""The family of detectors, which score rows by how odd they are, and the models that they fit."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from saracura.data import MISSING, Dataset
from saracura.distance.space import Space, need_points
from saracura.runtime.arrays import Floats, Ints
from saracura.schemes.scheme import Scheme

MOST_REASONS = 3
# An attribute is named only if it has this share of the blame of the worst.
LEAST_BLAME = 0.4


@dataclass(frozen=True, eq=False)
class Oddness:
    scores: Floats
    """Higher is odder."""
    reasons: Ints
    """A line for each row, with the attributes of the space that make it odd, worst first, and then MISSING."""

    @classmethod
    def of(cls, scores: Floats, blame: Floats) -> "Oddness":
        """`blame` has a line for each row and a column for each attribute. It is used up."""
        rows, least = np.arange(len(scores)), LEAST_BLAME * blame.max(axis=1)
        reasons = np.empty((len(scores), MOST_REASONS), np.int32)
        for place in range(MOST_REASONS):
            worst = blame.argmax(axis=1)
            reasons[:, place] = np.where((blame[rows, worst] >= least) & (blame[rows, worst] > 0), worst, MISSING)
            blame[rows, worst] = 0
        return cls(scores, reasons)


@dataclass(frozen=True, eq=False)
class DetectorModel(ABC):
    space: Space

    @abstractmethod
    def judge(self, data: Dataset) -> Oddness:
        """Score any rows, each on its own. They are matched to the training table by attribute name and label text."""

    @abstractmethod
    def describe(self) -> str: ...

    def __str__(self) -> str:
        return self.describe()


@dataclass(frozen=True)
class Detector(Scheme):
    """A scheme that finds odd rows. It never looks at the class, and each row counts once, whatever its weight."""

    family = "detector"
    group = "detectors"

    @property
    @abstractmethod
    def threshold(self) -> float:
        """The score above which a row is usually called an outlier."""

    def check(self, data: Dataset) -> None:
        super().check(data)
        need_points(self.name, data)

    def fit(self, data: Dataset) -> tuple[DetectorModel, Oddness]:
        """The model, and what it says of the training rows."""
        self.check(data)
        return self._fit(data, Space.of_usual(data))

    @abstractmethod
    def _fit(self, data: Dataset, space: Space) -> tuple[DetectorModel, Oddness]: ...
