"""Numbering the rows."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from saracura.data import Attribute, Dataset, Role
from saracura.data.ranges import parse_position
from saracura.data.roles import Assignment
from saracura.history import Applied, Transform
from saracura.history.role_steps import SetRoles
from saracura.runtime.messages import Message
from saracura.runtime.stored import stored
from saracura.schemes import Filter, Option


@stored("transform.add_id")
@dataclass(frozen=True)
class AddMissing(Transform):
    """Gives new rows a missing number.

    Counting on, as Weka does, would make a prediction depend on the rows before it.
    """

    position: int
    attribute: Attribute

    def apply(self, data: Dataset) -> Dataset:
        return data.insert_column(self.position, self.attribute, np.full(len(data), np.nan))

    def sources(self, names: set[str], before: Dataset) -> set[str]:
        return names - {self.attribute.name}


@dataclass(frozen=True)
class AddID(Filter):
    """Add an attribute that numbers the rows from 1.

    It has the role of ID, so it is not learned from: in a file that is sorted by class, the number gives the class
    away. New rows have no place in the training data, so their number is missing.
    """

    group = "unsupervised attribute"

    position: Annotated[str, Option("Where it goes: first, last or a number.", flag="-C")] = "first"
    new_name: Annotated[str, Option("The new attribute's name.", flag="-N", label="Name")] = "ID"

    def _fit(self, data: Dataset) -> Applied:
        position = parse_position(self.position, [*data.positions, ""])
        attribute = Attribute(self.new_name or "ID")
        numbered = data.insert_column(position, attribute, np.arange(1, len(data) + 1))
        reason = Message("'{name}' only counts the rows, so it is not learned from.", name=attribute.name)
        roles = SetRoles({attribute.name: Assignment(Role.ID, reason)})
        return Applied(roles.apply(numbered), AddMissing(position, attribute))
