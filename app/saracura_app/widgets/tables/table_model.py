"""A Dataset as a Qt table. Cells are formatted on demand, and sorting only reorders an index."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor

from saracura.data import Attribute, Dataset, Kind
from saracura.reports.tables import cell_text
from saracura.runtime.arrays import Floats, Ints
from saracura.runtime.messages import translate
from saracura_app import theme
from saracura_app.widgets.basics import tip

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
Decorate = Callable[[int, int, int], Any]
NO_PARENT = QModelIndex()
LONGEST_CELL = 500


@dataclass(frozen=True)
class Look:
    """How a table's cells are shown. Rows here are positions in the Dataset, however the view is sorted."""

    decimals: Mapping[str, int] = field(default_factory=dict)
    """Exactly this many decimals, by attribute name. Other numbers show up to six."""
    texts: Mapping[str, Callable[[int], str]] = field(default_factory=dict)
    """Makes a row's text on demand, by attribute name. The attribute's own values are then just its sort key."""
    decorate: Decorate | None = None
    """Given a row, a column and a Qt role, a colour, icon, font or tooltip; or None."""
    help: Mapping[str, str] = field(default_factory=dict)
    """Tooltips of the headers, by attribute name."""
    centred: bool = False
    """Whether numbers are centred, as in a matrix."""


class TableModel(QAbstractTableModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.table, self.look = Dataset.build([], []), Look()
        self.order: Ints | None = None

    def set_table(self, table: Dataset, look: Look, order: Ints | None = None) -> None:
        self.beginResetModel()
        self.table, self.look, self.order = table, look, order
        self.endResetModel()

    def position(self, row: int) -> int:
        """The position in the Dataset of a row of the view."""
        return row if self.order is None else int(self.order[row])

    def rowCount(self, parent: Index = NO_PARENT) -> int:
        return 0 if parent.isValid() else len(self.table)

    def columnCount(self, parent: Index = NO_PARENT) -> int:
        return 0 if parent.isValid() else len(self.table.attributes)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        row, j = self.position(index.row()), index.column()
        if role == Role.DisplayRole:
            return self.text(row, j)[:LONGEST_CELL]
        if self.look.decorate and (value := self.look.decorate(row, j, role)) is not None:
            return value
        if role == Role.TextAlignmentRole:
            return self._alignment(j)
        if role == Role.ToolTipRole and len(text := self.text(row, j)) > 24:
            return tip(text[:LONGEST_CELL])
        if role == Role.ForegroundRole and self.text(row, j) == "?":
            return QColor(theme.current().faint)
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Vertical or section >= len(self.table.attributes):
            return None
        name = self.table.attributes[section].name
        if role == Role.TextAlignmentRole:
            return self._alignment(section)
        if role == Role.ToolTipRole:
            return tip(self.look.help.get(name, name))
        return translate(name) + self.gap_after(section) if role == Role.DisplayRole else None

    def text(self, row: int, j: int) -> str:
        attribute = self.table.attributes[j]
        if attribute.name in self.look.texts:
            return translate(self.look.texts[attribute.name](row))
        value = self.table.cells(j, np.array([row]))[0]
        return translate(cell_text(attribute, value, self.look.decimals.get(attribute.name)))

    def gap_after(self, j: int) -> str:
        """Blanks that keep a number, set to the right, from touching a text in the next column, set to the left."""
        is_close = j + 1 < len(self.table.attributes) and self._is_number(j) and not self._is_number(j + 1)
        return "\N{NO-BREAK SPACE}" * 4 * (is_close and not self.look.centred)

    def _is_number(self, j: int) -> bool:
        attribute = self.table.attributes[j]
        return attribute.kind is Kind.NUMERIC and attribute.name not in self.look.texts

    def _alignment(self, j: int) -> Qt.AlignmentFlag:
        align = Qt.AlignmentFlag
        numbers = align.AlignHCenter if self.look.centred else align.AlignRight
        return align.AlignVCenter | (numbers if self._is_number(j) else align.AlignLeft)


def class_swatches(attribute: Attribute) -> Decorate:
    """Puts each class's colour before the first cell of its row."""
    colours = theme.class_colours(attribute)
    return lambda row, j, role: colours[row] if role == Role.DecorationRole and j == 0 and row < len(colours) else None


def count_shading(matrix: Floats) -> Decorate:
    """Shades a confusion matrix by each cell's share of its row: the diagonal as good, and the rest as bad."""

    def decorate(row: int, j: int, role: int) -> Any:
        colours, count = theme.current(), matrix[row, j]
        if role == Role.BackgroundRole and count:
            share = count / matrix[row].sum()
            return theme.faded(colours.accent if row == j else colours.error, 0.1 + 0.3 * share**0.6)
        return QColor(colours.faint) if role == Role.ForegroundRole and not count else None

    return decorate


def as_shown(table: Dataset, look: Look, rows: Ints | None) -> Dataset:
    """These rows of the table, with the texts that are made on demand written out."""
    rows = np.arange(len(table)) if rows is None else rows
    texts = {
        table.positions[name]: (Attribute(name, Kind.STRING), [text(row) for row in rows.tolist()])
        for name, text in look.texts.items()
        if name in table.positions
    }
    return table.take(rows).replace_columns(texts)
