"""Balancing the classes by weight."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from saracura.data import MISSING, Dataset
from saracura.data.columns import label_weights
from saracura.filters.unsupervised.attribute.discretize import MAX_BINS, Discretize
from saracura.history import Applied
from saracura.schemes import Filter, Handles, Option


@dataclass(frozen=True)
class ClassBalancer(Filter):
    """Reweight the rows so that every class has the same total weight.

    No row is dropped or repeated. Rows with no class keep their weight, where Weka counts them with the first class.
    """

    group = "supervised instance"
    handles = Handles.ANY_INPUT | Handles.ANY_CLASS

    intervals: Annotated[
        int,
        Option("A numeric class is balanced over this many equal ranges.", flag="-num-intervals", low=1, high=MAX_BINS),
    ] = 10

    @property
    def leaks(self) -> bool:
        return True

    def _fit(self, data: Dataset) -> Applied:
        classes = Discretize(bins=self.intervals, include_class=True).apply(data.select([data.class_position]))
        totals, codes = label_weights(classes, 0), classes.target
        rows = (codes != MISSING) & (data.weights > 0)
        weights = data.weights.copy()
        # As in Weka, a label that no row has takes its share of the weight too.
        weights[rows] = totals.sum() / np.maximum(len(totals), 1) * weights[rows] / totals[codes[rows]]
        return Applied(data.with_weights(weights))
