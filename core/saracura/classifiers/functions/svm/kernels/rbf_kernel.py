"""The Gaussian kernel, as in Boser, Guyon and Vapnik (1992), "A training algorithm for optimal margin classifiers"."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from saracura.classifiers.functions.svm.kernels.base import Kernel, augment_for_distance
from saracura.compute.java_exp import java_exp
from saracura.runtime.arrays import Floats
from saracura.runtime.numbers import format_like_java
from saracura.schemes import Option

# By the bytes in a number: below e to this power lie values too small to matter, on which processors are very slow.
MIN_EXPONENT = {8: -300.0, 4: -50.0}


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
            limit=1e100,
            slider=(0.01, 1000),
            logarithmic=True,
        ),
    ] = 0.01

    def augment(self, a: Floats, b: Floats) -> tuple[Floats, Floats]:
        return augment_for_distance(a, b, -self.gamma)

    def finish(self, products: Floats) -> Floats:
        if products.min(initial=0) < (floor := MIN_EXPONENT[products.itemsize]):
            products.clip(floor, 0, out=products)
        np.exp(products, out=products)
        return products

    def of_products(self, xy: Floats, xx: Floats, yy: Floats) -> Floats:
        return java_exp((-self.gamma * (xx - 2 * xy + yy)).clip(MIN_EXPONENT[8], 1))

    def describe(self) -> str:
        return f"RBF Kernel: K(x,y) = exp(-{format_like_java(self.gamma)}*(x-y)^2)"
