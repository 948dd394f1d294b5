"""Flagging outliers, as a step."""

from dataclasses import dataclass

from saracura.data import Attribute, Dataset
from saracura.filters.shared.outliers import OutlierFilter
from saracura.history import Applied
from saracura.history.transforms.appending import Append, unused_name
from saracura.runtime.arrays import Array
from saracura.runtime.stored import stored
from saracura.schemes.families.detector import DetectorModel


@stored("transform.flag_outliers")
@dataclass(frozen=True, eq=False)
class AppendFlag(Append):
    model: DetectorModel
    threshold: float

    def column(self, data: Dataset) -> Array:
        return self.model.score_samples(data).scores > self.threshold


@dataclass(frozen=True)
class FlagOutliers(OutlierFilter):
    """Add an attribute that says whether each row is an outlier.

    The class takes no part in it. New rows are judged against the training data.
    """

    group = "unsupervised attribute"

    def _fit(self, data: Dataset) -> Applied:
        model, scored, limit = self._detect(data)
        attribute = Attribute.nominal(unused_name("outlier", data), ("no", "yes"))
        return AppendFlag(attribute, tuple(model.space.names), model, limit).applied(data, scored.scores > limit)
