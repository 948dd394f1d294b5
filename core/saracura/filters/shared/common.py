"""Options that several filters have, and the attributes that they pick."""

from typing import Annotated, TypeAlias

import numpy as np

from saracura.data import Dataset
from saracura.data.ranges import select_range
from saracura.runtime.arrays import Ints
from saracura.schemes import Option

Attributes: TypeAlias = Annotated[
    str, Option("Which attributes, by number or by name: first-3,5,last.", flag="-R", editor="attributes")
]
Invert: TypeAlias = Annotated[
    bool, Option("Take the attributes that are not listed.", flag="-V", label="Invert selection")
]
IncludeClass: TypeAlias = Annotated[
    bool, Option("Treat the class like any other attribute.", flag="-unset-class-temporarily", label="Class too")
]
Seed: TypeAlias = Annotated[int, Option("The same seed gives the same random draws.", flag="-S")]

# Attributes have no weights here, so there is none to share out.
ATTRIBUTE_WEIGHTS = {"-spread-attribute-weight": False}


def pick_attributes(
    data: Dataset, attributes: str = "first-last", invert: bool = False, with_class: bool = False
) -> list[int]:
    """The positions of the listed attributes. The class is left out unless asked for."""
    everything = attributes == "first-last" and not invert
    listed = range(len(data.attributes)) if everything else select_range(attributes, data.positions, invert)
    skipped = None if with_class else data.class_index
    return [j for j in listed if j != skipped]


def class_groups(data: Dataset) -> list[Ints]:
    """The positions of the rows of each class, in the order of the labels. Rows with no class are in none."""
    order = np.argsort(data.target, kind="stable")
    return np.split(order, np.searchsorted(data.target[order], np.arange(len(data.class_attribute.labels))))[1:]
