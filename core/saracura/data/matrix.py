"""A table's inputs as a feature matrix."""

from collections.abc import Iterable

import numpy as np

from saracura.data import Dataset, Kind
from saracura.data.columns import entries
from saracura.data.limits import check_feature_matrix_size
from saracura.runtime.arrays import Bools, Floats
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message


def check_finite(name: str, data: Dataset, positions: Iterable[int]) -> None:
    for j in positions:
        if data.attributes[j].is_numeric and np.isinf(entries(data.stored[j])).any():
            row = data.row_numbers[np.isinf(data.column(j)).argmax()]
            raise SaracuraError(
                Message(
                    "{name} cannot compute with an infinite value, and '{attribute}' has one in row {row:,}. "
                    "Correct it, or make it missing.",
                    name=name,
                    attribute=data.attributes[j].name,
                    row=row,
                )
            )


def inputs_of_kind(data: Dataset, kind: Kind) -> Bools:
    return data.kinds[kind][np.array(data.inputs, np.intp)]


def finite_features(data: Dataset) -> Floats:
    """The inputs as (n_features, n_rows). New rows have passed no scheme's check, so an infinity is refused here."""
    check_feature_matrix_size(data)
    columns = data.by_attribute(data.inputs)
    if np.isinf(columns).any():
        check_finite(Message("The model"), data, data.inputs)
    return columns
