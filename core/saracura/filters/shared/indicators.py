"""Attributes of 0 and 1 that stand for labels."""

from typing import Annotated, TypeAlias

import numpy as np

from saracura.data import MISSING, Attribute
from saracura.runtime.arrays import Array, Bools, Ints, frozen
from saracura.schemes import Option

AsNominal: TypeAlias = Annotated[
    bool, Option("Give the new attributes the labels f and t in place of 0 and 1.", flag="-N", label="Keep nominal")
]
SplitPairs: TypeAlias = Annotated[
    bool, Option("Make an attribute for each label even where there are only two.", flag="-A", label="Split pairs too")
]


def make_binary_attribute(name: str, nominal: bool) -> Attribute:
    return Attribute.nominal(name, "ft") if nominal else Attribute(name)


def make_indicators(attributes: tuple[Attribute, ...], truths: Bools, codes: Ints) -> Array:
    """Zeros and ones, (n_attributes, n_rows), for attributes of one kind. They are missing where the old code is."""
    if not attributes:
        return truths
    flags = truths.astype(attributes[0].dtype)
    flags[:, np.flatnonzero(codes == MISSING)] = attributes[0].missing_value
    return frozen(flags)
