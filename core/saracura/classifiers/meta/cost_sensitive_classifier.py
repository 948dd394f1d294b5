"""Two ways to heed costs: Ting's (1998) weighting of the rows, and Elkan's (2001) least expected cost."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Annotated, ClassVar

import numpy as np

from saracura.classifiers.meta.base import Ensemble, Seed, Wrapped, Wrapper, fit_weighted, one_hot_scores
from saracura.classifiers.meta.weka_names import weka_line
from saracura.classifiers.rules.zero_r import ZeroR
from saracura.data import Dataset
from saracura.models.costs import equal_costs, parse_costs
from saracura.runtime.arrays import Floats
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message
from saracura.runtime.numbers import format_rounded
from saracura.runtime.stored import stored
from saracura.schemes import Handles, Model, Option
from saracura.text.layout import align_decimals


@dataclass(frozen=True)
class CostSensitiveClassifier(Wrapper):
    """Make a classifier avoid the mistakes that cost most.

    The cost matrix has a row for each actual class and a column for each predicted one: with [0 1; 5 0], calling the
    second class the first costs 5, and the opposite mistake costs 1. The rows of a costly class get more weight in
    training. Or else training is left alone, and each prediction is the class with the least expected cost.

    The numbers are Weka's, except in the second way when rows have weights that the classifier inside cannot take.
    """

    handles = Handles.ANY_INPUT | Handles.NOMINAL_CLASS
    weka_ignored: ClassVar = {"-N": True}

    cost_matrix: Annotated[
        str, Option("What each mistake costs. Left empty, each costs 1.", flag="-cost-matrix", editor="matrix")
    ] = ""
    least_expected_cost: Annotated[
        bool, Option("Use the costs when predicting, in place of weighting the training rows.", flag="-M")
    ] = False
    seed: Seed = 1
    classifier: Wrapped = field(default_factory=ZeroR)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.cost_matrix.strip():
            parse_costs(self.cost_matrix)

    def check(self, data: Dataset) -> None:
        self.check_members([self.classifier], data)
        costs, target = self._costs(data), data.class_attribute
        if len(costs) != len(target.labels):
            raise SaracuraError(
                Message(
                    "The cost matrix is for {classes} classes, and '{target}' has {labels}.",
                    classes=len(costs),
                    target=target.name,
                    labels=len(target.labels),
                )
            )
        if not self.least_expected_cost and (costs < costs.diagonal()).any():
            raise SaracuraError(
                Message("In this cost matrix a mistake costs less than the right answer in the same column.")
            )

    def _costs(self, data: Dataset) -> Floats:
        text = self.cost_matrix.strip()
        return parse_costs(text) if text else equal_costs(len(data.class_attribute.labels))

    def _fit(self, data: Dataset) -> Model:
        costs = self._costs(data)
        training = data if self.least_expected_cost else _reweight(data, costs)
        return CostModel(data.header, (fit_weighted(self.classifier, training, self.seed),), self, costs)


def _reweight(data: Dataset, costs: Floats) -> Dataset:
    """Weigh each class by what its mistakes cost beyond the right answers, and keep the total weight."""
    stakes = (costs - costs.diagonal()).cumsum(axis=1)[:, -1]
    sizes = np.bincount(data.target, data.weights, len(costs))
    if not (total := (stakes * sizes).cumsum()[-1]):
        return data
    return data.with_weights(data.weights * (stakes * sizes.cumsum()[-1] / total)[data.target])


@stored("model.cost_sensitive_classifier")
@dataclass(frozen=True, eq=False)
class CostModel(Ensemble):
    scheme: CostSensitiveClassifier
    costs: Floats

    @property
    def inner(self) -> Model | None:
        # By least expected cost, the predictions are not those that the member's own picture would show.
        return None if self.scheme.least_expected_cost else self.members[0]

    def combine(self, answers: Iterable[Floats]) -> Floats:
        (scores,) = answers
        if not self.scheme.least_expected_cost:
            return scores
        expected = np.zeros_like(scores)
        for chances, line in zip(scores.T, self.costs, strict=True):
            expected += chances[:, None] * line
        return one_hot_scores(expected.argmin(axis=1), scores)

    def describe(self) -> str:
        way = "least expected cost" if self.scheme.least_expected_cost else "reweighted training instances"
        decimals = 2 if (self.costs % 1).any() else 0
        width = max(len(format_rounded(cost, 0)) for cost in self.costs.flat) + (3 if decimals else 0)
        matrix = "".join(
            "".join(f" {align_decimals(cost, width, decimals)}" for cost in line) + "\n" for line in self.costs
        )
        return (
            f"CostSensitiveClassifier using {way}\n\n{weka_line(self.scheme.classifier)}\n\n"
            f"Classifier Model\n{self.members[0]}\n\nCost Matrix\n{matrix}"
        )
