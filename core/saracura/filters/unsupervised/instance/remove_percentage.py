"""Cutting the table in two."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from saracura.data import Dataset
from saracura.history import Applied
from saracura.schemes import Filter, Option


@dataclass(frozen=True)
class RemovePercentage(Filter):
    """Remove a percentage of the rows, from the top.

    Apply Randomize first if the rows are sorted.
    """

    group = "unsupervised instance"

    percent: Annotated[float, Option("How much of the table to remove.", flag="-P", low=0, high=100)] = 50.0
    invert: Annotated[bool, Option("Keep those rows, and remove the others.", flag="-V", label="Invert selection")] = (
        False
    )

    def _fit(self, data: Dataset) -> Applied:
        cut = int(len(data) * self.percent / 100 + 0.5)
        return Applied(data.take(np.arange(cut) if self.invert else np.arange(cut, len(data))))
