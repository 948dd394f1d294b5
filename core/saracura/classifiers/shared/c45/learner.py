"""The options that J48 and PART have in common, and the way that both print a leaf."""

import math
from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from saracura.classifiers.shared.c45.splits import Settings
from saracura.classifiers.shared.c45.training import PresortedData
from saracura.classifiers.shared.reweighable import Reweighable
from saracura.data import Dataset
from saracura.models.trees.tree import EPSILON, threshold_text
from saracura.runtime.arrays import Floats, Ints
from saracura.runtime.numbers import format_like_java
from saracura.schemes import Classifier, Handles, Model, Option, Trainer


@dataclass(frozen=True)
class C45Learner(Classifier, Reweighable):
    handles = Handles.ANY_INPUT | Handles.NOMINAL_CLASS

    confidence: Annotated[
        float,
        Option("The lower it is, the more is pruned.", "-C", 1e-9, 0.999999, slider=(0.001, 0.5), logarithmic=True),
    ] = 0.25
    min_leaf_size: Annotated[
        int,
        Option(
            "A test must send this many rows down two of its branches.", "-M", 0, label="Minimum rows", slider=(1, 50)
        ),
    ] = 2
    unpruned: Annotated[bool, Option("Keep all that was grown, even where it only fits noise.", "-U")] = False
    binary_splits: Annotated[
        bool, Option("Test one label against the rest, not each on a branch of its own.", "-B")
    ] = False
    mdl_correction: Annotated[
        bool,
        Option("Take from a numeric test's gain the bits that it costs to name its cut.", "-J", label="MDL correction"),
    ] = True
    cut_at_values: Annotated[
        bool,
        Option(
            "Cut numbers at a value that the data has, not halfway between two.",
            "-doNotMakeSplitPointActualValue",
            label="Cut at actual values",
        ),
    ] = True

    def words(self) -> list[str]:
        # Weka refuses -C beside -U.
        name, flag, confidence, *rest = super().words()
        return [name, *rest] if self.unpruned and self.confidence == 0.25 else [name, flag, confidence, *rest]

    def reweigher(self, data: Dataset) -> Callable[[Floats], Model]:
        training, rows = PresortedData(data), np.arange(len(data))
        return lambda weights: self._learn(training.with_weights(weights), rows)

    def _fit(self, data: Dataset) -> Model:
        return self._learn(PresortedData(data), np.arange(len(data)))

    def _trainer(self, data: Dataset) -> Trainer:
        training = PresortedData(data)
        return lambda rows: self._learn(training, rows)

    @abstractmethod
    def _learn(self, training: PresortedData, rows: Ints) -> Model: ...

    def _settings(self, training: PresortedData, n_rows: int, root: int = -1, thorough: bool = False) -> Settings:
        # Inputs with many labels are left out of the average gain, unless every input has many.
        many = 0.3 * n_rows
        if (training.arrays.n_labels >= max(many - EPSILON, 1)).all():
            many = math.inf
        return Settings(
            float(self.min_leaf_size), self.binary_splits, self.mdl_correction, self.cut_at_values, many, root, thorough
        )


def leaf_text(label: str, weight: float, errors: float) -> str:
    """`yes (3.0)`, or with errors `no (14.77/1.31)`."""
    numbers = [weight, errors] if errors > EPSILON else [weight]
    return f"{label} ({'/'.join(format_like_java(math.floor(100 * number + 0.5) / 100) for number in numbers)})"


def threshold_writer(binary_splits: bool) -> Callable[[float], str]:
    return format_like_java if binary_splits else threshold_text
