"""Liu, Ting and Zhou (2008), "Isolation forest". scikit-learn grows the trees."""

from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np

from saracura.classifiers.library import library_seed
from saracura.data import Dataset
from saracura.data.space import Space, some_rows
from saracura.runtime.arrays import Array, Floats, Ints
from saracura.runtime.jobs import parallel_map, progress
from saracura.runtime.kernels import fast, kernel
from saracura.runtime.numbers import counted
from saracura.schemes import Option
from saracura.schemes.detector import Detector, DetectorModel, Oddness

PIECE = 2048
# The columns of a forest's `links` and `figures`, which have a line for each node.
COORDINATE, OWNER, LEFT, RIGHT = range(4)
CUT, LENGTH, SURPRISE = range(3)


@dataclass(frozen=True, eq=False)
class IsolationModel(DetectorModel):
    sample: int
    roots: Ints
    links: Ints
    """The coordinate on which a node cuts, negative at a leaf; the attribute that owns it; and the two children."""
    figures: Floats
    """Where it cuts, the path length of a row that ends here, and how small a share of its parent's rows it got."""

    def judge(self, data: Dataset) -> Oddness:
        values = self.space.values(data)
        lengths, blame = np.zeros(len(data)), np.zeros((len(data), len(values)))
        descend = fast(_descend, 40 * len(data) * len(self.roots))
        forest = np.array(self.roots), np.array(self.links), np.array(self.figures)

        def score(start: int) -> None:
            piece = slice(start, start + PIECE)
            # The library compares in single precision.
            points = np.array(self.space.points(values[:, piece]).clip(-1e30, 1e30), np.float32, order="C")
            descend(points, *forest, lengths[piece], blame[piece])

        starts = range(0, len(data), PIECE)
        list(parallel_map(score, starts, "Scoring rows", len(starts)) if len(starts) > 1 else map(score, starts))
        expected = _mean_path(np.array(self.sample)) * len(self.roots)
        return Oddness.of(2 ** -(lengths / expected) if expected else np.full(len(data), 0.5), blame)

    def describe(self) -> str:
        return f"Isolation forest of {counted(len(self.roots), 'tree')}, each from {counted(self.sample, 'row')}\n"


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

    def _fit(self, data: Dataset, space: Space) -> tuple[IsolationModel, Oddness]:
        from sklearn.ensemble import IsolationForest as Library

        progress("Growing trees")
        sample = min(self.sample, len(data))
        # The trees together would see no more rows than this anyway.
        drawn = data.take(some_rows(len(data), 2 * sample * self.trees))
        library = Library(n_estimators=self.trees, max_samples=sample, random_state=library_seed(self.seed))
        grown = library.fit(space.points(space.values(drawn))).estimators_
        roots, owners = np.cumsum([0, *(each.tree_.node_count for each in grown)])[:-1], space.owners()
        parts = [_nodes(each.tree_, root, owners) for each, root in zip(grown, roots, strict=True)]
        links, figures = (np.vstack(each) for each in zip(*parts, strict=True))
        model = IsolationModel(space, sample, roots, links, figures)
        return model, model.judge(data)


def _nodes(tree: Any, root: int, owners: Ints) -> tuple[Ints, Floats]:
    rows, forks = tree.n_node_samples, np.flatnonzero(tree.children_left >= 0)
    surprise = np.zeros(len(rows))
    for children in (tree.children_left[forks], tree.children_right[forks]):
        # An even cut says nothing against a row.
        surprise[children] = np.maximum(np.log2(rows[forks] / rows[children]) - 1, 0)
    links = tree.feature, owners[tree.feature.clip(0)], tree.children_left + root, tree.children_right + root
    lengths = tree.compute_node_depths() - 1 + _mean_path(rows)
    return np.column_stack(links).astype(np.int64), np.column_stack([tree.threshold, lengths, surprise])


def _mean_path(rows: Ints) -> Floats:
    """c(n) of the paper: the mean length of a failed search in a binary tree of so many rows."""
    harmonic = np.log(np.maximum(rows - 1, 1)) + np.euler_gamma
    return np.where(rows > 2, 2 * harmonic - 2 * (rows - 1) / rows, rows - 1.0)


@kernel
def _descend(points: Array, roots: Ints, links: Ints, figures: Floats, lengths: Floats, blame: Floats) -> None:
    for root in roots:
        for i in range(len(points)):
            node = root
            while links[node, COORDINATE] >= 0:
                child = links[node, LEFT + (np.float64(points[i, links[node, COORDINATE]]) > figures[node, CUT])]
                blame[i, links[node, OWNER]] += figures[child, SURPRISE]
                node = child
            lengths[i] += figures[node, LENGTH]
