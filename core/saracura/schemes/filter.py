"""The family of filters."""

from abc import abstractmethod
from dataclasses import dataclass

from saracura.data import Applied, Dataset, Document, Step
from saracura.data.given import table_of
from saracura.schemes.scheme import Scheme


@dataclass(frozen=True)
class Filter(Scheme, Step):
    """A step with options. It is fitted on training data, and what it learned then converts new rows."""

    family = "filter"
    is_filter = True

    def fit(self, data: Dataset) -> Applied:
        self.check(data)
        return self._fit(data)

    def apply(self, data: Dataset | Document) -> Dataset:
        """The filtered table."""
        return self.fit(table_of(data)).data

    def describe(self) -> str:
        return str(self)

    @abstractmethod
    def _fit(self, data: Dataset) -> Applied: ...
