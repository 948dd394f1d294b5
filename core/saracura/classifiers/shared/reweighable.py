"""Fitting many times on the same rows with other weights, as boosting does."""

from abc import ABC, abstractmethod
from collections.abc import Callable

from saracura.data import Dataset
from saracura.runtime.arrays import Floats
from saracura.schemes import Model


class Reweighable(ABC):
    """A classifier with no seed that can share work, such as sorting, between fits that differ only in weights."""

    @abstractmethod
    def reweigher(self, data: Dataset) -> Callable[[Floats], Model]:
        """A function that fits on all the rows, which have a known class, with the weights that it is given."""
