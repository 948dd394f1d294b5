"""Breiman (1996), "Bagging predictors"."""

from dataclasses import dataclass, field
from typing import Annotated, ClassVar

import numpy as np

from saracura.classifiers.meta.base import (
    AllRowsClassifier,
    Ensemble,
    Seed,
    Wrapped,
    Wrapper,
    draw,
    drop_weights,
    reseed,
)
from saracura.classifiers.meta.weka_names import weka_line
from saracura.classifiers.trees.rep_tree import REPTree
from saracura.compute.java_random import JavaRandom
from saracura.compute.jobs import parallel_map
from saracura.data import Dataset
from saracura.runtime.messages import Message
from saracura.runtime.stored import stored
from saracura.schemes import Classifier, Model, Option


@dataclass(frozen=True)
class Bagging(Wrapper, AllRowsClassifier):
    """Train one classifier many times, each time on a random sample of the rows, and average the answers.

    It helps most with classifiers that change a lot when the data changes a little, such as trees.
    """

    weka_ignored: ClassVar = {"-O": False, "-store-out-of-bag-predictions": False}

    iterations: Annotated[int, Option("How many models to train.", flag="-I", low=1, high=100_000)] = 10
    bag_size: Annotated[
        int,
        Option(
            "The size of each sample, as a percentage of the rows.", flag="-P", low=1, high=100, label="Sample size (%)"
        ),
    ] = 100
    copies_as_weights: Annotated[
        bool,
        Option("Give a row that is drawn twice a weight of 2, in place of a copy.", "-represent-copies-using-weights"),
    ] = False
    print_models: Annotated[bool, Option("Show every model in the report.", flag="-print")] = False
    seed: Seed = 1
    classifier: Wrapped = field(default_factory=REPTree)

    def check(self, data: Dataset) -> None:
        self.check_members([self.classifier], data)

    def _fit(self, data: Dataset) -> Model:
        seeds = JavaRandom(self.seed)
        members = [reseed(self.classifier, seeds.next_int()) for _ in range(self.iterations)]

        def train(turn: int) -> Model:
            bag = self._bag(data, JavaRandom(self.seed + turn))
            # Among very few labelled rows, a sample can miss them all.
            return members[turn].fit(drop_weights(data) if bag.missing(bag.class_position).all() else bag)

        models = tuple(parallel_map(train, range(self.iterations), Message("Training on samples"), self.iterations))
        return BaggingModel(data.header, models, self.classifier, self.print_models)

    def _bag(self, data: Dataset, random: JavaRandom) -> Dataset:
        rows = draw(data.weights, max(1, int(len(data) * (self.bag_size / 100))), random)
        if not self.copies_as_weights:
            return drop_weights(data.take(rows))
        distinct, copies = np.unique(rows, return_counts=True)
        return data.take(distinct).with_weights(copies)


@stored("model.bagging")
@dataclass(frozen=True, eq=False)
class BaggingModel(Ensemble):
    classifier: Classifier
    print_models: bool

    def describe(self) -> str:
        text = f"Bagging with {len(self.members)} iterations and base learner\n\n{weka_line(self.classifier)}"
        if self.print_models:
            text += "\n\nAll the base classifiers: \n\n" + "\n\n".join(map(str, self.members))
        return text
