"""What a table of coefficients needs to know of a linear or logistic model, without importing its algorithm."""

from abc import abstractmethod
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from saracura.data import Attribute
from saracura.models.weights import WeightedModel
from saracura.runtime.arrays import Floats
from saracura.text.dates import name_in_equation, unit_of


class Effect(NamedTuple):
    """An attribute that a model uses."""

    position: int
    levels: tuple[tuple[int, ...], ...] = ()
    """For a nominal attribute, its labels in sets: those of one set share a coefficient."""


@dataclass(frozen=True, eq=False)
class RegressionModel(WeightedModel):
    """A weighted sum of attributes, fitted by least squares for a numeric class or as log odds for a nominal one."""

    has_coefficients = True

    @abstractmethod
    def effects(self) -> list[Effect]: ...

    def describe_without(self, names: Collection[str]) -> str:
        """The model's text, with no odds ratios for these attributes."""
        return self.describe()

    def name_features(self, features: Iterable[str]) -> tuple[list[str], Floats]:
        """The features' names in the model's text, and what to multiply their slopes by: a date's is per day."""
        header = self.header
        attributes = [header.attributes[header.index(name)] if name in header else Attribute(name) for name in features]
        return list(map(name_in_equation, attributes)), np.array(list(map(unit_of, attributes)), np.float64)
