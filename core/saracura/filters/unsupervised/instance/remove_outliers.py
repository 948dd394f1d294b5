"""Removing outliers, as a step."""

from dataclasses import dataclass

from saracura.data import Dataset
from saracura.filters.shared.outliers import OutlierFilter
from saracura.history import Applied


@dataclass(frozen=True)
class RemoveOutliers(OutlierFilter):
    """Remove the rows that a detector finds odd.

    In an evaluation they are removed from each training set only. Odd rows are the hardest to predict, so an estimate
    without them would be too good.
    """

    group = "unsupervised instance"

    @property
    def leaks(self) -> bool:
        return True

    def _fit(self, data: Dataset) -> Applied:
        _, scored, limit = self._detect(data)
        return Applied(data.take(scored.scores <= limit))
