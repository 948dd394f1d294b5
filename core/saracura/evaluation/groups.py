"""Rows that belong together, such as the cells of one slide or the visits of one patient."""

import numpy as np

from saracura.data import Dataset
from saracura.runtime.arrays import Ints

IMAGE = "image"
"""The string attribute that names the picture from which a row was measured."""


def natural_group(data: Dataset) -> str:
    """The attribute by which rows are grouped unless the user says otherwise; empty if there is none."""
    j = data.positions.get(IMAGE)
    if j is None or not data.attributes[j].is_string:
        return ""
    return IMAGE if len(set(data.column(j)[:10_000].tolist())) < min(len(data), 10_000) else ""


def group_numbers(data: Dataset, name: str) -> Ints:
    """Each row's group, numbered from 0. A row whose value is missing is a group of its own."""
    j = data.index(name)
    missing = data.missing(j)
    numbers = np.empty(len(data), np.int64)
    values, numbers[~missing] = np.unique(data.column(j)[~missing], return_inverse=True)
    numbers[missing] = len(values) + np.arange(missing.sum())
    return numbers
