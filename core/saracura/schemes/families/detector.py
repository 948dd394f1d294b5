"""The family of outlier detectors, and the models that they fit."""

from abc import abstractmethod
from dataclasses import dataclass

import numpy as np

from saracura.data import MISSING, Dataset
from saracura.distance.space import FeatureSpace, check_points
from saracura.history.arguments import Table, as_dataset
from saracura.runtime.arrays import Floats, Ints
from saracura.runtime.messages import Message
from saracura.schemes.fitted import FittedScheme
from saracura.schemes.scheme import Scheme

MAX_REASONS = 3
# An attribute is named only if it has this share of the largest contribution.
MIN_CONTRIBUTION = 0.4


@dataclass(frozen=True, eq=False)
class OutlierScores:
    scores: Floats
    """One for each row. Outliers score high."""
    reasons: Ints
    """(n_rows, MAX_REASONS): the attributes of the space that add most to a row's score, in order, padded with
    MISSING.
    """

    @classmethod
    def of(cls, scores: Floats, contributions: Floats) -> "OutlierScores":
        """Scores with their reasons. `contributions` is (n_rows, n_attributes), and is overwritten."""
        rows, cutoff = np.arange(len(scores)), MIN_CONTRIBUTION * contributions.max(axis=1)
        reasons = np.empty((len(scores), MAX_REASONS), np.int32)
        for rank in range(MAX_REASONS):
            worst = contributions.argmax(axis=1)
            reasons[:, rank] = np.where(
                (contributions[rows, worst] >= cutoff) & (contributions[rows, worst] > 0), worst, MISSING
            )
            contributions[rows, worst] = 0
        return cls(scores, reasons)


@dataclass(frozen=True, eq=False)
class DetectorModel(FittedScheme):
    space: FeatureSpace

    def score_samples(self, data: Table) -> OutlierScores:
        """Score any rows, each on its own. They are matched to the training table by attribute name and label text."""
        return self._score_samples(as_dataset(data))

    @abstractmethod
    def _score_samples(self, data: Dataset) -> OutlierScores: ...


@dataclass(frozen=True)
class Detector(Scheme):
    """A scheme that finds outliers. It never looks at the class, and each row counts once, whatever its weight."""

    family = "detector"
    noun = Message("a detector")
    group = "detectors"

    @property
    @abstractmethod
    def threshold(self) -> float:
        """The score above which a row is usually called an outlier."""

    def check(self, data: Dataset) -> None:
        super().check(data)
        check_points(self.name, data)

    def fit(self, data: Table) -> DetectorModel:
        return self.fit_score(as_dataset(data))[0]

    def fit_score(self, data: Dataset) -> tuple[DetectorModel, OutlierScores]:
        """Fit a model, and score the training rows, none of which counts as its own neighbour."""
        self.check(data)
        return self._fit(data, FeatureSpace.of_robust(data))

    @abstractmethod
    def _fit(self, data: Dataset, space: FeatureSpace) -> tuple[DetectorModel, OutlierScores]: ...
