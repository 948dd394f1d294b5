"""Random samples of the rows."""

from dataclasses import dataclass

import numpy as np

from saracura.compute.java_random import JavaRandom
from saracura.data import Dataset
from saracura.filters.shared.sampling import Sampler
from saracura.history import Applied


@dataclass(frozen=True)
class Resample(Sampler):
    """Draw a random sample of the rows, by default with replacement.

    With replacement some rows come twice and about a third not at all, so this is no shuffle: Randomize is. Classify
    then draws the sample again inside each training fold, so that no copy of a test row is trained on.
    """

    group = "unsupervised instance"

    @property
    def leaks(self) -> bool:
        return self.with_replacement

    def _fit(self, data: Dataset) -> Applied:
        size = int(len(data) * self.percent / 100)
        return Applied(data.take(self._draw(np.arange(len(data)), size, JavaRandom(self.seed))))
