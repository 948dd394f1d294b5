"""Tables, and the steps that turn one table into another."""

from saracura.data.attribute import MISSING, Attribute, Kind
from saracura.data.dataset import Dataset
from saracura.data.document import Document
from saracura.data.sparse import SparseColumn
from saracura.data.steps import Applied, Step, Transform

__all__ = ["MISSING", "Applied", "Attribute", "Dataset", "Document", "Kind", "SparseColumn", "Step", "Transform"]
