"""Dropping attributes that cannot help any learner."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from saracura.data import Dataset
from saracura.data.blocks import measure_columns
from saracura.data.columns import known_values, min_and_max
from saracura.filters.shared.selecting import keep_attributes
from saracura.history import Applied
from saracura.schemes import Filter, Option


@dataclass(frozen=True)
class RemoveUseless(Filter):
    """Remove attributes that never vary, and nominal ones that differ in nearly every row.

    The class and string attributes are kept.
    """

    group = "unsupervised attribute"

    max_distinct_percent: Annotated[
        float,
        Option(
            "A nominal attribute goes if it has more different labels than this for every 100 known values.",
            flag="-M",
            low=0,
            label="Most variety, %",
        ),
    ] = 99.0

    def _fit(self, data: Dataset) -> Applied:
        # Weights play no part, and without them `known` counts the rows.
        rows = data.with_weights(np.ones(len(data)))
        numeric = data.numeric_among(data.inputs)
        lows, highs = measure_columns(rows, numeric, min_and_max).T
        varying = set(np.compress(lows < highs, numeric).tolist())
        useless = {j for j in data.inputs if j not in varying and self._is_useless(rows, j)}
        return keep_attributes(data, (j for j in range(len(data.attributes)) if j not in useless))

    def _is_useless(self, data: Dataset, j: int) -> bool:
        values, counts = known_values(data, j)
        if not data.attributes[j].is_nominal:
            return not len(values) or bool(values.min() == values.max())
        distinct = np.count_nonzero(np.bincount(values))
        return bool(distinct < 2 or distinct / counts.sum() * 100 > self.max_distinct_percent)
