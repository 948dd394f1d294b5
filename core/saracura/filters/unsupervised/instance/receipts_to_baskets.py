"""From a row for each item bought to a row for each basket."""

from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from saracura.data import MISSING, Dataset
from saracura.data.baskets import basket_table
from saracura.data.ranges import parse_position
from saracura.history import Applied
from saracura.runtime.arrays import Ints
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message
from saracura.schemes import Filter, Option


@dataclass(frozen=True)
class ReceiptsToBaskets(Filter):
    """Turn a list of receipts, with a row for each item bought, into a row for each basket.

    Every item becomes an attribute, which is y where the basket holds it and missing elsewhere. Other attributes, such
    as quantities and prices, are dropped, and so are rows that name no basket. Weka has no such filter.
    """

    group = "unsupervised instance"

    basket: Annotated[str, Option("The attribute that says which basket, by name or number.", flag="-B")] = "first"
    item: Annotated[str, Option("The attribute that says which item, by name or number.", flag="-I")] = "last"

    @property
    def replaces_rows(self) -> bool:
        return True

    def check(self, data: Dataset) -> None:
        if parse_position(self.basket, data.positions) == parse_position(self.item, data.positions):
            raise SaracuraError(Message("The basket and the item must be two different attributes."))

    def _fit(self, data: Dataset) -> Applied:
        basket, item = (parse_position(text, data.positions) for text in (self.basket, self.item))
        (baskets, titles), (items, names) = _encode(data, basket), _encode(data, item)
        known = (baskets != MISSING) & (items != MISSING)
        if not known.any():
            raise SaracuraError(Message("No row has both a basket and an item."))
        table = basket_table(len(titles), baskets[known], items[known], names, (data.attributes[basket].name, titles))
        return Applied(replace(table, name=data.name, comment=data.comment))


def _encode(data: Dataset, j: int) -> tuple[Ints, list[str]]:
    """A number for each row, and the text that each number stands for, in the order in which they first come."""
    attribute, known = data.attributes[j], ~data.missing(j)
    values = data.column(j)[known]
    distinct, firsts, indices = np.unique(
        values.astype(np.dtypes.StringDType()) if attribute.is_string else values,
        return_index=True,
        return_inverse=True,
    )
    order = np.argsort(firsts)
    codes = np.full(len(data), MISSING, np.int32)
    codes[known] = np.argsort(order)[indices]
    return codes, [str(attribute.text(value)) for value in distinct[order].tolist()]
