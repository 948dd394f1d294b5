"""A view of a table as Qt's model, with one spare row at the end in which to type a new one."""

from typing import Any

import numpy as np
from PySide6.QtCore import QObject, Qt

from saracura.history.edits.view import SortedView
from saracura.runtime.messages import format_number, tr, translate
from saracura_app.widgets.basics import tip
from saracura_app.widgets.tables.table_model import NO_PARENT, Index, Role, TableModel

EDITABLE = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsEditable


class SheetModel(TableModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.view = SortedView(self.table)
        self._rows = self._columns = 0

    def show(self, view: SortedView) -> None:
        """Take on another view. Rows and columns come and go at the end, so the cursor and the scroll stay put."""
        columns = len(view.data.attributes)
        rows = len(view.data) + 1 if columns else 0
        if rows < self._rows:
            self.beginRemoveRows(NO_PARENT, rows, self._rows - 1)
            self._rows = rows
            self.endRemoveRows()
        if columns < self._columns:
            self.beginRemoveColumns(NO_PARENT, columns, self._columns - 1)
            self._columns = columns
            self.endRemoveColumns()
        self.view, self.table, self.order = view, view.data, view.order
        if columns > self._columns:
            self.beginInsertColumns(NO_PARENT, self._columns, columns - 1)
            self._columns = columns
            self.endInsertColumns()
        if rows > self._rows:
            self.beginInsertRows(NO_PARENT, self._rows, rows - 1)
            self._rows = rows
            self.endInsertRows()

    def position(self, row: int) -> int:
        return int(self.view.positions(np.array([row]))[0])

    def rowCount(self, parent: Index = NO_PARENT) -> int:
        return 0 if parent.isValid() else self._rows

    def columnCount(self, parent: Index = NO_PARENT) -> int:
        return 0 if parent.isValid() else self._columns

    def flags(self, index: Index) -> Qt.ItemFlag:
        # Qt composes accented letters only over an editable cell.
        return EDITABLE

    def text(self, row: int, j: int) -> str:
        """Nothing is rounded: what is shown is what is saved."""
        if row >= len(self.table):
            return ""
        text = self.table.attributes[j].caption(self.table.cells(j, np.array([row]))[0])
        return "?" if text is None else translate(text)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if role not in (Role.DisplayRole, Role.ToolTipRole):
            return None
        if orientation == Qt.Orientation.Vertical:
            return self._row_title(section) if role == Role.DisplayRole else tip(self._row_help(section))
        if section >= self._columns:
            return None
        return self.table.attributes[section].name if role == Role.DisplayRole else tip(self._column_help(section))

    def kind_text(self, j: int) -> str:
        kind = self.table.attributes[j].kind.caption
        return tr("{kind} · class", kind=kind) if j == self.table.class_index else translate(kind)

    def _row_title(self, row: int) -> str:
        return format_number(self.position(row) + 1, ",") if row < len(self.table) else "+"

    def _row_help(self, row: int) -> str:
        if row >= len(self.table):
            return tr("Type here to add a row")
        return tr("Row {row}, weight {weight}", row=self._row_title(row), weight=self.table.weights[self.position(row)])

    def _column_help(self, j: int) -> str:
        attribute = self.table.attributes[j]
        lines = [f"{j + 1}. {attribute.name}", self.kind_text(j)]
        if labels := attribute.labels:
            lines.append(
                tr(
                    "{count:,} label: {labels}",
                    "{count:,} labels: {labels}",
                    count=len(labels),
                    labels=", ".join(labels[:12]) + ", …" * (len(labels) > 12),
                )
            )
        return "\n".join([*lines, "", tr("Click to sort the view; the data keeps its order.")])
