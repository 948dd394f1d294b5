"""What a tree learner offers, so that a window can show how its tree comes about."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import ClassVar

from saracura.data import Dataset
from saracura.models.trees.tree import TreeModel
from saracura.runtime.arrays import Floats, Ints
from saracura.runtime.messages import Message
from saracura.schemes.families.classifier import Classifier


@dataclass(frozen=True)
class SplitCandidate:
    """The best test that a learner finds for one attribute at one node."""

    position: int
    test: int | None
    value: float = 0.0
    wins: bool = False
    mdl_penalty: float = 0.0
    """The bits that are taken from the gain for the choice of a cut."""
    rejection_reason: str = ""
    """Why the test cannot be chosen, if it cannot."""
    missing_branch: bool = False


class TreeLearner(Classifier):
    """A classifier that can show how its tree comes about."""

    prunes: ClassVar[bool] = False
    criterion: ClassVar[str] = Message("gain")

    @abstractmethod
    def grow(self, data: Dataset, root: int | None = None, pruned: bool = True) -> TreeModel:
        """The tree before or after any pruning. `root` is the position of an attribute that it must test first."""

    @abstractmethod
    def split_candidates(self, data: Dataset, rows: Ints, weights: Floats) -> list[SplitCandidate]:
        """The best test on each input, at a node that holds these of the training rows."""
