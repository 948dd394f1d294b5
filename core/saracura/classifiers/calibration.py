"""Probabilities from the outputs of two-class machines.

Platt (1999), "Probabilistic outputs for support vector machines", fits a logistic curve to each machine's output.
Hastie and Tibshirani (1998), "Classification by pairwise coupling", join the pairs' probabilities.
"""

import numpy as np

from saracura.data.columns import deviation, mean
from saracura.runtime.arrays import Floats, Ints

RIDGE = 1e-8
COUPLING_TOLERANCE = 1e-3


def sigmoid(logits: Floats) -> Floats:
    chances: Floats = 1 / (1 + np.exp(-np.clip(logits, -700, 700)))
    return chances


def fit_curve(outputs: Floats, hits: Floats, weights: Floats) -> tuple[float, float]:
    """The slope and intercept of the log odds of a hit. Weka fits the plain 0 and 1, not Platt's softened targets."""
    centre = mean(outputs, weights)
    spread = deviation(outputs, weights, centre)
    spread = spread if spread > 0 else 1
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
    first, second = np.eye(classes)[pairs.T] * sizes[:, None]
    observed = wins @ first + (1 - wins) @ second
    chances = np.full((len(wins), classes), 1 / classes)
    # Like Weka, each row stops as soon as it moves little.
    rows, expected = np.arange(len(wins)), np.full(wins.shape, 0.5)
    while len(rows):
        old, totals = chances[rows], expected @ first + (1 - expected) @ second
        new = old * np.divide(observed[rows], totals, out=np.zeros_like(old), where=totals > 0)
        chances[rows] = new = new / new.sum(axis=1, keepdims=True)
        moving = (np.abs(new - old) > COUPLING_TOLERANCE).any(axis=1)
        rows, new = rows[moving], new[moving] + 1e-300
        expected = new[:, pairs[:, 0]] / (new[:, pairs[:, 0]] + new[:, pairs[:, 1]])
    return chances
