"""Long runs of small products get one BLAS thread, however they are reached."""

import pytest
from sklearn.neural_network import MLPClassifier
from threadpoolctl import ThreadpoolController

import saracura
from saracura.compute.blas import one_blas_thread
from saracura.compute.jobs import parallel_map
from support import sample

NETWORK = "MultilayerPerceptron -N 2"
PATHS = {
    "folds": lambda data: saracura.cross_validate(NETWORK, data, 2),
    "a lone fit": lambda data: saracura.Classifier.parse(NETWORK).fit(data),
    "the training set": lambda data: saracura.evaluate_on_training(NETWORK, data),
    "a split": lambda data: saracura.percentage_split(NETWORK, data),
    "Compare": lambda data: saracura.compare([NETWORK], data, runs=1),
}


@pytest.fixture
def count_threads():
    libraries = ThreadpoolController().select(user_api="blas")
    with libraries.limit(limits=2):
        yield lambda: {each["num_threads"] for each in libraries.info()}


@pytest.mark.parametrize("path", PATHS.values(), ids=PATHS)
def test_a_network_trains_on_one_thread(monkeypatch, count_threads, path):
    seen, fit = set(), MLPClassifier.fit
    monkeypatch.setattr(MLPClassifier, "fit", lambda *arguments: seen.update(count_threads()) or fit(*arguments))
    path(sample("iris"))
    assert (seen, count_threads()) == ({1}, {2})


@pytest.mark.parametrize("is_tiny", [False, True])
def test_a_parallel_map_has_one_thread(count_threads, is_tiny):
    assert list(parallel_map(lambda _: count_threads(), range(3), is_tiny=is_tiny)) == [{1}] * 3
    assert count_threads() == {2}


def test_the_limit_lasts_until_the_last_holder_leaves(count_threads):
    first, second = one_blas_thread(10**6), one_blas_thread(10**6)
    first.__enter__()
    with second:
        first.__exit__(None, None, None)
        assert count_threads() == {1}
    assert count_threads() == {2}
