"""Correlation with the class."""

from dataclasses import dataclass
from typing import Annotated, ClassVar

import numpy as np

from saracura.data import Dataset
from saracura.data.blocks import Block, gather_arrays, map_blocks
from saracura.runtime.arrays import Floats
from saracura.runtime.messages import Message
from saracura.schemes import Option
from saracura.schemes.families.selection import AttributeEvaluator, SearchResult
from saracura.selection.shared.pearson import StandardizedColumns


@dataclass(frozen=True)
class CorrelationAttributeEval(AttributeEvaluator):
    """Score each attribute by Pearson's correlation with the class.

    Each label of a nominal attribute or class is taken as a column of zeros and ones, and the sizes of their
    correlations are averaged. A missing value counts as the mean, or as the most common label. Between two numeric
    attributes the correlation keeps its sign, as in Weka, unless told otherwise. Also as in Weka, the rows' weights
    play no part.
    """

    measure = Message("Correlation")
    weka_ignored: ClassVar = {"-D": False}

    unsigned: Annotated[
        bool,
        Option("Rank a negative correlation as high as a positive one.", flag="-absolute", label="Ignore the sign"),
    ] = False

    def caution(self, choice: SearchResult) -> str:
        if not (choice.merits < 0).any():
            return ""
        return Message(
            "Negative correlations come last, as in Weka, though they tell as much. 'Ignore the sign' ranks by size."
        )

    def _scores(self, data: Dataset) -> Floats:
        def correlations(block: Block) -> Floats:
            return StandardizedColumns.of(data, block.positions).correlations(target)

        data = data.with_weights(np.ones(len(data))) if data.is_weighted else data
        target = StandardizedColumns.of(data, [data.class_position])[0]
        scores = gather_arrays(
            map_blocks(correlations, data, data.inputs, True, Message("Going through the attributes")), len(data.inputs)
        )
        return np.abs(scores) if self.unsigned else scores
