"""The universal kernel based on the Pearson VII function, of Üstün, Melssen and Buydens (2006)."""

import math
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from saracura.classifiers.functions.svm.kernels.base import Kernel, augment_for_distance
from saracura.runtime.arrays import Floats
from saracura.schemes import Option


@dataclass(frozen=True)
class Puk(Kernel):
    """Smooth boundaries, from a peak whose width and tails can both be set.

    It is like RBFKernel, but a row's influence can reach much farther. It often does well with no tuning.
    """

    omega: Annotated[
        float,
        Option(
            "The shape of the peak: low values give long tails, and high ones a bell.",
            flag="-O",
            low=0.01,
            limit=1e12,
            slider=(0.1, 100),
            logarithmic=True,
        ),
    ] = 1.0
    sigma: Annotated[
        float,
        Option(
            "The peak's width at half its height.",
            flag="-S",
            low=1e-9,
            limit=1e100,
            slider=(0.02, 20),
            logarithmic=True,
        ),
    ] = 1.0

    def augment(self, a: Floats, b: Floats) -> tuple[Floats, Floats]:
        return augment_for_distance(a, b, 4 * (2 ** (1 / self.omega) - 1) / self.sigma**2)

    def finish(self, products: Floats) -> Floats:
        np.abs(products, out=products)
        products += 1
        products **= -self.omega
        return products

    def of_products(self, xy: Floats, xx: Floats, yy: Floats) -> Floats:
        scaled = 2 * math.sqrt(2 ** (1 / self.omega) - 1) / self.sigma * np.sqrt(np.abs(xx - 2 * xy + yy))
        values: Floats = 1 / (1 + scaled * scaled) ** self.omega
        return values

    def describe(self) -> str:
        return "Puk kernel"
