"""The Gaussian kernel, as in Boser, Guyon and Vapnik (1992), "A training algorithm for optimal margin classifiers"."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from saracura.classifiers.kernel import Kernel, squared_distances
from saracura.runtime.arrays import Floats
from saracura.runtime.java_exp import java_exp
from saracura.runtime.numbers import java_text
from saracura.schemes import Option

# Below e to this power lie numbers too small to matter, on which processors are very slow.
LEAST_EXPONENT = -300.0


@dataclass(frozen=True)
class RBFKernel(Kernel):
    """Smooth boundaries of any shape: rows are alike when they are close together.

    The kernel is exp(−gamma × distance²), a bell around each support vector.
    """

    gamma: Annotated[
        float,
        Option(
            "How fast a row's influence fades with distance. Higher values give tighter curves.",
            flag="-G",
            low=0,
            slider=(0.01, 1000),
            logarithmic=True,
        ),
    ] = 0.01

    def matrix(self, a: Floats, b: Floats) -> Floats:
        values = squared_distances(a, b, -self.gamma)
        if values.min(initial=0) < LEAST_EXPONENT:
            values.clip(LEAST_EXPONENT, 0, out=values)
        np.exp(values, out=values)
        return values

    def of_products(self, xy: Floats, xx: Floats, yy: Floats) -> Floats:
        return java_exp((-self.gamma * (xx - 2 * xy + yy)).clip(LEAST_EXPONENT, 1))

    def describe(self) -> str:
        return f"RBF Kernel: K(x,y) = exp(-{java_text(self.gamma)}*(x-y)^2)"
