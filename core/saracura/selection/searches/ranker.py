"""Ranking attributes by their own scores."""

from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from saracura.data import Dataset
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message
from saracura.schemes import Option
from saracura.schemes.families.selection import AttributeEvaluator, ComponentEvaluator, Evaluator, SearchResult
from saracura.selection.searches.base import RankingSearch, mask_listed


@dataclass(frozen=True)
class Ranker(RankingSearch):
    """Put the attributes in order of their scores, and keep the best.

    With neither a number nor a threshold, all are kept. Equal scores stay in the order of the table.
    """

    ignored: Annotated[
        str, Option("Attributes to leave out, by number or by name.", flag="-P", label="Ignore", editor="attributes")
    ] = ""

    def takes(self, evaluator: Evaluator) -> bool:
        return isinstance(evaluator, AttributeEvaluator | ComponentEvaluator)

    def check_with(self, evaluator: Evaluator, data: Dataset) -> None:
        super().check_with(evaluator, data)
        if self.ignored and isinstance(evaluator, ComponentEvaluator):
            raise SaracuraError(
                Message("Ranker cannot ignore attributes for {evaluator}. Remove them first.", evaluator=evaluator.name)
            )

    def _choose(self, evaluator: Evaluator, data: Dataset) -> SearchResult:
        if isinstance(evaluator, ComponentEvaluator):
            # As in Weka, a component's merit is the share of the variance that is left after it.
            projection = evaluator.projection(data)
            left = np.maximum(1 - projection.components.explained_variance_ratio[: len(projection.names)].cumsum(), 0)
            return replace(self._cut(np.arange(len(left)), left), projection=projection)
        assert isinstance(evaluator, AttributeEvaluator)
        scores, ranked = evaluator.scores(data), np.flatnonzero(~mask_listed(data, self.ignored))
        order = ranked[np.argsort(-scores[ranked], kind="stable")]
        return self._cut(np.array(data.inputs)[order], scores[order])
