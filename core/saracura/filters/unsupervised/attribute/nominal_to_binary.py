"""One-hot encoding of nominal attributes."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from saracura.data import MISSING, Attribute, Dataset, SparseColumn
from saracura.data.dataset import Column
from saracura.data.limits import check_dense_size
from saracura.filters.shared.common import ATTRIBUTE_WEIGHTS, Attributes, Invert, pick_attributes
from saracura.filters.shared.indicators import AsNominal, SplitPairs, make_binary_attribute, make_indicators
from saracura.filters.shared.recoding import Recoder, recode
from saracura.history import Applied
from saracura.runtime.arrays import Array
from saracura.runtime.stored import stored
from saracura.schemes import Filter

# Past both of these, an attribute's indicators are nearly all zeros and worth keeping sparse.
MANY_LABELS = 32
MANY_CELLS = 4_000_000


@stored("recoder.one_hot")
@dataclass(frozen=True, eq=False)
class Indicators(Recoder):
    """One attribute for each label from `first` on: 1 in the rows that have it."""

    first: int = 0

    def convert(self, values: Array) -> Iterable[Array]:
        return make_indicators(
            self.attributes,
            values == np.arange(self.first, self.first + len(self.attributes), dtype=np.int32)[:, None],
            values,
        )

    def columns(self, column: Column) -> Iterable[Column]:
        count = len(self.attributes)
        if isinstance(column, SparseColumn) or count < MANY_LABELS or count * len(column) < MANY_CELLS:
            return super().columns(column)
        return self._sparse(column)

    def _sparse(self, codes: Array) -> Iterator[SparseColumn]:
        order = np.argsort(codes, kind="stable").astype(np.int32)
        missing, *groups = np.split(order, np.searchsorted(codes[order], np.arange(len(self.attributes))))
        check_dense_size(len(missing), len(self.attributes))
        for attribute, group in zip(self.attributes, groups, strict=True):
            rows = np.sort(np.concatenate((group, missing)))
            values = np.where(codes[rows] == MISSING, attribute.missing_value, 1).astype(attribute.dtype)
            yield SparseColumn(len(codes), rows, values)


@dataclass(frozen=True)
class NominalToBinary(Filter):
    """Turn each nominal attribute into attributes of 0 and 1, one for each label.

    An attribute with two labels becomes a single one, which is 1 for the second label. The class is left alone.
    """

    group = "unsupervised attribute"
    weka_ignored = ATTRIBUTE_WEIGHTS

    attributes: Attributes = "first-last"
    invert: Invert = False
    as_nominal: AsNominal = False
    split_pairs: SplitPairs = False

    def _fit(self, data: Dataset) -> Applied:
        # Codes that only name the rows would become a column each, so they must be asked for.
        listed = (
            data.inputs
            if self.attributes == "first-last" and not self.invert
            else pick_attributes(data, self.attributes, self.invert)
        )
        nominal = [j for j in listed if data.attributes[j].is_nominal]
        return recode(data, filter(None, (self._indicators(j, data.attributes[j]) for j in nominal)))

    def _indicators(self, j: int, old: Attribute) -> Indicators | None:
        names = [f"{old.name}={label}" for label in old.labels]
        if len(names) > 2 or self.split_pairs:
            return Indicators(j, tuple(make_binary_attribute(name, self.as_nominal) for name in names))
        return None if self.as_nominal else Indicators(j, (Attribute(names[1] if names[1:] else old.name),), first=1)
