"""Labelling rows with a saved model."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from saracura import formats
from saracura.compute.jobs import progress
from saracura.data import Attribute, Dataset
from saracura.data.tabulate import distinct_names
from saracura.evaluation.classify import read_new_rows
from saracura.evaluation.metrics import ScoredPredictions
from saracura.evaluation.tables import ACTUAL, ERROR, prediction_columns
from saracura.history import Document
from saracura.models.pipeline import list_filters
from saracura.runtime.arrays import Array
from saracura.runtime.messages import Message
from saracura.schemes import Filter, Model
from saracura.schemes.families.predictions import Predictions


@dataclass(frozen=True, eq=False)
class LabelledRows:
    rows: Dataset
    """The rows as they were given."""
    scored: ScoredPredictions
    """The predictions. Relative errors are NaN, since they would need the training rows."""
    notes: tuple[str, ...]
    filtered: bool | None
    """Whether the rows were taken to have been through filters already; None if the model has none."""

    @property
    def has_truth(self) -> bool:
        return self.scored.summary["total"] > 0

    def columns(self) -> list[tuple[Attribute, Array]]:
        """The prediction and each label's probability, with the truth and the error where the class is known."""
        columns = prediction_columns(self.scored, np.arange(len(self.rows)))
        return [each for each in columns if self.has_truth or each[0].name not in (ACTUAL, ERROR)]

    def table(self) -> Dataset:
        """The rows, with the predictions in new columns at the end."""
        added = [each for each in self.columns() if each[0].name != ACTUAL]
        pairs = [*zip(self.rows.attributes, self.rows.stored, strict=True), *added]
        names = distinct_names(attribute.name for attribute, _ in pairs)
        renamed = ((replace(each, name=name), values) for name, (each, values) in zip(names, pairs, strict=True))
        return self.rows.with_columns(renamed, len(self.rows.attributes))


def label_rows(model: Model, data: Dataset, notes: tuple[str, ...] = (), filtered: bool | None = None) -> LabelledRows:
    progress(Message("Labelling"))
    filters = len(list_filters(model))
    model, rows, unmatched = model.prepare_rows(data, filtered)
    predictions = Predictions(model.class_attribute, model.scores(rows))
    no_prior = np.full((1, predictions.scores.shape[1]), np.nan)
    scored = ScoredPredictions(
        predictions, model.transform_rows(rows).target, rows.weights, np.zeros(len(rows), np.int64), no_prior
    )
    return LabelledRows(data, scored, (*notes, *unmatched), len(list_filters(model)) < filters if filters else None)


def label_file(
    model: Model, path: Path, choices: formats.ReadOptions | None = None, filtered: bool | None = None
) -> LabelledRows:
    """Label the rows of a file. `choices` say how the training file was read."""
    reading = read_new_rows(path, model.header, choices or formats.ReadOptions())
    return label_rows(model, reading.data, reading.notes, filtered)


def rows_for(model: Model, document: Document) -> tuple[Dataset, tuple[str, ...]]:
    """A document's rows, and any note. They are taken from before a filter that the model would apply again."""
    repeated = set(list_filters(model))
    for index, step in enumerate(document.steps):
        if isinstance(step, Filter) and step.name in repeated:
            note = Message(
                "The rows were taken as they stood before {step}, which the model applies by itself.", step=step.name
            )
            return document.at(index).data, (note,)
    return document.data, ()
