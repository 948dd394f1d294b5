"""The grid's headers. They paint and select by themselves: Qt's would visit each cell of a selected column."""

from PySide6.QtCore import QRect, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFont, QFontMetrics, QMouseEvent, QPainter
from PySide6.QtWidgets import QHeaderView, QTableView

from saracura.runtime.messages import format_number
from saracura_app import theme
from saracura_app.viewer.model import SheetModel

PAD = 8
DRAGGING = -2
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class Header(QHeaderView):
    picked = Signal(int, bool, bool)
    """A section to select; whether to reach it from the cursor; and whether to keep what is selected already."""

    def __init__(self, orientation: Qt.Orientation, grid: QTableView, model: SheetModel) -> None:
        super().__init__(orientation, grid)
        self._grid, self._model = grid, model
        self._is_across = orientation == Qt.Orientation.Horizontal
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)

    def section_at(self, event: QMouseEvent) -> int:
        """The section under the mouse, or -1 where a column would be resized."""
        resizing = self.cursor().shape() == Qt.CursorShape.SplitHCursor
        return -1 if resizing else self.logicalIndexAt(event.position().toPoint())

    def pick(self, event: QMouseEvent, dragged: bool = False) -> None:
        keys = event.modifiers()
        if (section := self.section_at(event)) >= 0 and event.buttons() == Qt.MouseButton.LeftButton:
            reach = dragged or bool(keys & Qt.KeyboardModifier.ShiftModifier)
            self.picked.emit(section, reach, bool(keys & Qt.KeyboardModifier.ControlModifier))

    def paint_ground(self, painter: QPainter, area: QRect, section: int) -> None:
        colours, cursor = theme.current(), self._grid.currentIndex()
        is_current = section == (cursor.column() if self._is_across else cursor.row())
        painter.fillRect(area, QColor(colours.tint if is_current else colours.stripe))
        painter.fillRect(area.right(), area.top(), 1, area.height(), QColor(colours.line))
        painter.fillRect(area.left(), area.bottom(), area.width(), 1, QColor(colours.line))


class ColumnHeader(Header):
    """Number and name, with the type below. A click sorts; with Shift or Ctrl it selects."""

    sort_asked = Signal(int)

    def __init__(self, grid: QTableView, model: SheetModel) -> None:
        super().__init__(Qt.Orientation.Horizontal, grid, model)
        self._pressed = -1
        self.setMinimumSectionSize(36)

    def width_for(self, j: int) -> int:
        name = QFontMetrics(self._font(bold=True)).horizontalAdvance(self._model.table.attributes[j].name[:100])
        kind = self.fontMetrics().horizontalAdvance(self._model.kind_text(j))
        return self._number_width(j) + max(name, kind + 12) + 2 * PAD + 2

    def sizeHint(self) -> QSize:
        return QSize(0, 2 * self.fontMetrics().height() + 10)

    def paintSection(self, painter: QPainter, area: QRect, j: int) -> None:
        colours, view = theme.current(), self._model.view
        self.paint_ground(painter, area, j)
        upper = QRect(area.left() + PAD, area.top() + 4, area.width() - 2 * PAD, self.fontMetrics().height())
        painter.setFont(self._font())
        painter.setPen(QColor(colours.muted))
        painter.drawText(upper, LEFT, str(j + 1))
        upper.setLeft(upper.left() + self._number_width(j))
        lower = upper.translated(0, upper.height())
        painter.setFont(self._font(scale=0.9))
        _draw_elided(painter, lower, self._model.kind_text(j))
        if j == view.sorted_by:
            painter.setPen(QColor(colours.accent))
            painter.drawText(lower, RIGHT, "▼" if view.descending else "▲")
        painter.setFont(self._font(bold=j == view.data.class_index))
        painter.setPen(QColor(colours.text))
        _draw_elided(painter, upper, view.data.attributes[j].name)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        is_plain = not event.modifiers() and event.button() == Qt.MouseButton.LeftButton
        self._pressed = self.section_at(event) if is_plain else -1
        if event.modifiers():
            self.pick(event)
        else:
            super().mousePressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._pressed = self.section_at(event)
        super().mouseDoubleClickEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        # Dragging from one header to another selects their columns.
        if self._pressed >= 0 and event.buttons() and self.section_at(event) != self._pressed:
            self.picked.emit(self._pressed, False, False)
            self._pressed = DRAGGING
        if self._pressed == DRAGGING:
            self.pick(event, dragged=True)
        else:
            super().mouseMoveEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pressed, self._pressed = self._pressed, -1
        super().mouseReleaseEvent(event)
        if pressed >= 0:
            self.sort_asked.emit(pressed)

    def _number_width(self, j: int) -> int:
        return self.fontMetrics().horizontalAdvance(str(j + 1)) + 6

    def _font(self, bold: bool = False, scale: float = 1) -> QFont:
        font = QFont(self.font())
        font.setBold(bold)
        font.setPointSizeF(font.pointSizeF() * scale)
        return font


class RowHeader(Header):
    """Each row's position in the data, and its weight unless that is 1."""

    def __init__(self, grid: QTableView, model: SheetModel) -> None:
        super().__init__(Qt.Orientation.Vertical, grid, model)
        self.setDefaultSectionSize(self.fontMetrics().height() + 9)

    def sizeHint(self) -> QSize:
        return QSize(self._number_width() + self._weight_width(), 0)

    def paintSection(self, painter: QPainter, area: QRect, row: int) -> None:
        colours, data = theme.current(), self._model.table
        self.paint_ground(painter, area, row)
        number = QRect(area.left(), area.top(), self._number_width() - PAD, area.height())
        painter.setPen(QColor(colours.muted))
        painter.drawText(number, RIGHT, self._model.headerData(row, Qt.Orientation.Vertical))
        if row < len(data) and data.is_weighted and (weight := data.weights[self._model.position(row)]) != 1:
            painter.setPen(QColor(colours.accent))
            _draw_elided(painter, area.adjusted(self._number_width(), 0, -2, 0), f"×{format_number(weight, '.4g')}")

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.pick(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.pick(event, dragged=True)

    def _number_width(self) -> int:
        return self.fontMetrics().horizontalAdvance(f"{max(len(self._model.table), 100):,}") + 2 * PAD

    def _weight_width(self) -> int:
        return self.fontMetrics().horizontalAdvance("×0.8888") + PAD if self._model.table.is_weighted else 0


def _draw_elided(painter: QPainter, area: QRect, text: str) -> None:
    line = text[:200].replace("\n", " ")
    painter.drawText(area, LEFT, painter.fontMetrics().elidedText(line, Qt.TextElideMode.ElideRight, area.width()))
