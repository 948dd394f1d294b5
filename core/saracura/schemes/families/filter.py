"""The family of filters, and what they learn."""

import warnings
from abc import abstractmethod
from dataclasses import dataclass

from saracura.data import Dataset
from saracura.data.matching import match
from saracura.history import Applied, Step
from saracura.history.arguments import Table, as_dataset
from saracura.history.steps import Transform
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message
from saracura.schemes.capabilities import Handles
from saracura.schemes.fitted import FittedScheme
from saracura.schemes.scheme import Scheme


@dataclass(frozen=True, eq=False)
class FilterModel(FittedScheme):
    """What a filter learned, such as each attribute's range."""

    filter: "Filter"
    header: Dataset
    """The training table's attributes, with no rows."""
    learned: Transform | None

    def transform(self, data: Table) -> Dataset:
        """Convert new rows like the training rows. A filter that picks, repeats or weights rows keeps them all."""
        if self.filter.replaces_rows:
            raise SaracuraError(
                Message("{filter} makes other rows altogether, so it cannot convert new ones.", filter=self.filter.name)
            )
        data = as_dataset(data)
        if self.learned is None:
            return data
        after = self.learned.apply(self.header)
        required = self.learned.sources({after.attributes[j].name for j in after.inputs}, self.header)
        inputs = {self.header.attributes[j].name for j in self.header.inputs}
        rows, notes = match(data, self.header, required & inputs)
        for note in (*notes, *self.learned.notes(rows)):
            warnings.warn(note, stacklevel=2)
        return self.learned.apply(rows)

    def describe(self) -> str:
        return f"{self.filter}, fitted on {self.header.name}"


class Filter(Scheme, Step):
    """A step with options. It is fitted on training data, and what it learned then converts new rows."""

    family = "filter"
    noun = Message("a filter")
    is_filter = True

    def fit(self, data: Table) -> FilterModel:
        data = as_dataset(data)
        return FilterModel(self, data.header, self.fit_transform(data).transform)

    def fit_transform(self, data: Dataset) -> Applied:
        self.check(data)
        return self._fit(data)

    @property
    def needs_nominal_class(self) -> bool:
        return Handles.NOMINAL_CLASS in self.handles

    def apply(self, data: Table) -> Dataset:
        """The filtered table."""
        return self.fit_transform(as_dataset(data)).data

    def describe(self) -> str:
        return str(self)

    @abstractmethod
    def _fit(self, data: Dataset) -> Applied: ...
