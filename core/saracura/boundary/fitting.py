"""Fitting a classifier to the points, and asking it about the plane."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from saracura.boundary.edits import append_gesture
from saracura.boundary.plane import Plane
from saracura.data import MISSING, Dataset
from saracura.evaluation.classify import cross_validate
from saracura.history import Document
from saracura.models.margins import MarginModel
from saracura.runtime.arrays import Array, Floats, Ints
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message, join_messages, numeral
from saracura.schemes import Classifier, Model
from saracura.schemes.families.predictions import Predictions

FOLDS = 10
AT_MARGIN = 0.75
"""The confidence that stands for a decision value of 1."""


@dataclass(frozen=True)
class TrainingOutcome:
    """What a model makes of its training rows. Rows are given by their positions."""

    judged: int
    wrong: Ints
    unclassified: int
    support: Ints | None
    """The support vectors. None unless the model is a support vector machine."""

    @property
    def words(self) -> tuple[str, str]:
        """The count of errors, and its caption."""
        captions = [Message("misclassified")]
        if count := self.unclassified:
            captions.append(Message("{count:,} unclassified", "{count:,} unclassified", count=count))
        return Message("{part:,} of {total:,}", part=len(self.wrong), total=self.judged), join_messages(captions, ", ")


@dataclass(frozen=True, eq=False)
class FittedPlane:
    model: Model
    data: Dataset

    @classmethod
    def of(cls, scheme: Classifier, data: Dataset, plane: Plane) -> "FittedPlane":
        # A filter may have repeated rows, numbers and all, and support vectors are told by their numbers.
        training = replace(plane.apply(data), row_numbers=np.arange(1, len(data) + 1))
        return cls(scheme.fit(training), training)

    @cached_property
    def predicted(self) -> Array:
        return self._labels(self.model.scores(self.data))

    @cached_property
    def marks(self) -> TrainingOutcome:
        known, answered = self.data.target != MISSING, self.predicted != MISSING
        wrong = np.flatnonzero(known & answered & (self.predicted != self.data.target))
        support = self.model.support_rows() - 1 if isinstance(self.model, MarginModel) else None
        return TrainingOutcome(int(known.sum()), wrong, int((known & ~answered).sum()), support)

    @property
    def has_margins(self) -> bool:
        return isinstance(self.model, MarginModel) and len(self._present) > 1

    def classify(self, rows: Dataset, by_margin: bool) -> tuple[Array, Floats]:
        """Each row's label, and how sure that is: by its lead in probability or by its distance from the boundary."""
        if by_margin and isinstance(self.model, MarginModel):
            values = self.model.decision_values(rows)
            labels = self._labels(self.model.scores_from(values))
            return labels, AT_MARGIN * self._narrowest_win(self.model.pairs, values, labels)
        scores = self.model.scores(rows)
        best, second = np.zeros((2, len(rows)))
        for column in scores.T:
            second = np.fmax(second, np.minimum(best, column))
            best = np.fmax(best, column)
        return self._labels(scores), best - second

    @cached_property
    def _present(self) -> set[int]:
        return set(np.unique(self.data.target[self.data.weights > 0]).tolist()) - {MISSING}

    def _labels(self, scores: Floats) -> Array:
        return Predictions(self.model.class_attribute, scores).values

    def _narrowest_win(self, pairs: list[tuple[int, int]], values: Floats, labels: Array) -> Floats:
        wins = np.full((len(self.model.class_attribute.labels), len(labels)), np.inf)
        for (earlier, later), column in zip(pairs, values.T, strict=True):
            if {earlier, later} <= self._present:
                np.minimum(wins[earlier], -column, out=wins[earlier])
                np.minimum(wins[later], column, out=wins[later])
        own: Floats = wins.take(labels * len(labels) + np.arange(len(labels)))
        return own


@dataclass(frozen=True)
class ErrorEstimate:
    error: float
    """The share of the test rows that were not classified correctly."""
    notes: tuple[str, ...]

    @property
    def words(self) -> tuple[str, str]:
        return numeral(f"{self.error:.1%}"), Message("cross-validated error")


def estimate(scheme: Classifier, data: Dataset, plane: Plane, origin: Document | None = None) -> ErrorEstimate:
    """Cross-validate. `origin` is where the points came from: its steps that leak are fitted again in each fold."""
    document = Document(data)
    if origin and any(step.leaks for step in origin.steps):
        document = append_gesture(origin, data)
        if document is not origin:
            raise SaracuraError(
                Message(
                    "A filter had already seen the class or repeated rows, and edits cannot be made again after it "
                    "in each fold, so there is no fair estimate."
                )
            )
    folds = min(FOLDS, len(data.drop_unlabelled()))
    if folds < 2:
        raise SaracuraError(Message("Cross-validation needs at least two points."))
    result = cross_validate(scheme, document.apply(plane), folds)
    metrics = result.scored.summary
    missed = metrics["incorrect"] + metrics["unclassified"]
    return ErrorEstimate(
        missed / (metrics["total"] or np.nan), (Message("{folds} folds, seed 1.", folds=folds), *result.notes)
    )
