"""Liu, Ting and Zhou (2008), "Isolation forest". scikit-learn grows the trees."""

from dataclasses import dataclass
from typing import Annotated, Any, Self

import numpy as np

from saracura.classifiers.shared.sklearn_support import to_sklearn_seed
from saracura.compute.jit import fast, kernel
from saracura.compute.jobs import parallel_map, progress
from saracura.data import Dataset
from saracura.data.validation import is_within
from saracura.distance.space import FeatureSpace, sample_rows
from saracura.runtime.arrays import Array, Floats, Ints
from saracura.runtime.messages import Message
from saracura.runtime.stored import require, stored
from saracura.schemes import Option
from saracura.schemes.families.detector import Detector, DetectorModel, OutlierScores
from saracura.text.layout import english_count

PIECE = 1024
# The columns of a forest's `links` and `node_values`, which have a row for each node.
COORDINATE, OWNER, LEFT = range(3)
CUT, LENGTH, SURPRISE = range(3)


@stored("model.isolation_forest")
@dataclass(frozen=True, eq=False)
class IsolationModel(DetectorModel):
    sample: int
    roots: Ints
    links: Array
    """The coordinate on which a node cuts, the attribute that owns it, and the two children. A leaf is its own."""
    node_values: Floats
    """Each node's threshold, the path length of a row that ends there, and the surprisal of each child."""

    def validate(self) -> None:
        nodes = len(self.links)
        require(
            self.links.shape == self.node_values.shape == (nodes, 4),
            self.sample > 0,
            self.roots.ndim == 1,
            is_within(self.roots, 0, nodes),
            is_within(self.links[:, LEFT:], 0, nodes),
            is_within(self.links[:, COORDINATE], 0, len(self.space.coordinate_attributes())),
        )

    def to_state(self) -> dict[str, Any]:
        links = self.links.astype(np.int64)
        return vars(self) | {
            "features": links[:, COORDINATE],
            "children": links[:, LEFT:],
            "thresholds": self.node_values[:, CUT],
            "path_lengths": self.node_values[:, LENGTH],
            "surprisals": self.node_values[:, SURPRISE:],
        }

    @classmethod
    def from_state(
        cls,
        space: FeatureSpace,
        sample: int,
        roots: Ints,
        features: Ints,
        children: Ints,
        thresholds: Floats,
        path_lengths: Floats,
        surprisals: Floats,
    ) -> Self:
        links = np.column_stack([features, space.coordinate_attributes()[features], children]).astype(np.uint32)
        return cls(space, sample, roots, links, np.column_stack([thresholds, path_lengths, surprisals]))

    def _score_samples(self, data: Dataset) -> OutlierScores:
        values = self.space.values(data)
        lengths, contributions = np.zeros(len(data)), np.zeros((len(data), len(values)))
        descend = fast(_descend, 40 * len(data) * len(self.roots))
        forest = np.array(self.roots), np.array(self.links), np.array(self.node_values)

        def score(start: int) -> None:
            piece = slice(start, start + PIECE)
            # The library compares in single precision.
            points = np.array(self.space.points(values[:, piece]), np.float32, order="C")
            descend(points, *forest, (self.sample - 1).bit_length(), lengths[piece], contributions[piece])

        starts = range(0, len(data), PIECE)
        list(
            parallel_map(score, starts, Message("Scoring rows"), len(starts)) if len(starts) > 1 else map(score, starts)
        )
        expected = _mean_path(np.array(self.sample)) * len(self.roots)
        return OutlierScores.of(2 ** -(lengths / expected) if expected else np.full(len(data), 0.5), contributions)

    def describe(self) -> str:
        trees = english_count(len(self.roots), "tree")
        return f"Isolation forest of {trees}, each from {english_count(self.sample, 'row')}\n"


@dataclass(frozen=True)
class IsolationForest(Detector):
    """Cut the rows apart at random, and see which are alone after only a few cuts.

    Scores run from 0 to 1. Ordinary rows get 0.5 or less, and clear outliers 0.6 or more. It is quick on any number
    of rows, and best at rows that are odd in several attributes: for one wrong number among many attributes, use
    InterquartileRange or LOF. Missing values are filled first. The trees come from scikit-learn.
    """

    trees: Annotated[int, Option("More trees give steadier scores.", flag="-I", low=1, high=10_000)] = 100
    sample: Annotated[int, Option("The rows drawn for each tree.", flag="-N", low=2, label="Rows for each tree")] = 256
    seed: Annotated[int, Option("The same seed gives the same trees.", flag="-S")] = 1

    @property
    def threshold(self) -> float:
        return 0.6

    def _fit(self, data: Dataset, space: FeatureSpace) -> tuple[IsolationModel, OutlierScores]:
        from sklearn.ensemble import IsolationForest as Library

        progress(Message("Growing trees"))
        sample = min(self.sample, len(data))
        # The trees together would see no more rows than this anyway.
        drawn = data.take(sample_rows(len(data), 2 * sample * self.trees))
        library = Library(n_estimators=self.trees, max_samples=sample, random_state=to_sklearn_seed(self.seed))
        grown = library.fit(space.points(space.values(drawn))).estimators_
        roots, owners = np.cumsum([0, *(each.tree_.node_count for each in grown)])[:-1], space.coordinate_attributes()
        parts = [_nodes(each.tree_, root, owners) for each, root in zip(grown, roots, strict=True)]
        links, node_values = (np.vstack(each) for each in zip(*parts, strict=True))
        model = IsolationModel(space, sample, roots, links, node_values)
        return model, model.score_samples(data)


def _nodes(tree: Any, root: int, owners: Ints) -> tuple[Array, Floats]:
    rows, coordinates = tree.n_node_samples, tree.feature.clip(0)
    children = np.column_stack([tree.children_left, tree.children_right])
    children = np.where(children < 0, np.arange(len(rows))[:, None], children)
    # In bits beyond those of an even cut, which says nothing against a row.
    surprises = np.maximum(np.log2(rows[:, None] / rows[children]) - 1, 0)
    links = np.column_stack([coordinates, owners[coordinates], children + root]).astype(np.uint32)
    return links, np.column_stack([tree.threshold, tree.compute_node_depths() - 1 + _mean_path(rows), surprises])


def _mean_path(rows: Ints) -> Floats:
    """c(n) of the paper: the mean length of a failed search in a binary tree of so many rows."""
    harmonic = np.log(np.maximum(rows - 1, 1)) + np.euler_gamma
    return np.where(rows > 2, 2 * harmonic - 2 * (rows - 1) / rows, rows - 1.0)


@kernel
def _descend(
    points: Array, roots: Ints, links: Array, node_values: Floats, depth: int, lengths: Floats, contributions: Floats
) -> None:
    # All the rows go down a level together, so that the processor need not wait for one to know where the next goes.
    nodes = np.empty(len(points), np.uint32)
    for root in roots:
        for i in range(len(points)):
            nodes[i] = root
        for _ in range(depth):
            for i in range(len(points)):
                node = nodes[i]
                is_right = np.float64(points[i, links[node, COORDINATE]]) > node_values[node, CUT]
                contributions[i, links[node, OWNER]] += node_values[node, SURPRISE + is_right]
                nodes[i] = links[node, LEFT + is_right]
        for i in range(len(points)):
            lengths[i] += node_values[nodes[i], LENGTH]
