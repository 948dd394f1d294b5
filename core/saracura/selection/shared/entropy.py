"""What attributes tell of each other, in bits. Numeric ones are first cut where they part the classes."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Annotated, NamedTuple, TypeAlias

import numpy as np

from saracura.compute.jit import fast, kernel
from saracura.data import MISSING, Dataset, Kind
from saracura.data.blocks import Block, gather_arrays, map_blocks
from saracura.data.class_blocks import ClassBlock, map_class_blocks
from saracura.filters.shared.binning import Cuts, find_bins
from saracura.filters.shared.entropy_cuts import entropy_cuts
from saracura.runtime.arrays import Array, Floats, Ints, frozen
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message
from saracura.schemes import Option

MissingApart: TypeAlias = Annotated[
    bool,
    Option(
        "Count a missing value as one more label. Otherwise it is shared out among the known ones.",
        flag="-M",
        label="Missing is a value",
    ),
]
MAX_PAIRS = 50_000_000
# Less than this many bits is only rounding.
NEGLIGIBLE = 1e-12


class Entropies(NamedTuple):
    """For some attributes and one other: the entropy of each, the other's, and the information that they share."""

    own: Floats
    other: Floats
    shared: Floats


@dataclass(frozen=True)
class CodedAttributes:
    """Attributes as labels, with codes of the shape (n_attributes, n_rows)."""

    codes: Ints
    sizes: Ints

    @classmethod
    def of_values(
        cls, data: Dataset, positions: Sequence[int], values: Array, cuts: dict[int, Cuts]
    ) -> "CodedAttributes":
        """From a block of these attributes, which are all nominal or all have cuts."""
        if positions[0] in cuts:
            own = [cuts[j] for j in positions]
            codes, sizes = find_bins(values, own), np.array([len(each) + 1 for each in own])
        else:
            codes, sizes = values.copy(), np.array([len(data.attributes[j].labels) for j in positions])
        # Labels that no row has count for nothing, and there may be thousands.
        for row in np.flatnonzero(sizes > codes.shape[1]).tolist():
            used = np.union1d(codes[row], [MISSING])
            codes[row], sizes[row] = used.searchsorted(codes[row]) - 1, len(used) - 1
        return cls(codes, sizes)

    @classmethod
    def of_inputs(cls, data: Dataset, cuts: dict[int, Cuts]) -> "CodedAttributes":
        def code(block: Block) -> CodedAttributes:
            return cls.of_values(data, block.positions, block.stack(), cuts)

        codes, sizes = np.empty((len(data.inputs), len(data)), np.int32), np.empty(len(data.inputs), np.int64)
        for columns, positions in _by_type(data):
            for indices, part in map_blocks(code, data, positions, dense=True):
                codes[columns[indices]], sizes[columns[indices]] = part.codes, part.sizes
        return cls(codes, sizes)

    def against(self, others: Ints, size: int, weights: Floats, missing_apart: bool) -> Entropies:
        """Compare each attribute with another, which has `size` labels.

        The other's codes and the weights are (1, n_rows) if all the attributes share them, or else (n_attributes,
        n_rows).
        """
        widest = int(self.sizes.max())
        if widest * size > MAX_PAIRS:
            raise SaracuraError(
                Message(
                    "Attributes with {widest:,} and {size:,} labels are too many to compare. Remove those that only "
                    "name the rows.",
                    widest=widest,
                    size=size,
                )
            )
        own, theirs, joint = np.empty((3, len(self.sizes)))
        steps = 3 * self.codes.size + 10 * int(self.sizes.sum() + len(self.sizes)) * size
        arguments = self.codes, self.sizes, frozen(others), size, frozen(weights), missing_apart
        fast(_entropies, steps)(*arguments, np.empty((widest + 1, size + 1)), own, theirs, joint)
        shared = own + theirs - joint
        return Entropies(own, theirs, np.where(shared > NEGLIGIBLE, shared, 0.0))


def class_cuts(data: Dataset) -> dict[int, Cuts]:
    numeric = data.numeric_among(data.inputs)
    return dict(zip(numeric, entropy_cuts(data, numeric, count_candidates=True), strict=True))


def class_bits(data: Dataset, cuts: dict[int, Cuts], missing_apart: bool) -> Entropies:
    """Each input against the class."""

    def measure(positions: list[int], block: ClassBlock) -> Floats:
        coded = CodedAttributes.of_values(
            data, [positions[index] for index in block.indices.tolist()], block.values, cuts
        )
        return np.array(coded.against(block.classes, len(data.class_attribute.labels), block.weights, missing_apart)).T

    bits = np.empty((len(data.inputs), 3))
    for columns, positions in _by_type(data):
        done = map_class_blocks(partial(measure, positions), data, positions, Message("Going through the attributes"))
        bits[columns] = gather_arrays(done, len(positions))
    return Entropies(*bits.T)


def _by_type(data: Dataset) -> Iterator[tuple[Ints, list[int]]]:
    """The nominal inputs and then the others, if there are any: their indices among the inputs, and their positions."""
    inputs = np.array(data.inputs)
    nominal = data.kinds[Kind.NOMINAL][inputs]
    return ((np.flatnonzero(chosen), inputs[chosen].tolist()) for chosen in (nominal, ~nominal) if chosen.any())


@kernel
def _entropies(
    codes: Ints,
    sizes: Ints,
    others: Ints,
    columns: int,
    weights: Floats,
    missing_apart: bool,
    table: Floats,
    own: Floats,
    theirs: Floats,
    joint: Floats,
) -> None:
    """Compute the entropies from contingency tables, whose first row and column count the missing values."""
    down, across = np.zeros(table.shape[0]), np.zeros(table.shape[1])
    for row in range(len(codes)):
        rows = sizes[row]
        for a in range(rows + 1):
            for b in range(columns + 1):
                table[a, b] = 0
        beside = row % len(others)
        for i in range(codes.shape[1]):
            table[codes[row, i] + 1, others[beside, i] + 1] += weights[beside, i]
        if not missing_apart:
            _distribute_missing(table, rows, columns, down, across)
        total = _margins(table, 0, rows, columns, down, across)
        own[row], theirs[row] = _entropy(down, rows, total), _entropy(across, columns, total)
        joint[row] = 0
        for a in range(rows + 1):
            joint[row] += _entropy(table[a], columns, total)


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
def _distribute_missing(table: Floats, rows: int, columns: int, down: Floats, across: Floats) -> None:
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
