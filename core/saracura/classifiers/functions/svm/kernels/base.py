"""The family of kernels: measures of how alike two rows of numbers are, for support vector machines."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from saracura.compute.blas import one_blas_thread
from saracura.compute.jobs import parallel_map
from saracura.runtime.arrays import Floats
from saracura.runtime.messages import Message
from saracura.schemes import Scheme

TILE_BYTES = 1 << 19
WORTH_THREADS = 500_000_000


@dataclass(frozen=True)
class Kernel(Scheme):
    """A function of two rows that acts as their dot product in some larger space."""

    family = "kernel"
    noun = Message("a kernel")
    group = "kernels"
    weka_ignored: ClassVar = {"-C": True}

    @abstractmethod
    def augment(self, a: Floats, b: Floats) -> tuple[Floats, Floats]:
        """Transform both sets of rows so that `finish` of their dot products is the kernel."""

    @abstractmethod
    def finish(self, products: Floats) -> Floats:
        """The kernel's values from the dot products of the augmented rows, which may be overwritten."""

    @abstractmethod
    def of_products(self, xy: Floats, xx: Floats, yy: Floats) -> Floats:
        """The kernel's values from plain dot products, rounded at each step as in Weka. `matrix` is quicker."""

    @abstractmethod
    def describe(self) -> str:
        """The kernel's line in the model's text."""

    @property
    def is_linear(self) -> bool:
        """Whether the kernel is the plain dot product."""
        return False

    def matrix(self, a: Floats, b: Floats) -> Floats:
        """The kernel matrix of the rows of `a` and those of `b`, as (len(a), len(b))."""
        left, right = self.augment(a, b)
        return self.finish(left @ right.T)

    def diagonal(self, a: Floats) -> Floats:
        """The kernel's value for each row with itself."""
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
        rows, vectors = self.augment(rows, vectors)
        width = min(max(1, len(vectors)), max(256, rows.shape[1]))
        height = max(TILE_BYTES // rows.itemsize // width, rows.shape[1])

        def add_up(tops: range) -> None:
            for top in tops:
                for left in range(0, len(vectors), width):
                    down, across = slice(top, top + height), slice(left, left + width)
                    sums[down] += self.finish(rows[down] @ vectors[across].T) @ coefficients[across]

        tops, cells = range(0, len(rows), height), len(rows) * len(vectors)
        if cells * (32 + rows.shape[1]) > WORTH_THREADS:
            list(parallel_map(add_up, (tops[first : first + 8] for first in range(0, len(tops), 8))))
        else:
            with one_blas_thread(cells):
                add_up(tops)
        return sums


def squared_lengths(a: Floats) -> Floats:
    lengths: Floats = np.einsum("ij,ij->i", a, a)
    return lengths


def augment_for_distance(a: Floats, b: Floats, factor: float) -> tuple[Floats, Floats]:
    """Augment two sets of rows so that their dot products are `factor` × ‖x − y‖², or ‖x‖² − 2 x·y + ‖y‖²."""
    left, right = (np.empty((rows.shape[1] + 2, len(rows)), rows.dtype) for rows in (a, b))
    # Measured from one of the rows, large values with small differences keep their digits.
    origin = b[:1].T if len(b) else 0
    for extended, rows, index in ((left, a, -1), (right, b, -2)):
        extended[index] = squared_lengths(np.subtract(rows.T, origin, out=extended[:-2]).T)
    left[-2] = right[-1] = 1
    right[:-2] *= -2
    right *= factor
    return left.T, right.T
