"""A scatter plot for every pair of attributes. Only the cells in view are drawn, and those on a thread."""

from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import Path

from PySide6.QtCore import QEvent, QPoint, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFocusEvent,
    QHelpEvent,
    QImage,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QResizeEvent,
)
from PySide6.QtWidgets import QAbstractScrollArea, QApplication, QFrame, QToolTip

from saracura.compute.jobs import Job, report_partial
from saracura.runtime.messages import tr
from saracura_app import theme
from saracura_app.plots.export import save_picture
from saracura_app.plots.legend import MAX_ON_PAPER, KeyLines
from saracura_app.plots.matrix.cells import CellPainter
from saracura_app.plots.scatter.styling import Styling
from saracura_app.widgets.basics import tip
from saracura_app.workspace.runner import Runner

Cell = tuple[int, int]
"""The indices, among the attributes shown, of the one across and the one up."""

GAP = 4
SMALLEST = 80
MAX_EXPORTED = 20


class ScatterMatrix(QAbstractScrollArea):
    opened = Signal(int, int)
    """A cell was chosen: the attribute across, and the one up."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName(tr("Scatter matrix"))
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.viewport().setMouseTracking(True)
        self._runner = Runner(self, process=False)
        self._styling: Styling | None = None
        self._shown: Sequence[int] = ()
        self._names: Sequence[str] = ()
        self._zoom, self._cell = 1.0, QSize(SMALLEST, SMALLEST)
        self._edge = self.fontMetrics().height() + 6
        self._pictures: dict[Cell, QImage] = {}
        self._fresh: set[Cell] = set()
        self._current: Cell | None = None

    @property
    def is_drawing(self) -> bool:
        return self._runner.is_busy

    def show_data(self, styling: Styling, shown: Sequence[int], zoom: float) -> None:
        # Old pictures stand in until new ones come, but never under the wrong data.
        if not self._styling or styling.data is not self._styling.data or shown != self._shown:
            self._pictures, self._current = {}, None
        self._styling, self._shown, self._zoom = styling, shown, zoom
        self._names = [styling.data.attributes[j].name for j in shown]
        self._lay_out()

    def area_of(self, cell: Cell) -> QRect:
        return self._area(cell, QPoint(self.horizontalScrollBar().value(), self.verticalScrollBar().value()))

    def export(self, path: Path) -> Job[None] | None:
        """The whole matrix or, if it is very large, the part in view."""

        def draw(painter: QPainter, whole: QRectF) -> None:
            painter.fillRect(whole, QColor(theme.current().surface))
            cell_painter = CellPainter(styling)
            for (i, k), area in areas.items():
                cell_painter.paint(painter, area, shown[i], shown[k])
            _paint_names(painter, areas, names, edge)
            painter.translate(0, corner.y() + GAP)
            legend.paint(painter)

        if not (self._styling and self._shown):
            return None
        styling, shown, names, edge = self._styling, self._shown, self._names, self._edge
        cells = list(product(range(len(shown)), range(len(shown))) if len(shown) <= MAX_EXPORTED else self._in_view())
        origin = self._area(cells[0], QPoint()).topLeft() - QPoint(edge, edge)
        areas = {cell: self._area(cell, origin) for cell in cells}
        corner = areas[cells[-1]].bottomRight()
        legend = KeyLines(styling.round_legend, corner.x(), MAX_ON_PAPER)
        return Job(save_picture, path, QSize(corner.x() + GAP, corner.y() + 2 * GAP + legend.height), draw)

    def _lay_out(self) -> None:
        count, room = max(len(self._shown), 1), self.maximumViewportSize() - QSize(self._edge, self._edge)
        height = max(room.height() // count, SMALLEST)
        across = room.width() - self.verticalScrollBar().sizeHint().width() * (count * height > room.height())
        width = min(max(across // count, SMALLEST * 5 // 4), height * 5 // 2)
        self._cell = QSize(int(width * self._zoom), int(height * self._zoom))
        view = self.viewport().size()
        for bar, step, length in (
            (self.horizontalScrollBar(), self._cell.width(), view.width()),
            (self.verticalScrollBar(), self._cell.height(), view.height()),
        ):
            bar.setRange(0, max(self._edge + count * step - length, 0))
            bar.setPageStep(length)
            bar.setSingleStep(step // 4)
        self._fresh = set()
        self._order_pictures()

    def _order_pictures(self) -> None:
        def arrived(result: tuple[Cell, QImage]) -> None:
            cell, picture = result
            self._pictures[cell] = picture
            fresh.add(cell)
            self.viewport().update(self.area_of(cell))

        in_view, fresh = list(self._in_view()), self._fresh
        self._pictures = {cell: self._pictures[cell] for cell in in_view if cell in self._pictures}
        fresh.intersection_update(in_view)
        if self._styling:
            wanted = {cell: (self._shown[cell[0]], self._shown[cell[1]]) for cell in in_view if cell not in fresh}
            job = Job(_draw_cells, self._styling, wanted, self.area_of((0, 0)).size(), self.devicePixelRatioF())
            self._runner.start(job, lambda _: None, partial=arrived, key="cells")
        self.viewport().update()

    def _area(self, cell: Cell, origin: QPoint) -> QRect:
        corner = QPoint(self._edge + cell[0] * self._cell.width(), self._edge + cell[1] * self._cell.height())
        return QRect(corner - origin, self._cell - QSize(GAP, GAP))

    def _in_view(self) -> Iterator[Cell]:
        first, last = self._under(QPoint(self._edge, self._edge)), self._under(self.viewport().rect().bottomRight())
        for i in range(first[0], min(last[0] + 1, len(self._shown))):
            yield from ((i, k) for k in range(first[1], min(last[1] + 1, len(self._shown))))

    def _under(self, point: QPoint) -> Cell:
        point = point - self.area_of((0, 0)).topLeft()
        return point.x() // self._cell.width(), point.y() // self._cell.height()

    def _cell_at(self, point: QPoint) -> Cell | None:
        cell = self._under(point)
        return cell if min(point.x(), point.y()) >= self._edge and max(cell) < len(self._shown) else None

    def _point_at(self, cell: Cell | None) -> None:
        if cell != self._current:
            self._current = cell
            self.viewport().update()

    def paintEvent(self, event: QPaintEvent) -> None:
        cells, view = list(self._in_view()), self.viewport().rect()
        with QPainter(self.viewport()) as painter:
            painter.fillRect(view, QColor(theme.current().surface))
            painter.setClipRect(view.adjusted(self._edge, self._edge, 0, 0))
            for cell in cells:
                if cell in self._pictures:
                    painter.drawImage(self.area_of(cell), self._pictures[cell])
                else:
                    painter.fillRect(self.area_of(cell), QColor(theme.current().stripe))
            if self._current:
                painter.setPen(QPen(QColor(theme.current().accent), 2, j=Qt.PenJoinStyle.MiterJoin))
                painter.drawRect(self.area_of(self._current).adjusted(1, 1, -1, -1))
            painter.setClipping(False)
            _paint_names(painter, {cell: self.area_of(cell) for cell in cells}, self._names, self._edge)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        self._order_pictures()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._point_at(self._cell_at(event.position().toPoint()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if (cell := self._cell_at(event.position().toPoint())) and event.button() == Qt.MouseButton.LeftButton:
            self.opened.emit(self._shown[cell[0]], self._shown[cell[1]])

    def focusInEvent(self, event: QFocusEvent) -> None:
        self._point_at(self._current or next(self._in_view(), None))

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._point_at(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        moves = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Up: (0, -1), Qt.Key.Key_Down: (0, 1)}
        i, k = self._current or (0, 0)
        if self._shown and (move := moves.get(Qt.Key(event.key()))):
            cell = ((i + move[0]) % len(self._shown), (k + move[1]) % len(self._shown))
            self._point_at(cell)
            centre = self._area(cell, QPoint()).center() - self.viewport().rect().center()
            self.horizontalScrollBar().setValue(centre.x())
            self.verticalScrollBar().setValue(centre.y())
        elif self._shown and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            self.opened.emit(self._shown[i], self._shown[k])
        else:
            super().keyPressEvent(event)

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (cell := self._cell_at(event.pos())):
            text = tr("X: {x}\nY: {y}\nClick to open", x=self._names[cell[0]], y=self._names[cell[1]])
            QToolTip.showText(event.globalPos(), tip(text), self.viewport(), self.area_of(cell))
            return True
        if event.type() == QEvent.Type.Leave and not self.hasFocus():
            self._point_at(None)
        return super().viewportEvent(event)


def _paint_names(painter: QPainter, areas: dict[Cell, QRect], names: Sequence[str], edge: int) -> None:
    """Along the top and down the left."""

    def write(area: QRect, name: str) -> None:
        text = painter.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, area.width())
        painter.drawText(area, Qt.AlignmentFlag.AlignCenter, text)

    painter.setFont(QApplication.font())
    painter.setPen(QColor(theme.current().text))
    for i, area in {i: area for (i, _), area in areas.items()}.items():
        write(QRect(area.left(), 0, area.width(), edge), names[i])
    painter.rotate(-90)
    for k, area in {k: area for (_, k), area in areas.items()}.items():
        write(QRect(-area.bottom(), 0, area.height(), edge), names[k])
    painter.rotate(90)


def _draw_cells(styling: Styling, wanted: dict[Cell, tuple[int, int]], size: QSize, ratio: float) -> None:
    cell_painter = CellPainter(styling)
    for cell, attributes in wanted.items():
        picture = QImage(size * ratio, QImage.Format.Format_RGB32)
        picture.setDevicePixelRatio(ratio)
        with QPainter(picture) as painter:
            cell_painter.paint(painter, QRect(QPoint(), size), *attributes)
        report_partial((cell, picture))
