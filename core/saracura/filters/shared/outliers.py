"""The options that FlagOutliers and RemoveOutliers share."""

from dataclasses import dataclass, field
from typing import Annotated

from saracura.data import Dataset
from saracura.distance.space import drop_ignored
from saracura.schemes import Filter, Option
from saracura.schemes.families.detector import Detector, DetectorModel, OutlierScores
from saracura.schemes.ignoring import Ignored


@dataclass(frozen=True)
class OutlierFilter(Filter):
    detector: Annotated[Detector, Option("What scores the rows.", flag="-W")] = field(
        default_factory=lambda: Detector.parse("LOF")
    )
    threshold: Annotated[
        float | None, Option("Rows that score more are outliers. Left empty, it is the detector's own.", flag="-T")
    ] = None
    ignored: Ignored = ""

    def check(self, data: Dataset) -> None:
        self.detector.check(drop_ignored(data, self.ignored))

    def _detect(self, data: Dataset) -> tuple[DetectorModel, OutlierScores, float]:
        limit = self.detector.threshold if self.threshold is None else self.threshold
        return *self.detector.fit_score(drop_ignored(data, self.ignored)), limit
