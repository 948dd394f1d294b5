"""What a support vector machine can show of itself, for windows that may not import the algorithm."""

from abc import abstractmethod
from dataclasses import dataclass
from itertools import combinations

from saracura.data import Dataset
from saracura.runtime.arrays import Floats, Ints
from saracura.schemes.families.classifier import Model


@dataclass(frozen=True, eq=False)
class LinearWeights:
    """The weights of linear machines: `weights`, (n_pairs, n_features), times the scaled inputs, plus `constants`."""

    names: tuple[str, ...]
    """The inputs. A numeric attribute keeps its name; a nominal one becomes `name=label`."""
    weights: Floats
    constants: Floats


@dataclass(frozen=True, eq=False)
class MarginModel(Model):
    """A support vector classifier, with one binary machine for each pair of classes."""

    @property
    def pairs(self) -> list[tuple[int, int]]:
        """The positions of each machine's two labels, the earlier first."""
        return list(combinations(range(len(self.class_attribute.labels)), 2))

    @abstractmethod
    def decision_values(self, data: Dataset) -> Floats:
        """The machines' outputs, as (n_rows, n_pairs). Above 0 means the later label; the margins are at ±1."""

    @abstractmethod
    def scores_from(self, decision_values: Floats) -> Floats:
        """Compute `scores` from `decision_values` that are at hand."""

    @abstractmethod
    def support_rows(self, pair: int | None = None) -> Ints:
        """The `row_numbers` of the training rows that are support vectors, of one of the `pairs` or of any."""

    @abstractmethod
    def linear_weights(self) -> LinearWeights | None:
        """The machines' weights, or None unless the kernel is linear."""
