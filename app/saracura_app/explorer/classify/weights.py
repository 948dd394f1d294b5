"""How much each attribute counts in a model: a forest's importances, or the weights of a linear function."""

import numpy as np
from PySide6.QtWidgets import QStackedWidget

from saracura.data.tabulate import tabulate
from saracura.evaluation.result import Evaluation
from saracura.models.weights import find_weights
from saracura.runtime.messages import Message, tr
from saracura_app import theme
from saracura_app.explorer.classify.function_menu import FunctionMenu
from saracura_app.explorer.pages import Page
from saracura_app.plots.bars import draw_bars
from saracura_app.plots.plot import Plot
from saracura_app.widgets.basics import ElidedLabel, check_box, column, row
from saracura_app.widgets.tables.table import Table
from saracura_app.widgets.tables.table_model import Look
from saracura_app.workspace.session import Session

MAX_BARS = 20


class WeightsPage(Page[Evaluation]):
    title, order = Message("Attributes"), 35

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.plot, self.table = (
            Plot(tr("Attributes"), zoom=False, heading=False),
            Table(tr("Attributes"), heading=False),
        )
        self.sides, self.caption = FunctionMenu(self._draw), ElidedLabel(role="muted")
        self.as_table = check_box(tr("All, as a table"), toggled=self._draw)
        self._views = QStackedWidget()
        self._views.addWidget(self.plot)
        self._views.addWidget(self.table)
        column(row((self.sides, 1), (self.caption, 1), self.as_table), (self._views, 1), parent=self, gap=2)

    @classmethod
    def suits(cls, result: Evaluation) -> bool:
        return find_weights(result.model) is not None

    def display(self, result: Evaluation) -> None:
        self.sides.show_model(result.model)
        self._draw()

    def _draw(self) -> None:
        weights, order = self.sides.weights, np.argsort(-np.abs(self.sides.values), kind="stable")
        names, values = [weights.names[j] for j in order], self.sides.values[order]
        is_cut = len(names) > MAX_BARS and not self.as_table.isChecked()
        self.caption.setText(
            tr("The {limit} that count most, of {total:,}", limit=MAX_BARS, total=len(names)) if is_cut else ""
        )
        self._views.setCurrentIndex(self.as_table.isChecked())
        if self.as_table.isChecked():
            self.table.set_table(
                tabulate({tr("Attribute"): names, weights.measure: values}), Look({weights.measure: 4})
            )
            return
        keys, values = self.sides.keys, values[:MAX_BARS]
        colours = [key.colour for key in keys] or [theme.series_colour(0)] * 2
        draw_bars(self.plot, weights.measure, names[:MAX_BARS], values, colours, (values >= 0).astype(int), keys)
