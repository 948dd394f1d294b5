"""The gain ratio: Quinlan, "Induction of decision trees" (1986)."""

from dataclasses import dataclass

import numpy as np

from saracura.data import Dataset
from saracura.runtime.arrays import Floats
from saracura.runtime.messages import Message
from saracura.schemes import Handles
from saracura.schemes.families.selection import AttributeEvaluator
from saracura.selection.shared.entropy import MissingApart, class_bits, class_cuts


@dataclass(frozen=True)
class GainRatioAttributeEval(AttributeEvaluator):
    """Score each attribute by its information gain, divided by its own entropy.

    An attribute then gains nothing merely by having many labels. A numeric one is first cut where it parts the classes.
    """

    handles = Handles.ANY_INPUT | Handles.NOMINAL_CLASS
    measure = Message("Gain ratio")

    missing_apart: MissingApart = False

    def _scores(self, data: Dataset) -> Floats:
        bits = class_bits(data, class_cuts(data), self.missing_apart)
        return bits.shared / np.where(bits.shared > 0, bits.own, 1)
