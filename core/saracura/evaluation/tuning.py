"""The measures by which a learner judges its own settings, on splits of its training rows."""

from typing import Annotated, TypeAlias

import numpy as np

from saracura.data import Dataset
from saracura.data.positive import find_positive
from saracura.evaluation import measures
from saracura.evaluation.groups import groups_of
from saracura.evaluation.measures import find_rarest_label
from saracura.evaluation.metrics import ScoredPredictions
from saracura.models.costs import costs_for
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message, declared
from saracura.schemes import Option

CostMatrix: TypeAlias = Annotated[
    str, Option("What each mistake costs, when judging by cost.", flag="-cost-matrix", editor="matrix")
]
BY_LABEL = {
    "F-measure": measures.f_measure,
    "MCC": measures.mcc,
    "ROC area": measures.roc_area,
    "PRC area": measures.prc_area,
}
FOR_LABELS = ("accuracy", "balanced accuracy", *BY_LABEL, "cost")


def heeds_rare_label(data: Dataset) -> bool:
    """Whether tuning should depart from Weka's accuracy, which does not see a rare class."""
    return not data.as_shown and find_rarest_label(data) is not None


def find_judged_label(data: Dataset) -> int | None:
    """The label whose F, MCC or area counts: of two, the rare one or else the positive one. None for more labels."""
    if (positive := find_positive(data)) is None:
        return None
    return positive if (rare := find_rarest_label(data)) is None else rare


def check_measure(name: str, measure: str, cost_matrix: str, data: Dataset) -> None:
    """Raise if the scheme of this name cannot judge the table's class by a measure."""
    if measure in FOR_LABELS and not data.class_attribute.is_nominal:
        raise SaracuraError(
            Message("{name} cannot judge by {metric} with a numeric class.", name=name, metric=declared(measure))
        )
    if measure == "cost":
        costs_for(cost_matrix, data.class_attribute)


def compute_merit(scored: ScoredPredictions, measure: str, label: int | None, cost_matrix: str) -> float:
    """One of `FOR_LABELS` other than accuracy, so that more is better. With no `label`, all count alike."""
    if measure == "cost":
        return -measures.average_cost(scored, costs_for(cost_matrix, scored.attribute))
    if measure == "balanced accuracy":
        return measures.balanced_accuracy(scored)
    labels = np.flatnonzero(scored.class_sizes).tolist() if label is None else [label]
    return float(np.mean([BY_LABEL[measure](scored, each) for each in labels]))


def count_separable(data: Dataset) -> int:
    """Into how many parts the rows can be cut at most, keeping to their time order or their groups."""
    if data.times is not None:
        return len(np.unique(data.times))
    return len(data) if (groups := groups_of(data)) is None else int(groups.max()) + 1
