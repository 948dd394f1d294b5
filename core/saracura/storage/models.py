"""Model files."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from saracura.data import Attribute, Dataset
from saracura.formats.options import ReadOptions
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message
from saracura.runtime.stored import require, stored
from saracura.schemes import Classifier, Model
from saracura.storage.archive import read_archive, treat_errors_as_damage, write_archive

SUFFIX = ".model"


@stored("saved_model")
@dataclass(frozen=True, eq=False)
class SavedModel:
    model: Model
    scheme: str = ""
    """The option string of the classifier that fitted it, if that is known."""
    decimal: str | None = None
    date_order: str | None = None

    @property
    def choices(self) -> ReadOptions:
        """How the training file was read. This settles what a file of new rows leaves open."""
        return ReadOptions(decimal=self.decimal, date_order=self.date_order)


def save_model(
    model: Model, path: str | Path, scheme: Classifier | str | None = None, choices: ReadOptions | None = None
) -> None:
    """Write a model to a file, with the steps that its rows must pass through and how the training file was read."""
    if not isinstance(model, Model):
        raise SaracuraError(
            Message("Only a fitted classifier can be saved: that of `train`, or an evaluation's `model`.")
        )
    choices = choices or ReadOptions()
    write_archive(Path(path), "model", SavedModel(model, str(scheme or ""), choices.decimal, choices.date_order))


def load_model(path: str | Path) -> Model:
    """The model in a file. Opening one runs no code from it."""
    return open_model(path).model


def open_model(path: str | Path) -> SavedModel:
    path = Path(os.path.expanduser(path))
    saved = read_archive(path, "model", SavedModel)
    with treat_errors_as_damage(path):
        exercise_model(saved.model)
        saved.model.describe()
    return saved


def open_and_describe(path: Path) -> tuple[SavedModel, str]:
    """The model in a file, and its text."""
    from saracura.reports.labelling import describe_model

    saved = open_model(path)
    return saved, describe_model(saved.model)


def exercise_model(model: Model) -> None:
    """Label a few made-up rows, so that a model whose parts do not agree fails now and not on the user's rows."""
    rows = Dataset.build(model.header.attributes, map(_make_up_column, model.header.attributes), weights=np.ones(4))
    rows = rows.with_class(model.header.class_index)
    try:
        scores = model.scores(model.match_rows(rows)[0])
    except SaracuraError:
        # A formula may refuse made-up numbers, but a row with no values is always fine.
        scores = model.scores(model.match_rows(rows := rows.take([0]))[0])
    require(scores.shape == (len(rows), len(model.class_attribute.labels) or 1), scores.dtype.kind == "f")
    model.required_attributes()


def _make_up_column(attribute: Attribute) -> list[Any]:
    """A missing value, and then low, middling and high ones."""
    if attribute.is_numeric:
        return [np.nan, -1e6, 1, 1e6]
    last = len(attribute.labels) - 1
    return [attribute.missing_value, *(["", "a", "1"] if attribute.is_string else [min(0, last), last // 2, last])]
