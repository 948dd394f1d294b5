"""A table as a matrix of numbers with no gaps, for learners that can take nothing else."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from saracura.data import Dataset
from saracura.data.limits import need_room
from saracura.data.matrix import finite_inputs
from saracura.filters.unsupervised.attribute.nominal_to_binary import NominalToBinary
from saracura.filters.unsupervised.attribute.normalize import Normalize
from saracura.filters.unsupervised.attribute.replace_missing_values import ReplaceMissingValues
from saracura.filters.unsupervised.attribute.standardize import Standardize
from saracura.history import Transform
from saracura.runtime.arrays import Floats
from saracura.runtime.errors import SaracuraError
from saracura.runtime.stored import stored
from saracura.schemes import Filter

Scaling: TypeAlias = Literal["normalize", "standardize", "none"]

FILTERS: dict[Scaling, tuple[Filter, ...]] = {
    "normalize": (ReplaceMissingValues(), NominalToBinary(), Normalize()),
    "standardize": (ReplaceMissingValues(), NominalToBinary(), Standardize()),
    "none": (ReplaceMissingValues(), NominalToBinary()),
}


@stored("encoding")
@dataclass(frozen=True, eq=False)
class Encoding:
    """The fitted filters that make the matrix, and the names of its columns."""

    transforms: tuple[Transform, ...]
    names: tuple[str, ...]

    def matrix(self, data: Dataset) -> Floats:
        """New rows as numbers, laid out as `encode` does."""
        for transform in self.transforms:
            data = transform.apply(data)
        return finite_inputs(data).T


def encode(data: Dataset, scaling: Scaling = "normalize") -> tuple[Encoding, Floats]:
    """Fill the gaps, turn labels into zeros and ones, and scale, as Weka does before SMO.

    The matrix is fresh, has a line for each row, and is stored column by column: its `.T` is contiguous.
    """
    filters = FILTERS[scaling]
    if any(each.is_nominal and not each.labels for each in data.attributes):
        # With no commonest label to fill its gaps, such an attribute can be filled only once it is a number.
        filters += (ReplaceMissingValues(),)
    return encode_with(data, *filters)


def encode_with(data: Dataset, *filters: Filter) -> tuple[Encoding, Floats]:
    """`encode` by other filters, which must keep the rows. A label that they leave becomes its position."""
    encoding, data = fit_encoding(data, *filters)
    return encoding, finite_inputs(data).T


def fit_encoding(data: Dataset, *filters: Filter) -> tuple[Encoding, Dataset]:
    """`encode_with`, for a learner that lays the filtered table out in its own way."""
    transforms = []
    for each in filters:
        applied = each.fit(data)
        data = applied.data
        transforms += [applied.transform] if applied.transform else []
    need_room(len(data), len(data.inputs), "Take a sample, or remove attributes that have very many labels.")
    return Encoding(tuple(transforms), tuple(data.attributes[j].name for j in data.inputs)), data


def need_finite_spreads(scheme: str, names: Sequence[str], spreads: Floats) -> None:
    """Refuse numbers whose squares have overflowed."""
    if len(places := np.flatnonzero(~np.isfinite(spreads))):
        raise SaracuraError(f"The values of '{names[places[0]]}' are too large for {scheme}. Normalize them first.")
