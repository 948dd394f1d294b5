"""Fine and Scheinberg (2001), "Efficient SVM training using low-rank kernel representations".

An interior-point method takes some twenty steps whatever C is, and each is cheap if the kernel has a low rank.
"""

import numpy as np

from saracura.classifiers.functions.svm.kernels.base import Kernel
from saracura.runtime.arrays import Floats

MOST_STEPS = 60


def low_rank_factor(function: Kernel, x: Floats, rank: int, error: float) -> Floats | None:
    """G, of at most `rank` lines, with GᵀG within `error` of the kernel matrix."""
    if function.is_linear and x.shape[1] <= rank:
        return x.T
    # Cholesky factorization, the largest pivot first, cut short.
    left_over = function.diagonal(x)
    error = max(error, 1e-13 * left_over.max())
    factor = np.empty((min(rank, len(x)), len(x)))
    for k in range(len(factor)):
        pivot = left_over.argmax()
        if left_over[pivot] <= error:
            return factor[:k]
        column = function.matrix(x, x[pivot : pivot + 1])[:, 0] - factor[:k, pivot] @ factor[:k]
        factor[k] = column / np.sqrt(left_over[pivot])
        left_over -= factor[k] ** 2
    return factor if left_over.max() <= error else None


def interior_point(factor: Floats, signs: Floats, costs: Floats) -> Floats:
    """Nearly optimal coefficients for the kernel GᵀG, by Mehrotra's (1992) predictor and corrector."""
    # The last line stands for the constant, which alone goes unpenalized. Centring moves nothing but the constant.
    lines = np.vstack((factor - factor.mean(axis=1, keepdims=True), np.ones(len(signs)))) * signs
    penalty = np.append(np.ones(len(factor)), 0)
    weights = np.zeros(len(lines))
    # Each multiplier's room below and above it, and the price of each of those two bounds.
    rooms, prices = np.tile(costs / 2, (2, 1)), np.ones((2, len(signs)))
    for _ in range(MOST_STEPS):
        slack = np.vdot(rooms, prices) / rooms.size
        if not slack > 1e-11 * costs.mean():
            break
        try:
            weights, rooms, prices = _step(lines, penalty, weights, rooms, prices, slack)
        except np.linalg.LinAlgError:
            break
    at_bound = rooms < prices * costs
    return signs * _balanced(np.where(at_bound[0], 0, np.where(at_bound[1], costs, rooms[0])), signs, costs)


def _step(
    lines: Floats, penalty: Floats, weights: Floats, rooms: Floats, prices: Floats, slack: float
) -> tuple[Floats, Floats, Floats]:
    ratios = prices / rooms
    ease = 1 / (ratios[0] + ratios[1])
    scaled = lines * np.sqrt(ease)
    system = scaled @ scaled.T + np.diag(penalty)
    shortfall, imbalance = 1 - weights @ lines, lines @ rooms[0] - penalty * weights

    def direction(pulls: Floats) -> tuple[Floats, Floats, Floats, float]:
        wanted = shortfall + pulls[0] - pulls[1]
        of_weights = np.linalg.solve(system, imbalance + lines @ (ease * wanted))
        change = ease * (wanted - of_weights @ lines)
        of_rooms = np.stack((change, -change))
        of_prices = pulls - prices - ratios * of_rooms
        return of_weights, of_rooms, of_prices, 1 / max(1, -(of_rooms / rooms).min(), -(of_prices / prices).min())

    _, of_rooms, of_prices, length = direction(np.zeros((2, 1)))
    reached = np.vdot(rooms + length * of_rooms, prices + length * of_prices) / rooms.size
    of_weights, of_rooms, of_prices, length = direction((slack * (reached / slack) ** 3 - of_rooms * of_prices) / rooms)
    length *= 0.995
    return weights + length * of_weights, rooms + length * of_rooms, prices + length * of_prices


def _balanced(multipliers: Floats, signs: Floats, costs: Floats) -> Floats:
    """The multipliers, with the two classes' sums made equal again, if possible by those off their bounds alone."""
    excess = float(multipliers @ signs)
    heavy = np.where(signs * excess > 0, multipliers, 0)
    free = np.where(multipliers < costs, heavy, 0)
    givers = free if free.sum() >= abs(excess) else heavy
    return multipliers - givers * (abs(excess) / givers.sum()) if abs(excess) > 1e-12 * costs.max() else multipliers
