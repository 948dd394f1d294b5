"""Judging subsets by a classifier: Kohavi and John, "Wrappers for feature subset selection" (1997)."""

from dataclasses import dataclass, field
from typing import Annotated, Literal

import numpy as np

from saracura.classifiers.rules.zero_r import ZeroR
from saracura.compute.java_random import JavaRandom
from saracura.compute.jobs import parallel_map
from saracura.data import Dataset
from saracura.evaluation.inner import inner_splits
from saracura.evaluation.metrics import ScoredPredictions
from saracura.evaluation.splits import Split
from saracura.evaluation.tester import Tester
from saracura.evaluation.tuning import CostMatrix, check_measure, compute_merit, find_judged_label, heeds_rare_label
from saracura.history.recipe import Recipe
from saracura.runtime.arrays import Bools, Floats, Ints
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message, declared
from saracura.schemes import Classifier, Option
from saracura.schemes.families.selection import SearchResult, SubsetEvaluator, SubsetScorer, toggle

MAX_RUNS = 5
AVERAGED = {"F-measure": "f_measure", "ROC area": "roc_area", "PRC area": "prc_area"}


@dataclass(frozen=True)
class WrapperSubsetEval(SubsetEvaluator):
    """Score a set of attributes by cross-validating a classifier on it.

    This suits the choice to the classifier, at the price of training it very many times. The best merit flatters the
    subset, because it is the best of many: for a fair figure, apply the selection and test in the Classify tab.

    Accuracy does not see a rare class, so unlike in Weka the default is then the PRC area. That area and the F-measure
    are then the rare label's, where Weka averages the labels by their size.
    """

    max_attributes_for_full_set = 500

    classifier: Annotated[Classifier, Option("The classifier to try.", flag="-B", trailing=True)] = field(
        default_factory=ZeroR
    )
    folds: Annotated[int, Option("The folds of its cross-validation.", flag="-F", low=2)] = 5
    threshold: Annotated[
        float,
        Option("Repeat, up to five times, while the runs' deviation is over this share of their mean.", flag="-T"),
    ] = 0.01
    seed: Annotated[int, Option("The same seed gives the same folds.", flag="-R")] = 1
    metric: Annotated[
        Literal[
            "default",
            "accuracy",
            "RMSE",
            "MAE",
            "F-measure",
            "ROC area",
            "PRC area",
            "correlation",
            "balanced accuracy",
            "MCC",
            "cost",
        ],
        Option(
            "What to judge by. The default is accuracy, the PRC area for a rare class, or RMSE for a numeric one. "
            "Errors and costs count as negative.",
            flag="-E",
            words=("DEFAULT", "ACC", "RMSE", "MAE", "F-MEAS", "AUC", "AUPRC", "CORR-COEFF", "BALANCED", "MCC", "COST"),
            label="Judge by",
        ),
    ] = "default"
    cost_matrix: CostMatrix = ""

    def check(self, data: Dataset) -> None:
        super().check(data)
        self.classifier.check(data)
        check_measure(self.name, self.metric, self.cost_matrix, data)
        if self.metric == "correlation" and data.class_attribute.is_nominal:
            metric = declared(self.metric)
            raise SaracuraError(
                Message("{name} cannot judge by {metric} with a nominal class.", name=self.name, metric=metric)
            )

    def caution(self, choice: SearchResult) -> str:
        if isinstance(self.classifier, ZeroR):
            return Message("ZeroR looks at no attribute, so every subset scores the same. Choose another classifier.")
        return Message(
            "The merit flatters the subset, which is the best of many. For a fair figure, apply it and classify."
        )

    def list_departures(self, data: Dataset) -> list[str]:
        """Where the merits on this table are not Weka's."""
        if self.metric not in ("default", *AVERAGED) or not heeds_rare_label(data):
            return []
        metric = declared("PRC area" if self.metric == "default" else self.metric)
        return [
            Message(
                "A label is rare, so unlike in Weka the merit is the {metric}, not weighted by size.", metric=metric
            )
        ]

    def _make_scorer(self, data: Dataset) -> SubsetScorer:
        return _CrossValidationScorer(self, data)


class _CrossValidationScorer(SubsetScorer):
    def __init__(self, scheme: WrapperSubsetEval, data: Dataset) -> None:
        self._scheme, self._data, self._runs = scheme, data, _runs(scheme, data)
        self._known: dict[bytes, float] = {}
        self._is_rare, self._label = heeds_rare_label(data), find_judged_label(data)

    def merit(self, subset: Bools) -> float:
        if (key := np.flatnonzero(subset).tobytes()) not in self._known:
            self._known[key] = self._try(subset)
        return self._known[key]

    def neighbours(self, subset: Bools, changes: Ints) -> Floats:
        if isinstance(self._scheme.classifier, ZeroR):
            return np.full(len(changes), self.merit(np.zeros_like(subset)))
        text = Message("Trying subsets next to one of {attributes:,}", attributes=subset.sum())
        return np.fromiter(parallel_map(self.merit, (toggle(subset, j) for j in changes), text, len(changes)), float)

    def _try(self, subset: Bools) -> float:
        data = self._data.select([*(self._data.inputs[j] for j in np.flatnonzero(subset)), self._data.class_position])
        tester = Tester(self._scheme.classifier if subset.any() else ZeroR(), Recipe(data, data))
        values: list[float] = []
        for splits in self._runs:
            values.append(self._compute_metric(tester.scored([tester.run(split) for split in splits])))
            if values[1:] and not np.std(values) > self._scheme.threshold * abs(np.mean(values)):
                break
        mean = sum(values) / len(values)
        if mean != mean:
            return -np.inf
        return 1 - mean if self._kind == "accuracy" else -mean if self._kind in ("RMSE", "MAE") else mean

    @property
    def _kind(self) -> str:
        usual = "PRC area" if self._is_rare else "accuracy" if self._data.class_attribute.is_nominal else "RMSE"
        return usual if self._scheme.metric == "default" else self._scheme.metric

    def _compute_metric(self, scored: ScoredPredictions) -> float:
        if self._kind in AVERAGED and not self._is_rare:
            return scored.average(scored.per_class[AVERAGED[self._kind]])
        if self._kind in (*AVERAGED, "balanced accuracy", "MCC", "cost"):
            return compute_merit(scored, self._kind, self._label, self._scheme.cost_matrix)
        summary = scored.summary
        return summary["incorrect"] / summary["total"] if self._kind == "accuracy" else summary[self._kind.lower()]


def _runs(scheme: WrapperSubsetEval, data: Dataset) -> list[list[Split]]:
    """The folds of each run, which are the same for every subset. One generator carries on from run to run."""
    random = JavaRandom(scheme.seed)
    # Nothing is shuffled in time order, so another run would be the same.
    return [inner_splits(data, scheme.folds, random) for _ in range(MAX_RUNS if data.times is None else 1)]
