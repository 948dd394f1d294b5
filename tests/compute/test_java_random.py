"""The expected draws are those of java.util.Random."""

import numpy as np
import pytest

from saracura.compute.java_random import JavaRandom
from saracura.compute.jit import compiling


@pytest.fixture(autouse=True, params=[False, True], ids=["plain", "compiled"])
def both_ways(request):
    with compiling(request.param):
        yield


def test_draws_as_java_does():
    assert JavaRandom(42).draw_below(10, 5).tolist() == [0, 3, 8, 4, 0]
    assert JavaRandom(42).draw_uniform(1).tolist() == [0.7275636800328681]
    assert JavaRandom(1).next_int() == -1155869325


def test_shuffles_as_weka_does():
    assert JavaRandom(1).shuffle(np.arange(10)).tolist() == [6, 9, 7, 8, 4, 2, 0, 3, 1, 5]


def test_the_stream_carries_on_between_calls():
    random = JavaRandom(-7)
    assert [*random.draw_below(1000, 3), *random.draw_below(1000, 2)] == JavaRandom(-7).draw_below(1000, 5).tolist()
