"""How much each attribute counts in a model, for windows that may not import its algorithm."""

from abc import abstractmethod
from dataclasses import dataclass

from saracura.models.margins import MarginModel
from saracura.models.pipeline import final_model
from saracura.runtime.arrays import Floats
from saracura.runtime.messages import Message
from saracura.schemes.families.classifier import Model


@dataclass(frozen=True, eq=False)
class Weights:
    measure: str
    """What the numbers are, as the title of an axis."""
    names: tuple[str, ...]
    values: Floats
    """(n_functions, n_names): the weights in each of the model's functions."""
    sides: tuple[tuple[int | None, int], ...] = ()
    """For each function, the labels that low and high values speak for. None is all the others."""


@dataclass(frozen=True, eq=False)
class WeightedModel(Model):
    @abstractmethod
    def weights(self) -> Weights | None: ...


def find_weights(model: Model) -> Weights | None:
    """A model's weight for each attribute, or None if it has no such thing."""
    model = final_model(model)
    found = model.weights() if isinstance(model, WeightedModel) else None
    if isinstance(model, MarginModel) and (linear := model.linear_weights()):
        found = Weights(Message("Weight of the scaled attribute"), linear.names, linear.weights, tuple(model.pairs))
    return found if found and found.values.size else None
