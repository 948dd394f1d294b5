"""The family of kernels: measures of how alike two rows of numbers are, for support vector machines."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from saracura.runtime.arrays import Floats
from saracura.schemes import Scheme

TILE_CELLS = 1 << 16


@dataclass(frozen=True)
class Kernel(Scheme):
    """A function of two rows that acts as their dot product in some larger space."""

    family = "kernel"
    group = "kernels"
    weka_ignored: ClassVar = {"-C": True}

    @abstractmethod
    def matrix(self, a: Floats, b: Floats) -> Floats:
        """Its value for each line of `a` with each line of `b`."""

    @abstractmethod
    def of_products(self, xy: Floats, xx: Floats, yy: Floats) -> Floats:
        """Its value from the dot products, rounded at each step as in Weka. `matrix` is the same, but quicker."""

    @abstractmethod
    def describe(self) -> str:
        """Its line in the model's text."""

    @property
    def is_linear(self) -> bool:
        """Whether it is the plain dot product."""
        return False

    def diagonal(self, a: Floats) -> Floats:
        """Its value for each line with itself."""
        lengths = squared_lengths(a)
        return self.of_products(lengths, lengths, lengths)

    def matrix_in_order(self, a: Floats) -> Floats:
        """`matrix(a, a)` to Weka's last bit, with each dot product summed in attribute order."""
        columns = np.ascontiguousarray(a.T)
        products = np.einsum("ji,jk->ik", columns, columns)
        lengths = products.diagonal().copy()
        return self.of_products(products, lengths[:, None], lengths)

    def weighted_sums(self, rows: Floats, vectors: Floats, coefficients: Floats) -> Floats:
        """`matrix(rows, vectors) @ coefficients`, in tiles that stay in the processor's cache."""
        if self.is_linear:
            return rows @ (vectors.T @ coefficients)
        sums = np.zeros((len(rows), *coefficients.shape[1:]))
        width = min(max(1, len(vectors)), max(256, rows.shape[1]))
        height = max(TILE_CELLS // width, rows.shape[1])
        for left in range(0, len(vectors), width):
            across = slice(left, left + width)
            for top in range(0, len(rows), height):
                down = slice(top, top + height)
                sums[down] += self.matrix(rows[down], vectors[across]) @ coefficients[across]
        return sums


def squared_lengths(a: Floats) -> Floats:
    lengths: Floats = np.einsum("ij,ij->i", a, a)
    return lengths


def squared_distances(a: Floats, b: Floats, factor: float) -> Floats:
    """`factor` × ‖x − y‖² for each line of `a` with each of `b`, as one product: ‖x‖² − 2 x·y + ‖y‖²."""
    left, right = np.ones((a.shape[1] + 2, len(a))), np.ones((b.shape[1] + 2, len(b)))
    # Measured from one of the rows, large values with small differences keep their digits.
    origin = b[:1].T if len(b) else 0
    for extended, rows, place in ((left, a, -1), (right, b, -2)):
        extended[place] = squared_lengths(np.subtract(rows.T, origin, out=extended[:-2]).T)
    right[:-2] *= -2
    right *= factor
    return left.T @ right
