"""John and Langley (1995), "Estimating continuous distributions in Bayesian classifiers", with normal curves.

Weka departs from the paper in rounding each number to its attribute's precision, and in taking the probability of
that small interval where the paper takes the density.
"""

from dataclasses import dataclass
from itertools import pairwise
from typing import ClassVar

import numpy as np

from saracura.classifiers.bayes.estimators import Estimators, fit_estimators, list_sizes
from saracura.classifiers.bayes.posteriors import compute_posteriors
from saracura.classifiers.bayes.precision import DistinctValues
from saracura.classifiers.bayes.text import format_naive_bayes
from saracura.data import Dataset
from saracura.data.matrix import FeatureColumns
from saracura.runtime.arrays import Floats, Ints
from saracura.runtime.stored import require, stored
from saracura.schemes import Classifier, Handles, Model, Trainer

FEW_ROWS = 2000


@dataclass(frozen=True)
class NaiveBayes(Classifier):
    """Weigh the evidence of each attribute separately, and combine it by Bayes' rule.

    It is called naive because it takes the attributes to be independent within each class. That is seldom true, yet
    it often predicts well, and it needs few rows. Labels are counted, starting from 1 so that none is impossible;
    numbers are taken to follow a bell curve in each class. Missing values are left out.
    """

    group = "bayes"
    handles = Handles.ANY_INPUT | Handles.FINITE_ONLY | Handles.SPARSE | Handles.NOMINAL_CLASS
    weka_ignored: ClassVar = {"-O": False}

    def _fit(self, data: Dataset) -> Model:
        return _make_trainer(data)(np.arange(len(data)))

    def _trainer(self, data: Dataset) -> Trainer:
        # In a small table classes can tie exactly, so each fold is summed in its own order, as in Weka.
        return super()._trainer(data) if len(data) <= FEW_ROWS else _make_trainer(data)


def _make_trainer(data: Dataset) -> Trainer:
    """Sort the rows by class and the values of each attribute, once. A fold then gives the other rows no weight."""
    n_classes = len(data.class_attribute.labels)
    order = np.argsort(data.target.astype(np.min_scalar_type(-n_classes)), kind="stable")
    columns, header, weights = FeatureColumns.of(data.take(order), finite=False), data.header, data.weights[order]
    edges = np.searchsorted(data.target[order], np.arange(n_classes + 1))
    sizes = list_sizes(header)
    blocks = DistinctValues.in_blocks(columns, np.flatnonzero(sizes < 0))

    def train(rows: Ints) -> Model:
        is_chosen = np.zeros(len(order), np.bool_)
        is_chosen[rows] = True
        left_out, chosen_weights = np.flatnonzero(~(is_chosen := is_chosen[order])), weights * is_chosen
        counts = 1 + np.array([chosen_weights[start:end].sum() for start, end in pairwise(edges)])
        precisions = np.concatenate([block.find_precisions(left_out) for block in blocks])
        estimators = fit_estimators(sizes, columns, edges, chosen_weights, precisions, len(order) <= FEW_ROWS)
        return NaiveBayesModel(header, counts / counts.sum(), *estimators)

    return train


@stored("model.naive_bayes")
@dataclass(frozen=True, eq=False)
class NaiveBayesModel(Model):
    """The priors, and the arrays of `Estimators`."""

    priors: Floats
    label_counts: Floats
    label_totals: Floats
    means: Floats
    deviations: Floats
    weight_sums: Floats
    precisions: Floats

    @property
    def estimators(self) -> Estimators:
        return Estimators(*(np.array(getattr(self, name), np.float64, order="C") for name in Estimators._fields))

    def validate(self) -> None:
        expected = Estimators.zeros(list_sizes(self.header), len(self.priors))
        require(
            self.priors.shape == (len(self.class_attribute.labels),),
            *(ours.shape == theirs.shape for ours, theirs in zip(self.estimators, expected, strict=True)),
        )

    def scores(self, data: Dataset) -> Floats:
        return compute_posteriors(self.priors, self.estimators, self.header, FeatureColumns.of(data))

    def describe(self) -> str:
        return format_naive_bayes(self.header, self.priors, self.estimators)
