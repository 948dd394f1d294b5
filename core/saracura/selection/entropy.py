"""What attributes tell of each other, in bits. Numeric ones are first cut where they part the classes."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, NamedTuple, TypeAlias

import numpy as np

from saracura.data import MISSING, Dataset
from saracura.filters.entropy_cuts import entropy_cuts
from saracura.runtime.arrays import Floats, Ints
from saracura.runtime.errors import SaracuraError
from saracura.runtime.kernels import fast, kernel
from saracura.schemes import Option
from saracura.selection.blocks import by_blocks

MissingApart: TypeAlias = Annotated[
    bool,
    Option(
        "Count a missing value as one more label. Otherwise it is shared out among the known ones.",
        flag="-M",
        label="Missing is a value",
    ),
]
MOST_PAIRS = 50_000_000
# Less than this many bits is only rounding.
NEGLIGIBLE = 1e-12


class Bits(NamedTuple):
    """For some attributes and one other: the entropy of each, the other's, and the information that they share."""

    own: Floats
    other: Floats
    shared: Floats


@dataclass(frozen=True)
class Coded:
    """Attributes as labels, with a line of codes for each."""

    codes: Ints
    sizes: Ints

    @classmethod
    def of(cls, data: Dataset, positions: Sequence[int], cuts: dict[int, Floats]) -> "Coded":
        sizes = [len(cuts[j]) + 1 if j in cuts else len(data.attributes[j].labels) for j in positions]
        codes = np.zeros((len(positions), len(data)), np.int32)
        for line, j, size in zip(codes, positions, sizes, strict=True):
            values = data.column(j)
            if size > 1:
                line[:] = cuts[j].searchsorted(values) if j in cuts else values
            line[data.attributes[j].missing(values)] = MISSING
        return cls(codes, np.array(sizes, np.int64))

    def against(self, other: Ints, size: int, weights: Floats, missing_apart: bool) -> Bits:
        """Compare each attribute with another, which has `size` labels."""
        widest = int(self.sizes.max())
        if widest * size > MOST_PAIRS:
            raise SaracuraError(
                f"Attributes with {widest:,} and {size:,} labels are too many to compare. "
                "Remove those that only name the rows."
            )
        own, theirs, joint = np.empty((3, len(self.sizes)))
        steps = 3 * self.codes.size + 10 * int(self.sizes.sum() + len(self.sizes)) * size
        arguments = self.codes, self.sizes, other.copy(), size, weights.copy(), missing_apart
        fast(_entropies, steps)(*arguments, np.empty((widest + 1, size + 1)), own, theirs, joint)
        shared = own + theirs - joint
        return Bits(own, theirs, np.where(shared > NEGLIGIBLE, shared, 0.0))


def class_cuts(data: Dataset) -> dict[int, Floats]:
    numeric = [j for j in data.inputs if data.attributes[j].is_numeric]
    return dict(zip(numeric, entropy_cuts(data, numeric, count_candidates=True), strict=True))


def class_bits(data: Dataset, cuts: dict[int, Floats], missing_apart: bool) -> Bits:
    """Each input against the class."""

    def measure(block: Sequence[int]) -> Floats:
        return np.array(Coded.of(data, block, cuts).against(data.target, classes, data.weights, missing_apart)).T

    classes = len(data.class_attribute.labels)
    return Bits(*by_blocks(measure, data).T)


@kernel
def _entropies(
    codes: Ints,
    sizes: Ints,
    other: Ints,
    columns: int,
    weights: Floats,
    missing_apart: bool,
    table: Floats,
    own: Floats,
    theirs: Floats,
    joint: Floats,
) -> None:
    """The table has the counts of missing values in its first line and column."""
    down, across = np.zeros(table.shape[0]), np.zeros(table.shape[1])
    for line in range(len(codes)):
        rows = sizes[line]
        for a in range(rows + 1):
            for b in range(columns + 1):
                table[a, b] = 0
        for i in range(len(other)):
            table[codes[line, i] + 1, other[i] + 1] += weights[i]
        if not missing_apart:
            _share_out(table, rows, columns, down, across)
        total = _margins(table, 0, rows, columns, down, across)
        own[line], theirs[line] = _entropy(down, rows, total), _entropy(across, columns, total)
        joint[line] = 0
        for a in range(rows + 1):
            joint[line] += _entropy(table[a], columns, total)


@kernel
def _margins(table: Floats, first: int, rows: int, columns: int, down: Floats, across: Floats) -> float:
    total = 0.0
    for b in range(columns + 1):
        across[b] = 0
    for a in range(rows + 1):
        down[a] = 0
    for a in range(first, rows + 1):
        for b in range(first, columns + 1):
            down[a] += table[a, b]
            across[b] += table[a, b]
        total += down[a]
    return total


@kernel
def _share_out(table: Floats, rows: int, columns: int, down: Floats, across: Floats) -> None:
    """Spread the missing values over the known ones, in proportion to how common those are."""
    both = _margins(table, 1, rows, columns, down, across)
    total = _margins(table, 0, rows, columns, down, across)
    known_down, known_across = total - down[0], total - across[0]
    if not both > 0:
        return
    for a in range(1, rows + 1):
        for b in range(1, columns + 1):
            table[a, b] += (
                table[0, b] * down[a] / known_down
                + table[a, 0] * across[b] / known_across
                + table[0, 0] * table[a, b] / both
            )
    for a in range(rows + 1):
        table[a, 0] = 0
    for b in range(columns + 1):
        table[0, b] = 0


@kernel
def _entropy(counts: Floats, last: int, total: float) -> float:
    bits = 0.0
    for k in range(last + 1):
        if counts[k] > 0:
            bits -= counts[k] / total * math.log2(counts[k] / total)
    return bits
