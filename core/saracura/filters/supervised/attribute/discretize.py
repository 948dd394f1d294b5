"""Cutting numeric attributes into ranges by the class, as in Fayyad and Irani (1993)."""

from dataclasses import dataclass
from typing import Annotated

from saracura.data import Dataset
from saracura.filters.shared.binning import Binary, Decimals, Numbered, discretize
from saracura.filters.shared.common import ATTRIBUTE_WEIGHTS, Attributes, Invert, pick_attributes
from saracura.filters.shared.entropy_cuts import entropy_cuts
from saracura.history import Applied
from saracura.schemes import Filter, Handles, Option


@dataclass(frozen=True)
class SupervisedDiscretize(Filter):
    """Cut numeric attributes into the ranges that best tell the classes apart.

    Each cut is the one that leaves least class entropy, and is made only if it saves more bits than it costs (Fayyad
    and Irani, 1993). An attribute with no such cut gets the one label 'All'. Classify finds the cuts again inside
    each training fold.
    """

    name = "supervised.Discretize"
    group = "supervised attribute"
    handles = Handles.ANY_INPUT | Handles.NOMINAL_CLASS
    weka_ignored = ATTRIBUTE_WEIGHTS

    attributes: Attributes = "first-last"
    invert: Invert = False
    better_encoding: Annotated[
        bool, Option("Charge a cut by the number of distinct values, not of rows.", flag="-E")
    ] = False
    kononenko: Annotated[
        bool, Option("Decide whether a cut pays by Kononenko's rule (1995).", flag="-K", label="Kononenko's rule")
    ] = False
    binary: Binary = False
    numbered: Numbered = False
    decimals: Decimals = 6

    @property
    def leaks(self) -> bool:
        return True

    def _fit(self, data: Dataset) -> Applied:
        numeric = data.numeric_among(pick_attributes(data, self.attributes, self.invert))
        cuts = entropy_cuts(data, numeric, self.better_encoding, self.kononenko)
        return discretize(data, numeric, cuts, self.binary, self.numbered, self.decimals)
