"""Drawing the cells that are in sight, a column at a time. Qt would ask the model seven questions about each."""

import numpy as np
from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QPainter, QPen
from PySide6.QtWidgets import QTableView

from saracura.data import Kind
from saracura.history.edits.view import SortedView, matches
from saracura.runtime.arrays import Ints
from saracura.runtime.messages import translate
from saracura_app import theme
from saracura_app.viewer.headers import LEFT, PAD, RIGHT

LONGEST = 200


def paint_cells(grid: QTableView, view: SortedView, area: QRect, sought: str) -> None:
    """Paint a part of the grid's viewport. Cells that match `sought` are marked."""
    model, colours = grid.model(), theme.current()
    rows = _span(grid.rowAt(area.top()), grid.rowAt(area.bottom()), model.rowCount())
    columns = _span(grid.columnAt(area.left()), grid.columnAt(area.right()), model.columnCount())
    if not rows or not columns:
        return
    whole = _area(grid, rows, columns)
    positions = view.positions(np.arange(rows.start, min(rows.stop, len(view.data))))
    line, height = QColor(colours.line), grid.rowHeight(rows.start)
    with QPainter(grid.viewport()) as painter:
        selection = grid.selectionModel().selection()
        for part in map(selection.at, range(selection.count())):
            down, across = _within(part.top(), part.bottom(), rows), _within(part.left(), part.right(), columns)
            if down and across:
                painter.fillRect(_area(grid, down, across), QColor(colours.selection))
        for j in columns:
            first = _area(grid, rows[:1], range(j, j + 1))
            _paint_column(painter, first, view, j, positions, sought)
            painter.fillRect(first.right(), whole.top(), 1, whole.height(), line)
        for y in range(whole.top() + height - 1, whole.bottom() + 1, height):
            painter.fillRect(whole.left(), y, whole.width(), 1, line)
        painter.setPen(
            QPen(QColor(colours.accent if grid.hasFocus() else colours.faint), 2, j=Qt.PenJoinStyle.MiterJoin)
        )
        painter.drawRect(grid.visualRect(grid.currentIndex()).adjusted(1, 1, -1, -1))


def _paint_column(painter: QPainter, cell: QRect, view: SortedView, j: int, positions: Ints, sought: str) -> None:
    colours, attribute, values = theme.current(), view.data.attributes[j], view.data.cells(j, positions)
    height, metrics, room = cell.height(), painter.fontMetrics(), cell.width() - 2 * PAD
    marks = [(attribute.missing(values), theme.faded(colours.faint, 0.16))]
    if sought:
        marks.append((matches(attribute, values, sought), theme.faded("#f2c200", 0.35)))
    for marked, colour in marks:
        for i in np.flatnonzero(marked).tolist():
            painter.fillRect(cell.translated(0, i * height), colour)
    known, missing = QColor(colours.text), QColor(colours.muted)
    box, side = cell.adjusted(PAD, 0, -PAD, 0), RIGHT if attribute.kind is Kind.NUMERIC else LEFT
    for text in map(attribute.caption, values.tolist()):
        painter.setPen(missing if text is None else known)
        line = "?" if text is None else translate(text)[:LONGEST].replace("\n", " ↵ ")
        painter.drawText(box, side, metrics.elidedText(line, Qt.TextElideMode.ElideRight, room))
        box.translate(0, height)


def _span(first: int, last: int, count: int) -> range:
    """Qt gives -1 for a place past the last section."""
    return range(0) if first < 0 else range(first, count if last < 0 else last + 1)


def _within(first: int, last: int, shown: range) -> range:
    return range(max(first, shown.start), min(last + 1, shown.stop))


def _area(grid: QTableView, rows: range, columns: range) -> QRect:
    left, top = grid.columnViewportPosition(columns[0]), grid.rowViewportPosition(rows[0])
    right = grid.columnViewportPosition(columns[-1]) + grid.columnWidth(columns[-1])
    return QRect(left, top, right - left, len(rows) * grid.rowHeight(rows[0]))
