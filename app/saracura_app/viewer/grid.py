"""The cells of the viewer: moving about, selecting, and opening the editor."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QEvent, QItemSelection, QItemSelectionModel, QPoint, Qt, Signal
from PySide6.QtGui import QInputMethodEvent, QKeyEvent, QMouseEvent, QPaintEvent
from PySide6.QtWidgets import QTableView

from saracura.data import Attribute, Kind
from saracura.history.edits.view import Block, SortedView
from saracura.runtime.arrays import Ints
from saracura.runtime.errors import SaracuraError
from saracura.runtime.locales import current_locale
from saracura.runtime.messages import tr
from saracura_app.viewer.editor import CellEditor
from saracura_app.viewer.headers import PAD, ColumnHeader, Header, RowHeader
from saracura_app.viewer.model import SheetModel
from saracura_app.viewer.painting import paint_cells
from saracura_app.widgets.tables.table import WIDEST_COLUMN
from saracura_app.widgets.tables.table_model import Index

Key, Modifier, Flag = Qt.Key, Qt.KeyboardModifier, QItemSelectionModel.SelectionFlag
NARROWEST_COLUMN = 90


class Grid(QTableView):
    """`enter` is given a typed text, and whether it may be a new label. It raises a SaracuraError to refuse it."""

    menu_asked = Signal(str, QPoint)
    """For a cell, a row or a column, at this place on the screen."""
    moved = Signal()
    """The cursor or the selection has changed."""

    def __init__(self, enter: Callable[[str, bool], None]) -> None:
        super().__init__(wordWrap=False)
        self._enter, self.sought = enter, ""
        self._measured: set[int] = set()
        self._tabbed_from: int | None = None
        self.cells = SheetModel(self)
        self.columns, self.rows = ColumnHeader(self, self.cells), RowHeader(self, self.cells)
        self.editor = CellEditor(self)
        self.setHorizontalHeader(self.columns)
        self.setVerticalHeader(self.rows)
        self.rows.setSectionResizeMode(self.rows.ResizeMode.Fixed)
        self.setModel(self.cells)
        self.setAccessibleName(tr("Cells"))
        self.setTabKeyNavigation(False)
        self.setStyleSheet("QTableView { border-radius: 0; }")
        self.setEditTriggers(QTableView.EditTrigger.NoEditTriggers)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.editor.finished.connect(self._finish_and_move)
        self.columns.picked.connect(lambda j, reach, keep: self.select_line("column", j, reach, keep))
        self.rows.picked.connect(lambda row, reach, keep: self.select_line("row", row, reach, keep))
        self.customContextMenuRequested.connect(lambda point: self._ask_menu("cell", point))
        self.columns.customContextMenuRequested.connect(lambda point: self._ask_menu("column", point))
        self.rows.customContextMenuRequested.connect(lambda point: self._ask_menu("row", point))
        self.horizontalScrollBar().valueChanged.connect(self._measure)

    @property
    def view(self) -> SortedView:
        return self.cells.view

    @property
    def cursor_at(self) -> tuple[int, int]:
        index = self.currentIndex()
        return max(index.row(), 0), max(index.column(), 0)

    @property
    def attribute(self) -> Attribute:
        return self.view.data.attributes[self.cursor_at[1]]

    def show_view(self, view: SortedView) -> None:
        old, cursor = self.view.data.attributes, self.cursor_at
        widths = {old[j].name: self.columnWidth(j) for j in self._measured} if old is not view.data.attributes else {}
        self.editor.put_away()
        self.cells.show(view)
        if old is not view.data.attributes:
            self._measured = {view.data.positions[name] for name in widths if name in view.data.positions}
            for j in self._measured:
                self.setColumnWidth(j, max(widths[view.data.attributes[j].name], self._header_width(j)))
        if self.cursor_at != cursor or not self.currentIndex().isValid():
            self.go_to(*cursor)
        self.updateGeometries()
        self._repaint()

    def go_to(self, row: int, j: int) -> None:
        row, j = min(row, self.cells.rowCount() - 1), min(j, self.cells.columnCount() - 1)
        index = self.cells.index(max(row, 0), max(j, 0))
        self.selectionModel().setCurrentIndex(index, Flag.ClearAndSelect)
        self.scrollTo(index)

    def fit_columns(self) -> None:
        self._measured.clear()
        self._measure()

    def mark(self, sought: str) -> None:
        self.sought = sought
        self.viewport().update()

    # The selection

    def blocks(self) -> list[Block]:
        """The rows of the view and the columns of each selected rectangle."""
        parts, (row, j) = self.selectionModel().selection(), self.cursor_at
        found = [
            (range(part.top(), part.bottom() + 1), range(part.left(), part.right() + 1))
            for part in map(parts.at, range(parts.count()))
        ]
        return found or [(range(row, row + 1), range(j, j + 1))]

    def selected_rows(self) -> Ints:
        """The positions in the data of the rows that have a selected cell, in the view's order."""
        marked = np.zeros(len(self.view.data), bool)
        for rows, _ in self.blocks():
            marked[rows.start : rows.stop] = True
        return self.view.positions(np.flatnonzero(marked))

    def selected_columns(self) -> list[int]:
        return sorted({j for _, columns in self.blocks() for j in columns})

    def select_block(self, rows: range, columns: range, keep: bool = False) -> None:
        corners = self.cells.index(rows[0], columns[0]), self.cells.index(rows[-1], columns[-1])
        self.selectionModel().select(QItemSelection(*corners), Flag.Select if keep else Flag.ClearAndSelect)

    def select_line(self, what: str, section: int, reach: bool = False, keep: bool = False) -> None:
        """Select a whole row or column, or with `reach` all those from the cursor to it."""
        if not self.finish_editing():
            return
        row, j = self.cursor_at
        start = (row if what == "row" else j) if reach else section
        span = range(min(start, section), max(start, section) + 1)
        index = self.cells.index(start, j) if what == "row" else self.cells.index(max(self.rowAt(0), 0), start)
        self.selectionModel().setCurrentIndex(index, Flag.NoUpdate)
        everything = range(max(len(self.view.data), 1)), range(self.cells.columnCount())
        block = (span, everything[1]) if what == "row" else (everything[0], span)
        self.select_block(*block, keep)
        self.setFocus()

    # Editing

    def begin_editing(self, typed: str | None = None) -> None:
        if self.currentIndex().isValid():
            row, j = self.cursor_at
            self.scrollTo(self.currentIndex())
            self.editor.begin(self.attribute, self.typed_text(row, j) if typed is None else typed, typed is not None)

    def finish_editing(self) -> bool:
        """Take what is being typed, if anything, and say whether that went well."""
        if self.editor.is_open and self.editor.entry != self.typed_text(*self.cursor_at):
            try:
                self._enter(self.editor.entry, self.editor.adds_label)
            except SaracuraError as error:
                self.editor.refuse(error.message)
                return False
        self.editor.put_away()
        return True

    def typed_text(self, row: int, j: int) -> str:
        """A cell as one would type it. A date keeps the year first, since only that can never be misread."""
        text = (self.view.data.text(self.cells.position(row), j) or "") if row < len(self.view.data) else ""
        return current_locale().write_numeral(text) if self.view.data.attributes[j].kind is Kind.NUMERIC else text

    def _finish_and_move(self, down: int, across: int) -> None:
        """After Tab along a row, Enter comes back to the column where the tabbing began."""
        (row, j), start = self.cursor_at, self._tabbed_from
        if self.finish_editing():
            self.go_to(row + down, start if down > 0 and start is not None else j + across)
            self._tabbed_from = (j if start is None else start) if across > 0 else None

    # Events

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            across = {Key.Key_Tab.value: 1, Key.Key_Backtab.value: -1}.get(event.key(), 0)
            # At the end of a row, Tab goes on to the window's other controls.
            is_inside = 0 <= self.cursor_at[1] + across < self.cells.columnCount()
            if across and is_inside and not event.modifiers() & Modifier.ControlModifier:
                self._finish_and_move(0, across)
                return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, keys, (row, j) = event.key(), event.modifiers(), self.cursor_at
        control, shift = bool(keys & Modifier.ControlModifier), bool(keys & Modifier.ShiftModifier)
        alt = bool(keys & Modifier.AltModifier)
        ends: dict[int, tuple[int, int]] = {Key.Key_Up: (0, j), Key.Key_Down: (max(len(self.view.data) - 1, 0), j)}
        ends |= {Key.Key_Left: (row, 0), Key.Key_Right: (row, self.cells.columnCount() - 1)}
        if key in (Key.Key_Return, Key.Key_Enter):
            self._finish_and_move(-1 if shift else 1, 0)
        elif key == Key.Key_F2 or (alt and key == Key.Key_Down):
            self.begin_editing()
        elif key == Key.Key_Space and control != shift:
            self.select_line(*(("column", j) if control else ("row", row)))
        elif control and key in ends:
            self._jump(*ends[key], reach=shift)
        elif key == Key.Key_Backspace:
            self.begin_editing("")
        # Ctrl with Alt is AltGr, which types letters.
        elif event.text() and event.text().isprintable() and control == alt:
            self.begin_editing(event.text())
        else:
            super().keyPressEvent(event)

    def inputMethodEvent(self, event: QInputMethodEvent) -> None:
        """Accented letters, made with dead keys, come this way."""
        if event.commitString():
            self.begin_editing(event.commitString())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.finish_editing():
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not self.editor.is_open:
            super().mouseMoveEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if not self.editor.is_open and self.indexAt(event.position().toPoint()) == self.currentIndex():
            self.begin_editing()

    def paintEvent(self, event: QPaintEvent) -> None:
        paint_cells(self, self.view, event.rect(), self.sought)

    def currentChanged(self, current: Index, previous: Index) -> None:
        super().currentChanged(current, previous)
        self._tabbed_from = None
        self._repaint()

    def selectionChanged(self, selected: QItemSelection, deselected: QItemSelection) -> None:
        self._repaint()

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        super().scrollContentsBy(dx, dy)
        self._follow_cell()

    def updateGeometries(self) -> None:
        super().updateGeometries()
        self._measure()
        self._follow_cell()

    def sizeHintForColumn(self, j: int) -> int:
        top = max(self.rowAt(0), 0)
        texts = (self.typed_text(row, j)[:100] for row in range(top, min(top + 30, len(self.view.data))))
        widest = max(map(self.fontMetrics().horizontalAdvance, texts), default=0) + 2 * PAD + 4
        return min(max(widest, self._header_width(j), NARROWEST_COLUMN), WIDEST_COLUMN)

    def _header_width(self, j: int) -> int:
        return min(self.columns.width_for(j), WIDEST_COLUMN)

    def _measure(self) -> None:
        """Fit each column to its contents when it first comes into sight."""
        j = self.columnAt(0)
        while 0 <= j < self.cells.columnCount() and self.columnViewportPosition(j) < self.viewport().width():
            if j not in self._measured:
                self._measured.add(j)
                self.setColumnWidth(j, self.sizeHintForColumn(j))
            j += 1

    def _jump(self, row: int, j: int, reach: bool) -> None:
        rows, columns = self.blocks()[-1]
        self.go_to(row, j)
        if reach:
            down, across = (row, rows[0], rows[-1]), (j, columns[0], columns[-1])
            self.select_block(range(min(down), max(down) + 1), range(min(across), max(across) + 1))

    def _ask_menu(self, what: str, point: QPoint) -> None:
        if not self.finish_editing():
            return
        source = self if what == "cell" else self.rows if what == "row" else self.columns
        if isinstance(source, Header) and (section := source.logicalIndexAt(point)) >= 0:
            # Several lines stay selected if the click was on one of them.
            spans = (block[what == "column"] for block in self.blocks())
            self.select_line(what, section, keep=any(section in span for span in spans))
        self.menu_asked.emit(what, source.viewport().mapToGlobal(point))

    def _follow_cell(self) -> None:
        if self.editor.is_open:
            self.editor.place()

    def _repaint(self) -> None:
        for widget in (self, self.rows, self.columns):
            widget.viewport().update()
        self.moved.emit()
