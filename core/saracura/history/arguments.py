"""Accepting tables as the arguments of public functions."""

from typing import TypeAlias

from saracura.data.dataset import DataFrame, Dataset, is_frame
from saracura.history.document import Document
from saracura.history.role_finding import find_roles
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message

Table: TypeAlias = Dataset | Document | DataFrame


def as_document(data: Table) -> Document:
    """Convert an argument to a Document. One that is a Document already keeps its steps."""
    return data if isinstance(data, Document) else Document(as_dataset(data))


def as_dataset(data: Table) -> Dataset:
    """Convert an argument to a Dataset, or explain what to pass in its place."""
    if isinstance(data, Dataset):
        return data
    if isinstance(data, Document):
        return data.settled
    if is_frame(data):
        return find_roles(Dataset.from_frame(data))
    raise SaracuraError(
        Message(
            "A Dataset or a data frame is needed, and this is of the type {type}. Make one with saracura.read or "
            "Dataset.from_numpy.",
            type=type(data).__name__,
        )
    )
