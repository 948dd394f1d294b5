"""Training one support vector machine, by sequential minimal optimization (Platt, 1998).

With classes y = ±1, Lagrange multipliers α and coefficients β = yα (scikit-learn's `dual_coef_`), the dual problem is
to maximize y·β - βᵀKβ / 2, where sum(β) = 0 and 0 <= α <= C. The gradient, y - Kβ, is each row's residual. At the
optimum, no row whose β can rise has a higher residual than one whose β can fall (Keerthi, Shevade, Bhattacharyya and
Murthy, 2001).

Pairs are chosen by second-order gain (Fan, Chen and Lin, 2005), within working sets of the worst rows (Joachims, 1999),
so that the kernel is computed in blocks and no matrix of all the rows is ever held.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import count

import numpy as np

from saracura.classifiers.functions.svm.interior_point import interior_point, low_rank_factor
from saracura.classifiers.functions.svm.kernels.base import Kernel
from saracura.compute.jit import fast, kernel
from saracura.compute.jobs import progress
from saracura.runtime.arrays import Array, Floats, Ints
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message

FIRST_WORKING_SET = 256
FIRST_RANK = 16
MAX_WORKING_SET = 4096
"""The kernel matrix of a working set, the only square one that is ever held, then takes 128 MiB."""
FACTOR_CELLS = 1 << 22
PAIRS_PER_ROW = 10
MAX_STALLS = 3
MAX_PAIRS_PER_ROW = 100_000

# A row's position rides in the last bits of its score, so one integer maximum finds the best row. Unlike a maximum of
# floats, that compiles to vector instructions.
INDEX_MASK = (1 << (MAX_WORKING_SET - 1).bit_length()) - 1


def solve(kernel_function: Kernel, x: Floats, signs: Floats, costs: Floats, tolerance: float) -> tuple[Floats, float]:
    """Solve the dual problem of one machine: return each row's coefficient β, and the bias.

    `x` is (n_rows, n_features), `signs` are the classes as ±1, and `costs` bound the multipliers. Each iteration takes
    the rows that most violate the optimality (KKT) conditions, and optimizes those alone. It ends when no row whose β
    can rise has a residual more than `tolerance` above that of a row whose β can fall.
    """
    bounds = signs * costs
    dual = _Dual(
        kernel_function,
        tolerance,
        x,
        signs,
        np.minimum(bounds, 0),
        np.maximum(bounds, 0),
        np.zeros(len(x)),
        signs.copy(),
    )
    # The size of the working set, and the rank at which to try interior points next; 0 for never again.
    size, rank = FIRST_WORKING_SET, FIRST_RANK
    # Costs are roughly in nanoseconds, like `_interior_point_cost`.
    smo_cost, n_changes, n_stalls, n_pairs = 0.0, 0, 0, 0
    kernel_cost = 0 if kernel_function.is_linear else 0.3
    last_changed = np.zeros(len(x), np.int64)
    for iteration in count(1):
        sort_keys, max_up, min_low = dual.find_violations()
        if max_up - min_low <= tolerance or n_stalls == MAX_STALLS:
            break
        # SMO converges slowly for a large C. Once it has cost as much as the low-rank interior-point solver would, try
        # that. If the kernel's rank is higher, go on, and try twice the rank later.
        if rank and smo_cost > _interior_point_cost(len(x), rank):
            rank = 0 if dual.try_interior_point(rank) or 2 * rank * len(x) > FACTOR_CELLS else 2 * rank
            continue
        progress(Message("Training a support vector machine"))
        rows, before = dual.working_set(sort_keys, size, last_changed), dual.objective()
        pairs, changed = dual.optimize_subset(
            rows, tolerance if len(rows) == len(x) else max(tolerance, (max_up - min_low) / 10)
        )
        if (n_pairs := n_pairs + pairs) > MAX_PAIRS_PER_ROW * len(x):
            raise SaracuraError(
                Message("SMO's weights would not settle. Normalize, or lower C or the kernel's exponent.")
            )
        smo_cost += 50_000 + len(rows) * (pairs + len(rows)) + len(x) * (20 + len(changed) * kernel_cost)
        # Rounding can put the tolerance out of reach.
        n_stalls = n_stalls + 1 if dual.objective() <= before else 0
        # Rows that keep coming back need to be settled together.
        last_changed[changed], n_changes = iteration, n_changes + len(changed)
        if n_changes > 2 * np.count_nonzero(last_changed):
            size = min(2 * size, MAX_WORKING_SET)
    return dual.beta, _compute_bias(max_up, min_low)


def _compute_bias(max_up: float, min_low: float) -> float:
    # With only one class, no coefficient can rise, or none can fall.
    ends = [end for end in (max_up, min_low) if abs(end) < np.inf]
    return sum(ends) / max(1, len(ends))


def _interior_point_cost(rows: int, rank: int) -> float:
    """The cost of the interior-point solver, roughly in nanoseconds.

    It is counted, not timed, so that results repeat.
    """
    return 20 * (100_000 + rows * (60 + rank + rank * rank / 25))


@dataclass
class _Dual:
    kernel_function: Kernel
    tolerance: float
    x: Floats
    signs: Floats
    low: Floats
    high: Floats
    beta: Floats
    residuals: Floats

    def objective(self) -> float:
        return float(self.beta @ (self.signs + self.residuals)) / 2

    def find_violations(self) -> tuple[Floats, float, float]:
        """Find how far the rows are from the optimality conditions.

        Returns sort keys, (2, n_rows), that put the worst violators first; the highest residual among rows whose β can
        rise; and the lowest among those whose β can fall.
        """
        if not np.isfinite(self.residuals.sum()):
            raise SaracuraError(
                Message("The kernel's values are too large to compute. Normalize, or lower the exponent.")
            )
        sort_keys = np.empty((2, len(self.x)))
        fast(_fill_sort_keys, sort_keys.size)(self.low, self.high, self.beta, self.residuals, sort_keys)
        rise, fall = sort_keys.min(axis=1, initial=np.inf).tolist()
        return sort_keys, -rise, fall

    def working_set(self, sort_keys: Floats, size: int, last_changed: Ints) -> Ints:
        """Choose the worst violators in either direction, and as many as fit of the rows between their bounds."""
        if len(self.x) <= size:
            return np.arange(len(self.x))
        chosen = np.zeros(len(self.x), bool)
        half = max(FIRST_WORKING_SET, size // 8) // 2
        chosen[np.argpartition(sort_keys, half)[:, :half]] = True
        # Rows between their bounds hold the boundary in place, so any move has to be squared with them.
        free = np.flatnonzero((self.beta < self.high) & (self.beta > self.low) & ~chosen)
        chosen[free[np.argsort(last_changed[free], kind="stable")[: size - np.count_nonzero(chosen)]]] = True
        return np.flatnonzero(chosen)

    def optimize_subset(self, rows: Ints, tolerance: float) -> tuple[int, Ints]:
        """Optimize these rows' coefficients. Return how many pairs that took, and which rows changed."""
        x, beta, residuals = self.x[rows], self.beta[rows], self.residuals[rows]
        gram = self.kernel_function.matrix(x, x)
        problem = gram, gram.diagonal().copy(), self.low[rows], self.high[rows], beta, residuals
        pairs = fast(_optimize_pairs, 3 * len(rows) ** 2)(*problem, tolerance, PAIRS_PER_ROW * len(rows))
        steps = beta - self.beta[rows]
        moved = np.flatnonzero(steps)
        self.beta[rows] = beta
        if len(rows) == len(self.x):
            self.residuals = residuals
        else:
            self.residuals -= self.outputs(rows[moved], steps[moved])
        return pairs, rows[moved]

    def outputs(self, rows: Ints, coefficients: Floats) -> Floats:
        """What these rows, with these coefficients, add to every row's output."""
        x = self.x_for_outputs
        return self.kernel_function.weighted_sums(x, x[rows], coefficients.astype(x.dtype))

    @cached_property
    def x_for_outputs(self) -> Array:
        """The rows in single precision, which is much quicker, if a trial puts its errors far below the tolerance."""
        if self.kernel_function.is_linear:
            return self.x
        trial = self.x[:: 1 + len(self.x) // 64]
        single: Array = trial.astype(np.float32)
        error = np.abs(self.kernel_function.matrix(single, single) - self.kernel_function.matrix(trial, trial)).max()
        harmless = error * np.linalg.norm(self.high - self.low) < self.tolerance / 4
        return self.x.astype(np.float32) if harmless else self.x

    def try_interior_point(self, rank: int) -> bool:
        """Solve by interior points if the kernel matrix nearly has this rank or less, and return whether it has."""
        factor = low_rank_factor(self.kernel_function, self.x, rank, self.tolerance / (self.high - self.low).max())
        if factor is None:
            return False
        beta = interior_point(factor, self.signs, self.high - self.low)
        support = np.flatnonzero(beta)
        residuals = self.signs - self.outputs(support, beta[support])
        if beta @ (self.signs + residuals) / 2 > self.objective():
            self.beta, self.residuals = beta, residuals
        return True


@kernel
def _fill_sort_keys(low: Floats, high: Floats, beta: Floats, residuals: Floats, sort_keys: Floats) -> None:
    """Fill in a key for rising and one for falling: lowest for the worst violators, and infinite at a bound."""
    for t in range(len(beta)):
        residual = residuals[t]
        sort_keys[0, t] = -residual if beta[t] < high[t] else np.inf
        sort_keys[1, t] = residual if beta[t] > low[t] else np.inf


@kernel
def _optimize_pairs(
    gram: Floats,
    diagonal: Floats,
    low: Floats,
    high: Floats,
    beta: Floats,
    residuals: Floats,
    tolerance: float,
    max_pairs: int,
) -> int:
    """Move two coefficients at a time, until all are within the tolerance or `max_pairs` have moved.

    `gram` is the kernel matrix of the working set. `beta` and `residuals` are updated in place, and the number of pairs
    is returned. Row i rises and row j falls by the same step, which keeps the coefficients' sum at 0.
    """
    size = len(beta)
    i, j, step, floor = 0, 0, 0.0, residuals[0]
    for t in range(size):
        floor = min(floor, residuals[t])
    for done in range(max_pairs):
        # Apply the last step, and find the highest residual where β can rise. It must lie above the last partner's.
        best = 0
        for t in range(size):
            residuals[t] -= step * (gram[i, t] - gram[j, t])
        floor = residuals[j] if done else floor
        for t in range(size):
            height = residuals[t] - floor + 1.0
            if (beta[t] < high[t]) & (height > 0):
                best = max(best, _pack_index(height, t))
        if not best:
            return done
        i, best, worst = best & INDEX_MASK, 0, 0
        max_up, own = residuals[i], diagonal[i]
        for t in range(size):
            violation, curvature = max_up - residuals[t], max(own + diagonal[t] - 2 * gram[i, t], 1e-12)
            if (beta[t] > low[t]) & (violation > 0):
                best = max(best, _pack_index(violation * violation / curvature, t))
                worst += violation > tolerance
        if not worst:
            return done
        j = best & INDEX_MASK
        rise, fall = high[i] - beta[i], beta[j] - low[j]
        step = min((max_up - residuals[j]) / max(own + diagonal[j] - 2 * gram[i, j], 1e-12), rise, fall)
        # A coefficient that comes within rounding of a bound, or of 0, is on it.
        beta[i] = high[i] if rise - step <= 1e-12 * step else beta[i] + step
        beta[j] = low[j] if fall - step <= 1e-12 * step else beta[j] - step
    for t in range(size):
        residuals[t] -= step * (gram[i, t] - gram[j, t])
    return max_pairs


@kernel
def _pack_index(score: float, position: int) -> int:
    """An integer that orders positive scores, and gives ties to the later position."""
    return int(np.float64(score).view(np.int64)) & ~INDEX_MASK | position
