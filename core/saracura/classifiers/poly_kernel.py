"""The polynomial kernel of Boser, Guyon and Vapnik (1992), "A training algorithm for optimal margin classifiers"."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from saracura.classifiers.kernel import Kernel, squared_lengths
from saracura.runtime.arrays import Floats
from saracura.runtime.numbers import java_text
from saracura.schemes import Option


@dataclass(frozen=True)
class PolyKernel(Kernel):
    """Straight boundaries or, with an exponent above 1, polynomial curves.

    The kernel is the dot product of two rows, raised to the exponent.
    """

    exponent: Annotated[
        float, Option("1 gives straight boundaries; higher values let them bend more.", flag="-E", low=0, slider=(1, 8))
    ] = 1.0
    lower_order: Annotated[
        bool, Option("Add 1 to the dot product, which brings in the terms of every lower degree.", flag="-L")
    ] = False

    @property
    def is_linear(self) -> bool:
        return self.exponent == 1 and not self.lower_order

    def matrix(self, a: Floats, b: Floats) -> Floats:
        return self._raised(a @ b.T)

    def diagonal(self, a: Floats) -> Floats:
        return self._raised(squared_lengths(a))

    def describe(self) -> str:
        name, power = ("Linear", "") if self.exponent == 1 else ("Poly", f"^{java_text(self.exponent)}")
        if self.lower_order:
            return f"{name} Kernel with lower order: K(x,y) = " + (f"(<x,y> + 1){power}" if power else "<x,y> + 1")
        return f"{name} Kernel: K(x,y) = <x,y>{power}"

    def _raised(self, products: Floats) -> Floats:
        if self.lower_order:
            products += 1
        return raised(products, self.exponent)


def raised(values: Floats, exponent: float) -> Floats:
    """The values to a power. They may be overwritten."""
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
