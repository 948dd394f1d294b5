"""Which attributes a node tries: all of them, or a few drawn at random."""

import math
from typing import NamedTuple

import numpy as np

from saracura.compute.java_random import JavaRandom, draw_int
from saracura.compute.jit import inner_kernel
from saracura.runtime.arrays import Ints


class Sampler(NamedTuple):
    max_features: int
    """How many attributes to draw, and then more until one gains anything. 0 takes them all, in order."""
    state: int = 0
    """The state of the JavaRandom that draws them."""

    @classmethod
    def random(cls, max_features: int, n_features: int, seed: int) -> "Sampler":
        """A `max_features` of 0 is log₂ of their number, plus 1."""
        usual = int(math.log(max(n_features, 1)) / math.log(2)) + 1
        return cls(max(1, min(max_features or usual, n_features)), JavaRandom(seed).state)


EVERY_ATTRIBUTE = Sampler(0)


@inner_kernel
def has_enough(sampler: Sampler, n_tried: int, has_gain: bool) -> bool:
    return has_gain and 0 < sampler.max_features <= n_tried


@inner_kernel
def next_attribute(sampler: Sampler, state: int, pool: Ints, n_tried: int) -> tuple[int, int]:
    """The generator's next state, and the attribute to try next. The order of `pool` carries on from node to node."""
    untried = len(pool) - n_tried
    if not sampler.max_features:
        return state, n_tried
    state, slot = draw_int(state, untried)
    pool[slot], pool[untried - 1] = pool[untried - 1], pool[slot]
    return state, int(pool[untried - 1])


def java_hash(text: str) -> int:
    """What the Java language specifies for String.hashCode."""
    units = np.frombuffer(text.encode("utf-16-le", "surrogatepass"), "<u2")
    powers = np.full(len(units), 31, np.uint32)
    powers[:1] = 1
    return int((powers.cumprod(dtype=np.uint32)[::-1] * units).sum(dtype=np.uint32).astype(np.int32))
