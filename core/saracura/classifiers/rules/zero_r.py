"""ZeroR, the baseline."""

from dataclasses import dataclass

import numpy as np

from saracura.data import Dataset, Kind
from saracura.runtime.arrays import Array, Floats
from saracura.runtime.numbers import format_like_java
from saracura.runtime.stored import stored
from saracura.schemes import Classifier, Handles, Model, Trainer
from saracura.text.dates import format_date


@stored("model.zero_r")
@dataclass(frozen=True, eq=False)
class ZeroRModel(Model):
    prediction: Floats

    def scores(self, data: Dataset) -> Floats:
        return np.tile(self.prediction, (len(data), 1))

    def required_attributes(self) -> set[str]:
        return set()

    def describe(self) -> str:
        labels = self.class_attribute.labels
        number = format_date if self.class_attribute.kind is Kind.DATE else format_like_java
        value = labels[self.prediction.argmax()] if labels else number(self.prediction[0])
        return f"ZeroR predicts class value: {value}"


@dataclass(frozen=True)
class ZeroR(Classifier):
    """Always predict the commonest class, or the mean of a numeric one.

    It looks at no attribute, so it is the baseline: a classifier that does no better has learned nothing.
    """

    group = "rules"
    handles = Handles.ANY_INPUT | Handles.ANY_CLASS

    def _fit(self, data: Dataset) -> ZeroRModel:
        return _baseline(data.header, data.target, data.weights)

    def _trainer(self, data: Dataset) -> Trainer:
        target = data.target
        return lambda rows: _baseline(data.header, target[rows], data.weights[rows])


def _baseline(header: Dataset, target: Array, weights: Floats) -> ZeroRModel:
    # Running sums add in the order of the rows, as Weka does; its text shows the mean to the last digit.
    total = weights.cumsum()[-1]
    if classes := len(header.class_attribute.labels):
        counts = np.ones(classes)
        np.add.at(counts, target, weights)
        return ZeroRModel(header, counts / counts.cumsum()[-1])
    return ZeroRModel(header, np.array([(target * weights).cumsum()[-1] / total if total else 0.0]))
