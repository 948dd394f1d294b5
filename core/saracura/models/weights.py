"""How much each attribute counts in a model, for windows that may not import its algorithm."""

from abc import abstractmethod
from dataclasses import dataclass

from saracura.models.margins import MarginModel
from saracura.models.pipeline import innermost
from saracura.runtime.arrays import Floats
from saracura.schemes.families.classifier import Model


@dataclass(frozen=True, eq=False)
class Weights:
    measure: str
    """What the numbers are, as the title of an axis."""
    names: tuple[str, ...]
    values: Floats
    """A line for each of the model's functions, and a column for each name."""
    sides: tuple[tuple[int | None, int], ...] = ()
    """For each line, the labels that low and high values speak for. None is all the others."""


@dataclass(frozen=True, eq=False)
class WeightedModel(Model):
    @abstractmethod
    def weights(self) -> Weights | None: ...


def weights_of(model: Model) -> Weights | None:
    """None if the model has no weight for each attribute."""
    model = innermost(model)
    found = model.weights() if isinstance(model, WeightedModel) else None
    if isinstance(model, MarginModel) and (linear := model.linear_weights()):
        found = Weights("Weight of the scaled attribute", linear.names, linear.weights, tuple(model.pairs))
    return found if found and found.values.size else None
