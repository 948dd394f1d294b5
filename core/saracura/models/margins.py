"""What a support vector machine can show of itself, for windows that may not import the algorithm."""

from abc import abstractmethod
from dataclasses import dataclass
from itertools import combinations

from saracura.data import Dataset
from saracura.runtime.arrays import Floats, Ints
from saracura.schemes.families.classifier import Model


@dataclass(frozen=True, eq=False)
class LinearWeights:
    """Each pair's decision value is its line of `weights` times the scaled inputs, plus its constant."""

    names: tuple[str, ...]
    """The inputs. A numeric attribute keeps its name; a nominal one becomes `name=label`."""
    weights: Floats
    constants: Floats


@dataclass(frozen=True, eq=False)
class MarginModel(Model):
    """One machine for each pair of classes."""

    @property
    def pairs(self) -> list[tuple[int, int]]:
        """The positions of each machine's two labels, the earlier first."""
        return list(combinations(range(len(self.class_attribute.labels)), 2))

    @abstractmethod
    def decision_values(self, data: Dataset) -> Floats:
        """A line for each row and a column for each pair. Above 0 means the later label; the margins are at ±1."""

    @abstractmethod
    def scores_from(self, decision_values: Floats) -> Floats:
        """`scores`, for rows whose `decision_values` are at hand."""

    @abstractmethod
    def support_rows(self, pair: int | None = None) -> Ints:
        """The `row_numbers` of the training rows that are support vectors, of one of the `pairs` or of any."""

    @abstractmethod
    def linear_weights(self) -> LinearWeights | None:
        """None unless the kernel is linear."""
