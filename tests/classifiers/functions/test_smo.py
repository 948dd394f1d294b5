"""SMO's solver against the conditions for an optimum, and what its model shows of itself."""

import tracemalloc

import numpy as np
import pytest

from saracura.classifiers.functions.smo import SMO
from saracura.classifiers.functions.svm import dual
from saracura.classifiers.functions.svm.interior_point import interior_point, low_rank_factor
from saracura.classifiers.functions.svm.kernels.base import Kernel
from saracura.classifiers.shared.encoding import encode
from saracura.compute.java_exp import java_exp
from saracura.compute.jit import compiling
from saracura.data import Attribute, Dataset
from saracura.runtime.errors import SaracuraError
from support import random_table, sample

FORMULAS = {
    "PolyKernel": lambda x, y: x @ y,
    "PolyKernel -E 3 -L": lambda x, y: (x @ y + 1) ** 3,
    "PolyKernel -E 1.5": lambda x, y: (x @ y) ** 1.5,
    "NormalizedPolyKernel -E 2": lambda x, y: (x @ y) ** 2 / (x @ x * (y @ y)),
    "NormalizedPolyKernel -L": lambda x, y: (x @ y + 1) / np.sqrt((x @ x + 1) * (y @ y + 1)),
    "RBFKernel": lambda x, y: np.exp(-0.01 * (x - y) @ (x - y)),
    "RBFKernel -G 5": lambda x, y: np.exp(-5 * (x - y) @ (x - y)),
    "Puk -O 2 -S 0.7": lambda x, y: (1 + 4 * (x - y) @ (x - y) * (2**0.5 - 1) / 0.49) ** -2,
}


def problem(rows, seed=0):
    data = random_table(seed, rows, 4, 1, classes=2, weighted=True)
    return encode(data)[1], data.target * 2.0 - 1, data.weights


def assert_optimal(kernel, x, signs, costs, beta, constant, tolerance=0.001):
    alpha, margins = beta * signs, signs * (kernel.matrix(x, x) @ beta + constant)
    assert ((alpha >= 0) & (alpha <= costs)).all()
    assert abs(beta.sum()) < 1e-9 * costs.sum()
    assert (margins[alpha < costs] > 1 - tolerance).all()
    assert (margins[alpha > 0] < 1 + tolerance).all()


@pytest.mark.parametrize("text", FORMULAS)
def test_kernels_follow_their_formulas(text):
    kernel, x = Kernel.parse(text), np.random.default_rng(0).random((12, 3))
    expected = np.array([[FORMULAS[text](one, other) for other in x] for one in x])
    np.testing.assert_allclose(kernel.matrix(x, x), expected)
    np.testing.assert_allclose(kernel.matrix_in_order(x), expected)
    np.testing.assert_allclose(kernel.diagonal(x), expected.diagonal())
    np.testing.assert_allclose(kernel.weighted_sums(x, x[:5], x[:5, 0]), expected[:, :5] @ x[:5, 0])


def test_the_exponential_is_right_to_its_last_bit():
    x = np.random.default_rng(0).uniform(-1, 0.01, 5000) * np.geomspace(1e-6, 600, 5000)
    np.testing.assert_array_max_ulp(java_exp(x), np.exp(x.astype(np.longdouble)).astype(float), 1)


@pytest.mark.parametrize("text", [text for text in FORMULAS if "1.5" not in text])
@pytest.mark.parametrize(("rows", "c"), [(60, 1), (60, 10_000), (900, 1), (900, 300)])
def test_the_solver_reaches_the_optimum(text, rows, c):
    kernel, (x, signs, weights) = Kernel.parse(text), problem(rows)
    with compiling(True):
        assert_optimal(kernel, x, signs, c * weights, *dual.solve(kernel, x, signs, c * weights, 0.001))


@pytest.mark.parametrize("optimum", [False, True])
def test_compiling_changes_nothing(optimum):
    scheme, data = SMO(kernel="RBFKernel -G 2", calibrate=True, optimum=optimum), random_table(3, 40)
    with compiling(True):
        expected = scheme.fit(data).scores(data)
    with compiling(False):
        np.testing.assert_array_equal(scheme.fit(data).scores(data), expected)


@pytest.mark.parametrize("c", [0.01, 1, 100_000])
def test_the_interior_point_alone_comes_near_the_optimum(c):
    kernel, (x, signs, weights) = Kernel.parse("PolyKernel -E 2"), problem(400)
    beta = interior_point(low_rank_factor(kernel, x, 32, 1e-12), signs, c * weights)
    outputs = kernel.matrix(x, x) @ beta
    primal = min(beta @ outputs / 2 + c * weights @ np.maximum(0, 1 - signs * (outputs + b)) for b in signs - outputs)
    assert beta @ signs - beta @ outputs / 2 == pytest.approx(primal, rel=1e-4)


def test_memory_stays_within_its_budget_on_50_000_rows():
    data = random_table(0, 50_000, 8, 0, classes=2)
    with compiling(True):
        SMO(optimum=True).fit(data.take(range(50)))
        tracemalloc.start()
        SMO(kernel="RBFKernel").fit(data)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 256 << 20


@pytest.mark.parametrize("kernel", ["PolyKernel", "RBFKernel -G 3"])
def test_support_vectors_are_the_rows_on_or_inside_a_margin(kernel):
    data = sample("iris.2D").take(np.arange(149, 20, -1))
    model = SMO(c=30, kernel=kernel, optimum=True).fit(data)
    values = model.decision_values(data)
    for pair, (earlier, later) in enumerate(model.pairs):
        margins = np.select([data.target == later, data.target == earlier], [values[:, pair], -values[:, pair]], np.inf)
        inside, near = (set(data.row_numbers[margins < limit]) for limit in (0.999, 1.001))
        assert inside <= set(model.support_rows(pair)) <= near
    assert set(model.support_rows()) == {row for pair in range(3) for row in model.support_rows(pair)}
    np.testing.assert_array_equal(model.scores_from(values), model.scores(data))


def test_linear_weights_give_the_decision_values():
    data = sample("weather.numeric")
    model = SMO().fit(data)
    linear = model.linear_weights()
    assert linear.names[2:] == ("outlook=rainy", "temperature", "humidity", "windy=FALSE")
    np.testing.assert_allclose(encode(data)[1] @ linear.weights.T + linear.constants, model.decision_values(data))
    assert SMO(kernel="Puk").fit(data).linear_weights() is None


def test_rows_without_weight_play_no_part():
    data = sample("iris")
    kept = np.arange(150) % 3 > 0
    assert SMO().fit(data.with_weights(kept)).describe() == SMO().fit(data.take(kept)).describe()


def test_a_kernel_that_overflows_is_refused():
    data = Dataset.build([Attribute("x"), Attribute.nominal("class", "ab")], [[1e200, 2e200, 3e200], [0, 1, 0]])
    with pytest.raises(SaracuraError, match="too large"):
        SMO(kernel="PolyKernel -E 2", scaling="none").fit(data)
