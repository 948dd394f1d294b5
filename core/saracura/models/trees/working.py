"""The working behind a tree or a rule, as a textbook sets it out by hand."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np

from saracura.data import Attribute, Dataset
from saracura.models.trees.tree import EACH_LABEL, TIE, Condition, TreeModel, branch_of, frequencies
from saracura.runtime.arrays import Floats, Ints
from saracura.runtime.errors import SaracuraError
from saracura.runtime.stored import stored
from saracura.schemes.families.classifier import Classifier


@dataclass(frozen=True)
class Offer:
    """The best test that a learner finds for one attribute at one node."""

    position: int
    test: int | None
    value: float = 0.0
    wins: bool = False
    charge: float = 0.0
    """Bits taken from its gain for the choice of a cut."""
    obstacle: str = ""
    """Why it cannot win."""
    missing_branch: bool = False


@dataclass(frozen=True)
class TreeLearner(Classifier):
    """A classifier that can show how its tree comes about."""

    prunes: ClassVar[bool] = False
    criterion: ClassVar[str] = "gain"

    @abstractmethod
    def grown(self, data: Dataset, root: int | None = None, pruned: bool = True) -> TreeModel:
        """The tree before or after any pruning. `root` is the position of an attribute that it must test first."""

    @abstractmethod
    def offers(self, data: Dataset, rows: Ints, weights: Floats) -> list[Offer]:
        """One for each input, at a node that holds these of the training rows."""


@dataclass(frozen=True, eq=False)
class Candidate:
    """An offer with its figures, in bits."""

    offer: Offer
    attribute: Attribute
    branches: tuple[Condition, ...]
    counts: Floats
    """The weight of each class on each branch."""
    lacking: float
    """The weight of the rows that take no one branch."""

    @property
    def entropies(self) -> Floats:
        return entropy(self.counts)

    @property
    def remainder(self) -> float:
        """The entropy that is left after the split."""
        return float(frequencies(self.counts.sum(axis=1)) @ self.entropies)

    @property
    def gain(self) -> float:
        """Rows that lack the value gain nothing."""
        known = self.counts.sum(axis=0)
        gained = (entropy(known) - self.remainder) * known.sum() / max(known.sum() + self.lacking, TIE)
        return max(float(gained), 0.0)

    @property
    def information(self) -> float:
        """The entropy of the branches' sizes."""
        return float(entropy(np.append(self.counts.sum(axis=1), self.lacking)))

    @property
    def ratio(self) -> float:
        return max(self.gain - self.offer.charge, 0) / self.information if self.information > 0 else 0.0


@dataclass(frozen=True, eq=False)
class NodeWorking:
    node: int
    counts: Floats
    candidates: tuple[Candidate, ...]

    @property
    def entropy(self) -> float:
        return float(entropy(self.counts))


def entropy(counts: Floats) -> Floats:
    """In bits, along the last axis."""
    shares = frequencies(counts)
    bits: Floats = (shares * np.log2(1 / np.where(shares > 0, shares, 1))).sum(axis=-1)
    return bits


def node_working(scheme: TreeLearner, model: TreeModel, data: Dataset, node: int = 0) -> NodeWorking:
    """What each attribute would gain at a node of a tree that was learned from `data`."""
    rows, weights = model.reach(node, data)
    classes, target = len(data.class_attribute.labels), data.target[rows]

    def worked(offer: Offer) -> Candidate:
        attribute, test = data.attributes[offer.position], offer.test
        if test is None:
            return Candidate(offer, attribute, (), np.zeros((0, classes)), float(weights.sum()))
        values = data.numbers(offer.position)[rows]
        size = len(attribute.labels) if test == EACH_LABEL else 2
        lines = np.where(np.isnan(values), size, branch_of(test, offer.value, values)).astype(np.int64)
        counts = np.bincount(lines * classes + target, weights, (size + 1) * classes).reshape(-1, classes)
        size += offer.missing_branch
        branches = tuple(Condition(attribute, test, offer.value, branch) for branch in range(size))
        return Candidate(offer, attribute, branches, counts[:size].astype(float), float(counts[size:].sum()))

    offers = scheme.offers(data, rows, weights) if len(rows) else []
    return NodeWorking(node, np.bincount(target, weights, classes).astype(float), tuple(map(worked, offers)))


def grown_from(scheme: TreeLearner, data: Dataset, root: int | None, pruned: bool) -> TreeModel:
    """`scheme.grown`, but with an error where the chosen root cannot split the rows."""
    model = scheme.grown(data, root, pruned=False)
    if root is not None and model.tree.attribute[0] != root:
        name = data.attributes[root].name
        raise SaracuraError(f"{scheme.name} finds no test of '{name}' that splits these rows. Pick another root.")
    return scheme.grown(data, root) if pruned and scheme.prunes else model


@stored("one_r_rule")
@dataclass(frozen=True, eq=False)
class AttributeRule:
    """What one attribute alone predicts."""

    position: int
    attribute: Attribute
    cuts: Floats
    """Between the ranges of a numeric attribute. A value on a cut belongs above it."""
    counts: Ints
    """The rows of each class: a line for each label or range, and a last one for missing values."""

    @property
    def verdicts(self) -> Ints:
        verdicts: Ints = self.counts.argmax(axis=1)
        return verdicts

    @cached_property
    def correct(self) -> int:
        return int(self.counts.max(axis=1).sum())

    @cached_property
    def errors(self) -> int:
        return int(self.counts.sum()) - self.correct

    def cases(self, number: Callable[[float], str]) -> list[str]:
        """A name for each line of the counts; none for the missing values if there were none."""
        cuts = [number(cut) for cut in self.cuts]
        ranges = [*(f"< {cut}" for cut in cuts), f">= {cuts[-1]}"] if cuts else ["not ?"]
        return [*(self.attribute.labels if self.attribute.is_nominal else ranges), *["?"] * bool(self.counts[-1].any())]


@dataclass(frozen=True)
class OneAttributeLearner(Classifier):
    """A classifier that tries each attribute alone, and keeps the first with the fewest errors."""

    @abstractmethod
    def attribute_rules(self, data: Dataset) -> list[AttributeRule]:
        """One for each input."""
