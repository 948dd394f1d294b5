"""Parquet, whose columns have types of their own. What it has no place for goes into the file's metadata."""

import io
import json
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import IO, Any

import polars as pl

from saracura.compute.jobs import progress
from saracura.data import Attribute, Dataset, Kind
from saracura.data.frames import from_series, to_series
from saracura.formats import limits
from saracura.formats.delimited.writer import with_weight_column
from saracura.formats.inference.column_typing import MIN_NAMES
from saracura.formats.options import Reading
from saracura.runtime.arrays import Array
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message
from saracura.runtime.phrases import quote_names

_KEY = "saracura"


def write_parquet(data: Dataset, file: IO[bytes]) -> None:
    patterns = {each.name: each.date_format for each in data.attributes if each.date_format}
    about = {"name": data.name, "comment": data.comment, "weighted": data.is_weighted, "date_formats": patterns}
    data = with_weight_column(data)
    frame = pl.DataFrame({each.name: to_series(each, data.column(j)) for j, each in enumerate(data.attributes)})
    # Polars would report a full disk as a fault of the format.
    packed = io.BytesIO()
    frame.write_parquet(packed, metadata={_KEY: json.dumps(about)})
    file.write(packed.getbuffer())


def read_parquet(path: Path, name: str, head: bool = False) -> Reading:
    progress(Message("Reading"))
    try:
        with path.open("rb") as file:
            about = _about(pl.read_parquet_metadata(file).get(_KEY, ""))
            file.seek(0)
            table = pl.scan_parquet(file)
            limits.check_table(table.select(pl.len()).collect().item(), len(table.collect_schema()))
            columns = (table.head(1000) if head else table).collect().get_columns()
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
        raise SaracuraError(Message("The Parquet file is damaged or cut short.")) from error
    weights = columns.pop(0).to_numpy() if about.get("weighted") and columns and columns[0].dtype.is_float() else None
    if not columns:
        raise SaracuraError(Message("The table is empty."))
    pairs = [_column(series, about) for series in columns]
    name, comment = str(about.get("name", name)), str(about.get("comment", ""))
    data = Dataset.build(*zip(*pairs, strict=True), weights=weights, name=name, comment=comment)
    strings = [] if about else [each.name for each in data.attributes if each.is_string]
    return Reading(
        data,
        notes=(Message("{names} became strings, which name the rows.", names=quote_names(strings)),) if strings else (),
    )


def _about(text: str) -> dict[str, Any]:
    with suppress(ValueError):
        if isinstance(about := json.loads(text), dict) and isinstance(about.get("date_formats"), dict):
            return about
    return {}


def _column(series: pl.Series, about: dict[str, Any]) -> tuple[Attribute, Array]:
    # A float would round whole numbers of this size, which are codes.
    if series.dtype.is_integer() and (series.cast(pl.Float64).abs() > 2**53).any():
        series = series.cast(pl.String)
    if series.dtype == pl.String and (about or series.n_unique() >= max(MIN_NAMES, 0.9 * series.count())):
        return Attribute(series.name, Kind.STRING), series.to_numpy()
    attribute, values = from_series(series)
    return replace(attribute, date_format=str(about.get("date_formats", {}).get(series.name, ""))), values
