"""What a tree's nodes predict."""

from functools import reduce

import numpy as np

from saracura.classifiers.shared.grower.criteria import ENTROPY, SQUARES, SUM, WEIGHT
from saracura.classifiers.shared.grower.nodes import Nodes
from saracura.classifiers.shared.grower.training import TrainingSet
from saracura.runtime.arrays import Floats


def predict_constants(training: TrainingSet, nodes: Nodes) -> Floats:
    """The leaf model that predicts the shares of the classes, or the mean, of all the rows that reached each node."""
    found = average(training, nodes, nodes.all_sums)
    # Taking rows out of a sum can leave a trace below 0.
    return np.maximum(found, 0) if training.criterion.kind == ENTROPY else training.origin + training.unit * found


def average(training: TrainingSet, nodes: Nodes, sums: Floats) -> Floats:
    """Each node's class shares or scaled mean, by these sums. A node that no row reached answers as its parent does."""
    is_nominal = training.criterion.kind == ENTROPY
    # Weka adds from left to right, and numpy's own sum does not.
    weights = reduce(np.add, sums.T)[:, None] if is_nominal else sums[:, [WEIGHT]]
    found: Floats = (sums if is_nominal else sums[:, [SUM]]) / np.where(weights > 0, weights, 1)
    if (is_empty := weights[:, 0] <= 0).any():
        found[is_empty] = found[nodes.parents[is_empty]]
    return found


def measure_errors(training: TrainingSet, sums: Floats, predictions: Floats) -> Floats:
    """The `scale_errors` of `predictions`, which are in the form of `average`, on the rows in `sums`."""
    if training.criterion.kind == ENTROPY:
        weights = sums.sum(axis=1)
        return scale_errors(training, weights, weights - sums[np.arange(len(sums)), predictions.argmax(axis=1)])
    weights, means = sums[:, WEIGHT], predictions[:, 0]
    squares = sums[:, SQUARES] - 2 * means * sums[:, SUM] + means * means * weights
    return scale_errors(training, weights, np.maximum(squares, 0))


@np.errstate(over="ignore")
def scale_errors(training: TrainingSet, weights: Floats, errors: Floats) -> Floats:
    """Each node's weight and error as Weka prints them, (n_nodes, 2). A sum of squared errors becomes their mean."""
    if training.criterion.kind != ENTROPY:
        errors = errors / np.where(weights > 0, weights, 1) * training.unit * training.unit
    return np.column_stack((weights, errors))
