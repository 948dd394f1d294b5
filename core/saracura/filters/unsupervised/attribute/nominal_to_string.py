"""Labels that only name their rows."""

from dataclasses import dataclass
from typing import Annotated

from saracura.data import Attribute, Dataset, Kind
from saracura.filters.shared.common import pick_attributes
from saracura.filters.shared.recoding import Lookup, recode
from saracura.history import Applied
from saracura.schemes import Filter, Option


@dataclass(frozen=True)
class NominalToString(Filter):
    """Turn nominal attributes into strings, which name the rows and which no scheme learns from."""

    group = "unsupervised attribute"

    attributes: Annotated[
        str, Option("Which attributes, by number or by name: first-3,5,last.", flag="-C", editor="attributes")
    ] = "last"

    def _fit(self, data: Dataset) -> Applied:
        listed = pick_attributes(data, self.attributes, with_class=True)
        return recode(data, (_texts(j, data.attributes[j]) for j in listed if data.attributes[j].is_nominal))


def _texts(j: int, old: Attribute) -> Lookup:
    return Lookup(j, (Attribute(old.name, Kind.STRING),), old.labels)
