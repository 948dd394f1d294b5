"""Aha, Kibler and Albert (1991), "Instance-based learning algorithms", with a vote among k neighbours."""

import math
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Literal, Self, get_args

import numpy as np

from saracura.compute.jit import fast, kernel
from saracura.data import Dataset
from saracura.data.matrix import Matrix, StoredMatrix, is_sparse, take_matrix_rows
from saracura.distance.metric import Distance, points_of
from saracura.distance.neighbours import NeighbourSearch, Widening
from saracura.evaluation.copies import fingerprints
from saracura.runtime.arrays import Array, Floats, Ints
from saracura.runtime.stored import require, stored
from saracura.schemes import Classifier, Handles, Model, Option, Trainer

EQUAL, INVERSE, SIMILARITY = range(3)
WeightingId = Literal["equal", "inverse", "similarity"]
WEIGHTINGS = ("equal", "1 / distance", "1 - distance")
MANY_ROWS = 2000


@dataclass(frozen=True)
class IBk(Classifier):
    """Find the k training rows most like the new one, and let them vote (k nearest neighbours).

    Every attribute counts alike: numbers are scaled to run from 0 to 1, and two labels differ by 0 or 1. All rows that
    tie for the last place vote. A larger k smooths over noisy rows, and blurs fine detail. For a numeric class the
    prediction is the neighbours' mean. As in Weka, dates play no part; to use one, make it numeric first.
    """

    group = "lazy"
    handles = Handles.ANY_INPUT | Handles.FINITE_ONLY | Handles.SPARSE | Handles.ANY_CLASS
    weka_fixed: ClassVar = {"-W": "0", "-A": 'LinearNNSearch -A "EuclideanDistance -R first-last"'}
    weka_ignored: ClassVar = {"-E": False}

    k: Annotated[int, Option("How many neighbours vote.", flag="-K", low=1, label="Neighbours (k)", slider=(1, 50))] = 1
    weighting: Annotated[
        Literal["equal", "1 / distance", "1 - distance"],
        Option("Whether a nearer neighbour has a larger vote.", words=("", "-I", "-F"), label="Votes"),
    ] = "equal"

    def _fit(self, data: Dataset) -> Model:
        return self._trainer(data)(np.arange(len(data)))

    def _trainer(self, data: Dataset) -> Trainer:
        header, points, target = data.header, points_of(data), data.numbers(data.class_position)
        points = points if is_sparse(points) else np.ascontiguousarray(points)

        def train(rows: Ints) -> Model:
            kept = points if np.array_equal(rows, np.arange(len(target))) else take_matrix_rows(points, rows)
            search = NeighbourSearch(kept, Distance.of(header, kept))
            return IBkModel(header, self.k, WEIGHTINGS.index(self.weighting), search, target[rows], data.weights[rows])

        return train


@stored("model.ibk", version=2)
@dataclass(frozen=True, eq=False)
class IBkModel(Model):
    k: int
    weighting: int
    search: NeighbourSearch
    target: Floats
    weights: Floats

    def validate(self) -> None:
        rows, labels = len(self.target), len(self.class_attribute.labels)
        require(
            min(self.k, rows) > 0,
            self.target.shape == self.weights.shape == (rows,),
            self.search.points.shape == (rows, len(self.header.inputs)),
            not labels or np.isin(self.target, range(labels)).all(),
        )

    def to_state(self) -> dict[str, Any]:
        points = StoredMatrix.of(self.search.points) if is_sparse(self.search.points) else self.search.points
        return vars(self) | {"points": points, "weighting": get_args(WeightingId)[self.weighting]}

    @classmethod
    def from_state(
        cls,
        header: Dataset,
        k: int,
        weighting: WeightingId,
        points: Floats | StoredMatrix,
        target: Floats,
        weights: Floats,
    ) -> Self:
        matrix = points.to_csr() if isinstance(points, StoredMatrix) else points
        search = NeighbourSearch(matrix, Distance.of(header, matrix))
        return cls(header, k, get_args(WeightingId).index(weighting), search, target, weights)

    def scores(self, data: Dataset) -> Floats:
        # Each row gets the answer that Weka gives when it is the first to be asked about.
        return self._scores(data, "alone")

    def scores_in_order(self, data: Dataset) -> Floats:
        return self._scores(data, "in order")

    def describe(self) -> str:
        weighted = ("", "inverse-distance-weighted ", "similarity-weighted ")[self.weighting]
        return f"IB1 instance-based classifier\nusing {self.k} {weighted}nearest neighbour(s) for classification\n"

    def _scores(self, data: Dataset, widening: Widening) -> Floats:
        queries = points_of(data)
        if len(self.target) < MANY_ROWS or is_sparse(queries):
            return self._votes(queries, widening)
        # Where rows repeat, each has thousands of tied neighbours, so it pays to ask about it only once.
        keys = fingerprints(data.select(self.header.inputs))
        if widening == "in order":
            keys += self._widenings_so_far(queries)
        _, firsts, kinds = np.unique(keys, return_index=True, return_inverse=True)
        asked = np.sort(firsts)
        return self._votes(queries[asked], widening)[np.searchsorted(asked, firsts)[kinds]]

    def _widenings_so_far(self, queries: Floats) -> Array:
        distance = self.search.distance
        lows = np.fmin.accumulate(np.fmin(queries, distance.low))
        highs = np.fmax.accumulate(np.fmax(queries, distance.high))
        counts = np.zeros(len(queries), np.uint64)
        counts[1:] = ((lows[1:] < lows[:-1]) | (highs[1:] > highs[:-1])).any(axis=1).cumsum()
        return counts

    def _votes(self, queries: Matrix, widening: Widening) -> Floats:
        labels = len(self.class_attribute.labels)
        scores = np.empty((queries.shape[0], max(1, labels)))
        voters = self.target.copy(), self.weights.copy(), labels, self.weighting, max(1, queries.shape[1])
        for first, starts, rows, squares in self.search.nearest(queries, self.k, widening):
            fast(_vote, 4 * (starts[-1] + len(starts) * labels))(starts, rows, squares, *voters, scores[first:])
        return scores


@kernel
def _vote(
    starts: Ints,
    rows: Ints,
    squares: Floats,
    target: Floats,
    weights: Floats,
    labels: int,
    weighting: int,
    attributes: int,
    scores: Floats,
) -> None:
    # Weka gives every label a small head start, so that none is impossible.
    head_start = 1 / len(target) if labels else 0.0
    for i in range(len(starts) - 1):
        for label in range(scores.shape[1]):
            scores[i, label] = head_start
        total = labels / len(target)
        for index in range(starts[i], starts[i + 1]):
            row = rows[index]
            vote = weights[row]
            if weighting != EQUAL:
                distance = math.sqrt(squares[index])
                distance = math.sqrt(distance * distance / attributes)
                vote *= 1 / (distance + 0.001) if weighting == INVERSE else 1 - distance
            if labels:
                scores[i, int(target[row])] += vote
            else:
                scores[i, 0] += target[row] * vote
            total += vote
        if total > 0:
            for label in range(scores.shape[1]):
                scores[i, label] /= total
