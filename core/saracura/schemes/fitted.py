"""What `fit` returns in every family of schemes."""

from abc import ABC, abstractmethod

from saracura.runtime.display import Reportable


class FittedScheme(Reportable, ABC):
    """What a scheme learned from a table. It never changes, and it matches new rows by attribute name and label text.

    Each family adds its own method for new rows: `predict`, `transform`, `assign` or `score_samples`.
    """

    @abstractmethod
    def describe(self) -> str:
        """What was learned, in words, laid out as Weka does."""

    def __str__(self) -> str:
        return self.describe()
