"""Kernels trust the positions that they are given, so those that come from a file are checked first."""

from typing import Any

import numpy as np

from saracura.data import Dataset
from saracura.data.soundness import columns_fit, within
from saracura.data.sparse import SparseColumn
from saracura.schemes.tree import CUT, EACH_LABEL, LEAF, ONE_LABEL, Tree


def is_sound(value: Any) -> bool:
    """Whether an object's parts agree. A class whose arrays reach a kernel says so in its own `is_sound`."""
    if isinstance(value, Dataset):
        return _table_is_sound(value)
    if isinstance(value, SparseColumn):
        return value.rows.shape == value.values.shape and within(value.rows, 0, value.length)
    if isinstance(tree := getattr(value, "tree", None), Tree) and not tree_is_sound(tree, value.header):
        return False
    return bool(getattr(value, "is_sound", lambda: True)())


def tree_is_sound(tree: Tree, header: Dataset) -> bool:
    size, splits = len(tree), np.flatnonzero(tree.branches)
    arrays = tree.attribute, tree.test, tree.value, tree.first, tree.branches, tree.share
    if not size or any(array.shape != (size,) for array in arrays) or len(tree.counts) != size:
        return False
    tests, first, branches = tree.test[splits], tree.first[splits], tree.branches[splits].astype(np.int64)
    labels = np.array([len(each.labels) if each.is_nominal else -1 for each in header.attributes])
    labels = labels[tree.attribute[splits]]
    return bool(
        tree.output.shape == (size, len(header.class_attribute.labels) or 1)
        and within(tree.attribute, LEAF, len(header.attributes))
        and np.isin(tests, (CUT, ONE_LABEL, EACH_LABEL)).all()
        and np.isin(tree.attribute[splits], header.inputs).all()
        and np.where(tests == EACH_LABEL, branches == labels, branches >= 2).all()
        and (branches > 0).all()
        and ((first > splits) & (first + branches <= size)).all()
        and branches.sum() < size
    )


def _table_is_sound(table: Dataset) -> bool:
    if table.class_index is not None and not 0 <= table.class_index < len(table.attributes):
        return False
    return (
        columns_fit(table.attributes, table.stored)
        and all(len(column) == len(table) for column in table.stored)
        and table.weights.shape == table.row_numbers.shape == (len(table),)
        and (table.groups is None or table.groups.shape == (len(table),))
    )
