"""Ranking a table's rows by their outlier scores, and checking the ranking against a known class."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from saracura.data import MISSING, Dataset
from saracura.data.validation import is_within
from saracura.distance.space import drop_ignored, release_class
from saracura.evaluation.curves import Curve, ratio
from saracura.history.arguments import Table, as_dataset
from saracura.runtime.arrays import Floats, Ints
from saracura.runtime.display import Reportable
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message
from saracura.runtime.stored import require, stored
from saracura.schemes.families.detector import Detector, DetectorModel


@stored("result.anomalies")
@dataclass(frozen=True, eq=False)
class Anomalies(Reportable):
    scheme: Detector
    data: Dataset
    model: DetectorModel
    scores: Floats
    """One for each row. Outliers score high."""
    reasons: Ints
    """For each row, the attributes of the model's space that add most to its score, in order, and then -1."""
    order: Ints
    """The rows, by falling score."""

    def to_state(self) -> dict[str, Any]:
        return vars(self)

    @classmethod
    def from_state(cls, scheme: Detector, data: Dataset, model: DetectorModel, scores: Floats, reasons: Ints) -> Self:
        require(scores.shape == reasons.shape[:1] == (len(data),), is_within(reasons, MISSING, len(model.space.names)))
        return cls(scheme, data, model, scores, reasons, _rank(scores))

    @cached_property
    def sorted_scores(self) -> Floats:
        return self.scores[self.order[::-1]]

    def count_above(self, threshold: float) -> int:
        """How many rows are outliers at this threshold. They are the first of `order`."""
        return len(self.scores) - int(np.searchsorted(self.sorted_scores, threshold, "right"))

    def threshold_for(self, count: int) -> float:
        """A number of few digits above which about this many rows score. Rows that tie stay together."""
        ascending = self.sorted_scores
        if count >= len(ascending):
            return math.floor(float(ascending[0]) * 100 - 1) / 100
        low = float(ascending[-count - 1])
        above = ascending[np.searchsorted(ascending, low, "right") :]
        high = float(above[0]) if len(above) else low + 1
        rounded_up = (math.ceil(low * 10**digits) / 10**digits for digits in range(2, 15))
        return next((each for each in rounded_up if low <= each < high), low)

    def bars(self, count: int = 40) -> tuple[Ints, Floats, bool]:
        """The rows in each bar of a histogram, its edges, and whether the last bar also holds far higher scores."""
        ascending = self.sorted_scores
        top = min(ascending[-1], 4 * max(self.scheme.threshold, ascending[len(ascending) * 9 // 10], 1))
        span = (ascending[0], top) if top - ascending[0] > 1e-9 * max(top, 1) else (top - 0.5, top + 0.5)
        return *np.histogram(ascending.clip(max=top), count, span), bool(top < ascending[-1])

    def culprits(self, row: int) -> list[int]:
        """The positions in the data of the attributes that add most to a row's score."""
        attributes = self.model.space.header.attributes
        return [self.data.index(attributes[j].name) for j in self.reasons[row] if j >= 0]

    @cached_property
    def rarest(self) -> int | None:
        """The class's rarest label, which is the likeliest to mark the outliers. None unless two labels occur."""
        data = self.data
        if data.class_index is None or not data.class_attribute.is_nominal:
            return None
        counts = np.bincount(data.target + 1)[1:]
        return int(np.where(counts > 0, counts, np.inf).argmin()) if np.count_nonzero(counts) > 1 else None

    def label_named(self, text: str) -> int:
        attribute = self.data.class_attribute
        if text not in attribute.labels:
            known = (
                Message("Its labels are: {labels}.", labels=", ".join(attribute.labels[:20]))
                if attribute.labels
                else Message("It is not nominal.")
            )
            raise SaracuraError(
                Message(
                    "The class '{attribute}' has no label '{text}'. {known}",
                    attribute=attribute.name,
                    text=text,
                    known=known,
                )
            )
        return attribute.labels.index(text)

    def curve(self, label: int) -> Curve:
        """How well the scores tell this label from the others, among the rows whose class is known."""
        known = self.data.target >= 0
        return Curve.of(self.scores[known], self.data.target[known] == label, self.data.weights[known])


def find_outliers(scheme: Detector | str, data: Table, ignore: str = "") -> Anomalies:
    """Score the rows by every attribute but the class and those in `ignore`, such as "1-3,age"."""
    scheme, data = Detector.of(scheme), release_class(as_dataset(data))
    model, scored = scheme.fit_score(drop_ignored(data, ignore))
    return Anomalies(scheme, data, model, scored.scores, scored.reasons, _rank(scored.scores))


def _rank(scores: Floats) -> Ints:
    return np.argsort(-scores, kind="stable")


def rates(curve: Curve, threshold: float) -> tuple[float, float]:
    """The sensitivity and the specificity, if rows that score above the threshold are called outliers."""
    matrix = curve.matrix(curve.point_at(math.nextafter(threshold, math.inf)))
    sensitivity, specificity = ratio(matrix.diagonal(), matrix.sum(axis=1))
    return float(sensitivity), float(specificity)
