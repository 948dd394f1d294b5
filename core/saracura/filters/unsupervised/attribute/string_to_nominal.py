"""Texts that are really labels."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from saracura.data import MISSING, Attribute, Dataset
from saracura.data.matching import make_finder
from saracura.filters.shared.common import Attributes, Invert, pick_attributes
from saracura.filters.shared.labelling import relabel
from saracura.filters.shared.recoding import Recoder
from saracura.history import Applied
from saracura.runtime.arrays import Array
from saracura.runtime.stored import stored
from saracura.schemes import Filter


@stored("recoder.text_labels")
@dataclass(frozen=True, eq=False)
class TextLabels(Recoder):
    def convert(self, values: Array) -> Iterator[Array]:
        find = make_finder(self.attributes[0].labels)
        yield np.array([MISSING if text is None else find(text) for text in values.tolist()], np.int32)


@dataclass(frozen=True)
class StringToNominal(Filter):
    """Turn string attributes into nominal ones, so that schemes can learn from them.

    The labels come in the order in which the texts first appear. In new rows, a text that the training data did not
    have counts as missing.
    """

    group = "unsupervised attribute"

    attributes: Attributes = "last"
    invert: Invert = False

    def _fit(self, data: Dataset) -> Applied:
        listed = pick_attributes(data, self.attributes, self.invert, with_class=True)
        return relabel(data, (_labels(data, j) for j in listed if data.attributes[j].is_string))


def _labels(data: Dataset, j: int) -> TextLabels:
    texts = dict.fromkeys(data.column(j).tolist())
    return TextLabels(j, (Attribute.nominal(data.attributes[j].name, (text for text in texts if text is not None)),))
