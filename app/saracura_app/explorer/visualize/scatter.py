"""One pair of attributes at full size, on which rows can be selected."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor

from saracura import formats
from saracura.compute.jobs import Job
from saracura.data import Dataset
from saracura.history.edits.rows import DeleteRows
from saracura.runtime.arrays import Bools
from saracura.runtime.messages import Message, tr
from saracura_app import theme
from saracura_app.explorer.visualize.view import AttributeMenu, PlotView
from saracura_app.plots.legend import Key
from saracura_app.plots.plot import Plot
from saracura_app.plots.scatter.points import Points, nearest, row_details
from saracura_app.plots.scatter.selector import Selector
from saracura_app.plots.scatter.styling import Styling
from saracura_app.widgets import files
from saracura_app.widgets.basics import GAP, button, column, label, row, splitter
from saracura_app.widgets.notice import Notice
from saracura_app.widgets.tables.rows import RowsTable
from saracura_app.workspace.session import Session

HOW_TO_SELECT = Message("Drag around points to select them. Hold Shift to add more.")
# By the shape that each draws.
TOOLS = {
    "": (Message("Pan"), Message("Drag to pan. The wheel zooms.")),
    "rectangle": (Message("Rectangle"), HOW_TO_SELECT),
    "lasso": (Message("Lasso"), HOW_TO_SELECT),
}


class ScatterView(PlotView):
    title, controls = Message("Plot"), ("size", "jitter")

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._data: Dataset | None = None
        self.selected: Bools = np.zeros(0, bool)
        self.plot, self.rows, self.notice = Plot(tr("Plot"), heading=False), RowsTable(tr("Selected rows")), Notice()
        self.across, self.up = AttributeMenu("X", self._turn), AttributeMenu("Y", self._turn)
        self._selector = Selector(self.plot)
        self._selector.outlined.connect(self._select)
        self.tools = {
            shape: button(name, partial(self._take, shape), help=help) for shape, (name, help) in TOOLS.items()
        }
        for tool in self.tools.values():
            tool.setCheckable(True)
        menus = row(
            label("X"), (self.across.widget, 1), label("Y"), (self.up.widget, 1), row(*self.tools.values(), gap=2)
        )
        menus.addSpacing(GAP)
        self.plot.tools.insertLayout(0, menus, 3)
        self.rows.hide()
        column((splitter(self.plot, self.rows, sizes=(700, 450)), 1), self.notice, parent=self)
        self._take("")

    def draw(self, styling: Styling, shown: Sequence[int]) -> None:
        data, is_new = styling.data, styling.data is not self._data
        self._styling, self._data = styling, data
        if is_new:
            plotted = [j for j, attribute in enumerate(data.attributes) if not attribute.is_string]
            self.across.offer(data, plotted, plotted[0] if plotted else None)
            self.up.offer(data, plotted, plotted[:2][-1] if plotted else None)
            self._set_selected(np.zeros(len(data), bool))
        self._paint(keep_view=not is_new)

    def open(self, across: int, up: int) -> None:
        self.across.choose(across)
        self.up.choose(up)
        self._turn()

    def _keep(self) -> None:
        self._session.apply(DeleteRows(np.flatnonzero(~self.selected)))

    def _remove(self) -> None:
        self._session.apply(DeleteRows(np.flatnonzero(self.selected)))

    def _turn(self) -> None:
        self._paint(keep_view=False)

    def _paint(self, keep_view: bool = True) -> None:
        styling, data, across, up = self._styling, self._styling.data, self.across.chosen, self.up.chosen
        if across is None or up is None:
            self.plot.reset()
            return
        (self._x, x_range), (self._y, y_range) = styling.coordinates(across, 0), styling.coordinates(up, 1)
        zoomed = self.plot.zoomed_range() if keep_view else None
        self.plot.reset(data.attributes[across], data.attributes[up], styling.legend)
        self.plot.set_range(x_range, y_range)
        self.plot.zoom_to(zoomed)
        x = self._x
        if self.selected.any():
            rest, grey = ~self.selected, Key(tr("not selected"), QColor(theme.current().faint), "o")
            Points(self.plot, x[rest], self._y[rest], [grey], size=styling.size * 0.9)
            self.plot.legend.set_keys([*styling.legend, grey])
            x = np.where(rest, np.nan, x)
        Points(self.plot, x, self._y, styling.keys, styling.kinds, styling.size * 1.4)
        unplaced = int((np.isnan(self._x) | np.isnan(self._y)).sum())
        self.plot.heading.setText(
            tr(
                "{count:,} row with a missing value not shown",
                "{count:,} rows with a missing value not shown",
                count=unplaced,
            )
            if unplaced
            else ""
        )
        self.plot.describe = self._describe

    def _describe(self, x: float, y: float) -> str:
        found = nearest(self.plot, self._x, self._y, x, y)
        return "" if found is None else row_details(self._styling.data, found)

    def _take(self, shape: str) -> None:
        # In a QButtonGroup, Tab would reach only the one that is down.
        for each, tool in self.tools.items():
            tool.setChecked(each == shape)
        self._selector.shape = shape
        self.plot.canvas.viewport().setCursor(
            Qt.CursorShape.CrossCursor if self._selector.shape else Qt.CursorShape.ArrowCursor
        )
        self._set_selected(self.selected)

    def _clear(self) -> None:
        self._set_selected(np.zeros_like(self.selected))
        self._paint()

    def _select(self, adding: bool) -> None:
        if self.across.chosen is not None:
            self._set_selected(self._selector.inside(self._x, self._y) | (self.selected & adding))
            self._paint()

    def _set_selected(self, selected: Bools) -> None:
        self.selected, count = selected, int(selected.sum())
        actions = {
            tr("Show as a table"): self._list,
            tr("Save…"): self._save,
            tr("Keep only these"): self._keep,
            tr("Remove"): self._remove,
            tr("Select none"): self._clear,
        }
        if count:
            self.notice.say(tr("{count:,} row selected", "{count:,} rows selected", count=count), "info", actions)
        else:
            self.notice.say(HOW_TO_SELECT if self._selector.shape else "")
        self.rows.setVisible(self.rows.isVisible() and count > 0)
        if self.rows.isVisible():
            self._list()

    def _list(self) -> None:
        self.rows.show_rows(self._styling.data, np.flatnonzero(self.selected), tr("Selected"))
        self.rows.show()

    def _save(self) -> None:
        data = self._styling.data
        if path := files.ask_save(self, tr("Save the selected rows"), formats.WRITE_SUFFIXES, f"{data.name}-selection"):
            self._session.write(Job(formats.save, data.take(self.selected), path), path)
