"""Model files."""

import os
from dataclasses import dataclass
from pathlib import Path

from saracura.data.edit_rows import InsertRows
from saracura.formats.archive import read_archive, refusing_flaws, write_archive
from saracura.formats.options import ReadOptions
from saracura.runtime.errors import SaracuraError
from saracura.schemes import Classifier, Model

SUFFIX = ".model"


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
        raise SaracuraError("Only a fitted classifier can be saved: that of `train`, or an evaluation's `model`.")
    choices = choices or ReadOptions()
    write_archive(Path(path), "model", SavedModel(model, str(scheme or ""), choices.decimal, choices.date_order))


def load_model(path: str | Path) -> Model:
    """The model in a file. Opening one runs no code from it."""
    model = open_model(path).model
    with refusing_flaws(Path(path)):
        model.describe()
    return model


def open_model(path: str | Path) -> SavedModel:
    path = Path(os.path.expanduser(path))
    saved = read_archive(path, "model", SavedModel)
    with refusing_flaws(path):
        # A model whose parts do not agree fails here, with a message, and not later on the user's rows.
        scores = saved.model.scores(InsertRows(0).fit(saved.model.header).data)
        if scores.shape != (1, len(saved.model.class_attribute.labels) or 1) or scores.dtype.kind != "f":
            raise ValueError("the scores do not fit the class")
    return saved
