"""Fine and Scheinberg (2001), "Efficient SVM training using low-rank kernel representations".

An interior-point method takes some twenty steps whatever C is, and each is cheap if the kernel has a low rank.
"""

import numpy as np

from saracura.classifiers.functions.svm.kernels.base import Kernel
from saracura.runtime.arrays import Floats

MAX_STEPS = 60


def low_rank_factor(kernel_function: Kernel, x: Floats, rank: int, error: float) -> Floats | None:
    """A factor G, (rank or fewer, n_rows), with GᵀG within `error` of the kernel matrix; None if there is none."""
    if kernel_function.is_linear and x.shape[1] <= rank:
        return x.T
    # Cholesky factorization, the largest pivot first, cut short.
    left_over = kernel_function.diagonal(x)
    error = max(error, 1e-13 * left_over.max())
    factor = np.empty((min(rank, len(x)), len(x)))
    for k in range(len(factor)):
        pivot = left_over.argmax()
        if left_over[pivot] <= error:
            return factor[:k]
        column = kernel_function.matrix(x, x[pivot : pivot + 1])[:, 0] - factor[:k, pivot] @ factor[:k]
        factor[k] = column / np.sqrt(left_over[pivot])
        left_over -= factor[k] ** 2
    return factor if left_over.max() <= error else None


def interior_point(factor: Floats, signs: Floats, costs: Floats) -> Floats:
    """Nearly optimal coefficients for the kernel GᵀG, by Mehrotra's (1992) predictor and corrector."""
    # The last row stands for the bias, which alone goes unpenalized. Centring moves nothing but the bias.
    design = np.vstack((factor - factor.mean(axis=1, keepdims=True), np.ones(len(signs)))) * signs
    penalty = np.append(np.ones(len(factor)), 0)
    weights = np.zeros(len(design))
    # Each multiplier's slack to its lower and upper bound, and the dual variable of each bound.
    slacks, duals = np.tile(costs / 2, (2, 1)), np.ones((2, len(signs)))
    for _ in range(MAX_STEPS):
        # The mean complementarity, which is 0 at the optimum.
        mu = np.vdot(slacks, duals) / slacks.size
        if not mu > 1e-11 * costs.mean():
            break
        try:
            weights, slacks, duals = _step(design, penalty, weights, slacks, duals, mu)
        except np.linalg.LinAlgError:
            break
    at_bound = slacks < duals * costs
    return signs * _balance(np.where(at_bound[0], 0, np.where(at_bound[1], costs, slacks[0])), signs, costs)


def _step(
    design: Floats, penalty: Floats, weights: Floats, slacks: Floats, duals: Floats, mu: float
) -> tuple[Floats, Floats, Floats]:
    """One Newton step: a predictor, then a corrector. Returns the new weights, slacks and duals."""
    ratios = duals / slacks
    inverse_diagonal = 1 / (ratios[0] + ratios[1])
    scaled = design * np.sqrt(inverse_diagonal)
    system = scaled @ scaled.T + np.diag(penalty)
    margin_residual, weight_residual = 1 - weights @ design, design @ slacks[0] - penalty * weights

    def direction(centring: Floats) -> tuple[Floats, Floats, Floats, float]:
        right_side = margin_residual + centring[0] - centring[1]
        d_weights = np.linalg.solve(system, weight_residual + design @ (inverse_diagonal * right_side))
        change = inverse_diagonal * (right_side - d_weights @ design)
        d_slacks = np.stack((change, -change))
        d_duals = centring - duals - ratios * d_slacks
        return d_weights, d_slacks, d_duals, 1 / max(1, -(d_slacks / slacks).min(), -(d_duals / duals).min())

    _, d_slacks, d_duals, length = direction(np.zeros((2, 1)))
    reached = np.vdot(slacks + length * d_slacks, duals + length * d_duals) / slacks.size
    d_weights, d_slacks, d_duals, length = direction((mu * (reached / mu) ** 3 - d_slacks * d_duals) / slacks)
    length *= 0.995
    return weights + length * d_weights, slacks + length * d_slacks, duals + length * d_duals


def _balance(multipliers: Floats, signs: Floats, costs: Floats) -> Floats:
    """The multipliers, with the two classes' sums made equal again, if possible by those off their bounds alone."""
    excess = float(multipliers @ signs)
    heavy = np.where(signs * excess > 0, multipliers, 0)
    free = np.where(multipliers < costs, heavy, 0)
    reducible = free if free.sum() >= abs(excess) else heavy
    return (
        multipliers - reducible * (abs(excess) / reducible.sum()) if abs(excess) > 1e-12 * costs.max() else multipliers
    )
