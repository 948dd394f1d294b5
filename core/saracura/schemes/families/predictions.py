"""What a model says about some rows."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from saracura.data import MISSING, Attribute, Dataset
from saracura.runtime.arrays import Array, Floats, Ints
from saracura.runtime.messages import Message
from saracura.runtime.stored import stored

PREDICTED = Message("Predicted")


@stored("predictions")
@dataclass(frozen=True, eq=False)
class Predictions:
    attribute: Attribute
    scores: Floats = field(repr=False)
    """(n_rows, n_labels) probabilities or, for a numeric class, (n_rows, 1) predictions."""
    notes: tuple[str, ...] = ()

    @cached_property
    def values(self) -> Array:
        """The predictions as a column of the class. The first of the likeliest labels wins."""
        if not self.attribute.is_nominal:
            return self.scores[:, 0]
        best = self.scores.argmax(axis=1)
        return np.where(self.scores[np.arange(len(best)), best] > 0, best, MISSING).astype(np.int32)

    @property
    def predicted(self) -> list[str | float | None]:
        """Each row's label or number; None where the model gave none."""
        if self.attribute.is_nominal:
            return [self.attribute.text(code) for code in self.values.tolist()]
        return [None if value != value else value for value in self.values.tolist()]

    @property
    def probabilities(self) -> Floats | None:
        return self.scores if self.attribute.is_nominal else None

    def make_columns(self, chosen: Ints) -> list[tuple[Attribute, Array]]:
        """Table columns for some rows: the prediction and, for a nominal class, each label's probability."""
        labels = enumerate(self.attribute.labels)
        probabilities = [(Attribute(f"P({label})"), self.scores[chosen, k]) for k, label in labels]
        return [(replace(self.attribute, name=PREDICTED), self.values[chosen]), *probabilities]

    def to_dataset(self) -> Dataset:
        attributes, columns = zip(*self.make_columns(np.arange(len(self.scores))), strict=True)
        return Dataset.build(attributes, columns, name="predictions").with_class(None)

    def to_frame(self) -> Any:
        return self.to_dataset().to_frame()

    def to_pandas(self) -> Any:
        return self.to_dataset().to_pandas()

    def _repr_html_(self) -> str:
        return self.to_dataset()._repr_html_()
