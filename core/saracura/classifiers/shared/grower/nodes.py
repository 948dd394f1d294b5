"""A tree while it is grown and pruned."""

from typing import NamedTuple

import numpy as np

from saracura.runtime.arrays import Array, Floats, Ints

NODE = np.dtype(
    [
        ("feature", "i8"),
        ("cut", "f8"),  # NaN for a test of labels
        ("gain", "f8"),
        ("first_child", "i8"),
        ("n_children", "i8"),
        ("share", "f8"),  # how much of a row comes here when it lacks the value that the parent tests
        ("error", "f8"),  # as a leaf, on the growing rows: the weight misclassified, or the sum of squared errors
    ]
)


class Nodes(NamedTuple):
    """The root is node 0, and a node's children stand side by side, somewhere after it."""

    splits: Array
    """A NODE for each."""
    sums: Floats
    """The criterion's sums of the rows that each node was grown from, as (n_nodes, width)."""
    held_out: Floats | None = None
    """The same of any rows that a pruner held out."""

    @property
    def all_sums(self) -> Floats:
        return self.sums if self.held_out is None else self.sums + self.held_out

    @property
    def parents(self) -> Ints:
        """The root is its own parent."""
        inner = np.flatnonzero(self.splits["n_children"])
        inner = inner[np.argsort(self.splits["first_child"][inner])]
        return np.append(0, np.repeat(inner, self.splits["n_children"][inner]))
