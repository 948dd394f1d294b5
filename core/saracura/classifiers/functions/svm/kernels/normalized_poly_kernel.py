"""The polynomial kernel normalized as in Graf and Borer (2001), "Normalization in support vector machines"."""

from dataclasses import dataclass

import numpy as np

from saracura.classifiers.functions.svm.kernels.base import squared_lengths
from saracura.classifiers.functions.svm.kernels.poly_kernel import PolyKernel, power
from saracura.runtime.arrays import Floats
from saracura.runtime.numbers import format_like_java


@dataclass(frozen=True)
class NormalizedPolyKernel(PolyKernel):
    """A polynomial kernel that compares the directions of rows and ignores their lengths.

    It is K(x, y) / √(K(x, x) K(y, y)), where K is PolyKernel.
    """

    @property
    def is_linear(self) -> bool:
        return False

    def augment(self, a: Floats, b: Floats) -> tuple[Floats, Floats]:
        return self._directions(a), self._directions(b)

    def finish(self, products: Floats) -> Floats:
        return power(products, self.exponent)

    def of_products(self, xy: Floats, xx: Floats, yy: Floats) -> Floats:
        lengths = np.sqrt((xx + self.lower_order) * (yy + self.lower_order))
        return self._rounded_power((xy + self.lower_order) / np.where(lengths > 0, lengths, 1))

    def matrix_in_order(self, a: Floats) -> Floats:
        values = super().matrix_in_order(a)
        # In Weka a row is wholly like itself, even a row of zeros.
        np.fill_diagonal(values, 1)
        return values

    def describe(self) -> str:
        term = ("(<{}>+1)^" if self.lower_order else "<{}>^") + format_like_java(self.exponent)
        xy, xx, yy = map(term.format, ("x,y", "x,x", "y,y"))
        return f"Normalized Poly Kernel{' with lower order' * self.lower_order}: K(x,y) = {xy}/({xx}*{yy})^(1/2)"

    def _directions(self, rows: Floats) -> Floats:
        if self.lower_order:
            rows = np.column_stack((rows, np.ones(len(rows), rows.dtype)))
        lengths = np.sqrt(squared_lengths(rows))
        return rows / np.where(lengths > 0, lengths, 1)[:, None]
