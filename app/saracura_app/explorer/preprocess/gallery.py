"""Every attribute's histogram, small. Only those in view are worked out."""

from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QAbstractListModel, QEvent, QModelIndex, QPoint, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QHelpEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QListView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QToolTip,
    QWidget,
)

from saracura.compute.jobs import Job
from saracura.data import MISSING, Dataset
from saracura.runtime.messages import tr
from saracura.stats.histogram import Histogram, histogram
from saracura_app import theme
from saracura_app.explorer.preprocess.thumbnail import describe_at, paint_thumbnail
from saracura_app.plots.export import export_button, make_picture_job
from saracura_app.plots.histogram import keys_of
from saracura_app.plots.legend_bar import LegendBar
from saracura_app.shell import faults
from saracura_app.widgets import files
from saracura_app.widgets.basics import ElidedLabel, column, row, tip
from saracura_app.widgets.tables.table import FEW
from saracura_app.widgets.tables.table_model import NO_PARENT, Index
from saracura_app.workspace.runner import Runner

NARROWEST = 156
IN_VIEW = 24
MAX_EXPORTED = 60


class Gallery(QWidget):
    picked = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.model, self.view, self.legend = _Model(self), _View(), LegendBar()
        self.view.setModel(self.model)
        self.view.setItemDelegate(_Delegate(self.model))
        self.view.clicked.connect(self._pick)
        self.view.activated.connect(self._pick)
        self.model.dataChanged.connect(self._show_legend)
        self._exporter = Runner(self, process=False)
        self._exporter.failed.connect(faults.show)
        hint = ElidedLabel(tr("Click a histogram to see it large."), "muted")
        top = row((hint, 1), export_button(self, tr("Histograms"), self.save))
        column(top, (self.view, 1), self.legend, parent=self, gap=4)

    def show_attribute(self, data: Dataset, j: int | None) -> None:
        if data is not self.model.table:
            self.model.set_table(data)
        if j is not None:
            self.view.setCurrentIndex(self.model.index(j))
            self._show_legend(self.model.index(j))

    def save(self, path: Path) -> None:
        """Export them all or, of a wide table, a page from the first in view."""

        def draw(found: list[Histogram], painter: QPainter, area: QRectF) -> None:
            painter.fillRect(area, QColor(theme.current().surface))
            for k, (j, bars) in enumerate(zip(shown, found, strict=True)):
                corner = QPoint(k % across * cell.width(), k // across * cell.height())
                paint_thumbnail(painter, QRect(corner, cell), data, j, bars)
            painter.translate(0, area.height() - self.legend.height())
            self.legend.legend.paint(painter)

        def write(found: list[Histogram]) -> None:
            job = make_picture_job(path, size, partial(draw, found))
            self._exporter.start(job, lambda _: files.say_saved(self, path), blocks_close=True)

        data, cell = self.model.table, self.view.gridSize()
        first = max(self.view.indexAt(QPoint(9, 9)).row(), 0) if len(data.attributes) > MAX_EXPORTED else 0
        shown, across = range(len(data.attributes))[first:][:MAX_EXPORTED], self.view.width() // cell.width()
        size = QSize(self.view.width(), -(-len(shown) // across) * cell.height() + self.legend.height() + 4)
        self._exporter.start(Job(lambda: [histogram(data, j) for j in shown]), write, blocks_close=True)

    def _show_legend(self, index: QModelIndex) -> None:
        if bars := self.model.histogram(index.row()):
            self.legend.set_keys([] if bars.classes == (MISSING,) else keys_of(bars, self.model.table))

    def _pick(self, index: QModelIndex) -> None:
        self.picked.emit(index.row())


class _Model(QAbstractListModel):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.table = Dataset.build([], [])
        self._found: dict[int, Histogram] = {}
        self._wanted: dict[int, None] = {}
        self._runner = Runner(self, process=False)

    def set_table(self, table: Dataset) -> None:
        self.beginResetModel()
        self._runner.close()
        self.table, self._found, self._wanted = table, {}, {}
        self.endResetModel()

    def rowCount(self, parent: Index = NO_PARENT) -> int:
        return 0 if parent.isValid() else len(self.table.attributes)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        return self.table.attributes[index.row()].name if role == Qt.ItemDataRole.DisplayRole else None

    def histogram(self, j: int) -> Histogram | None:
        """An attribute's histogram, or None while it is being computed."""
        if j not in self._found and len(self.table) <= FEW:
            self._found[j] = histogram(self.table, j)
        elif j not in self._found:
            self._wanted[j] = None
            self._work()
        return self._found.get(j)

    def _work(self) -> None:
        def done(bars: Histogram) -> None:
            self._found[j] = bars
            self._wanted.pop(j, None)
            self.dataChanged.emit(self.index(j), self.index(j))
            self._work()

        if self._wanted and not self._runner.is_busy:
            # The latest asked for are those still in view.
            j = min(list(self._wanted)[-IN_VIEW:])
            self._runner.start(Job(histogram, self.table, j), done)


class _View(QListView):
    def __init__(self) -> None:
        super().__init__(uniformItemSizes=True)
        self.setMouseTracking(True)
        self.setAccessibleName(tr("All histograms"))
        self.setFlow(QListView.Flow.LeftToRight)
        self.setWrapping(True)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setStyleSheet("QListView:!focus { border-color: transparent; }")

    def resizeEvent(self, event: QResizeEvent) -> None:
        room = self.viewport().width() - 2
        width = room // max(room // NARROWEST, 1)
        self.setGridSize(QSize(width, width * 3 // 4))
        super().resizeEvent(event)
        self.verticalScrollBar().setSingleStep(24)


class _Delegate(QStyledItemDelegate):
    def __init__(self, model: _Model) -> None:
        super().__init__(model)
        self._model = model

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return option.widget.gridSize() if isinstance(option.widget, QListView) else QSize()

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        j, is_lit = index.row(), option.state & (QStyle.StateFlag.State_Selected | QStyle.StateFlag.State_MouseOver)
        paint_thumbnail(painter, option.rect, self._model.table, j, self._model.histogram(j), bool(is_lit))

    def helpEvent(self, event: QHelpEvent, view: QAbstractItemView, option: QStyleOptionViewItem, index: Index) -> bool:
        bars = self._model.histogram(index.row()) if index.isValid() else None
        if event.type() != QEvent.Type.ToolTip or not bars:
            return False
        text = describe_at(event.pos().x(), option.rect, self._model.table, bars) or bars.attribute.name
        QToolTip.showText(event.globalPos(), tip(text), view)
        return True
