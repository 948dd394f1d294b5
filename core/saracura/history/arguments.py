"""Accepting tables as the arguments of public functions."""

from saracura.data.dataset import Dataset
from saracura.history.document import Document
from saracura.runtime.errors import SaracuraError


def as_dataset(data: Dataset | Document) -> Dataset:
    """Convert an argument to a Dataset, or explain what to pass in its place."""
    if isinstance(data, Document):
        return data.data
    if not isinstance(data, Dataset):
        raise SaracuraError(
            f"A Dataset is needed, and this is of the type {type(data).__name__}. "
            "Make one with saracura.read, Dataset.from_numpy or Dataset.from_frame."
        )
    return data
