"""Correlation-based feature selection: Hall, "Correlation-based feature selection for machine learning" (1999)."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Annotated, ClassVar

import numpy as np

from saracura.data import Dataset
from saracura.data.limits import check_feature_matrix_size
from saracura.runtime.arrays import Bools, Floats, Ints
from saracura.schemes import Option
from saracura.schemes.families.selection import SubsetEvaluator, SubsetScorer
from saracura.selection.shared.entropy import CodedAttributes, Entropies, MissingApart, class_cuts
from saracura.selection.shared.pearson import StandardizedColumns


@dataclass(frozen=True)
class CfsSubsetEval(SubsetEvaluator):
    """Favour sets of attributes that go with the class, but not with each other.

    With a nominal class, numeric attributes are first cut where they part the classes.
    """

    weka_ignored: ClassVar = {"-P": True, "-E": True, "-Z": False, "-D": False}

    missing_apart: MissingApart = False
    locally_predictive: Annotated[
        bool,
        Option(
            "After the search, add each attribute that is closer to the class than to any selected one.",
            flag="-L",
            label="Add locally predictive attributes",
        ),
    ] = True

    def check(self, data: Dataset) -> None:
        super().check(data)
        check_feature_matrix_size(data)

    def _make_scorer(self, data: Dataset) -> SubsetScorer:
        data = data.drop_unlabelled()
        return self._by_entropy(data) if data.class_attribute.is_nominal else self._by_pearson(data)

    def _by_entropy(self, data: Dataset) -> SubsetScorer:
        def uncertainty(codes: Ints, size: int) -> Floats:
            return _symmetric(coded.against(codes[None], size, data.weights[None], self.missing_apart))

        coded = CodedAttributes.of_inputs(data, class_cuts(data))
        relevance = uncertainty(data.target, len(data.class_attribute.labels))
        return _Cfs(
            relevance,
            lambda j: uncertainty(coded.codes[j], int(coded.sizes[j])),
            np.ones(len(relevance)),
            self.locally_predictive,
        )

    def _by_pearson(self, data: Dataset) -> SubsetScorer:
        columns = StandardizedColumns.of(data, data.inputs, self.missing_apart)
        relevance = np.abs(columns.correlations(StandardizedColumns.of(data, [data.class_position])[0]))
        spreads = np.ones(len(relevance))
        spreads[columns.is_numeric] = np.where(columns.deviations > 0, columns.deviations, 1)
        spreads[~columns.is_numeric] = [np.sqrt(each.shares @ each.deviations**2) or 1 for each in columns.labels]
        return _Cfs(
            relevance,
            lambda j: np.abs(columns.correlations(columns[j], jointly=True)),
            spreads,
            self.locally_predictive,
        )


class _Cfs(SubsetScorer):
    """The merit is the correlation of the class with the sum of the subset's attributes."""

    def __init__(self, relevance: Floats, between: Callable[[int], Floats], spreads: Floats, complete: bool) -> None:
        self._relevance, self._spreads, self._complete = _single(relevance), spreads, complete
        self._between = between
        # Only attributes that have been in a subset need their correlations, so a forward search needs no square
        # matrix.
        self._redundancy = cache(self._correlations_with)

    def merit(self, subset: Bools) -> float:
        gain, variance, _ = self._sums(subset)
        return gain / np.sqrt(variance) if subset.any() else 0.0

    def neighbours(self, subset: Bools, changes: Ints) -> Floats:
        if not subset.any():
            return self._relevance[changes]
        if subset.sum() == 1 and subset[changes].any():
            return super().neighbours(subset, changes)
        gain, variance, overlaps = self._sums(subset)
        spreads = np.where(subset, -self._spreads, self._spreads)[changes]
        variances = variance + spreads * (2 * overlaps[changes] + spreads)
        return (gain + spreads * self._relevance[changes]) / np.sqrt(variances)

    def complete(self, subset: Bools) -> Bools:
        if not self._complete:
            return subset
        subset, closest = subset.copy(), np.zeros(len(subset))
        for j in np.flatnonzero(subset).tolist():
            closest = np.maximum(closest, self._redundancy(j))
        for j in np.argsort(-self._relevance, stable=True).tolist():
            if not subset[j] and closest[j] <= self._relevance[j]:
                subset[j], closest = True, np.maximum(closest, self._correlations_with(j))
        return subset

    def _sums(self, subset: Bools) -> tuple[float, float, Floats]:
        """The covariance of the subset's sum with the class, its variance, and how it goes with each attribute."""
        overlaps, spreads = np.zeros(len(subset)), self._spreads[subset]
        for j in np.flatnonzero(subset).tolist():
            overlaps += self._spreads[j] * self._redundancy(j)
        return float((spreads * self._relevance[subset]).sum()), float((spreads * overlaps[subset]).sum()), overlaps

    def _correlations_with(self, j: int) -> Floats:
        correlations = _single(self._between(j))
        # Weka takes unrelated attributes for copies of each other, which keeps constants out.
        correlations[correlations < 1e-6] = correlations[j] = 1
        return correlations


def _symmetric(bits: Entropies) -> Floats:
    return 2 * bits.shared / np.where(bits.shared > 0, bits.own + bits.other, 1)


def _single(values: Floats) -> Floats:
    """Rounded as Weka stores them, which settles ties."""
    return values.astype(np.float32).astype(np.float64)
