"""Probabilities from the outputs of two-class machines.

Platt (1999), "Probabilistic outputs for support vector machines", fits a logistic curve to each machine's output.
Hastie and Tibshirani (1998), "Classification by pairwise coupling", join the pairs' probabilities.
"""

import numpy as np

from saracura.compute.jit import fast, kernel
from saracura.data.columns import mean, standard_deviation
from saracura.runtime.arrays import Floats, Ints

RIDGE = 1e-8
COUPLING_TOLERANCE = 1e-3


def sigmoid(logits: Floats) -> Floats:
    chances: Floats = 1 / (1 + np.exp(-np.clip(logits, -700, 700)))
    return chances


def fit_sigmoid(outputs: Floats, hits: Floats, weights: Floats) -> tuple[float, float]:
    """The slope and intercept of the log odds of a hit. Weka fits the plain 0 and 1, not Platt's softened targets."""
    centre = mean(outputs, weights)
    spread = standard_deviation(outputs, weights, centre)
    # Outputs that differ by no more than rounding tell nothing.
    spread = spread if spread > 1e-9 else np.inf
    terms = np.stack(((outputs - centre) / spread, np.ones(len(outputs))))
    penalty, curve = np.array([2 * RIDGE, 0]), np.zeros(2)

    def loss(curve: Floats) -> float:
        return float(weights @ np.logaddexp(0, (1 - 2 * hits) * (curve @ terms)) + RIDGE * curve[0] ** 2)

    for _ in range(200):
        chances = sigmoid(curve @ terms)
        gradient = terms @ (weights * (chances - hits)) + penalty * curve
        curvature = (terms * (weights * chances * (1 - chances))) @ terms.T + np.diag(penalty + 1e-14)
        step = np.linalg.solve(curvature, gradient)
        if not step @ gradient > 1e-13:
            break
        before = loss(curve)
        while loss(curve - step) > before:
            step /= 2
        curve -= step
    return curve[0] / spread, curve[1] - curve[0] * centre / spread


def couple(wins: Floats, pairs: Ints, sizes: Floats, classes: int) -> Floats:
    """Each row's class probabilities, from its chance of each pair's first class and the pairs' training weights."""
    chances, trained = np.empty((len(wins), classes)), sizes > 0
    wins, pairs, sizes = wins.compress(trained, axis=1), pairs[trained], sizes[trained]
    fast(_couple, 60 * wins.size)(np.ascontiguousarray(wins), pairs, sizes, chances)
    return chances


@kernel
def _couple(wins: Floats, pairs: Ints, sizes: Floats, chances: Floats) -> None:
    classes = chances.shape[1]
    observed, expected, old = np.empty(classes), np.empty(classes), np.empty(classes)
    for i in range(len(wins)):
        for k in range(classes):
            chances[i, k] = 1 / classes
        moving = True
        while moving:
            for k in range(classes):
                observed[k], expected[k], old[k] = 0.0, 0.0, chances[i, k]
            for p in range(len(pairs)):
                one, other = pairs[p, 0], pairs[p, 1]
                share = old[one] / (old[one] + old[other]) if old[one] else 0.0
                observed[one] += sizes[p] * wins[i, p]
                observed[other] += sizes[p] * (1 - wins[i, p])
                expected[one] += sizes[p] * share
                expected[other] += sizes[p] * (1 - share)
            total, moving = 0.0, False
            for k in range(classes):
                chances[i, k] = old[k] * observed[k] / expected[k] if expected[k] else 0.0
                total += chances[i, k]
                # Stopping here, well short of the limit, comes closest to Weka's probabilities.
                moving |= abs(chances[i, k] - old[k]) > COUPLING_TOLERANCE
            for k in range(classes):
                chances[i, k] /= total
