"""Columns to and from numpy matrices and data frames."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from saracura.data.attribute import MISSING, Attribute, Kind
from saracura.data.sparse import SparseColumn
from saracura.runtime.arrays import Array
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message
from saracura.runtime.numbers import format_exact

Columns = tuple[list[Attribute], list[Array | SparseColumn]]


def from_numpy(x: ArrayLike, y: ArrayLike | None, names: Sequence[str] | None) -> Columns:
    is_sparse = hasattr(x, "tocsc")
    try:
        matrix: Any = x if is_sparse else np.asarray(x, np.float64)
    except (TypeError, ValueError) as error:
        raise SaracuraError(
            Message("x must hold only numbers, in rows of one length. For labels, use from_frame.")
        ) from error
    if matrix.ndim != 2 or (names is not None and len(names) != matrix.shape[1]):
        raise SaracuraError(Message("x must be a matrix of rows and columns, with as many names as columns."))
    attributes = [Attribute(name) for name in names or (f"x{j + 1}" for j in range(matrix.shape[1]))]
    columns: list[Array | SparseColumn] = [*_split_sparse(matrix)] if is_sparse else [each.copy() for each in matrix.T]
    if y is not None:
        attribute, target = _class_of(y, matrix.shape[0])
        attributes.append(attribute)
        columns.append(target)
    return attributes, columns


def _split_sparse(matrix: Any) -> Iterator[SparseColumn]:
    """The columns of a scipy.sparse matrix."""
    by_column = matrix.tocsc(copy=True).astype(np.float64, copy=False)
    by_column.sum_duplicates()
    by_column.eliminate_zeros()
    rows = by_column.indices.astype(np.int32, copy=False)
    for start, end in pairwise(by_column.indptr.tolist()):
        yield SparseColumn(matrix.shape[0], rows[start:end], by_column.data[start:end])


def _class_of(y: ArrayLike, rows: int) -> tuple[Attribute, Array]:
    try:
        target = np.array(y).reshape(rows)
        if target.dtype.kind == "f":
            return Attribute("class"), target
        labels, codes = np.unique(target, return_inverse=True)
    except (TypeError, ValueError) as error:
        raise SaracuraError(
            Message("y must hold one number or label, not None, for each of the {rows:,} rows of x.", rows=rows)
        ) from error
    return Attribute.nominal("class", map(str, labels)), codes


def from_frame(frame: Any) -> Columns:
    if not isinstance(frame, pl.DataFrame) and not (hasattr(frame, "iloc") and frame.ndim == 2):
        raise SaracuraError(
            Message(
                "A polars or pandas data frame is needed, and this is of the type {name}.", name=type(frame).__name__
            )
        )
    if isinstance(frame, pl.DataFrame):
        pairs = [from_series(series) for series in frame.iter_columns()]
    else:
        pairs = [from_series(_convert_pandas(str(name), column)) for name, column in frame.items()]
    return [attribute for attribute, _ in pairs], [column for _, column in pairs]


def _convert_pandas(name: str, column: Any) -> pl.Series:
    """A pandas column as a polars one. Polars' own conversion needs pyarrow for all but numpy's types."""
    import pandas as pd

    if isinstance(column.dtype, pd.CategoricalDtype):
        texts = [_spell_label(category) for category in column.cat.categories]
        # The code of a missing value, -1, picks the null at the end.
        labels = pl.Series(name, [*texts, None], pl.Enum(list(dict.fromkeys(texts))))
        return labels.gather(column.cat.codes.to_numpy(np.int64))
    kind = pd.api.types.infer_dtype(column)
    if kind in ("integer", "floating", "mixed-integer-float", "decimal", "empty") or (
        column.dtype == object and column.isna().all()
    ):
        return pl.Series(name, column.to_numpy(np.float64, copy=True, na_value=np.nan))
    if kind in ("datetime64", "datetime", "date", "period"):
        dates = column.astype(object).map(lambda each: each.start_time, "ignore") if kind == "period" else column
        return pl.Series(name, pd.to_datetime(dates, utc=True).dt.tz_localize(None).to_numpy("datetime64[ms]"))
    values = column.to_numpy(object, na_value=None).tolist()
    if kind == "string":
        return pl.Series(name, values, pl.String)
    if kind.startswith(("timedelta", "bytes", "complex")) or any(map(pd.api.types.is_list_like, values)):
        what = "nested" if kind.startswith("mixed") else kind
        raise SaracuraError(
            Message(
                "The column '{name}' holds {dtype} values, which do not fit in a flat table.", name=name, dtype=what
            )
        )
    return pl.Series(name, [None if value is None else _spell_label(value) for value in values], pl.String)


def _spell_label(value: Any) -> str:
    """A value as a label. Truth values are spelled as those of a polars frame, and 1.0 as the 1 of a file."""
    if isinstance(value, bool | np.bool_):
        return str(value).lower()
    return format_exact(value) if isinstance(value, float) else str(value)


def from_series(series: pl.Series) -> tuple[Attribute, Array]:
    """A column that already has a type. Text is nominal, with its labels in order of first appearance."""
    dtype = series.dtype
    if dtype.is_numeric() or dtype == pl.Null:
        return Attribute(series.name), series.cast(pl.Float64).to_numpy()
    if dtype in (pl.Date, pl.Datetime):
        return Attribute(series.name, Kind.DATE), series.dt.epoch("ms").cast(pl.Float64).to_numpy()
    if dtype.is_nested() or dtype in (pl.Object, pl.Binary, pl.Duration):
        raise SaracuraError(
            Message(
                "The column '{name}' holds {dtype} values, which do not fit in a flat table.",
                name=series.name,
                dtype=dtype,
            )
        )
    if not isinstance(dtype, pl.Enum):
        series = series.cast(pl.String)
        dtype = pl.Enum(series.drop_nulls().unique(maintain_order=True))
    codes = series.cast(dtype).to_physical().cast(pl.Int32).fill_null(MISSING)
    return Attribute.nominal(series.name, dtype.categories), codes.to_numpy()


def to_frame(attributes: Iterable[Attribute], columns: Iterable[Array]) -> pl.DataFrame:
    return pl.DataFrame([to_series(attribute, column) for attribute, column in zip(attributes, columns, strict=True)])


def to_pandas(attributes: Iterable[Attribute], columns: Iterable[Array]) -> Any:
    import pandas as pd

    return pd.DataFrame(
        {
            each.name: pd.Categorical.from_codes(column, each.labels) if each.is_nominal else each.decode(column)
            for each, column in zip(attributes, columns, strict=True)
        }
    )


def to_series(attribute: Attribute, column: Array) -> pl.Series:
    if attribute.is_string:
        return pl.Series(attribute.name, column.tolist(), pl.String)
    if attribute.is_nominal:
        # The code of a missing value, -1, picks the null at the end.
        return pl.Series(attribute.name, [*attribute.labels, None], pl.Enum(attribute.labels)).gather(column)
    series = pl.Series(attribute.name, column, nan_to_null=True)
    return series.cast(pl.Int64).cast(pl.Datetime("ms")) if attribute.kind is Kind.DATE else series
