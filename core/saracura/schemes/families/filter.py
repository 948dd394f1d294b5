"""The family of filters."""

from abc import abstractmethod
from dataclasses import dataclass

from saracura.data import Dataset
from saracura.history import Applied, Step
from saracura.history.arguments import Table, as_dataset
from saracura.schemes.scheme import Scheme


@dataclass(frozen=True)
class Filter(Scheme, Step):
    """A step with options. It is fitted on training data, and what it learned then converts new rows."""

    family = "filter"
    is_filter = True

    def fit(self, data: Dataset) -> Applied:
        self.check(data)
        return self._fit(data)

    def apply(self, data: Table) -> Dataset:
        """The filtered table."""
        return self.fit(as_dataset(data)).data

    def describe(self) -> str:
        return str(self)

    @abstractmethod
    def _fit(self, data: Dataset) -> Applied: ...
