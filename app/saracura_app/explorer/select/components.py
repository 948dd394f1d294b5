"""Principal components: the variance that each explains, and what each is made of."""

import numpy as np
from PySide6.QtGui import QColor

from saracura.data import Attribute
from saracura.reports.selection import weight_table
from saracura.runtime.messages import Message, tr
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
    title, order = Message("Variance explained"), 10

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.plot, self.bar = Plot(tr("Variance explained"), zoom=False), ApplyBar(session, tr("Components to keep"))
        column((self.plot, 1), self.bar, parent=self)
        self.bar.changed.connect(self._show_cut)

    @classmethod
    def suits(cls, result: Selection) -> bool:
        return result.search_result.projection is not None

    def display(self, result: Selection) -> None:
        assert result.search_result.projection
        self._names, self._shares = (
            result.search_result.projection.names,
            100 * result.search_result.projection.components.explained_variance_ratio,
        )
        self._totals, positions = self._shares.cumsum(), np.arange(len(self._shares))
        self.bar.offer(result, len(positions))
        each, together = (
            Key(tr("each"), QColor(theme.current().accent)),
            Key(tr("together"), theme.series_colour(1), "-"),
        )
        axis = Attribute.nominal(tr("Component"), map(str, positions + 1))
        self.plot.reset(axis, tr("Variance explained (%)"), [each, together])
        if len(positions):
            self.plot.bars(positions - 0.38, positions + 0.38, 0, self._shares, each.colour)
            self.plot.line(positions, self._totals, together.colour)
        self._cut = self.plot.rule(0, dragged=self._drag)
        self.plot.set_range((-0.6, len(positions) - 0.4), (0, 102))
        self.plot.describe = self._describe
        self._show_cut()

    def _drag(self, at: float) -> None:
        self.bar.count.setValue(round(at + 0.5))
        self._cut.setValue(self.bar.count.value() - 0.5)

    def _show_cut(self) -> None:
        count = self.bar.count.value()
        self._cut.setValue(count - 0.5)
        share = self._shares[:count].sum()
        self.plot.heading.setText(
            tr(
                "{count:,} component explains {share:.1f}% of the variance",
                "{count:,} components explain {share:.1f}% of the variance",
                count=count,
                share=share,
            )
        )

    def _describe(self, x: float, _: float) -> str:
        if not 0 <= (k := round(x)) < len(self._shares):
            return ""
        values = tr(
            "Component {number}: {share:.1f}%, and {total:.1f}% with those before it",
            number=k + 1,
            share=self._shares[k],
            total=self._totals[k],
        )
        return "\n".join([values, *self._names[k : k + 1]])


class WeightsPage(Page[Selection]):
    title, order = Message("Components"), 20

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.table = Table(tr("The weight of each attribute in each component"))
        column(self.table, parent=self)

    @classmethod
    def suits(cls, result: Selection) -> bool:
        return result.search_result.projection is not None

    def display(self, result: Selection) -> None:
        assert result.search_result.projection
        table = weight_table(result.search_result.projection)
        self.table.set_table(table, Look(dict.fromkeys(table.positions, 4)))
