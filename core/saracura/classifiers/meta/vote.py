"""The rules of Kittler, Hatef, Duin and Matas (1998), "On combining classifiers"."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated, Any, Literal, TypeAlias

import numpy as np

from saracura.classifiers.meta.base import Ensemble, Seed, Wrapper, fit_weighted, normalize_scores, one_hot_scores
from saracura.classifiers.meta.weka_names import weka_line
from saracura.classifiers.rules.zero_r import ZeroR
from saracura.compute.jobs import parallel_map
from saracura.data import Dataset
from saracura.runtime.arrays import Floats
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message, declared
from saracura.runtime.stored import stored
from saracura.schemes import Classifier, Model, Option

Rule: TypeAlias = Literal["average", "product", "majority voting", "minimum", "maximum", "median"]


@dataclass(frozen=True)
class Vote(Wrapper):
    """Train several different classifiers on the same rows, and combine their answers.

    The numbers are Weka's, except where rows have weights that one of the classifiers cannot take. It then learns from
    a sample that follows the weights, and Weka draws another sample.
    """

    seed: Seed = 1
    classifiers: Annotated[tuple[Classifier, ...], Option("The classifiers that vote.", flag="-B")] = (ZeroR(),)
    rule: Annotated[
        Rule,
        Option(
            "How the probabilities, or the predicted numbers, become one answer.",
            flag="-R",
            words=("AVG", "PROD", "MAJ", "MIN", "MAX", "MED"),
        ),
    ] = "average"
    print_models: Annotated[bool, Option("Show every model in the report.", flag="-do-not-print")] = True

    def check(self, data: Dataset) -> None:
        if not self.classifiers:
            raise SaracuraError(Message("Vote needs at least one classifier."))
        self.check_members(self.classifiers, data)
        target = data.class_attribute
        if self.rule in (("median",) if target.is_nominal else ("product", "majority voting")):
            raise SaracuraError(
                Message(
                    "Vote's rule '{rule}' does not suit '{target}', which is {kind}.",
                    rule=declared(self.rule),
                    target=target.name,
                    kind=target.kind.caption,
                )
            )

    def _fit(self, data: Dataset) -> Model:
        members = parallel_map(lambda member: fit_weighted(member, data, self.seed), self.classifiers)
        return VoteModel(data.header, tuple(members), self)


@stored("model.vote")
@dataclass(frozen=True, eq=False)
class VoteModel(Ensemble):
    scheme: Vote

    def combine(self, answers: Iterable[Floats]) -> Floats:
        rule = self.scheme.rule
        if rule == "average":
            return super().combine(answers)
        scores = np.array(list(answers))
        if not self.class_attribute.is_nominal:
            numbers: Floats = _RULES[rule](np.ma.masked_invalid(scores), axis=0).filled(np.nan)
            return numbers
        # A member that leaves a row unclassified has no say in it.
        silent = np.broadcast_to(~scores.any(axis=2, keepdims=True), scores.shape)
        if rule != "majority voting":
            return normalize_scores(_RULES[rule](np.ma.array(scores, mask=silent), axis=0).filled(0))
        votes = ((scores == scores.max(axis=2, keepdims=True)) & ~silent).sum(axis=0)
        tied = (votes == votes.max(axis=1, keepdims=True)).sum(axis=1, keepdims=True) > 1
        decisive = np.where(tied, super().combine(scores), votes)
        return one_hot_scores(decisive.argmax(axis=1), votes)

    def describe(self) -> str:
        names = "".join(f"\t{weka_line(member)}\n" for member in self.scheme.classifiers)
        text = f"Vote combines the probability distributions of these base learners:\n{names}"
        text += f"using the '{self.scheme.rule.title()}' combination rule \n"
        if self.scheme.print_models:
            text += "\nAll the models:\n\n" + "".join(f"{member}\n" for member in self.members)
        return text


def _lower_median(values: Any, axis: int) -> Any:
    """Of two middle values Weka takes the lower, not their mean."""
    middle = np.maximum(values.count(axis, keepdims=True) - 1, 0) // 2
    return np.take_along_axis(np.ma.sort(values, axis), middle, axis)[0]


_RULES: dict[str, Any] = {"product": np.ma.prod, "minimum": np.ma.min, "maximum": np.ma.max, "median": _lower_median}
