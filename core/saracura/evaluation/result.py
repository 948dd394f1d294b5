"""The outcome of testing a classifier."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from saracura.data import Dataset
from saracura.evaluation.curves import ratio
from saracura.evaluation.metrics import ScoredPredictions
from saracura.evaluation.modes import Mode
from saracura.history.recipe import Recipe
from saracura.runtime.arrays import Ints
from saracura.runtime.display import Reportable
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message
from saracura.runtime.stored import stored
from saracura.schemes import Classifier, Model
from saracura.schemes.families.predictions import Predictions


@stored("result.evaluation")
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
        return metrics

    def __repr__(self) -> str:
        return f"<Evaluation of {self.scheme} on {self.training.name}: {self.mode.describe()}>"
