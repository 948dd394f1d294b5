"""A table as a feature matrix with no missing values, for learners that can take nothing else."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from saracura.data import Dataset
from saracura.data.limits import check_dense_size
from saracura.data.matrix import Matrix, SparseLayout, feature_matrix, is_worth_keeping_sparse
from saracura.filters.unsupervised.attribute.nominal_to_binary import NominalToBinary
from saracura.filters.unsupervised.attribute.normalize import Normalize
from saracura.filters.unsupervised.attribute.replace_missing_values import ReplaceMissingValues
from saracura.filters.unsupervised.attribute.standardize import Standardize
from saracura.history import Transform
from saracura.runtime.arrays import Floats
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message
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

    def transform(self, data: Dataset, accept_sparse: SparseLayout | None = None) -> Matrix:
        """New rows as a feature matrix, laid out as `encode` does."""
        for transform in self.transforms:
            data = transform.apply(data)
        return feature_matrix(data, accept_sparse)


def encode(
    data: Dataset, scaling: Scaling = "normalize", accept_sparse: SparseLayout | None = None
) -> tuple[Encoding, Matrix]:
    """Impute missing values, encode labels as zeros and ones, and scale, as Weka does before SMO.

    The matrix is a `feature_matrix`.
    """
    filters = FILTERS[scaling]
    if any(each.is_nominal and not each.labels for each in data.attributes):
        # With no mode to impute, such an attribute can be filled only once it is a number.
        filters += (ReplaceMissingValues(),)
    encoding, data = fit_encoding(data, *filters, may_be_sparse=bool(accept_sparse))
    return encoding, feature_matrix(data, accept_sparse)


def fit_encoding(data: Dataset, *filters: Filter, may_be_sparse: bool = False) -> tuple[Encoding, Dataset]:
    """Fit these filters, and return them with the filtered table, for a learner that lays it out in its own way."""
    transforms = []
    for each in filters:
        applied = each.fit_transform(data)
        data = applied.data
        transforms += [applied.transform] if applied.transform else []
    if not (may_be_sparse and is_worth_keeping_sparse(data)):
        cure = Message("Take a sample, or remove attributes that have very many labels.")
        check_dense_size(len(data), len(data.inputs), cure)
    return Encoding(tuple(transforms), tuple(data.attributes[j].name for j in data.inputs)), data


def check_finite_spreads(scheme: str, names: Sequence[str], spreads: Floats) -> None:
    """Refuse numbers whose squares have overflowed."""
    if len(indices := np.flatnonzero(~np.isfinite(spreads))):
        raise SaracuraError(
            Message(
                "The values of '{name}' are too large for {scheme}. Normalize them first.",
                name=names[indices[0]],
                scheme=scheme,
            )
        )
