"""Least squares and multinomial logistic regression with no penalty, and the covariance of their coefficients."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from saracura.runtime.arrays import Bools, Floats, Ints

# A column of which the earlier ones leave less than this share of the variance repeats them.
ALIASED = 1e-10
# A direction with less than this share of the largest possible information has none.
FLAT = 1e-12
MAX_STEPS = 200
BLOCK_ROWS = 16_384


@dataclass(frozen=True, eq=False)
class Basis:
    """Uncorrelated columns of variance 1 that span the features and a constant. Fits on them keep their digits."""

    columns: Floats
    """(n_rows, 1 + n_kept), the constant first."""
    kept: Ints
    """The features that do not repeat earlier ones."""
    aliases: dict[int, list[int]]
    """For each of the others, the features from which it follows; none if it is constant."""
    to_standard: Floats
    """Turns coefficients of the columns into those of the constant and the standardized kept features."""
    to_own_units: Floats
    """Turns them into the intercept and the coefficients of the kept features."""
    inflation: Floats
    """Each kept feature's variance inflation factor."""


def make_basis(x: Floats, weights: Floats) -> Basis:
    """The basis of a matrix whose first column is all ones. The matrix is overwritten."""
    shares = weights / weights.sum()
    varies, means = x.max(axis=0) > x.min(axis=0), shares @ x
    means[0] = 0
    x -= means
    products = _weighted_products(x, shares)
    units = np.where(varies & (products.diagonal() > 0), np.sqrt(products.diagonal()), 1)
    products /= np.outer(units, units)
    # Gram-Schmidt, in the features' order, so that of two copies the later one goes.
    whitening, kept, aliases = np.zeros_like(products), [0], {}
    whitening[0, 0] = 1
    for j in range(1, len(products)):
        earlier = whitening[:, : len(kept)]
        rest = -earlier @ (products[j] @ earlier)
        rest[j] = 1
        if varies[j] and (variance := rest @ products @ rest) > ALIASED:
            whitening[:, len(kept)] = rest / np.sqrt(variance)
            kept.append(j)
        else:
            aliases[j - 1] = [i - 1 for i in kept[1:] if varies[j] and abs(rest[i]) > 1e-4]
    whitening = whitening[:, : len(kept)]
    own = whitening / units[:, None]
    for start in range(0, len(x), BLOCK_ROWS):
        x[start : start + BLOCK_ROWS, : len(kept)] = x[start : start + BLOCK_ROWS] @ own
    own[0] -= means @ own
    inflation = np.square(whitening[kept[1:]]).sum(axis=1)
    return Basis(x[:, : len(kept)], np.array(kept[1:], np.intp) - 1, aliases, whitening[kept], own[kept], inflation)


class Fit(NamedTuple):
    """A fit on the columns of a basis. Square matrices run over the columns of one equation after another."""

    coefficients: Floats
    """(n_equations, n_columns)."""
    inverse: Floats
    """The inverse of the information, in the directions that have any."""
    flat: Floats
    """The directions that have none, as columns. Along them the likelihood has no maximum."""
    fitted: Floats
    """(n_rows, 1) predictions, or (n_rows, n_classes) probabilities."""
    residuals: Floats
    """(n_rows, n_equations)."""
    loss: float
    """The sum of squared errors, or minus the log-likelihood."""


def fit_least_squares(x: Floats, y: Floats, weights: Floats) -> Fit:
    inverse = np.linalg.inv(_weighted_products(x, weights)).astype(np.float64)
    coefficients = inverse @ ((weights * y) @ x)
    fitted = x @ coefficients
    loss = float(weights @ np.square(y - fitted))
    return Fit(coefficients[None], inverse, inverse[:, :0], fitted[:, None], (y - fitted)[:, None], loss)


def fit_logistic(x: Floats, y: Ints, weights: Floats, classes: int) -> Fit:
    """Newton's method for the log odds of each class against the last.

    A step that makes some wrong classes less likely and none more likely could go on for ever: that is separation.
    Those classes are then ruled out for those rows, which gives the limiting conditional model of Geyer (2009).
    """
    rows, truth = np.arange(len(y)), y[:, None] == np.arange(classes - 1)
    coefficients, logits = np.zeros((classes - 1, x.shape[1])), np.zeros((len(y), classes))
    chances, loss = _chances_and_loss(logits, y, weights)
    for _ in range(MAX_STEPS):
        inverse, flat = _invert(_information(x, chances, weights), FLAT * weights.sum())
        slopes = ((truth - chances[:, :-1]).T * weights) @ x
        step = (inverse @ slopes.ravel()).reshape(slopes.shape)
        moves = x @ np.vstack((step, np.zeros(x.shape[1]))).T
        moves -= moves[rows, y][:, None]
        moves[np.isinf(logits)] = 0
        if (reach := np.abs(moves).max()) < 1e-8:
            break
        if reach > 0.1 and moves.max() < 1e-7 * reach:
            logits[moves < -1e-3 * reach] = -np.inf
            chances, loss = _chances_and_loss(logits, y, weights)
            continue
        for size in 0.5 ** np.arange(30):
            new_chances, new_loss = _chances_and_loss(logits + size * moves, y, weights)
            if new_loss <= loss * (1 + 1e-12):
                break
        else:
            break
        coefficients += size * step
        logits += size * moves
        chances, loss = new_chances, new_loss
    return Fit(coefficients, inverse, flat, chances, truth - chances[:, :-1], loss)


def sandwich(fit: Fit, x: Floats, weights: Floats, groups: Ints | None) -> Floats:
    """The robust covariance of Huber and White or, with groups, of Liang and Zeger (1986), with no correction."""
    scores = fit.residuals.T * weights
    if groups is None:
        meat = np.block([[_weighted_products(x, first * second) for second in scores] for first in scores])
    else:
        sums = np.array([np.bincount(groups, score * column) for score in scores for column in x.T])
        meat = sums @ sums.T
    covariance: Floats = fit.inverse @ meat @ fit.inverse
    return covariance


def find_unbounded(fit: Fit, basis: Basis) -> Bools:
    """Which coefficients, (n_equations, 1 + n_kept), have no finite estimate."""
    equations = np.eye(len(fit.coefficients))
    flat = np.linalg.qr(np.kron(equations, basis.to_standard) @ fit.flat).Q
    # The intercept is that of the features' zeros, not of their means.
    own = basis.to_own_units[0] @ np.linalg.inv(basis.to_standard)
    contrasts = np.vstack((own / np.linalg.norm(own), np.eye(len(own))[1:]))
    unbounded: Bools = np.linalg.norm(np.kron(equations, contrasts) @ flat, axis=1) > 1e-5
    return unbounded.reshape(fit.coefficients.shape)


def _weighted_products(x: Floats, weights: Floats) -> Floats:
    products = np.zeros((x.shape[1], x.shape[1]))
    for start in range(0, len(x), BLOCK_ROWS):
        block = x[start : start + BLOCK_ROWS]
        products += (block.T * weights[start : start + BLOCK_ROWS]) @ block
    return products


def _chances_and_loss(logits: Floats, y: Ints, weights: Floats) -> tuple[Floats, float]:
    shifted = logits - logits.max(axis=1, keepdims=True)
    powers = np.exp(shifted)
    totals = powers.sum(axis=1)
    return powers / totals[:, None], float(weights @ (np.log(totals) - shifted[np.arange(len(y)), y]))


def _information(x: Floats, chances: Floats, weights: Floats) -> Floats:
    equations = range(chances.shape[1] - 1)
    blocks = {
        (k, m): _weighted_products(x, weights * chances[:, k] * ((k == m) - chances[:, m]))
        for k in equations
        for m in equations[k:]
    }
    return np.block([[blocks[min(k, m), max(k, m)] for m in equations] for k in equations])


def _invert(information: Floats, least: float) -> tuple[Floats, Floats]:
    values, vectors = np.linalg.eigh(information)
    firm = values > least
    return vectors[:, firm] / values[firm] @ vectors[:, firm].T, vectors[:, ~firm]
