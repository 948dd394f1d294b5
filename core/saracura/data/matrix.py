"""A table's inputs as a feature matrix."""

from collections.abc import Iterable

import numpy as np

from saracura.data import Dataset, Kind
from saracura.data.columns import entries
from saracura.data.limits import need_matrix_room
from saracura.runtime.arrays import Bools, Floats
from saracura.runtime.errors import SaracuraError


def need_finite(name: str, data: Dataset, positions: Iterable[int]) -> None:
    for j in positions:
        if data.attributes[j].is_numeric and np.isinf(entries(data.stored[j])).any():
            row = data.row_numbers[np.isinf(data.column(j)).argmax()]
            raise SaracuraError(
                f"{name} cannot compute with an infinite value, and '{data.attributes[j].name}' has one in row "
                f"{row:,}. Correct it, or make it missing."
            )


def inputs_of_kind(data: Dataset, kind: Kind) -> Bools:
    return data.kinds[kind][np.array(data.inputs, np.intp)]


def finite_inputs(data: Dataset) -> Floats:
    """The inputs, with a line for each. New rows have passed no scheme's check, so an infinity is refused here."""
    need_matrix_room(data)
    columns = data.by_attribute(data.inputs)
    if np.isinf(columns).any():
        need_finite("The model", data, data.inputs)
    return columns
