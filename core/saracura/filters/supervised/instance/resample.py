"""Random samples of each class."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from saracura.compute.java_random import JavaRandom
from saracura.data import Dataset
from saracura.filters.shared.common import class_groups
from saracura.filters.shared.sampling import Sampler
from saracura.history import Applied
from saracura.schemes import Handles, Option


@dataclass(frozen=True)
class SupervisedResample(Sampler):
    """Draw a random sample of each class, keeping the classes' shares or evening them out.

    The rows come out grouped by class. Rows with no class are left out.
    """

    name = "supervised.Resample"
    group = "supervised instance"
    handles = Handles.ANY_INPUT | Handles.NOMINAL_CLASS

    bias: Annotated[
        float,
        Option("0 keeps the classes' shares, and 1 makes them equal.", flag="-B", low=0, high=1, label="Even out by"),
    ] = 0.0

    @property
    def leaks(self) -> bool:
        return True

    def _fit(self, data: Dataset) -> Applied:
        groups = [rows for rows in class_groups(data) if len(rows)]
        total, random = sum(map(len, groups)), JavaRandom(self.seed)
        drawn = [np.empty(0, np.int64)]
        for rows in groups:
            size = self.percent / 100 * ((1 - self.bias) * len(rows) + self.bias * total / len(groups))
            drawn.append(self._draw(rows, int(size), random))
        return Applied(data.take(np.concatenate(drawn)))
