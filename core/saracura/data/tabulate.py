"""Results as small tables, so that one view shows them all and one writer exports them all."""

from collections.abc import Iterable, Mapping
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike

from saracura.data.attribute import Attribute, Kind
from saracura.data.dataset import Dataset
from saracura.runtime.arrays import Array, Bools
from saracura.runtime.phrases import NO, YES

Heading = TypeVar("Heading", bound=str)


def tabulate(columns: Mapping[Heading, ArrayLike], name: str = "table") -> Dataset:
    """A table with no class. Columns of numbers are numeric, and any others are strings."""
    kinds = [Kind.NUMERIC if np.asarray(values).dtype.kind in "biuf" else Kind.STRING for values in columns.values()]
    # By way of an array of strings, a message would lose its arguments.
    copies = (
        np.array(values, float if kind is Kind.NUMERIC else object)
        for values, kind in zip(columns.values(), kinds, strict=True)
    )
    return Dataset.build(map(Attribute, columns, kinds), copies, name=name).with_class(None)


def yes_or_no(mask: Bools) -> Array:
    """A column that says in words where a mask is true."""
    return np.array([NO, YES], object).take(mask.astype(int))


def distinct_names(names: Iterable[str], form: str = "{} ({})") -> list[str]:
    """The names, with a number after each one that has come before. A numbered name is never one of those given."""
    names = list(names)
    if len(given := set(names)) == len(names):
        return names
    result: dict[str, None] = {}
    repeats: dict[str, int] = {}
    for name in names:
        unused = name
        while unused in result or (unused != name and unused in given):
            repeats[name] = repeats.get(name, 1) + 1
            unused = form.format(name, repeats[name])
        result[unused] = None
    return list(result)
