"""Results as small tables, so that one view shows them all and one writer exports them all."""

from collections.abc import Iterable, Mapping

import numpy as np
from numpy.typing import ArrayLike

from saracura.data.attribute import Attribute, Kind
from saracura.data.dataset import Dataset


def tabulate(columns: Mapping[str, ArrayLike], name: str = "table") -> Dataset:
    """A table with no class. Columns of numbers are numeric, and any others are strings."""
    arrays = [np.asarray(values) for values in columns.values()]
    kinds = [Kind.NUMERIC if array.dtype.kind in "biuf" else Kind.STRING for array in arrays]
    copies = (
        array.astype(float if kind is Kind.NUMERIC else object) for array, kind in zip(arrays, kinds, strict=True)
    )
    return Dataset.build(map(Attribute, columns, kinds), copies, name=name).with_class(None)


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
