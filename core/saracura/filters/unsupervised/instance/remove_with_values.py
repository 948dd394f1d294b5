"""Dropping rows by a stated condition."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from saracura.data import MISSING, Attribute, Dataset
from saracura.data.ranges import parse_position, select_range
from saracura.filters.shared.labelling import relabel
from saracura.filters.shared.recoding import Lookup
from saracura.history import Applied
from saracura.runtime.errors import Fix, SaracuraError
from saracura.runtime.messages import Message
from saracura.runtime.phrases import quote_names
from saracura.schemes import Filter, Option


@dataclass(frozen=True)
class RemoveWithValues(Filter):
    """Remove the rows that have certain labels, or a number below a limit."""

    group = "unsupervised instance"
    weka_ignored = {"-F": False}  # noqa: RUF012

    attribute: Annotated[
        str, Option("The attribute to look at, by number or by name.", flag="-C", editor="attributes")
    ] = "last"
    labels: Annotated[
        str,
        Option(
            "If it is nominal: the labels whose rows go. A bare number is a place in the list of labels, as in Weka, "
            "so put a label that looks like a number in single quotes: '0',yes.",
            flag="-L",
            editor="labels",
        ),
    ] = "first-last"
    limit: Annotated[
        float, Option("If it is numeric: rows with a smaller value go.", flag="-S", label="Remove below")
    ] = 0.0
    invert: Annotated[bool, Option("Keep those rows, and remove the others.", flag="-V", label="Invert selection")] = (
        False
    )
    remove_missing: Annotated[bool, Option("Also remove the rows in which the value is missing.", flag="-M")] = False
    drop_labels: Annotated[bool, Option("Take the removed labels out of the attribute as well.", flag="-H")] = False

    def effect(self, before: Dataset) -> str:
        attribute = before.attributes[parse_position(self.attribute, before.positions)]
        if not attribute.labels:
            return ""
        gone = [attribute.labels[k] for k in select_range(self.labels, attribute.labels, self.invert, of_labels=True)]
        if not gone:
            return Message("Removes no label of '{attribute}'.", attribute=attribute.name)
        return Message(
            "Removes the rows in which '{attribute}' is {labels}.",
            attribute=attribute.name,
            labels=quote_names(gone, 8),
        )

    def _fit(self, data: Dataset) -> Applied:
        j = parse_position(self.attribute, data.positions)
        attribute, column = data.attributes[j], data.column(j)
        if attribute.is_string:
            fix = Fix(
                Message("Convert '{attribute}' to nominal", attribute=attribute.name), f"StringToNominal -R {j + 1}"
            )
            raise SaracuraError(
                Message(
                    "RemoveWithValues needs labels or numbers, and '{attribute}' is a string.", attribute=attribute.name
                ),
                fix,
            )
        labels = (
            select_range(self.labels, attribute.labels, not self.invert, of_labels=True) if attribute.labels else []
        )
        stays = np.isin(column, labels) if attribute.is_nominal else (column < self.limit) == self.invert
        rest = data.take(np.where(data.missing(j), not self.remove_missing, stays))
        if not (self.drop_labels and attribute.is_nominal):
            return Applied(rest)
        codes = {old: new for new, old in enumerate(labels)}
        table = tuple(codes.get(old, MISSING) for old in range(len(attribute.labels)))
        fewer = Attribute.nominal(attribute.name, (attribute.labels[old] for old in labels))
        return relabel(rest, [Lookup(j, (fewer,), table)])
