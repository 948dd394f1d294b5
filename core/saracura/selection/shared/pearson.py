"""Pearson's correlation, extended to labels as in Hall, "Correlation-based feature selection for discrete and numeric
class machine learning" (2000): each label is a column of zeros and ones, and counts as much as it is common.

Missing values are first replaced by the mean or the most common label.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from saracura.data import MISSING, Dataset
from saracura.data.columns import label_weights
from saracura.runtime.arrays import Bools, Floats, Ints

# Up to this many, a product with each label's zeros and ones is quicker than adding up cell by cell.
FEW_LABELS = 16


@dataclass(frozen=True)
class Labels:
    """A nominal attribute with no missing values, and the share of the weight that each label has."""

    codes: Ints
    shares: Floats

    @classmethod
    def of(cls, data: Dataset, j: int, missing_apart: bool) -> "Labels":
        counts, codes = label_weights(data, j), data.column(j)
        codes = np.where(codes == MISSING, len(counts) if missing_apart or not len(counts) else counts.argmax(), codes)
        return cls(codes, np.bincount(codes, data.weights) / data.weights.sum())

    @cached_property
    def deviations(self) -> Floats:
        return np.sqrt(np.maximum(self.shares * (1 - self.shares), 0))

    @cached_property
    def scales(self) -> Floats:
        """One over each label's deviation; 0 for a constant."""
        return 1 / np.where(self.deviations > 1e-7, self.deviations, np.inf)

    @cached_property
    def factors(self) -> Floats:
        """What turns a label's covariance into its part of the correlation."""
        return self.shares * self.scales


@dataclass(frozen=True)
class StandardizedColumns:
    """Some attributes, ready to be correlated. Numeric ones are standard scores, (n_numeric, n_rows)."""

    is_numeric: Bools
    scores: Floats
    deviations: Floats
    labels: list[Labels]
    weights: Floats
    """The rows' weights, which add up to 1."""

    @classmethod
    def of(cls, data: Dataset, positions: Sequence[int], missing_apart: bool = False) -> "StandardizedColumns":
        is_numeric = np.array([data.attributes[j].is_numeric for j in positions])
        weights = data.weights / data.weights.sum()
        scores, deviations = _standardize(data.by_attribute(np.array(positions)[is_numeric].tolist()), weights)
        labels = [Labels.of(data, j, missing_apart) for j in np.array(positions)[~is_numeric].tolist()]
        return cls(is_numeric, scores, deviations, labels, weights)

    def __getitem__(self, i: int) -> Floats | Labels:
        before = int(self.is_numeric[:i].sum())
        return self.scores[before] if self.is_numeric[i] else self.labels[i - before]

    def correlations(self, other: Floats | Labels, jointly: bool = False) -> Floats:
        """The correlation of each attribute with another. Only that of two numeric attributes has a sign.

        A pair of labels counts as much as the product of their shares or, `jointly`, as its own share.
        """
        result = np.empty(len(self.is_numeric))
        if isinstance(other, Labels):
            result[self.is_numeric] = self._mixed(other, self.scores)
            result[~self.is_numeric] = [self._nominal(each, other, jointly) for each in self.labels]
        else:
            result[self.is_numeric] = np.einsum("ji,i->j", self.scores, other * self.weights)
            result[~self.is_numeric] = [self._mixed(each, other[None])[0] for each in self.labels]
        return result

    def _mixed(self, labels: Labels, scores: Floats) -> Floats:
        size = len(labels.shares)
        if size <= FEW_LABELS:
            covariances = np.einsum("ji,ki->jk", scores, (labels.codes == np.arange(size)[:, None]) * self.weights)
        else:
            cells = (labels.codes + size * np.arange(len(scores))[:, None]).ravel()
            covariances = np.bincount(cells, (scores * self.weights).ravel(), size * len(scores)).reshape(-1, size)
        return (np.abs(covariances) * labels.factors).sum(axis=1)  # type: ignore[no-any-return]

    def _nominal(self, one: Labels, other: Labels, jointly: bool) -> float:
        cells = one.codes.astype(np.int64) * len(other.shares) + other.codes
        if len(one.shares) * len(other.shares) <= len(cells):
            pairs = np.flatnonzero(np.bincount(cells))
            shares = np.bincount(cells, self.weights)[pairs]
        else:
            pairs, which = np.unique(cells, return_inverse=True)
            shares = np.bincount(which, self.weights)
        a, b = np.divmod(pairs, len(other.shares))
        chance = one.shares[a] * other.shares[b]
        if jointly:
            return float((shares * np.abs(shares - chance) * one.scales[a]) @ other.scales[b])
        # A pair of labels that no row has differs from chance by just the product of their shares.
        beyond = np.abs(shares - chance) - chance
        if_none = (one.factors @ one.shares) * (other.factors @ other.shares)
        return max(float(if_none + (beyond * one.factors[a]) @ other.factors[b]), 0.0)


def _standardize(values: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """Standardize the values in place, and return them with the deviations. A constant or a missing value scores 0."""
    known = np.isfinite(values) & (weights > 0)
    # Measured from one of its values, a constant is exactly zero.
    origins = values[np.arange(len(values)), known.argmax(axis=1)]
    with np.errstate(invalid="ignore"):
        values -= origins[:, None]
    if not (is_whole := known.all()):
        values[~known] = 0
    present = np.einsum("ji,i->j", known, weights)
    values -= (np.einsum("ji,i->j", values, weights) / np.where(present > 0, present, 1))[:, None]
    if not is_whole:
        values *= known
    deviations = np.sqrt(np.einsum("ji,ji,i->j", values, values, weights))
    values /= np.where(deviations > 0, deviations, 1)[:, None]
    return values, deviations
