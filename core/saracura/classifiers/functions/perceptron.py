"""Rosenblatt (1958), "The perceptron: a probabilistic model for information storage and organization in the brain"."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from saracura.classifiers.shared.encoding import Encoding
from saracura.classifiers.shared.sklearn_support import silence_warnings, to_sklearn_seed, training_rows
from saracura.data import Dataset
from saracura.models.weights import WeightedModel, Weights
from saracura.runtime.arrays import Floats, Ints
from saracura.runtime.messages import Message
from saracura.runtime.numbers import format_rounded
from saracura.runtime.stored import stored
from saracura.schemes import Classifier, Handles, Model, Option
from saracura.text.layout import format_table


@dataclass(frozen=True)
class Perceptron(Classifier):
    """Find a straight boundary by nudging it towards each row that it gets wrong.

    If a straight boundary can part two classes, it finds one, but only one of many: another seed finds another,
    whereas SMO finds that of the widest margin. If none can, it never settles. With more than two classes, each gets a
    boundary against all the others. Missing values are filled in, labels become zeros and ones, and the attributes are
    standardized. It is trained by scikit-learn.
    """

    group = "functions"
    handles = Handles.ANY_INPUT | Handles.FINITE_ONLY | Handles.NOMINAL_CLASS

    passes: Annotated[
        int,
        Option(
            "How many times to go through the rows.",
            "-I",
            low=1,
            high=1e9,
            limit=1e6,
            slider=(1, 1000),
            logarithmic=True,
        ),
    ] = 100
    seed: Annotated[int, Option("Decides the order of the rows in each pass.", flag="-S", slider=(1, 50))] = 1

    def _fit(self, data: Dataset) -> Model:
        from sklearn import linear_model

        encoding, x, y, weights = training_rows(data, "standardize")
        if len(present := np.unique(y)) == 1 or not x.shape[1]:
            commonest = np.bincount(y, weights).argmax(0, keepdims=True)
            return PerceptronModel(data.header, encoding, commonest, np.zeros((1, x.shape[1])), np.zeros(1))
        learner = linear_model.Perceptron(max_iter=self.passes, tol=None, random_state=to_sklearn_seed(self.seed))
        with silence_warnings():
            learner.fit(x, y, sample_weight=weights)
        return PerceptronModel(data.header, encoding, present, learner.coef_, learner.intercept_)


@stored("model.perceptron")
@dataclass(frozen=True, eq=False)
class PerceptronModel(WeightedModel):
    encoding: Encoding
    labels: Ints
    """The classes that the model can predict."""
    coefficients: Floats
    """(n_labels, n_features) or, if there are two labels, one row for the second."""
    constants: Floats

    def scores(self, data: Dataset) -> Floats:
        sums = self.encoding.transform(data) @ self.coefficients.T + self.constants
        winners = (sums[:, 0] > 0).astype(np.int64) if len(self.labels) == 2 else sums.argmax(axis=1)
        scores = np.zeros((len(data), len(self.class_attribute.labels)))
        scores[np.arange(len(data)), self.labels[winners]] = 1
        return scores

    def weights(self) -> Weights:
        labels = self.labels.tolist()
        sides = ((labels[0], labels[1]),) if len(labels) == 2 else tuple((None, label) for label in labels)
        return Weights(Message("Weight of the standardized attribute"), self.encoding.names, self.coefficients, sides)

    def describe(self) -> str:
        heads = [self.class_attribute.labels[label] for _, label in self.weights().sides]
        values = np.vstack((self.coefficients.T, self.constants)).tolist()
        lines = [
            (name, *(format_rounded(value, 4) for value in line))
            for name, line in zip((*self.encoding.names, "Constant"), values, strict=True)
        ]
        table = format_table([("Attribute", *heads), *lines])
        return (
            f"Perceptron\n\nWeights of the standardized attributes.\nA sum above 0 speaks for the class.\n\n{table}\n"
        )
