"""How much each attribute counts in a model: a forest's importances, or the weights of a linear function."""

import numpy as np
from PySide6.QtWidgets import QStackedWidget

from saracura.data.tabulate import tabulate
from saracura.evaluation.result import Evaluation
from saracura.schemes.weights import weights_of
from saracura_app import theme
from saracura_app.explorer.pages import Page
from saracura_app.plots.bars import draw_bars
from saracura_app.plots.legend import Key
from saracura_app.plots.plot import Plot
from saracura_app.session import Session
from saracura_app.widgets.basics import ElidedLabel, check_box, column, combo, row
from saracura_app.widgets.table import Table
from saracura_app.widgets.table_model import Look

MOST_BARS = 20


class WeightsPage(Page[Evaluation]):
    title, order = "Attributes", 35

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.plot, self.table = Plot("Attributes", zoom=False, heading=False), Table("Attributes", heading=False)
        self.sides, self.caption = combo("Classes", chosen=self._draw), ElidedLabel(role="muted")
        self.as_table = check_box("All, as a table", toggled=self._draw)
        self._views = QStackedWidget()
        self._views.addWidget(self.plot)
        self._views.addWidget(self.table)
        column(row((self.sides, 1), (self.caption, 1), self.as_table), (self._views, 1), parent=self, gap=2)

    @classmethod
    def suits(cls, result: Evaluation) -> bool:
        return weights_of(result.model) is not None

    def display(self, result: Evaluation) -> None:
        weights = weights_of(result.model)
        assert weights is not None
        self._weights, self._class = weights, result.model.class_attribute
        self.sides.clear()
        self.sides.addItems([f"{self._name(high)} against {self._name(low)}" for low, high in weights.sides])
        self.sides.setVisible(len(weights.sides) > 1)
        self._draw()

    def _name(self, label: int | None) -> str:
        return "the other classes" if label is None else self._class.labels[label]

    def _keys(self, line: int) -> list[Key]:
        """What bars to the left and to the right speak for; nothing for importances, which have no sign."""
        if not self._weights.sides:
            pair = [
                Key(f"{verb} {self._class.name}", theme.series_colour(k)) for k, verb in ((1, "lowers"), (0, "raises"))
            ]
            return pair if (self._weights.values < 0).any() else []
        colours = theme.class_colours(self._class)
        return [
            Key(f"for {self._name(k)}", theme.faded(theme.current().faint, 1) if k is None else colours[k])
            for k in self._weights.sides[line]
        ]

    def _draw(self) -> None:
        weights, line = self._weights, max(0, self.sides.currentIndex())
        order = np.argsort(-np.abs(weights.values[line]), kind="stable")
        names, values = [weights.names[j] for j in order], weights.values[line][order]
        is_cut = len(names) > MOST_BARS and not self.as_table.isChecked()
        self.caption.setText(f"The {MOST_BARS} that count most, of {len(names):,}" if is_cut else "")
        self._views.setCurrentIndex(self.as_table.isChecked())
        if self.as_table.isChecked():
            self.table.set_table(tabulate({"Attribute": names, weights.measure: values}), Look({weights.measure: 4}))
            return
        keys, values = self._keys(line), values[:MOST_BARS]
        colours = [key.colour for key in keys] or [theme.series_colour(0)] * 2
        draw_bars(self.plot, weights.measure, names[:MOST_BARS], values, colours, (values >= 0).astype(int), keys)
