"""Adding an attribute that a model works out from the others."""

from abc import abstractmethod
from dataclasses import dataclass

from saracura.data.attribute import Attribute
from saracura.data.dataset import Dataset
from saracura.data.tabulate import distinct_names
from saracura.history.steps import Applied, Transform
from saracura.runtime.arrays import Array


@dataclass(frozen=True, eq=False)
class Append(Transform):
    """Appends an attribute after all the others. The class stays what it was."""

    attribute: Attribute
    used: tuple[str, ...]
    """The attributes from which the new one is made."""

    @abstractmethod
    def column(self, data: Dataset) -> Array: ...

    def apply(self, data: Dataset) -> Dataset:
        return self.applied(data, self.column(data)).data

    def applied(self, data: Dataset, column: Array) -> Applied:
        """The step's outcome on the training rows, whose new column is known already."""
        return Applied(data.insert_column(len(data.attributes), self.attribute, column), self)

    def sources(self, names: set[str], before: Dataset) -> set[str]:
        return names - {self.attribute.name} | set(self.used) if self.attribute.name in names else names


def unused_name(name: str, data: Dataset) -> str:
    return distinct_names([*data.positions, name])[-1]
