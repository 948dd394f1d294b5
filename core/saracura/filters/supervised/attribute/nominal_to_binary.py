"""Indicator attributes in the order of the class mean, as in Breiman, Friedman, Olshen and Stone, CART (1984)."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from saracura.data import MISSING, Dataset
from saracura.filters.shared.common import ATTRIBUTE_WEIGHTS
from saracura.filters.shared.indicators import AsNominal, SplitPairs, make_binary_attribute, make_indicators
from saracura.filters.shared.recoding import Recoder, recode
from saracura.filters.unsupervised.attribute.nominal_to_binary import NominalToBinary
from saracura.history import Applied
from saracura.runtime.arrays import Array, Ints
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message
from saracura.runtime.stored import stored
from saracura.schemes import Filter, Handles

# Each name on a ladder lists all the later labels, so their length grows with the square of this.
MAX_ORDERED_LABELS = 10_000


@stored("recoder.cumulative")
@dataclass(frozen=True, eq=False)
class CumulativeIndicators(Recoder):
    """The k-th attribute is 1 in the rows whose label has a rank above k."""

    ranks: Ints

    def convert(self, values: Array) -> Iterable[Array]:
        ranks = np.append(self.ranks, 0)[values]
        return make_indicators(self.attributes, ranks > np.arange(len(self.attributes))[:, None], values)


@dataclass(frozen=True)
class SupervisedNominalToBinary(Filter):
    """Turn each nominal attribute into attributes of 0 and 1 that follow a numeric class.

    The labels are put in order of their class mean, and each new attribute stands for "this label or a later one".
    With a nominal class there is simply one attribute for each label.
    """

    name = "supervised.NominalToBinary"
    group = "supervised attribute"
    handles = Handles.ANY_INPUT | Handles.ANY_CLASS
    weka_ignored = ATTRIBUTE_WEIGHTS

    as_nominal: AsNominal = False
    split_pairs: SplitPairs = False

    @property
    def leaks(self) -> bool:
        return True

    def _fit(self, data: Dataset) -> Applied:
        if data.class_attribute.is_nominal:
            return NominalToBinary(as_nominal=self.as_nominal, split_pairs=self.split_pairs).fit_transform(data)
        return recode(data, (self._make_indicators(data, j) for j in data.inputs if data.attributes[j].is_nominal))

    def _make_indicators(self, data: Dataset, j: int) -> CumulativeIndicators:
        old, order = data.attributes[j], _by_class_mean(data, j)
        if len(order) > MAX_ORDERED_LABELS:
            raise SaracuraError(
                Message(
                    "{name} takes at most {limit:,} labels, and '{old}' has {labels:,}. If it only names the rows, "
                    "remove it.",
                    name=self.name,
                    limit=MAX_ORDERED_LABELS,
                    old=old.name,
                    labels=len(order),
                )
            )
        labels = [old.labels[code] for code in order.tolist()]
        names = (f"{old.name}={','.join(labels[k:])}" for k in range(1, len(labels)))
        return CumulativeIndicators(
            j, tuple(make_binary_attribute(name, self.as_nominal) for name in names), np.argsort(order)
        )


def _by_class_mean(data: Dataset, j: int) -> Ints:
    """The labels in order of rising class mean. One that no row has takes the mean of all."""
    codes, target, size = data.column(j), data.target, len(data.attributes[j].labels)
    rows = (codes != MISSING) & ~np.isnan(target)
    weights = np.bincount(codes[rows], data.weights[rows], size)
    sums = np.bincount(codes[rows], (data.weights * target)[rows], size)
    overall = sums.sum() / weights.sum() if weights.any() else 0.0
    return np.argsort(np.divide(sums, weights, out=np.full(size, overall), where=weights > 0), kind="stable")
