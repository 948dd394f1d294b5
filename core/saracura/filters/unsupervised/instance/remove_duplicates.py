"""Dropping repeated rows."""

from dataclasses import dataclass

import numpy as np

from saracura.data import Dataset
from saracura.evaluation.copies import differ_in_first, fingerprints
from saracura.filters.unsupervised.attribute.string_to_nominal import StringToNominal
from saracura.history import Applied
from saracura.schemes import Filter


@dataclass(frozen=True)
class RemoveDuplicates(Filter):
    """Remove each row that repeats an earlier one in every attribute."""

    group = "unsupervised instance"

    def _fit(self, data: Dataset) -> Applied:
        if differ_in_first(data, 8):
            return Applied(data)
        coded = StringToNominal("first-last").apply(data)
        _, firsts, kinds = np.unique(fingerprints(coded), return_index=True, return_inverse=True)
        copies = np.flatnonzero(firsts[kinds] != np.arange(len(data)))
        # Equal fingerprints all but prove it. Before a row is dropped, its values must.
        for j in range(len(data.attributes) if len(copies) else 0):
            own, first = coded.cells(j, copies), coded.cells(j, firsts[kinds[copies]])
            copies = copies[(own == first) | (np.isnan(own) & np.isnan(first))]
        return Applied(data.take(np.delete(np.arange(len(data)), copies)) if len(copies) else data)
