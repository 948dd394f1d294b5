"""The one table of results: it sorts, copies and exports."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QModelIndex, QSize, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QHeaderView, QStyledItemDelegate, QStyleOptionViewItem, QTableView, QWidget

from saracura import formats
from saracura.compute.jobs import Job
from saracura.data import Dataset
from saracura.data.ordering import sort_order
from saracura.reports.tables import TYPESET, translate_table, write_table
from saracura.runtime.arrays import Ints
from saracura.runtime.locales import current_locale
from saracura.runtime.messages import tr, translate
from saracura_app.shell import faults
from saracura_app.widgets import files
from saracura_app.widgets.basics import ElidedLabel, action, button, column, row
from saracura_app.widgets.tables.table_model import Index, Look, TableModel, as_shown
from saracura_app.workspace.runner import Runner

# Up to this many cells, work is done at once rather than on a thread.
FEW = 20_000
MEASURED_COLUMNS = 40
WIDEST_COLUMN = 380


class Table(QWidget):
    """A heading, Copy and Export, and the cells. More controls can be put into `tools`."""

    clicked = Signal(int, int)
    """The user picked a cell, by mouse or keyboard: its row in the Dataset, and its column."""

    def __init__(self, title: str, heading: bool = True) -> None:
        super().__init__()
        self.model, self.view = TableModel(self), _View()
        self.runner = Runner(self, process=False)
        self.runner.failed.connect(faults.show)
        self._title = title
        self.heading = ElidedLabel(title if heading else "", "heading")
        self.view.setModel(self.model)
        self.view.setAccessibleName(translate(title))
        self.view.selectionModel().currentChanged.connect(self._picked)
        self.view.horizontalHeader().sortIndicatorChanged.connect(self._sort)
        commands: dict[str, tuple[Callable[[], None], str]] = {
            tr("Sort up by this column"): (partial(self._sort_by_key, Qt.SortOrder.AscendingOrder), "Alt+Up"),
            tr("Sort down by this column"): (partial(self._sort_by_key, Qt.SortOrder.DescendingOrder), "Alt+Down"),
            tr("Copy"): (self.copy, "Ctrl+C"),
            tr("Export…"): (self.export, ""),
        }
        for text, (command, key) in commands.items():
            action(self.view, text, command, key).setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        links = button(tr("Copy"), self.copy, "link"), button(tr("Export…"), self.export, "link")
        self.tools = row((self.heading, 1), *links, gap=2)
        column(self.tools, (self.view, 1), parent=self, gap=4)

    def set_table(self, table: Dataset, look: Look | None = None) -> None:
        self.runner.drop("sort")
        self.model.set_table(table, look or Look())
        self.view.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.view.measure([self._width(j) for j in range(min(len(table.attributes), MEASURED_COLUMNS))])

    def fit_height(self, max_rows: int = 12) -> None:
        """Take just the height of the rows, for a small table among other things."""
        rows = min(self.model.rowCount(), max_rows) * self.view.verticalHeader().defaultSectionSize()
        self.view.setFixedHeight(rows + self.view.horizontalHeader().sizeHint().height() + 14)

    def wanted_width(self) -> int:
        return sum(self.view.widths) + 30

    def selected_rows(self) -> Ints:
        """The positions in the Dataset of the rows that have a selected cell, in the view's order."""
        parts = self.view.selectionModel().selection()
        spans = [np.arange(parts.at(i).top(), parts.at(i).bottom() + 1) for i in range(parts.count())]
        rows = np.unique(np.concatenate(spans)) if spans else np.empty(0, np.int64)
        return rows if self.model.order is None else self.model.order[rows]

    def copy(self) -> None:
        """Copy the selected rows, if there are several, or else the whole table, for pasting into a spreadsheet."""
        rows = self.selected_rows()
        job = Job(_as_text, self.model.table, self.model.look, rows if len(rows) > 1 else self.model.order)
        self.runner.start(job, lambda text: files.copy_text(self, text))

    def export(self) -> None:
        kinds = dict(sorted(formats.WRITE_SUFFIXES.items(), key=lambda kind: ".csv" not in kind[1])) | TYPESET
        if path := files.ask_save(self, tr("Export the table"), kinds, self._title):
            job = Job(_write, self.model.table, self.model.look, self.model.order, path)
            self.runner.start(job, lambda _: files.say_saved(self, path), blocks_close=True)

    def _picked(self, index: QModelIndex) -> None:
        if index.isValid():
            self.clicked.emit(self.model.position(index.row()), index.column())

    def _sort_by_key(self, direction: Qt.SortOrder) -> None:
        if (j := self.view.currentIndex().column()) >= 0:
            self.view.horizontalHeader().setSortIndicator(j, direction)

    def _sort(self, j: int, direction: Qt.SortOrder) -> None:
        def show(order: Ints | None) -> None:
            self.view.selectionModel().clear()
            self.model.order = order
            self.view.viewport().update()

        table = self.model.table
        self.runner.drop("sort")
        if not 0 <= j < len(table.attributes):
            show(None)
        elif len(table) <= FEW:
            show(sort_order(table, j, direction == Qt.SortOrder.DescendingOrder))
        else:
            self.runner.start(Job(sort_order, table, j, direction == Qt.SortOrder.DescendingOrder), show, key="sort")

    def _width(self, j: int) -> int:
        rows = self.model.rowCount()
        texts = [self.model.text(i, j)[:100] for i in {*range(min(rows, 24)), *range(max(rows - 4, 0), rows)}]
        widest = max(
            map(self.fontMetrics().horizontalAdvance, [translate(self.model.table.attributes[j].name), *texts])
        )
        widest += self.fontMetrics().horizontalAdvance(self.model.gap_after(j))
        has_icon = rows and self.model.index(0, j).data(Qt.ItemDataRole.DecorationRole) is not None
        return min(widest + 20 + (self.view.iconSize().width() + 8 if has_icon else 0), WIDEST_COLUMN)


class _Header(QHeaderView):
    def sizeHint(self) -> QSize:
        # Qt would measure two thousand titles to find their height.
        return QSize(0, self.fontMetrics().height() + 9)


class _Spaced(QStyledItemDelegate):
    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        if isinstance(model := index.model(), TableModel):
            option.text += model.gap_after(index.column())


class _View(QTableView):
    def __init__(self) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setProperty("role", "results")
        self.setHorizontalHeader(_Header(Qt.Orientation.Horizontal, sectionsClickable=True))
        self.setItemDelegate(_Spaced(self))
        self.setAlternatingRowColors(True)
        self.setTabKeyNavigation(False)
        self.widths: list[int] = []
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.setIconSize(QSize(12, 12))
        rows, columns = self.verticalHeader(), self.horizontalHeader()
        rows.hide()
        rows.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        rows.setDefaultSectionSize(self.fontMetrics().height() + 8)
        columns.setSortIndicatorShown(True)
        columns.setSortIndicatorClearable(True)
        columns.setHighlightSections(False)
        columns.setTextElideMode(Qt.TextElideMode.ElideRight)
        # A click on a header sorts. It does not select a million cells.
        columns.sectionPressed.disconnect()

    def measure(self, widths: list[int]) -> None:
        self.widths = widths
        self._spread()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self._spread()

    def _spread(self) -> None:
        """Share any spare width among the columns."""
        spare = max(self.viewport().width() - sum(self.widths), 0)
        for j, width in enumerate(self.widths):
            self.setColumnWidth(j, width + (spare + j) // len(self.widths))


def _as_text(table: Dataset, look: Look, rows: Ints | None) -> str:
    return formats.to_text(translate_table(as_shown(table, look, rows)), decimal=current_locale().decimal_mark)


def _write(table: Dataset, look: Look, rows: Ints | None, path: Path) -> None:
    shown = as_shown(table, look, rows)
    write_table(replace(shown, name=path.stem).with_weights(np.ones(len(shown))), path, look.decimals)
