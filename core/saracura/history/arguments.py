"""The table that a Python program hands over."""

from saracura.data.dataset import Dataset
from saracura.history.document import Document
from saracura.runtime.errors import SaracuraError


def table_of(data: Dataset | Document) -> Dataset:
    """The rows as they stand. A newcomer may pass a file's name, an array or a frame, and is told what to do."""
    if isinstance(data, Document):
        return data.data
    if not isinstance(data, Dataset):
        raise SaracuraError(
            f"A Dataset is needed, and this is of the type {type(data).__name__}. "
            "Make one with saracura.read, Dataset.from_numpy or Dataset.from_frame."
        )
    return data
