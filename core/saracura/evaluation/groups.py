"""Rows that belong together, such as the cells of one slide or the visits of one patient."""

import numpy as np

from saracura.data import Dataset
from saracura.data.pictures import IMAGE, names_pictures
from saracura.runtime.arrays import Ints


def natural_group(data: Dataset) -> str:
    """The attribute by which rows are grouped unless the user says otherwise; empty if there is none."""
    j = data.positions.get(IMAGE)
    if j is None or j == data.class_index:
        return ""
    attribute = data.attributes[j]
    # Weka, or a filter, may have made the files' names nominal.
    if not (attribute.is_string or (attribute.is_nominal and names_pictures(IMAGE, attribute.labels))):
        return ""
    names = data.column(j)[~data.missing(j)]
    return IMAGE if len(set(names.tolist())) < len(names) else ""


def group_numbers(data: Dataset, name: str) -> Ints:
    """Each row's group, numbered from 0. A row whose value is missing is a group of its own."""
    j = data.index(name)
    missing = data.missing(j)
    numbers = np.empty(len(data), np.int64)
    values, numbers[~missing] = np.unique(data.column(j)[~missing], return_inverse=True)
    numbers[missing] = len(values) + np.arange(missing.sum())
    return numbers
