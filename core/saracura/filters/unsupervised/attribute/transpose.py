"""Turning a table on its side."""

from dataclasses import dataclass

import numpy as np

from saracura.data import Attribute, Dataset, Kind
from saracura.data.limits import check_dense_size
from saracura.data.tabulate import distinct_names
from saracura.formats.limits import MAX_ATTRIBUTES
from saracura.history import Applied
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message
from saracura.schemes import Filter


@dataclass(frozen=True)
class Transpose(Filter):
    """Turn rows into attributes and attributes into rows.

    All attributes must be numeric, except that the first may hold names, which then name the new attributes. The old
    attributes' names go into a first attribute, Identifier. The new table has no class and no row weights, and new
    rows for a model must be laid out as it is.
    """

    group = "unsupervised attribute"

    @property
    def replaces_rows(self) -> bool:
        return True

    def check(self, data: Dataset) -> None:
        if other := next((each for each in data.attributes[1:] if not each.is_numeric), None):
            raise SaracuraError(
                Message(
                    "Transpose needs numbers in every attribute but the first, and '{name}' is {kind}.",
                    name=other.name,
                    kind=other.kind.caption,
                )
            )
        if len(data) > MAX_ATTRIBUTES:
            raise SaracuraError(
                Message(
                    "The limit is {limit:,} attributes, and there are {rows:,} rows.",
                    limit=MAX_ATTRIBUTES,
                    rows=len(data),
                )
            )
        check_dense_size(len(data.attributes), len(data))

    def _fit(self, data: Dataset) -> Applied:
        numeric = [j for j, each in enumerate(data.attributes) if each.is_numeric]
        named = len(numeric) < len(data.attributes)
        names = [(data.text(row, 0) or "?") if named else str(row + 1) for row in range(len(data))]
        identifiers = np.array([data.attributes[j].name for j in numeric], object)
        attributes = [Attribute("Identifier", Kind.STRING), *map(Attribute, distinct_names(["Identifier", *names])[1:])]
        columns = [identifiers, *data.by_attribute(numeric).T]
        return Applied(Dataset.build(attributes, columns, name=data.name, comment=data.comment).with_class(None))
