"""The outcome of testing a classifier."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from saracura.data import Dataset
from saracura.data.positive import find_positive
from saracura.evaluation.curves import ratio
from saracura.evaluation.measures import average_cost, find_rarest_label, total_cost
from saracura.evaluation.metrics import ScoredPredictions
from saracura.evaluation.modes import Mode
from saracura.history.recipe import Recipe
from saracura.models.costs import costs_for, format_costs
from saracura.runtime.arrays import Floats, Ints
from saracura.runtime.display import Reportable
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message
from saracura.runtime.stored import require, stored
from saracura.schemes import Classifier, Model
from saracura.schemes.families.predictions import Predictions

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from saracura.evaluation.estimates import Estimate, Estimates
    from saracura.evaluation.headline import Headline

WITH_INTERVALS = ("accuracy", "sensitivity", "specificity", "roc_area")


@stored("result.evaluation", version=2)
@dataclass(frozen=True, eq=False, repr=False)
class Evaluation(Reportable):
    """The predictions row by row, with what made them. Every metric, curve and table derives from it."""

    scheme: Classifier
    mode: Mode
    model: Model
    """The model of all of `training`, as a pipeline with its steps."""
    recipe: Recipe
    rows: Dataset
    """The table from which the test rows came."""
    positions: Ints
    """Each prediction's row in `rows`."""
    scored: ScoredPredictions
    seconds: float
    """How long the model took to fit."""
    notes: tuple[str, ...] = ()
    costs: Floats | None = None
    """What each prediction costs, as (actual, predicted), if the result is to be judged by that."""
    has_plain_report: bool = False
    """Whether the text report has only Weka's sections, as in the release that stored the result."""

    def validate(self) -> None:
        require(self.costs is None or self.costs.shape == (len(self.scored.attribute.labels),) * 2)

    def with_costs(self, costs: "str | ArrayLike") -> "Evaluation":
        """The result judged by a cost matrix such as "[0 1; 5 0]", with a line for each actual class."""
        try:
            text = costs if isinstance(costs, str) else format_costs(np.array(costs, np.float64, ndmin=2))
        except (TypeError, ValueError):
            text = str(costs)
        return replace(self, costs=costs_for(text, self.scored.attribute), has_plain_report=False)

    @cached_property
    def headline(self) -> "Headline":
        """The main figure in a few sentences, with its interval and the baseline."""
        from saracura.evaluation.headline import write_headline

        return write_headline(self)

    @cached_property
    def estimated(self) -> "Estimates":
        """The `estimates`, with what their baseline does."""
        from saracura.evaluation.estimates import estimate

        return estimate(self)

    @property
    def estimates(self) -> "dict[str, Estimate]":
        """The main figures by name, each with its 95% interval and its baseline."""
        return self.estimated.by_name

    @property
    def intervals(self) -> dict[str, list[float]]:
        """The 95% intervals of accuracy and, for two labels, sensitivity, specificity and ROC area, where known."""
        found = {name: self.estimates[name] for name in WITH_INTERVALS if name in self.estimates}
        return {name: [each.low, each.high] for name, each in found.items() if each.has_interval}

    @property
    def positive(self) -> int | None:
        """The index of the positive label, if the class has two."""
        return self._special_labels[0]

    @property
    def rare_label(self) -> int | None:
        """The index of the rarest label, if accuracy would hide how it fares."""
        return self._special_labels[1]

    @cached_property
    def _special_labels(self) -> tuple[int | None, int | None]:
        # Balancing the training rows makes no label less rare.
        data = self.recipe.without_resampling().transformed.with_roles(self.training.roles)
        return find_positive(data), find_rarest_label(data)

    @property
    def inputs(self) -> list[str]:
        """The names of the attributes that were learned from."""
        return [self.training.attributes[j].name for j in self.training.inputs]

    @property
    def predictions(self) -> Predictions:
        return self.scored.predictions

    @property
    def accuracy(self) -> float:
        """The share of the test rows, by weight, that were classified correctly."""
        if not self.scored.attribute.is_nominal:
            raise SaracuraError(Message("The class is numeric, so there is no accuracy. See figures()['rmse']."))
        return float(ratio(self.scored.summary["correct"], self.scored.summary["total"]))

    @property
    def by_class(self) -> Dataset:
        """Weka's table of accuracy by class: a row for each label, and one of weighted averages."""
        if not self.scored.attribute.is_nominal:
            raise SaracuraError(Message("The class is numeric, so there are no metrics by class. See figures()."))
        from saracura.evaluation.tables import by_class

        return by_class(self.scored)

    @property
    def training(self) -> Dataset:
        """The rows as the learner saw them, after every step."""
        return self.recipe.transformed

    @cached_property
    def model_text(self) -> str:
        return self.model.describe()

    def in_row_order(self, chosen: Ints | None = None) -> Ints:
        """These predictions, or all, in the order of their rows rather than of the folds."""
        indices = np.full(len(self.rows), -1)
        chosen = np.arange(len(self.positions)) if chosen is None else chosen
        indices[self.positions[chosen]] = chosen
        return indices[indices >= 0]

    def figures(self) -> dict[str, Any]:
        """All the metrics as plain values. NaN stands for 0/0."""
        scored = self.scored
        metrics: dict[str, Any] = dict(scored.summary)
        if scored.attribute.is_nominal:
            metrics |= {"labels": list(scored.attribute.labels), "confusion": scored.confusion.tolist()}
            metrics |= {name: values.tolist() for name, values in scored.per_class.items()}
            metrics["weighted"] = {name: scored.average(values) for name, values in scored.per_class.items()}
        if self.costs is not None:
            metrics |= {"total_cost": total_cost(scored, self.costs), "average_cost": average_cost(scored, self.costs)}
        return metrics

    def __repr__(self) -> str:
        return f"<Evaluation of {self.scheme} on {self.training.name}: {self.mode.describe()}>"
