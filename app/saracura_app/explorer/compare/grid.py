"""The Experimenter's grid of tables by schemes."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QFont

from saracura.comparison.analysis import Comparison
from saracura.comparison.grid import Grid, make_grid
from saracura.compute.jobs import Job
from saracura.data.tabulate import tabulate
from saracura.reports.comparison_grid import grid_heading, grid_key
from saracura.runtime.messages import Message, join_messages, tr, translate
from saracura_app.explorer.pages import Page
from saracura_app.widgets.basics import STRETCH, check_box, column, combo, label, row
from saracura_app.widgets.tables.table import Table
from saracura_app.widgets.tables.table_model import Look
from saracura_app.workspace.runner import Runner
from saracura_app.workspace.session import Session


class GridPage(Page[Comparison]):
    title, order = Message("Grid"), 3

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._runner = Runner(self, process=False)
        self._titles: list[str] = []
        self.table, self.key = Table(tr("Grid")), label(role="muted", wrap=True)
        self.base = combo(tr("Base scheme"), chosen=self._test)
        self.base.setMinimumWidth(170)
        self.deviations = check_box(tr("Standard deviations"))
        self.deviations.clicked.connect(self._test)
        controls = row(label(tr("Base scheme")), self.base, self.deviations, STRETCH)
        column(controls, (self.table, 1), self.key, parent=self, gap=6)

    def display(self, result: Comparison) -> None:
        self._experiment = result.experiment
        if self._titles != (titles := result.experiment.titles):
            self._titles = titles
            self.base.clear()
            self.base.addItems(list(map(translate, titles)))
            self.base.setCurrentIndex(result.experiment.design.base or 0)
        self.table.set_table(tabulate({}))
        self._test()

    def _test(self) -> None:
        self._runner.start(Job(make_grid, self._experiment, self.base.currentIndex()), self._show, key="grid")

    def _show(self, grid: Grid) -> None:
        def decorate(table: int, j: int, role: int) -> QFont | None:
            is_win = j >= first and grid.outcome(table, grid.schemes[j - first]) == 1
            return bold if is_win and role == Qt.ItemDataRole.FontRole else None

        cells, bold = grid.to_table(self.deviations.isChecked()), QFont(self.font())
        first = len(cells.attributes) - len(grid.schemes)
        bold.setBold(True)
        self.table.heading.setText(grid_heading(grid))
        self.table.set_table(cells, Look(decorate=decorate))
        self.key.setText(join_messages([Message("Wins are in bold."), *grid_key(grid)]))
