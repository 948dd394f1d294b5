"""Shuffling the rows."""

from dataclasses import dataclass

import numpy as np

from saracura.data import Applied, Dataset
from saracura.filters.common import Seed
from saracura.runtime.java_random import JavaRandom
from saracura.schemes import Filter


@dataclass(frozen=True)
class Randomize(Filter):
    """Shuffle the rows. None is lost or repeated."""

    group = "unsupervised instance"

    seed: Seed = 42

    def _fit(self, data: Dataset) -> Applied:
        return Applied(data.take(JavaRandom(self.seed).shuffled(np.arange(len(data)))))
