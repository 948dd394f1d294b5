"""Training one support vector machine, by sequential minimal optimization (Platt, 1998).

Each row has a coefficient β, its multiplier with the sign of its class, and a residual, which is that sign less the
machine's output without the constant. The coefficients add up to 0. At the optimum, no row whose coefficient can rise
has a higher residual than one whose coefficient can fall (Keerthi, Shevade, Bhattacharyya and Murthy, 2001).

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

FIRST_WORKING_SET = 256
FIRST_RANK = 16
LARGEST_WORKING_SET = 4096
"""Its kernel matrix, the only square one that is ever held, takes 128 MiB."""
FACTOR_CELLS = 1 << 22
PAIRS_A_ROW = 10
MOST_STALLS = 3
MOST_PAIRS_A_ROW = 100_000

# A row's position rides in the last bits of its score, so one integer maximum finds the best row. Unlike a maximum of
# floats, that compiles to vector instructions.
POSITION = (1 << 12) - 1


def solve(function: Kernel, x: Floats, signs: Floats, costs: Floats, tolerance: float) -> tuple[Floats, float]:
    """Each row's coefficient, and the constant to add. `signs` are ±1, and `costs` bound the multipliers."""
    bounds = signs * costs
    dual = _Dual(
        function, tolerance, x, signs, np.minimum(bounds, 0), np.maximum(bounds, 0), np.zeros(len(x)), signs.copy()
    )
    size, rank, effort, changes, stalls, spent = FIRST_WORKING_SET, FIRST_RANK, 0.0, 0, 0, 0
    kernel_effort = 0 if function.is_linear else 0.3
    last_turns = np.zeros(len(x), np.int64)
    for turn in count(1):
        wishes, top, bottom = dual.survey()
        if top - bottom <= tolerance or stalls == MOST_STALLS:
            break
        # With a large C, pairs creep. Once they have cost as much as a leap would, try one.
        if rank and effort > _leap_effort(len(x), rank):
            rank = 0 if dual.leap(rank) or 2 * rank * len(x) > FACTOR_CELLS else 2 * rank
            continue
        progress("Training a support vector machine")
        rows, before = dual.working_set(wishes, size, last_turns), dual.objective()
        pairs, changed = dual.improve(rows, tolerance if len(rows) == len(x) else max(tolerance, (top - bottom) / 10))
        if (spent := spent + pairs) > MOST_PAIRS_A_ROW * len(x):
            raise SaracuraError("SMO's weights would not settle. Normalize, or lower C or the kernel's exponent.")
        effort += 50_000 + len(rows) * (pairs + len(rows)) + len(x) * (20 + len(changed) * kernel_effort)
        # Rounding can put the tolerance out of reach.
        stalls = stalls + 1 if dual.objective() <= before else 0
        # Rows that keep coming back need to be settled together.
        last_turns[changed], changes = turn, changes + len(changed)
        if changes > 2 * np.count_nonzero(last_turns):
            size = min(2 * size, LARGEST_WORKING_SET)
    return dual.beta, _between(top, bottom)


def _between(top: float, bottom: float) -> float:
    # With only one class, no coefficient can rise, or none can fall.
    ends = [end for end in (top, bottom) if abs(end) < np.inf]
    return sum(ends) / max(1, len(ends))


def _leap_effort(rows: int, rank: int) -> float:
    """Roughly in nanoseconds, like all effort here. It is counted, not timed, so that results repeat."""
    return 20 * (100_000 + rows * (60 + rank + rank * rank / 25))


@dataclass
class _Dual:
    function: Kernel
    tolerance: float
    x: Floats
    signs: Floats
    low: Floats
    high: Floats
    beta: Floats
    residuals: Floats

    def objective(self) -> float:
        return float(self.beta @ (self.signs + self.residuals)) / 2

    def survey(self) -> tuple[Floats, float, float]:
        """The wishes, the highest residual among rows that can rise, and the lowest among those that can fall."""
        if not np.isfinite(self.residuals.sum()):
            raise SaracuraError("The kernel's values are too large to compute. Normalize, or lower the exponent.")
        wishes = np.empty((2, len(self.x)))
        fast(_list_wishes, wishes.size)(self.low, self.high, self.beta, self.residuals, wishes)
        rise, fall = wishes.min(axis=1, initial=np.inf).tolist()
        return wishes, -rise, fall

    def working_set(self, wishes: Floats, size: int, last_turns: Ints) -> Ints:
        """The rows that most want to rise or fall, and as many as fit of those between their bounds."""
        if len(self.x) <= size:
            return np.arange(len(self.x))
        chosen = np.zeros(len(self.x), bool)
        half = max(FIRST_WORKING_SET, size // 8) // 2
        chosen[np.argpartition(wishes, half)[:, :half]] = True
        # Rows between their bounds hold the boundary in place, so any move has to be squared with them.
        free = np.flatnonzero((self.beta < self.high) & (self.beta > self.low) & ~chosen)
        chosen[free[np.argsort(last_turns[free], kind="stable")[: size - np.count_nonzero(chosen)]]] = True
        return np.flatnonzero(chosen)

    def improve(self, rows: Ints, tolerance: float) -> tuple[int, Ints]:
        """Optimize these rows' coefficients. Return how many pairs that took, and which rows changed."""
        x, beta, residuals = self.x[rows], self.beta[rows], self.residuals[rows]
        gram = self.function.matrix(x, x)
        problem = gram, gram.diagonal().copy(), self.low[rows], self.high[rows], beta, residuals
        pairs = fast(_optimize_pairs, 3 * len(rows) ** 2)(*problem, tolerance, PAIRS_A_ROW * len(rows))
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
        x = self.rough_x
        return self.function.weighted_sums(x, x[rows], coefficients.astype(x.dtype))

    @cached_property
    def rough_x(self) -> Array:
        """The rows in single precision, which is much quicker, if a trial puts its errors far below the tolerance."""
        if self.function.is_linear:
            return self.x
        trial = self.x[:: 1 + len(self.x) // 64]
        single: Array = trial.astype(np.float32)
        error = np.abs(self.function.matrix(single, single) - self.function.matrix(trial, trial)).max()
        harmless = error * np.linalg.norm(self.high - self.low) < self.tolerance / 4
        return self.x.astype(np.float32) if harmless else self.x

    def leap(self, rank: int) -> bool:
        """Go straight to the optimum of a kernel of at most this rank, if ours is nearly one. Return whether it is."""
        factor = low_rank_factor(self.function, self.x, rank, self.tolerance / (self.high - self.low).max())
        if factor is None:
            return False
        beta = interior_point(factor, self.signs, self.high - self.low)
        support = np.flatnonzero(beta)
        residuals = self.signs - self.outputs(support, beta[support])
        if beta @ (self.signs + residuals) / 2 > self.objective():
            self.beta, self.residuals = beta, residuals
        return True


@kernel
def _list_wishes(low: Floats, high: Floats, beta: Floats, residuals: Floats, wishes: Floats) -> None:
    """A line for rising and one for falling. The lower a row's entry, the more it wants to; infinity if it cannot."""
    for t in range(len(beta)):
        residual = residuals[t]
        wishes[0, t] = -residual if beta[t] < high[t] else np.inf
        wishes[1, t] = residual if beta[t] > low[t] else np.inf


@kernel
def _optimize_pairs(
    gram: Floats,
    diagonal: Floats,
    low: Floats,
    high: Floats,
    beta: Floats,
    residuals: Floats,
    tolerance: float,
    most: int,
) -> int:
    """Move two coefficients at a time, until all are within the tolerance or `most` pairs have moved."""
    size = len(beta)
    i, j, step, floor = 0, 0, 0.0, residuals[0]
    for t in range(size):
        floor = min(floor, residuals[t])
    for done in range(most):
        # Apply the last step, and find the highest residual that can rise. It must lie above the last partner's.
        best = 0
        for t in range(size):
            residuals[t] -= step * (gram[i, t] - gram[j, t])
        floor = residuals[j] if done else floor
        for t in range(size):
            height = residuals[t] - floor + 1.0
            if (beta[t] < high[t]) & (height > 0):
                best = max(best, _tagged(height, t))
        if not best:
            return done
        i, best, worst = best & POSITION, 0, 0
        top, own = residuals[i], diagonal[i]
        for t in range(size):
            gap, curvature = top - residuals[t], max(own + diagonal[t] - 2 * gram[i, t], 1e-12)
            if (beta[t] > low[t]) & (gap > 0):
                best = max(best, _tagged(gap * gap / curvature, t))
                worst += gap > tolerance
        if not worst:
            return done
        j = best & POSITION
        rise, fall = high[i] - beta[i], beta[j] - low[j]
        step = min((top - residuals[j]) / max(own + diagonal[j] - 2 * gram[i, j], 1e-12), rise, fall)
        # A coefficient that comes within rounding of a bound, or of 0, is on it.
        beta[i] = high[i] if rise - step <= 1e-12 * step else beta[i] + step
        beta[j] = low[j] if fall - step <= 1e-12 * step else beta[j] - step
    for t in range(size):
        residuals[t] -= step * (gram[i, t] - gram[j, t])
    return most


@kernel
def _tagged(score: float, position: int) -> int:
    """An integer that orders positive scores, and gives ties to the later position."""
    return int(np.float64(score).view(np.int64)) & ~POSITION | position
