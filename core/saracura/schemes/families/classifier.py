"""The family of classifiers, and the models that they fit."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar, TypeAlias

from saracura.data import Attribute, Dataset
from saracura.data.matching import match
from saracura.history.arguments import Table, as_dataset
from saracura.runtime.arrays import Floats, Ints
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message
from saracura.schemes.families.predictions import Predictions
from saracura.schemes.fitted import FittedScheme
from saracura.schemes.scheme import Scheme


@dataclass(frozen=True, eq=False)
class Model(FittedScheme):
    """What a classifier learned. Its fields are plain values, arrays, tuples and frozen dataclasses of those."""

    header: Dataset
    """The training table's attributes, with no rows."""

    has_coefficients: ClassVar[bool] = False
    """Whether a table of coefficients can be made of it. Only then does a short command load the code for that."""

    @abstractmethod
    def scores(self, data: Dataset) -> Floats:
        """Score rows that have the header's attributes.

        For a nominal class the result is (n_rows, n_labels): each label's probability, or all zeros for a row that is
        left unclassified. For a numeric class it is (n_rows, 1): the prediction, or NaN.
        """

    def scores_in_order(self, data: Dataset) -> Floats:
        """`scores` as Weka computes them in an evaluation, where a test row may affect those that follow it."""
        return self.scores(data)

    def predict(self, data: Table, filtered: bool | None = None) -> Predictions:
        """Label new rows. They are matched to the training table by attribute name and label text.

        `filtered` says whether they have been through the model's filters already. None finds that out, or raises.
        """
        model, rows, notes = self.prepare_rows(as_dataset(data), filtered)
        return Predictions(self.class_attribute, model.scores(rows), tuple(notes))

    def prepare_rows(self, data: Dataset, filtered: bool | None = None) -> "tuple[Model, Dataset, list[str]]":
        """Get new rows ready for scoring.

        Returns the model without any steps that the rows have been through, the rows under that model's header, and
        notes.
        """
        return self, *self.match_rows(data)

    def match_rows(self, data: Dataset) -> tuple[Dataset, list[str]]:
        """Match new rows to the header by attribute name and label text.

        Returns them with notes on what did not fit.
        """
        return match(data, self.header, self.required_attributes())

    def transform_rows(self, data: Dataset) -> Dataset:
        """Take matched rows through any steps that stand before the learner."""
        return data

    def required_attributes(self) -> set[str]:
        """The attributes that new rows must have."""
        return {self.header.attributes[j].name for j in self.header.inputs}

    @property
    def class_attribute(self) -> Attribute:
        return self.header.class_attribute

    @property
    def inner(self) -> "Model | None":
        """The one model whose predictions this one passes on, if it has such."""
        return None


Trainer: TypeAlias = Callable[[Ints], Model]


class Classifier(Scheme):
    """A scheme that learns to predict the class."""

    family = "classifier"
    noun = Message("a classifier")

    def fit(self, data: Table) -> Model:
        """Learn from the rows whose class is known."""
        self.check(data := as_dataset(data))
        known = data.drop_unlabelled()
        self._check_has_rows(len(known), data)
        return self._fit(known)

    def trainer(self, data: Dataset) -> Trainer:
        """A function that fits on the rows at some distinct positions of `data`. Many threads may call it at once."""
        self.check(data)
        known = ~data.missing(data.class_position)
        train = self._trainer(data)

        def train_on_known(rows: Ints) -> Model:
            rows = rows if known.all() else rows[known[rows]]
            self._check_has_rows(len(rows), data)
            return train(rows)

        return train_on_known

    @abstractmethod
    def _fit(self, data: Dataset) -> Model:
        """Learn from at least one row, all with a known class."""

    def _trainer(self, data: Dataset) -> Trainer:
        """Override this to do work, such as sorting, once for all folds. The rows asked for have a known class."""
        return lambda rows: self._fit(data.take(rows))

    def _check_has_rows(self, count: int, data: Dataset) -> None:
        if not count:
            name = data.class_attribute.name
            raise SaracuraError(
                Message(
                    "{scheme} has nothing to learn from: no training row has a value for '{name}'.",
                    scheme=self.name,
                    name=name,
                )
            )
