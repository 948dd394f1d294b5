"""The order of rows by one attribute."""

from dataclasses import replace

import numpy as np

from saracura.data.dataset import Dataset
from saracura.runtime.arrays import Array, Ints, frozen


def sort_order(data: Dataset, j: int, descending: bool = False) -> Ints:
    """The stable order of the rows by one attribute: labels as declared, texts regardless of case, missing last."""
    key: Array
    if data.attributes[j].is_string:
        texts = np.array([(text or "").casefold() for text in data.column(j).tolist()], np.dtypes.StringDType())
        key = np.where(data.missing(j), np.nan, np.unique(texts, return_inverse=True)[1])
    else:
        key = data.numbers(j)
    return np.argsort(-key if descending else key, kind="stable")


def group_numbers(data: Dataset, name: str) -> Ints:
    """Each row's group, numbered from 0. A row whose value is missing is a group of its own."""
    j = data.index(name)
    missing = data.missing(j)
    numbers = np.empty(len(data), np.int64)
    values, numbers[~missing] = np.unique(data.column(j)[~missing], return_inverse=True)
    numbers[missing] = len(values) + np.arange(missing.sum())
    return numbers


def look_up_by_row(values: Array, earlier: Dataset, later: Dataset, missing: Array) -> Array:
    """Values for the rows of `earlier`, put in order for those of a later version. A new row gets its own `missing`."""
    if later.row_numbers is earlier.row_numbers:
        return values
    indices = np.full(max(earlier.row_numbers.max(initial=0), later.row_numbers.max(initial=0)) + 1, -1)
    indices[earlier.row_numbers] = np.arange(len(earlier))
    found = indices[later.row_numbers]
    return np.where(found < 0, missing, values[found] if len(values) else missing)


def with_groups_and_times(later: Dataset, earlier: Dataset) -> Dataset:
    """A later version of a table, with any groups and times that its rows had in an earlier one."""
    if earlier.groups is not None:
        alone = earlier.groups.max(initial=0) + 1 + np.arange(len(later))
        later = replace(later, groups=frozen(look_up_by_row(earlier.groups, earlier, later, alone)))
    if earlier.times is not None:
        later = replace(later, times=frozen(look_up_by_row(earlier.times, earlier, later, np.full(len(later), np.nan))))
    return later
