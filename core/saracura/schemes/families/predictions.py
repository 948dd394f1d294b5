"""What a model says about some rows."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from saracura.data import MISSING, Attribute
from saracura.runtime.arrays import Array, Floats
from saracura.runtime.stored import stored


@stored("predictions")
@dataclass(frozen=True, eq=False)
class Predictions:
    attribute: Attribute
    scores: Floats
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
