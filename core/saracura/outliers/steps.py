"""Flagging and removing odd rows, as steps."""

from dataclasses import dataclass, field
from typing import Annotated

from saracura.data import Applied, Attribute, Dataset
from saracura.data.appending import Append, unused_name
from saracura.data.space import without
from saracura.outliers.lof import LOF
from saracura.runtime.arrays import Array
from saracura.runtime.stored import stored
from saracura.schemes import Filter, Option
from saracura.schemes.detector import Detector, DetectorModel, Oddness
from saracura.schemes.ignoring import Ignored


@stored("transform.flag_outliers")
@dataclass(frozen=True, eq=False)
class AppendFlag(Append):
    model: DetectorModel
    threshold: float

    def column(self, data: Dataset) -> Array:
        return self.model.judge(data).scores > self.threshold


@dataclass(frozen=True)
class _OutlierFilter(Filter):
    detector: Annotated[Detector, Option("What scores the rows.", flag="-W")] = field(default_factory=LOF)
    threshold: Annotated[
        float | None, Option("Rows that score more are outliers. Left empty, it is the detector's own.", flag="-T")
    ] = None
    ignored: Ignored = ""

    def check(self, data: Dataset) -> None:
        self.detector.check(without(data, self.ignored))

    def _detect(self, data: Dataset) -> tuple[DetectorModel, Oddness, float]:
        limit = self.detector.threshold if self.threshold is None else self.threshold
        return *self.detector.fit(without(data, self.ignored)), limit


@dataclass(frozen=True)
class FlagOutliers(_OutlierFilter):
    """Add an attribute that says whether each row is an outlier.

    The class takes no part in it. New rows are judged against the training data.
    """

    group = "unsupervised attribute"

    def _fit(self, data: Dataset) -> Applied:
        model, oddness, limit = self._detect(data)
        attribute = Attribute.nominal(unused_name("outlier", data), ("no", "yes"))
        return AppendFlag(attribute, tuple(model.space.names), model, limit).applied(data, oddness.scores > limit)


@dataclass(frozen=True)
class RemoveOutliers(_OutlierFilter):
    """Remove the rows that a detector finds odd.

    In an evaluation they are removed from each training set only. Odd rows are the hardest to predict, so an estimate
    without them would be too good.
    """

    group = "unsupervised instance"

    @property
    def leaks(self) -> bool:
        return True

    def _fit(self, data: Dataset) -> Applied:
        _, oddness, limit = self._detect(data)
        return Applied(data.take(oddness.scores <= limit))
