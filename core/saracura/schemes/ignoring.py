"""Leaving attributes out of a clustering or a search for outliers."""

from typing import Annotated, TypeAlias

import numpy as np

from saracura.data import Dataset
from saracura.data.ranges import write_briefly
from saracura.distance.space import FeatureSpace
from saracura.runtime.arrays import Array
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message
from saracura.schemes.options import Option

IGNORE = Option(
    "Attributes to leave out, by number or by name: 1-3,age.", flag="-I", label="Ignore", editor="attributes"
)
Ignored: TypeAlias = Annotated[str, IGNORE]


def range_outside_space(space: FeatureSpace, found_on: Dataset, data: Dataset) -> str:
    """The attributes that a step on `data` must ignore to repeat a result that was found in this space, as a range.

    Raises if the cells are no longer those of `found_on`.
    """
    used = set(space.header.attributes)
    if not (
        used <= {data.attributes[j] for j in data.inputs}
        and np.array_equal(data.weights, found_on.weights)
        and all(_is_same(*(each.column(each.index(name)) for each in (data, found_on))) for name in space.names)
    ):
        raise SaracuraError(
            Message("The data has changed since this result was found. Press Start again, or undo the change.")
        )
    return write_briefly([j for j in data.inputs if data.attributes[j] not in used], list(data.positions))


def _is_same(one: Array, other: Array) -> bool:
    return one is other or one.tobytes() == other.tobytes()
