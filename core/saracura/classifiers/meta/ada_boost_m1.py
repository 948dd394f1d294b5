"""Freund and Schapire (1996), "Experiments with a new boosting algorithm"."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Annotated, Any, ClassVar, TypeAlias

import numpy as np

from saracura.classifiers.meta.base import (
    Ensemble,
    Seed,
    Wrapped,
    Wrapper,
    draw_bootstrap,
    normalize_scores,
    reseed,
    takes_weights,
)
from saracura.classifiers.shared.reweighable import Reweighable
from saracura.classifiers.trees.decision_stump import DecisionStump
from saracura.compute.java_random import JavaRandom
from saracura.compute.jobs import progress
from saracura.data import MISSING, Dataset
from saracura.models.trees.tree import EPSILON
from saracura.runtime.arrays import Bools, Floats
from saracura.runtime.messages import Message
from saracura.runtime.numbers import format_like_java, format_rounded
from saracura.runtime.stored import stored
from saracura.schemes import Handles, Model, Option
from saracura.schemes.families.predictions import Predictions

MAX_SAMPLES = 10

Tested: TypeAlias = tuple[Model, Bools, float]


@dataclass(frozen=True)
class AdaBoostM1(Wrapper):
    """Train a series of models, each paying more attention to the rows that the one before got wrong.

    The models then vote, and the more accurate ones count for more. Boosting stops early when a model is perfect, or
    is wrong on half of the weight. With many classes a stump is soon that wrong, so choose a stronger classifier.

    The numbers are Weka's, except in rare runs that resample for J48 on data with missing values.
    """

    handles = Handles.ANY_INPUT | Handles.NOMINAL_CLASS
    weka_fixed: ClassVar = {"-P": "100"}

    iterations: Annotated[int, Option("The most models to train.", flag="-I", low=1, high=100_000)] = 10
    resample: Annotated[
        bool, Option("Draw the hard rows more often, in place of giving them more weight.", flag="-Q")
    ] = False
    seed: Seed = 1
    classifier: Wrapped = field(default_factory=DecisionStump)

    def check(self, data: Dataset) -> None:
        self.check_members([self.classifier], data)

    def _fit(self, data: Dataset) -> Model:
        random = JavaRandom(self.seed)
        if self._draws_samples:
            data = data.with_weights(data.weights / (_sum(data.weights) or 1))
        members: list[Model] = []
        says: list[float] = []
        next_member = self._member_source(data, random)
        for turn in range(self.iterations):
            progress(Message("Boosting"), turn, self.iterations)
            model, wrong, error = next_member(data)
            if not EPSILON <= error < 0.5 - EPSILON:
                return BoostedModel(data.header, tuple(members or [model]), np.array(says or [1.0]))
            odds = (1 - error) / error
            members.append(model)
            says.append(math.log(odds))
            weights = np.where(wrong, data.weights * odds, data.weights)
            data = data.with_weights(weights * _sum(data.weights) / _sum(weights))
        return BoostedModel(data.header, tuple(members), np.array(says))

    @property
    def _draws_samples(self) -> bool:
        return self.resample or not takes_weights(self.classifier)

    def _member_source(self, data: Dataset, random: JavaRandom) -> Callable[[Dataset], Tested]:
        """A function that trains and tests a member on these rows, given with their latest weights."""
        if self._draws_samples:
            return lambda weighted: self._on_sample(weighted, random)
        if isinstance(self.classifier, Reweighable):
            fit = self.classifier.reweigher(data)
            return lambda weighted: _test_member(fit(weighted.weights), weighted)
        return lambda weighted: _test_member(reseed(self.classifier, random.next_int()).fit(weighted), weighted)

    def _on_sample(self, data: Dataset, random: JavaRandom) -> Tested:
        # A perfect model would end the boosting, so other samples get a chance first.
        for _ in range(MAX_SAMPLES):
            model, wrong, error = _test_member(self.classifier.fit(draw_bootstrap(data, random)), data)
            if error >= EPSILON:
                break
        return model, wrong, error


def _test_member(model: Model, data: Dataset) -> Tested:
    """The model, the rows that it does not get right, and its error. As in Weka, an unclassified row is no error."""
    predicted = Predictions(data.class_attribute, model.scores(data)).values
    wrong = predicted != data.target
    return model, wrong, _sum(data.weights * (wrong & (predicted != MISSING))) / (_sum(data.weights) or 1)


def _sum(weights: Floats) -> float:
    return float(weights.cumsum()[-1])


@stored("model.ada_boost_m1")
@dataclass(frozen=True, eq=False)
class BoostedModel(Ensemble):
    vote_weights: Floats
    """How much each member's vote counts."""

    def combine(self, answers: Iterable[Floats]) -> Floats:
        if len(self.members) == 1:
            return next(iter(answers))
        votes: Any = 0.0
        for scores, say in zip(answers, self.vote_weights, strict=True):
            votes = votes + say * (Predictions(self.class_attribute, scores).values[:, None] == range(scores.shape[1]))
        return normalize_scores(np.exp(votes - votes.max(axis=1, keepdims=True)))

    def describe(self) -> str:
        if len(self.members) == 1:
            return f"AdaBoostM1: No boosting possible, one classifier used!\n{self.members[0]}\n"
        parts = (
            f"{member}\n\nWeight: {format_like_java(float(format_rounded(say, 2)))}\n\n"
            for member, say in zip(self.members, self.vote_weights, strict=True)
        )
        heading = "AdaBoostM1: Base classifiers and their weights: \n\n"
        return f"{heading}{''.join(parts)}Number of performed Iterations: {len(self.members)}\n"
