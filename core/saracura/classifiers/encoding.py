"""A table as a matrix of numbers with no gaps, for learners that can take nothing else."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from saracura.data import Dataset, Transform
from saracura.data.blocks import MOST_CELLS, need_matrix_room
from saracura.filters.nominal_to_binary import NominalToBinary
from saracura.filters.normalize import Normalize
from saracura.filters.replace_missing_values import ReplaceMissingValues
from saracura.filters.standardize import Standardize
from saracura.runtime.arrays import Floats
from saracura.runtime.errors import SaracuraError
from saracura.schemes import Filter
from saracura.schemes.handles import need_finite

Scaling: TypeAlias = Literal["normalize", "standardize", "none"]

FILTERS: dict[Scaling, tuple[Filter, ...]] = {
    "normalize": (ReplaceMissingValues(), NominalToBinary(), Normalize()),
    "standardize": (ReplaceMissingValues(), NominalToBinary(), Standardize()),
    "none": (ReplaceMissingValues(), NominalToBinary()),
}


@dataclass(frozen=True, eq=False)
class Encoding:
    """The fitted filters that make the matrix, and the names of its columns."""

    transforms: tuple[Transform, ...]
    names: tuple[str, ...]

    def matrix(self, data: Dataset) -> Floats:
        """New rows as numbers, laid out as `encode` does."""
        for transform in self.transforms:
            data = transform.apply(data)
        return _inputs(data)


def encode(data: Dataset, scaling: Scaling = "normalize") -> tuple[Encoding, Floats]:
    """Fill the gaps, turn labels into zeros and ones, and scale, as Weka does before SMO.

    The matrix is fresh, has a line for each row, and is stored column by column: its `.T` is contiguous.
    """
    return encode_with(data, *FILTERS[scaling])


def encode_with(data: Dataset, *filters: Filter) -> tuple[Encoding, Floats]:
    """`encode` by other filters, which must keep the rows. A label that they leave becomes its position."""
    transforms = []
    for each in filters:
        applied = each.fit(data)
        data = applied.data
        transforms += [applied.transform] if applied.transform else []
    return Encoding(tuple(transforms), tuple(data.attributes[j].name for j in data.inputs)), _inputs(data)


def _inputs(data: Dataset) -> Floats:
    if len(data) * len(data.inputs) > MOST_CELLS:
        raise SaracuraError(
            f"With a column for each label, the {len(data):,} rows have {len(data.inputs):,} columns, which is over "
            f"the limit of {MOST_CELLS:,} cells. Remove the attributes that have very many labels."
        )
    return finite_inputs(data).T


def finite_inputs(data: Dataset) -> Floats:
    """The inputs, with a line for each. New rows have passed no scheme's check, so an infinity is refused here."""
    need_matrix_room(data)
    columns = data.by_attribute(data.inputs)
    if np.isinf(columns).any():
        need_finite("The model", data, data.inputs)
    return columns
