"""Model files."""

from dataclasses import dataclass
from pathlib import Path

from saracura.data.edit_rows import InsertRows
from saracura.formats.archive import read_archive, refusing_flaws, write_archive
from saracura.formats.options import ReadOptions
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
    choices = choices or ReadOptions()
    write_archive(Path(path), "model", SavedModel(model, str(scheme or ""), choices.decimal, choices.date_order))


def load_model(path: str | Path) -> Model:
    """The model in a file. Opening one runs no code from it."""
    return open_model(path).model


def open_model(path: str | Path) -> SavedModel:
    path = Path(path).expanduser()
    saved = read_archive(path, "model", SavedModel)
    with refusing_flaws(path):
        # A model whose parts do not agree fails here, with a message, and not later on the user's rows.
        saved.model.scores(InsertRows(0).fit(saved.model.header).data)
    return saved
