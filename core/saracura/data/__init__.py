"""The table, and work on its rows and columns."""

from saracura.data.attribute import MISSING, Attribute, Kind
from saracura.data.dataset import Dataset
from saracura.data.roles import Role
from saracura.data.sparse import SparseColumn

__all__ = ["MISSING", "Attribute", "Dataset", "Kind", "Role", "SparseColumn"]
