"""Principal components: the variance that each explains, and what each is made of."""

import numpy as np
from PySide6.QtGui import QColor

from saracura.data import Attribute
from saracura.reports.selection import weight_table
from saracura.runtime.numbers import counted
from saracura.tasks.selection import Selection
from saracura_app import theme
from saracura_app.explorer.pages import Page
from saracura_app.explorer.select.apply_bar import ApplyBar
from saracura_app.plots.legend import Key
from saracura_app.plots.plot import Plot
from saracura_app.widgets.basics import column
from saracura_app.widgets.tables.table import Table
from saracura_app.widgets.tables.table_model import Look
from saracura_app.workspace.session import Session


class VariancePage(Page[Selection]):
    title, order = "Variance explained", 10

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.plot, self.bar = Plot("Variance explained", zoom=False), ApplyBar(session, "Components to keep")
        column((self.plot, 1), self.bar, parent=self)
        self.bar.changed.connect(self._show_cut)

    @classmethod
    def suits(cls, result: Selection) -> bool:
        return result.choice.projection is not None

    def display(self, result: Selection) -> None:
        assert result.choice.projection
        self._names, self._shares = result.choice.projection.names, 100 * result.choice.projection.components.shares
        self._totals, places = self._shares.cumsum(), np.arange(len(self._shares))
        self.bar.offer(result, len(places))
        each, together = Key("each", QColor(theme.current().accent)), Key("together", theme.series_colour(1), "-")
        axis = Attribute.nominal("Component", map(str, places + 1))
        self.plot.reset(axis, "Variance explained (%)", [each, together])
        if len(places):
            self.plot.bars(places - 0.38, places + 0.38, 0, self._shares, each.colour)
            self.plot.line(places, self._totals, together.colour)
        self._cut = self.plot.rule(0, dragged=self._drag)
        self.plot.set_range((-0.6, len(places) - 0.4), (0, 102))
        self.plot.describe = self._describe
        self._show_cut()

    def _drag(self, at: float) -> None:
        self.bar.count.setValue(round(at + 0.5))
        self._cut.setValue(self.bar.count.value() - 0.5)

    def _show_cut(self) -> None:
        count = self.bar.count.value()
        self._cut.setValue(count - 0.5)
        verb = "explains" if count == 1 else "explain"
        share = self._shares[:count].sum()
        self.plot.heading.setText(f"{counted(count, 'component')} {verb} {share:.1f}% of the variance")

    def _describe(self, x: float, _: float) -> str:
        if not 0 <= (k := round(x)) < len(self._shares):
            return ""
        figures = f"Component {k + 1}: {self._shares[k]:.1f}%, and {self._totals[k]:.1f}% with those before it"
        return "\n".join([figures, *self._names[k : k + 1]])


class WeightsPage(Page[Selection]):
    title, order = "Components", 20

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.table = Table("The weight of each attribute in each component")
        column(self.table, parent=self)

    @classmethod
    def suits(cls, result: Selection) -> bool:
        return result.choice.projection is not None

    def display(self, result: Selection) -> None:
        assert result.choice.projection
        table = weight_table(result.choice.projection)
        self.table.set_table(table, Look(dict.fromkeys(table.positions, 4)))
