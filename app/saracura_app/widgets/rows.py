"""A list of a table's rows, wherever a result points at some."""

from collections.abc import Sequence
from dataclasses import replace

from numpy.typing import ArrayLike

from saracura.data import Attribute, Dataset
from saracura.data.tabulate import distinct_names
from saracura.runtime.arrays import Ints
from saracura.runtime.numbers import counted
from saracura_app.widgets.table import Table
from saracura_app.widgets.table_model import Look


class RowsTable(Table):
    """Shows each row's number in the file, its string attributes, any extra columns, and then its other values."""

    def __init__(self, title: str = "Rows") -> None:
        super().__init__(title)

    def show_rows(
        self,
        data: Dataset,
        positions: Ints | None = None,
        heading: str = "",
        extra: Sequence[tuple[Attribute, ArrayLike]] = (),
        look: Look | None = None,
    ) -> None:
        """List the rows at `positions`, or all. Each `extra` column has a value for each row listed."""
        rows = data if positions is None else data.take(positions)
        own = list(zip(rows.attributes, rows.stored, strict=True))
        columns = [
            (Attribute("Row"), rows.row_numbers),
            *(pair for pair in own if pair[0].is_string),
            *extra,
            *(pair for pair in own if not pair[0].is_string),
            *([(Attribute("Weight"), rows.weights)] if rows.is_weighted else []),
        ]
        names = distinct_names(attribute.name for attribute, _ in columns)
        named = [
            (attribute if name == attribute.name else replace(attribute, name=name), values)
            for name, (attribute, values) in zip(names, columns, strict=True)
        ]
        self.heading.setText(f"{heading}: {counted(len(rows), 'row')}" if heading else counted(len(rows), "row"))
        self.set_table(rows.with_columns(named, None), look)
