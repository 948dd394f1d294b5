"""What a table of coefficients needs to know of a linear or logistic model, without importing its algorithm."""

from abc import abstractmethod
from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

from saracura.models.weights import WeightedModel


class Effect(NamedTuple):
    """An attribute that a model uses."""

    position: int
    levels: tuple[tuple[int, ...], ...] = ()
    """For a nominal attribute, its labels in sets: those of one set share a coefficient."""


@dataclass(frozen=True, eq=False)
class RegressionModel(WeightedModel):
    """A weighted sum of attributes, fitted by least squares for a numeric class or as log odds for a nominal one."""

    @abstractmethod
    def effects(self) -> list[Effect]: ...

    def describe_without(self, names: Collection[str]) -> str:
        """The model's text, with no odds ratios for these attributes."""
        return self.describe()
