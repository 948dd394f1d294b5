"""Undersampling the common classes."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from saracura.compute.java_random import JavaRandom
from saracura.data import Dataset
from saracura.filters.shared.common import Seed, class_groups
from saracura.history import Applied
from saracura.schemes import Filter, Handles, Option


@dataclass(frozen=True)
class SpreadSubsample(Filter):
    """Drop random rows of the common classes, until none is too far ahead of the rarest.

    A spread of 1 gives every class as many rows as the rarest. The rows come out grouped by class. Rows with no class
    are left out.
    """

    group = "supervised instance"
    handles = Handles.ANY_INPUT | Handles.NOMINAL_CLASS

    spread: Annotated[
        float, Option("The most rows that a class keeps for each row of the rarest. 0 sets no limit.", flag="-M", low=0)
    ] = 0.0
    most_rows: Annotated[float, Option("The most rows that any class keeps. 0 sets no limit.", flag="-X", low=0)] = 0.0
    keep_weight: Annotated[
        bool, Option("Make the kept rows heavier, so that each class weighs what it did.", flag="-W")
    ] = False
    seed: Seed = 1

    @property
    def leaks(self) -> bool:
        return True

    def _fit(self, data: Dataset) -> Applied:
        groups = [rows for rows in class_groups(data) if len(rows)]
        rarest, random = min(groups, key=len, default=()), JavaRandom(self.seed)
        drawn, weights = [np.empty(0, np.int64)], data.weights.copy()
        for rows in groups:
            size = len(rows)
            if self.spread and rows is not rarest:
                size = int(min(size, len(rarest) * self.spread))
            kept = rows[random.draw_distinct(len(rows), min(size, int(self.most_rows) or size))]
            if self.keep_weight and weights[kept].any():
                weights[kept] *= weights[rows].sum() / weights[kept].sum()
            drawn.append(kept)
        return Applied(data.with_weights(weights).take(np.concatenate(drawn)))
