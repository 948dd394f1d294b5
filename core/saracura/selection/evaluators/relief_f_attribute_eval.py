"""ReliefF and, for a numeric class, RReliefF.

Robnik-Šikonja and Kononenko, "Theoretical and empirical analysis of ReliefF and RReliefF" (2003).
"""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from saracura.compute.java_random import JavaRandom
from saracura.data import Dataset
from saracura.data.columns import label_weights
from saracura.data.limits import check_feature_matrix_size
from saracura.distance.relief import Neighbours, ReliefSpace, scale_in_place
from saracura.runtime.arrays import Floats, Ints
from saracura.runtime.messages import Message
from saracura.schemes import Option
from saracura.schemes.families.selection import AttributeEvaluator


@dataclass(frozen=True)
class ReliefFAttributeEval(AttributeEvaluator):
    """Score each attribute by how well it tells a row from its nearest neighbours of other classes.

    Unlike the other rankers, it finds attributes that matter only together. Its time grows with the square of the
    number of rows, so give a long table a sample size.
    """

    measure = Message("Relief weight")

    sample: Annotated[
        int | None, Option("How many rows to try. Empty tries all.", flag="-M", low=-1, label="Sample size")
    ] = None
    seed: Annotated[int, Option("The same seed gives the same sample.", flag="-D")] = 1
    neighbours: Annotated[int, Option("How many neighbours to take of each class.", flag="-K", low=1)] = 10
    by_distance: Annotated[
        bool, Option("Let nearer neighbours count for more.", flag="-W", label="Weight by distance")
    ] = False
    sigma: Annotated[int, Option("Weighted by distance, about how many neighbours matter.", flag="-A", low=1)] = 2

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.sample is not None and self.sample < 1:
            object.__setattr__(self, "sample", None)

    def check(self, data: Dataset) -> None:
        super().check(data)
        check_feature_matrix_size(data)

    def _scores(self, data: Dataset) -> Floats:
        data = data if data.weights.all() else data.take(data.weights > 0)
        probes = np.arange(len(data))
        if self.sample and self.sample < len(data):
            # Weka draws by a remainder, and a row may come twice.
            random = JavaRandom(self.seed)
            probes = np.array([abs(random.next_int()) % len(data) for _ in range(self.sample)])
        return self._for_labels(data, probes) if data.class_attribute.is_nominal else self._for_numbers(data, probes)

    def _for_labels(self, data: Dataset, probes: Ints) -> Floats:
        """Differences from near misses count for an attribute, and differences from near hits against it."""

        def pull(near: Neighbours) -> Floats:
            own = data.target[near.probes]
            others = np.where(priors[own] < 1, 1 - priors[own], 1)
            shares = priors / others[:, None] if len(priors) > 2 else np.ones((len(own), len(priors)))
            shares[np.arange(len(own)), own] = -1
            return space.differences(near, self._influence(near, data) * shares[:, :, None])

        space, counts = ReliefSpace(data), label_weights(data, data.class_position)
        priors = counts / counts.sum()
        return space.sum_over_neighbours(pull, probes, data.target, len(priors), self.neighbours) / float(
            data.weights[probes].sum()
        )

    def _for_numbers(self, data: Dataset, probes: Ints) -> Floats:
        """How much an attribute differs when the class does, less how much when the class does not."""

        def pull(near: Neighbours) -> Floats:
            influence = self._influence(near, data)
            apart = influence * np.abs(target[near.rows] - target[near.probes, None, None])
            return np.array([np.append(space.differences(near, each), each.sum()) for each in (influence, apart)])

        space, target = ReliefSpace(data), np.nan_to_num(scale_in_place(data.by_attribute([data.class_position]))[0])
        always, apart = space.sum_over_neighbours(pull, probes, np.zeros(len(data), np.int32), 1, self.neighbours)
        class_apart = apart[-1]
        class_alike = data.weights[probes].sum() - class_apart
        return apart[:-1] / (class_apart or 1) - (always - apart)[:-1] / (class_alike or 1)  # type: ignore[no-any-return]

    def _influence(self, near: Neighbours, data: Dataset) -> Floats:
        """How much each neighbour counts among those of its class."""
        weights = (near.rows >= 0) * 1.0
        if self.by_distance:
            weights *= np.exp(-np.square(np.arange(weights.shape[-1]) / self.sigma))
        weights /= np.maximum(weights.sum(axis=-1, keepdims=True), 1)
        return weights * data.weights[near.probes, None, None]
