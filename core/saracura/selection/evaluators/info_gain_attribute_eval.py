"""Information gain: Quinlan, "Induction of decision trees" (1986)."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from saracura.data import Dataset
from saracura.data.blocks import convert_columns
from saracura.runtime.arrays import Floats
from saracura.runtime.messages import Message
from saracura.schemes import Handles, Option
from saracura.schemes.families.selection import AttributeEvaluator
from saracura.selection.shared.entropy import MissingApart, class_bits, class_cuts


@dataclass(frozen=True)
class InfoGainAttributeEval(AttributeEvaluator):
    """Score each attribute by how many bits it tells of the class.

    A numeric attribute is first cut where it parts the classes, and scores 0 if no cut is worth making. Attributes with
    many labels are flattered; GainRatioAttributeEval corrects for that.
    """

    handles = Handles.ANY_INPUT | Handles.NOMINAL_CLASS
    measure = Message("Information gain (bits)")

    missing_apart: MissingApart = False
    binarize: Annotated[
        bool, Option("Ask of a number only whether it is 0, as suits word counts.", flag="-B", label="Zero or not")
    ] = False

    def _scores(self, data: Dataset) -> Floats:
        if not self.binarize:
            return class_bits(data, class_cuts(data), self.missing_apart).shared
        numeric = data.numeric_among(data.inputs)
        flags = data.with_stored(numeric, convert_columns(data, numeric, lambda block, _: abs(np.sign(block))))
        return class_bits(flags, dict.fromkeys(numeric, (0.5,)), self.missing_apart).shared
