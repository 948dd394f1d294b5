"""A table's inputs as a feature matrix, dense or sparse. This is every learner's way in.

A label is its index, and NaN is a missing value. scipy loads only when a table is large and sparse.
"""

from collections.abc import Iterable
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np

from saracura.compute.jit import inner_kernel
from saracura.data import MISSING, Dataset, Kind, SparseColumn
from saracura.data.columns import entries
from saracura.data.dataset import Column
from saracura.data.limits import check_dense_size, check_feature_matrix_size
from saracura.runtime.arrays import Array, Bools, Floats, Ints
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message
from saracura.runtime.stored import stored

Matrix: TypeAlias = Any
"""A numpy array or a scipy sparse array, of the shape (n_rows, n_features)."""
SparseLayout: TypeAlias = Literal["csr", "csc"]

# A matrix is kept sparse if it has more cells than this, and at most this share of them are entries.
MIN_SPARSE_CELLS = 4_000_000
MAX_DENSITY = 0.1


def feature_matrix(data: Dataset, accept_sparse: SparseLayout | None = None, finite: bool = True) -> Matrix:
    """A new matrix of the inputs. A dense one is stored column by column, so that its `.T` is contiguous.

    With `accept_sparse`, a large table that is nearly all zeros comes in that layout. With `finite`, an infinity is
    refused, since new rows have passed no scheme's check.
    """
    if accept_sparse and is_worth_keeping_sparse(data):
        matrix = _to_csc(data).asformat(accept_sparse)
    else:
        check_feature_matrix_size(data)
        matrix = data.by_attribute(data.inputs).T
    if finite and np.isinf(matrix.data if is_sparse(matrix) else matrix).any():
        check_finite(Message("The model"), data, data.inputs)
    return matrix


def is_sparse(matrix: Matrix) -> bool:
    return not isinstance(matrix, np.ndarray)


def to_dense(matrix: Matrix) -> Floats:
    dense: Floats = matrix.toarray() if is_sparse(matrix) else matrix
    return dense


def take_matrix_rows(matrix: Matrix, rows: Ints) -> Matrix:
    return matrix[rows] if is_sparse(matrix) else matrix.take(rows, axis=0)


def is_worth_keeping_sparse(data: Dataset) -> bool:
    cells = len(data) * len(data.inputs)
    return cells > MIN_SPARSE_CELLS and _count_entries(data) <= MAX_DENSITY * cells


@stored("csr_matrix")
class StoredMatrix(NamedTuple):
    """A sparse matrix in a file: the arrays of its CSR form."""

    values: Floats
    columns: Ints
    starts: Ints
    n_columns: int

    @classmethod
    def of(cls, matrix: Matrix) -> "StoredMatrix":
        return cls(matrix.data, matrix.indices, matrix.indptr, matrix.shape[1])

    def to_csr(self) -> Matrix:
        from scipy.sparse import csr_array

        matrix = csr_array(self[:3], (len(self.starts) - 1, self.n_columns), copy=True)
        matrix.check_format()
        return matrix


class FeatureColumns(NamedTuple):
    """A dense or a sparse feature matrix, in the one form from which kernels `load_column`."""

    dense: Floats
    """(n_features, n_rows), or (0, n_rows) if the matrix is sparse. The other arrays are then those of its CSC form."""
    starts: Ints
    rows: Ints
    values: Floats

    @classmethod
    def of(cls, data: Dataset, finite: bool = True) -> "FeatureColumns":
        return cls.of_matrix(feature_matrix(data, "csc", finite))

    @classmethod
    def of_matrix(cls, matrix: Matrix) -> "FeatureColumns":
        """From a matrix that is stored column by column."""
        if is_sparse(matrix):
            starts, rows = matrix.indptr.astype(np.int64), matrix.indices.astype(np.int64)
            return cls(np.empty((0, matrix.shape[0])), starts, rows, matrix.data)
        return cls(matrix.T, np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0))

    @property
    def is_sparse(self) -> bool:
        return len(self.starts) > 0

    def make_view(self) -> Floats:
        """The matrix from which one thread reads, as `view[load_column(columns, j, view)]`."""
        return np.zeros((1, self.dense.shape[1] + 1)) if self.is_sparse else self.dense

    def read_row(self, row: int) -> Floats:
        if not self.is_sparse:
            return self.dense[:, row]
        found, values = np.flatnonzero(self.rows == row), np.zeros(len(self.starts) - 1)
        values[np.searchsorted(self.starts, found, side="right") - 1] = self.values[found]
        return values


@inner_kernel
def load_column(columns: FeatureColumns, j: int, view: Floats) -> int:
    """Have all of a feature's values in `view`, and return their row there. A sparse one costs only its entries."""
    if not len(columns.starts):
        return j
    # The last cell says which feature the view holds.
    held = int(view[0, -1])
    for i in range(columns.starts[held], columns.starts[held + 1]):
        view[0, columns.rows[i]] = 0.0
    for i in range(columns.starts[j], columns.starts[j + 1]):
        view[0, columns.rows[i]] = columns.values[i]
    view[0, -1] = j
    return 0


def check_finite(name: str, data: Dataset, positions: Iterable[int]) -> None:
    for j in positions:
        if data.attributes[j].is_numeric and np.isinf(entries(data.stored[j])).any():
            row = data.row_numbers[np.isinf(data.column(j)).argmax()]
            raise SaracuraError(
                Message(
                    "{name} cannot compute with an infinite value, and '{attribute}' has one in row {row:,}. "
                    "Correct it, or make it missing.",
                    name=name,
                    attribute=data.attributes[j].name,
                    row=row,
                )
            )


def inputs_of_kind(data: Dataset, kind: Kind) -> Bools:
    return data.kinds[kind][np.array(data.inputs, np.intp)]


def count_labels(data: Dataset) -> Ints:
    """The number of labels of each input: 0 for a numeric one, and at least 1 for a nominal one."""
    return np.array(
        [max(len(each.labels), each.is_nominal) for each in (data.attributes[j] for j in data.inputs)], np.int64
    )


def _is_mostly_zeros(column: Column) -> bool:
    return isinstance(column, SparseColumn) and column.default == 0


def _count_entries(data: Dataset) -> int:
    columns: list[Any] = [data.stored[j] for j in data.inputs]
    return sum(len(column.rows) if _is_mostly_zeros(column) else len(column) for column in columns)


def _to_csc(data: Dataset) -> Matrix:
    from scipy.sparse import csc_array

    def read_entries(column: Any) -> tuple[Ints, Array]:
        if _is_mostly_zeros(column):
            return column.rows, column.values
        values = column.dense() if isinstance(column, SparseColumn) else column
        return (rows := np.flatnonzero(values)), values[rows]

    check_dense_size(_count_entries(data), 1)
    rows, values = zip(*(read_entries(data.stored[j]) for j in data.inputs), strict=True)
    sizes, numbers = list(map(len, rows)), np.concatenate(values, dtype=np.float64)
    numbers[np.repeat(inputs_of_kind(data, Kind.NOMINAL), sizes) & (numbers == MISSING)] = np.nan
    # scikit-learn takes only 32-bit indices.
    indices, starts = np.concatenate(rows, dtype=np.int32), np.cumsum([0, *sizes], dtype=np.int32)
    return csc_array((numbers, indices, starts), (len(data), len(sizes)))
