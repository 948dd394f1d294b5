"""Finding a model's answer at every pixel while asking about few of them.

A coarse grid is halved again and again. Its new nodes are guessed from their neighbours, and the model is asked only
where the guess is in doubt: between different labels, around a training point whose label the grid has not found, and
where the shading was not smooth. In the end, any two neighbours with different labels have both been asked about.
"""

from collections.abc import Callable
from functools import cache

import numpy as np

from saracura.runtime.arrays import Array, Bools, Floats, Ints

SURE = 1024
"""A confidence of 1, in the grid's whole numbers."""
MAX_SURE = 8
ROUGH = SURE // 24
MAX_ROUGH_CELLS = 1500
MAX_LOOKED_AHEAD = 4096

Ask = Callable[[Ints, Ints], tuple[Array, Floats]]
"""A function that gives the label and the confidence at the pixels in these rows and columns."""
Seeds = tuple[Ints, Ints, Array]
"""The rows, columns and labels of some pixels."""


class Grid:
    """A label and a confidence for every `step`-th pixel. The last nodes may lie beyond the picture."""

    def __init__(self, ask: Ask, height: int, width: int, step: int) -> None:
        self._ask, self._size, self.step = ask, (height, width), step
        shape = self._shape(step)
        self.labels, self.confidence = np.zeros(shape, np.int8), np.zeros(shape, np.int16)
        self._asked, self._surprising = np.zeros(shape, bool), np.zeros(shape, bool)
        self._settle(np.arange(self.labels.size))

    def refine(self, everywhere: bool, seeds: Seeds) -> None:
        """Halve the step."""
        doubtful = None if everywhere else _mixed(self.labels) | self._rough() | self._missed(seeds)
        self.step //= 2
        shape = self._shape(self.step)
        self.labels, self.confidence = _repeated(self.labels, shape), _interpolated(self.confidence, shape)
        asked, self._asked, self._surprising = self._asked, np.zeros(shape, bool), np.zeros(shape, bool)
        self._asked[::2, ::2] = asked[: (shape[0] + 1) // 2, : (shape[1] + 1) // 2]
        if doubtful is None:
            self._settle(np.flatnonzero(~self._asked))
        else:
            self._settle_around(2 * np.array(np.divmod(np.flatnonzero(doubtful), doubtful.shape[1])), _CELL)
            self._follow_leaks()

    def pixels(self) -> tuple[Array, Array]:
        """The label and the confidence at every pixel, guessed if the grid is still coarse."""
        labels, confidence, step = self.labels, self.confidence, self.step
        while step := step // 2:
            labels, confidence = _repeated(labels, self._shape(step)), _interpolated(confidence, self._shape(step))
        if self.step > 1:
            # A guess repeats the node above and to the left, and the nearest is better.
            half = self.step // 2
            labels = np.pad(labels, (0, half), "edge")[half:, half:]
        return labels, confidence

    def _shape(self, step: int) -> tuple[int, int]:
        height, width = self._size
        return -(-(height - 1) // step) + 1, -(-(width - 1) // step) + 1

    def _settle(self, nodes: Ints) -> None:
        if not len(nodes):
            return
        rows, columns = np.divmod(nodes, self.labels.shape[1])
        labels, confidence = self._ask(rows * self.step, columns * self.step)
        whole = (np.fmin(np.fmax(confidence, 0), MAX_SURE) * SURE).astype(np.int16)
        surprise = np.minimum(whole, SURE) - np.minimum(self.confidence.take(nodes), SURE)
        self._surprising.put(nodes, np.abs(surprise) > ROUGH)
        self.labels.put(nodes, labels)
        self.confidence.put(nodes, whole)
        self._asked.put(nodes, True)

    def _settle_around(self, nodes: Ints, offsets: Ints) -> None:
        """Ask about the nodes at these offsets from each node. Both arguments are (2, n): rows, then columns."""
        wanted = np.zeros(self.labels.shape, bool)
        rows, columns = nodes[:, None, :] + offsets[:, :, None]
        wanted.put(np.ravel_multi_index((rows, columns), wanted.shape, mode="clip"), True)
        self._settle(np.flatnonzero(wanted > self._asked))

    def _follow_leaks(self) -> None:
        """Follow thin shapes out of the doubtful cells, looking farther ahead the longer they go on."""
        ahead = 64
        while len(leaks := np.flatnonzero(borders(self.labels) > self._asked)):
            offsets = _surroundings()[:, : 1 + ahead // len(leaks)]
            self._settle_around(np.array(np.divmod(leaks, self.labels.shape[1])), offsets)
            ahead = min(4 * ahead, MAX_LOOKED_AHEAD)

    def _rough(self) -> Bools | bool:
        if self.step == 2:
            return False
        corners = _corners(np.minimum(self.confidence, SURE))
        steep = np.maximum.reduce(corners) - np.minimum.reduce(corners) > ROUGH
        rough: Bools = steep & np.logical_or.reduce(_corners(self._surprising))
        return rough if np.count_nonzero(rough) <= MAX_ROUGH_CELLS else False

    def _missed(self, seeds: Seeds) -> Bools:
        rows, columns, labels = seeds[0] // self.step, seeds[1] // self.step, seeds[2]
        lost = self.labels[rows, columns] != labels
        cells = np.zeros(self.labels.shape, bool)
        cells[rows[lost], columns[lost]] = True
        return cells[:-1, :-1]


def borders(labels: Array) -> Bools:
    """The nodes that have a neighbour with another label."""
    mixed, found = _mixed(labels), np.zeros(labels.shape, bool)
    for corner in _corners(found):
        corner |= mixed
    return found


def _corners(nodes: Array) -> tuple[Array, Array, Array, Array]:
    return nodes[:-1, :-1], nodes[:-1, 1:], nodes[1:, :-1], nodes[1:, 1:]


def _mixed(labels: Array) -> Bools:
    a, b, c, d = _corners(labels)
    mixed: Bools = (a != b) | (a != c) | (a != d)
    return mixed


def _repeated(nodes: Array, shape: tuple[int, int]) -> Array:
    # A byte times 257 is that byte twice, which is much quicker than numpy's `repeat` along a row.
    wide = (nodes.view(np.uint8).astype(np.uint16) * 257).view(np.int8)
    return wide[:, : shape[1]].repeat(2, axis=0)[: shape[0]]


def _interpolated(nodes: Array, shape: tuple[int, int]) -> Array:
    height, width = shape
    wide = np.empty((len(nodes), width), nodes.dtype)
    wide[:, ::2] = nodes[:, : (width + 1) // 2]
    wide[:, 1::2] = (nodes[:, :-1] + nodes[:, 1:]) >> 1
    finer = np.empty(shape, nodes.dtype)
    finer[::2] = wide[: (height + 1) // 2]
    finer[1::2] = (wide[:-1] + wide[1:]) >> 1
    return finer


_CELL = np.indices((3, 3)).reshape(2, -1)


@cache
def _surroundings() -> Ints:
    """Offsets, the most promising first: near ones, and those straight along an axis, where trees leave strips."""
    offsets = np.indices((161, 161)).reshape(2, -1) - 80
    distances = np.abs(offsets).max(axis=0) / np.where(offsets.all(axis=0), 1, 8)
    return offsets[:, distances.argsort(kind="stable")[:MAX_LOOKED_AHEAD]]
