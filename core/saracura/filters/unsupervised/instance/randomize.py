"""Shuffling the rows."""

from dataclasses import dataclass

import numpy as np

from saracura.compute.java_random import JavaRandom
from saracura.data import Dataset
from saracura.filters.shared.common import Seed
from saracura.history import Applied
from saracura.schemes import Filter


@dataclass(frozen=True)
class Randomize(Filter):
    """Shuffle the rows. None is lost or repeated."""

    group = "unsupervised instance"

    seed: Seed = 42

    def _fit(self, data: Dataset) -> Applied:
        return Applied(data.take(JavaRandom(self.seed).shuffle(np.arange(len(data)))))
