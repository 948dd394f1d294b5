"""Keerthi, Shevade, Bhattacharyya and Murthy (2001), "Improvements to Platt's SMO algorithm for SVM classifier design".

This is their first modification, whose steps are the ones that Weka takes. It gives up on a pair that cannot move, so a
multiplier that rounding leaves a hair from its bound can end it short of the optimum. On small tables that shows in
the predictions, and agreeing with Weka there takes the same steps, with every sum in the same order.
"""

import numpy as np

from saracura.classifiers.functions.svm.kernels.base import Kernel
from saracura.compute.jit import fast, kernel
from saracura.runtime.arrays import Bools, Floats, Ints

MAX_ROWS = 500
MAX_PRODUCTS = 20_000_000
MAX_STEPS = 10_000
EPSILON = 1e-12


def solve_like_weka(
    kernel_function: Kernel, x: Floats, signs: Floats, costs: Floats, tolerance: float
) -> tuple[Floats, float] | None:
    """Solve a small problem with Weka's steps: return each row's coefficient, and the bias.

    The arguments are those of `dual.solve`. The result is None if the problem is too large, has one class, or takes too
    long.
    """
    if len(x) > MAX_ROWS or len(x) * x.size > MAX_PRODUCTS or abs(signs.sum()) == len(signs):
        return None
    gram, alpha = kernel_function.matrix_in_order(x), np.zeros(len(x))
    # A linear machine has about as many free rows as columns, and the sweeps come back to them over and over.
    run = fast(_run_smo, len(x) * (200 + (2 * x.shape[1] * min(x.shape) if kernel_function.is_linear else 5 * len(x))))
    bias = run(gram, np.array(x, order="C"), kernel_function.is_linear, signs, costs, tolerance, alpha)
    return (alpha * signs, float(bias)) if np.isfinite(bias) and np.isfinite(gram.sum()) else None


@kernel
def _run_smo(gram: Floats, x: Floats, linear: bool, y: Floats, costs: Floats, tolerance: float, alpha: Floats) -> float:
    """Examine all the rows, then the free ones until they settle, and so on. Return the bias, or NaN.

    The multipliers are left in `alpha`. A free row is one whose multiplier lies strictly between 0 and its cost.
    """
    rows, columns = x.shape
    errors, weights, used = np.empty(rows), np.zeros(columns), np.zeros((rows, rows), np.bool_)
    free, support, free_count, support_count = np.empty(rows, np.int64), np.empty(rows, np.int64), 0, 0
    # Keerthi's b_up and b_low, with their rows: the lowest error where β can rise, and the highest where it can fall.
    b_up, b_low, i_up, i_low = -1.0, 1.0, 0, 0
    for i in range(rows):
        errors[i] = -y[i]
        i_up, i_low = (i, i_low) if y[i] > 0 else (i_up, i)
    everything, steps = True, 0
    while steps < MAX_STEPS:
        steps_before = steps
        for j in range(rows):
            is_free = 0 < alpha[j] < costs[j]
            if not everything:
                if not is_free:
                    continue
                if b_up > b_low - 2 * tolerance:
                    steps_before = steps
                    break
            goes_up = (y[j] > 0) == (alpha[j] == 0)
            if not is_free:
                output = 0.0
                if linear:
                    for k in range(columns):
                        output += weights[k] * x[j, k]
                else:
                    for slot in range(support_count - 1, -1, -1):
                        output += y[support[slot]] * alpha[support[slot]] * _kernel_entry(gram, used, j, support[slot])
                errors[j] = output - y[j]
                if goes_up and errors[j] < b_up:
                    b_up, i_up = errors[j], j
                elif not goes_up and errors[j] > b_low:
                    b_low, i_low = errors[j], j

            # Pair the row with the end that it breaks the most.
            below = b_low - errors[j] if is_free or goes_up else 0.0
            above = errors[j] - b_up if is_free or not goes_up else 0.0
            i = i_low if below > above else i_up
            if i == j or not max(below, above) > 2 * tolerance:
                continue
            eta = 2 * _kernel_entry(gram, used, i, j) - gram[i, i] - gram[j, j]
            slope = y[j] * (errors[i] - errors[j])
            new_i, new_j = _pair_optimum(alpha[i], alpha[j], costs[i], costs[j], y[i] * y[j], slope, eta)
            if new_j == alpha[j]:
                continue

            steps += 1
            change_i, change_j = y[i] * (new_i - alpha[i]), y[j] * (new_j - alpha[j])
            for row, new in ((i, new_i), (j, new_j)):
                free_count = _update_set(free, free_count, row, 0 < alpha[row] < costs[row], 0 < new < costs[row])
                support_count = _update_set(support, support_count, row, alpha[row] > 0, new > 0)
                alpha[row] = new
            for k in range(columns if linear else 0):
                weights[k] = weights[k] + change_i * x[i, k] + change_j * x[j, k]

            # Only the free rows and these two have their errors kept up to date, and so set the new ends.
            b_up, b_low = np.inf, -np.inf
            for slot in range(free_count - 1, -3, -1):
                row = free[slot] if slot >= 0 else i if slot == -1 else j
                if slot < 0 and 0 < alpha[row] < costs[row]:
                    continue
                errors[row] += change_i * _kernel_entry(gram, used, i, row) + change_j * _kernel_entry(
                    gram, used, j, row
                )
                goes_up = (y[row] > 0) == (alpha[row] == 0)
                if errors[row] < b_up and (slot >= 0 or goes_up):
                    b_up, i_up = errors[row], row
                if errors[row] > b_low and (slot >= 0 or not goes_up):
                    b_low, i_low = errors[row], row
        if everything and steps == steps_before:
            return -(b_low + b_up) / 2
        everything = not everything and steps == steps_before
    return np.nan


@kernel
def _pair_optimum(
    one: float, two: float, cost_one: float, cost_two: float, agreement: float, slope: float, eta: float
) -> tuple[float, float]:
    """Platt's (1998) best values for two multipliers, or the old ones if the step is too small to count."""
    if agreement < 0:
        low, high = max(0.0, two - one), min(cost_two, cost_one + two - one)
    else:
        low, high = max(0.0, one + two - cost_one), min(cost_two, one + two)
    if eta < 0:
        new = min(high, max(low, two - slope / eta))
    else:
        # The objective is straight along this line, so the better end wins, if there is one.
        new = two if abs(slope * (high - low)) <= EPSILON else high if slope > 0 else low
    if low >= high or abs(new - two) < EPSILON * (new + two + EPSILON):
        return one, two
    return min(cost_one, max(0.0, one + agreement * (two - new))), new


@kernel
def _kernel_entry(gram: Floats, used: Bools, i: int, j: int) -> float:
    # K(i, j) and K(j, i) can differ in the last bit. Whichever is needed first stands for both.
    if not used[i, j]:
        used[i, j] = used[j, i] = True
        gram[j, i] = gram[i, j]
    value: float = gram[i, j]
    return value


@kernel
def _update_set(members: Ints, count: int, row: int, was_member: bool, is_member: bool) -> int:
    """Keep a set of rows in the order in which they joined. Return its new size."""
    if is_member == was_member:
        return count
    if is_member:
        members[count] = row
        return count + 1
    found = False
    for slot in range(count - 1):
        found |= members[slot] == row
        if found:
            members[slot] = members[slot + 1]
    return count - 1
