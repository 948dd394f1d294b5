"""Trees that scikit-learn grows, turned into ours."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from saracura.classifiers.shared.encoding import fit_encoding
from saracura.classifiers.shared.sklearn_support import drop_weightless_rows, to_sklearn_seed
from saracura.data import Dataset
from saracura.data.limits import check_dense_size
from saracura.filters.unsupervised.attribute.replace_missing_values import ReplaceMissingValues
from saracura.history.edits.rows import InsertRows
from saracura.models.trees.tree import CUT, LEAF, ONE_LABEL, Tree, normalize_rows
from saracura.runtime.arrays import Array, Bools, Floats, Ints
from saracura.runtime.messages import Message

# With more cells than this for each that is not zero, the library is quicker on a sparse matrix.
SPARSE = 50


@dataclass(frozen=True, eq=False)
class Grower:
    """Training rows as scikit-learn wants them, and the way back from its columns to the attributes.

    scikit-learn works in single precision, which blurs dates and very small numbers, so it is given only ranks.
    """

    ranks: Any
    """A matrix, dense or sparse. A nominal attribute has a column of zeros and ones for each label."""
    y: Array
    """Labels, or numbers less `centre` and in `unit`s."""
    weights: Floats
    classes: int
    """0 for a numeric class."""
    centre: float
    unit: float
    attribute: Ints
    """The attribute of each column."""
    label: Ints
    """The label that each column marks, or -1 for a numeric attribute."""
    fill: Floats
    """What stands for a missing value in each column."""
    cuts: Floats
    """The midpoints between each column's neighbouring values, column after column."""
    starts: Ints

    @classmethod
    def of(cls, data: Dataset) -> "Grower":
        data = drop_weightless_rows(data)
        encoding, filled = fit_encoding(data, ReplaceMissingValues())
        blank = encoding.transform(InsertRows(0).fit_transform(data.header).data)[0]
        # The library needs a column, so a table with no inputs gets one of zeros.
        attribute, label = np.array([(j, k) for j in data.inputs for k in _encoded_labels(data, j)] or [(LEAF, 1)]).T
        fill = np.append(blank, 0)[np.searchsorted(data.inputs, attribute)]
        fill = np.where(label < 0, fill, fill == label)
        ranks, cuts, starts = _rank(filled)
        y, weights = np.array(data.target), np.array(data.weights)
        classes = len(data.class_attribute.labels)
        centre, unit = (0.0, 1.0) if classes else (float(y.mean()), float(np.ptp(y)) or 1.0)
        y = y if classes else (y - centre) / unit
        # The sparse way adds rows up in another order, which only whole counts do not show.
        if not classes or data.is_weighted or len(data) * len(label) < SPARSE * ranks.nnz:
            check_dense_size(
                len(data), len(label), Message("Take a sample, or remove attributes that have very many labels.")
            )
            ranks = ranks.toarray(order="F")
        return cls(ranks, y, weights, classes, centre, unit, attribute, label, fill, cuts, starts)

    def grow(
        self, weights: Floats, min_leaf_weight: float, depth: int | None, seed: int, max_features: int | None = None
    ) -> Any:
        """Grow scikit-learn's own tree."""
        from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

        options = {
            "max_depth": depth,
            "max_features": max_features,
            "min_weight_fraction_leaf": min(0.5, min_leaf_weight * (1 - 1e-9) / weights.sum()),
            "random_state": to_sklearn_seed(seed),
        }
        learner = DecisionTreeClassifier(criterion="entropy") if self.classes else DecisionTreeRegressor()
        return learner.set_params(**options).fit(self.ranks, self.y, weights, check_input=False)

    def sums(self, grown: Any) -> Floats:
        """For each node of scikit-learn's tree: each class's weight, or else the weight and the weighted sum."""
        nodes = grown.tree_
        weights = nodes.weighted_n_node_samples[:, None]
        if not self.classes:
            return np.hstack((weights, weights * nodes.value[:, 0]))
        counts = np.zeros((len(weights), self.classes))
        counts[:, grown.classes_] = weights * nodes.value[:, 0]
        return counts

    def tree(self, grown: Any, sums: Floats, splits: Bools) -> Tree:
        """Our tree with just these `splits` of scikit-learn's. Each must hang from another, or be the root."""
        nodes, parents = grown.tree_, np.flatnonzero(splits)
        column = nodes.feature[parents]
        is_label = self.label[column] >= 0
        cut = self.cuts[self.starts[column] + nodes.threshold[parents].astype(np.int64)]
        # Our first branch is the one that has the label, and the library's is the one that has not.
        low, high = nodes.children_left[parents], nodes.children_right[parents]
        children = np.where(is_label, (high, low), (low, high))
        fill_goes_first = (self.fill[column] <= cut) != is_label
        order = np.append(0, children.T)

        def by_node(values: Any, in_leaves: float, dtype: Any = np.int32) -> Array:
            spread = np.full(len(splits), in_leaves, dtype)
            spread[parents] = values
            return spread.take(order)

        sums = sums[order]
        return Tree(
            attribute=by_node(self.attribute[column], LEAF),
            test=by_node(np.where(is_label, ONE_LABEL, CUT), CUT),
            value=by_node(np.where(is_label, self.label[column], cut), 0, np.float64),
            first_child=by_node(1 + 2 * np.arange(len(parents)), 0),
            n_children=by_node(2, 0),
            share=np.append(1.0, np.column_stack((fill_goes_first, ~fill_goes_first))),
            counts=sums if self.classes else sums[:, :1].copy(),
            output=normalize_rows(sums) if self.classes else self.centre + self.unit * sums[:, 1:] / sums[:, :1],
        )


def _rank(data: Dataset) -> tuple[Any, Floats, Ints]:
    """A grower's `ranks`, as a sparse matrix, its `cuts` and its `starts`."""
    from scipy.sparse import csc_array

    everything = np.arange(len(data), dtype=np.int32)
    columns: list[tuple[Ints, Array, Any]] = []
    for j in data.inputs:
        column, marked = data.numbers(j), _encoded_labels(data, j)
        if data.attributes[j].is_nominal:
            rows = np.argsort(column, kind="stable").astype(np.int32)
            edges = column.searchsorted(np.arange(marked.start, marked.stop + 1), sorter=rows)
            columns += [(rows[low:high], np.ones(high - low, np.float32), [0.5]) for low, high in pairwise(edges)]
        else:
            values, indices = np.unique(column, return_inverse=True)
            middles = values[:-1] / 2 + values[1:] / 2
            between = np.append(np.where(middles < values[1:], middles, values[:-1]), 0)
            columns.append((everything, indices.astype(np.float32), between))
    holders, entries, cuts = zip(*columns or [(everything, np.zeros(len(data), np.float32), [0.0])], strict=True)
    ends = np.cumsum([0, *map(len, holders)], dtype=np.int32)
    ranks = csc_array((np.concatenate(entries), np.concatenate(holders), ends), (len(data), len(cuts)))
    return ranks, np.concatenate(cuts), np.cumsum([0, *map(len, cuts)])


def _encoded_labels(data: Dataset, j: int) -> range:
    """The labels for which the encoding gives an attribute its columns."""
    attribute = data.attributes[j]
    if not attribute.is_nominal:
        return range(-1, 0)
    return range(len(attribute.labels)) if len(attribute.labels) > 2 else range(1, 2)
