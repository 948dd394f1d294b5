"""Putting the attributes in another order."""

from dataclasses import dataclass
from typing import Annotated

from saracura.data import Dataset
from saracura.data.ranges import parse_range
from saracura.filters.shared.selecting import keep_attributes
from saracura.history import Applied
from saracura.schemes import Filter, Option


@dataclass(frozen=True)
class Reorder(Filter):
    """Put the attributes in a new order.

    Any that are not listed are removed. `2-last,1` moves the first attribute to the end, and `last-first` turns the
    order round. The class stays the class, wherever it goes.
    """

    group = "unsupervised attribute"

    order: Annotated[str, Option("The attributes in their new order, by number or by name.", flag="-R")] = "first-last"

    def _fit(self, data: Dataset) -> Applied:
        return keep_attributes(data, parse_range(self.order, data.positions))
