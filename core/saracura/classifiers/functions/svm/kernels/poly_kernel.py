"""The polynomial kernel of Boser, Guyon and Vapnik (1992), "A training algorithm for optimal margin classifiers"."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from saracura.classifiers.functions.svm.kernels.base import Kernel
from saracura.runtime.arrays import Array, Floats
from saracura.runtime.numbers import format_like_java
from saracura.schemes import Option


@dataclass(frozen=True)
class PolyKernel(Kernel):
    """Straight boundaries or, with an exponent above 1, polynomial curves.

    The kernel is the dot product of two rows, raised to the exponent.
    """

    exponent: Annotated[
        float,
        Option(
            "1 gives straight boundaries; higher values let them bend more.",
            flag="-E",
            low=0,
            limit=1000,
            slider=(1, 8),
        ),
    ] = 1.0
    lower_order: Annotated[
        bool, Option("Add 1 to the dot product, which brings in the terms of every lower degree.", flag="-L")
    ] = False

    @property
    def is_linear(self) -> bool:
        return self.exponent == 1 and not self.lower_order

    def augment(self, a: Floats, b: Floats) -> tuple[Floats, Floats]:
        return a, b

    def finish(self, products: Floats) -> Floats:
        if self.lower_order:
            products += 1
        return power(products, self.exponent)

    def of_products(self, xy: Floats, xx: Floats, yy: Floats) -> Floats:
        return self._rounded_power(xy + self.lower_order)

    def describe(self) -> str:
        name, power = ("Linear", "") if self.exponent == 1 else ("Poly", f"^{format_like_java(self.exponent)}")
        if self.lower_order:
            return f"{name} Kernel with lower order: K(x,y) = " + (f"(<x,y> + 1){power}" if power else "<x,y> + 1")
        return f"{name} Kernel: K(x,y) = <x,y>{power}"

    def _rounded_power(self, values: Floats) -> Floats:
        # Extra digits make repeated multiplication round only once.
        wide = values if self.exponent in (1, 2) else values.astype(np.longdouble)
        return power(wide, self.exponent).astype(np.float64, copy=False)


def power(values: Array, exponent: float) -> Array:
    """Raise values to a power. They may be overwritten."""
    if exponent in (3, 4, 5):
        # A few multiplications are much quicker than numpy's general power.
        powers = values * values
        for _ in range(int(exponent) - 2):
            powers *= values
        return powers
    if exponent % 1:
        # A negative number has no fractional power. Weka's output becomes NaN there; ours carries on from 0.
        np.maximum(values, 0, out=values)
    if exponent != 1:
        values **= exponent
    return values
