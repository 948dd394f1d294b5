"""The attributes as a ranked bar chart, and as a table."""

import numpy as np
from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QApplication, QScrollBar

from saracura.reports.selection import FOLD_DECIMALS, attribute_table, chart_values, measure, reported_attributes
from saracura.runtime.messages import Message, tr
from saracura.runtime.numbers import rounded_numeral
from saracura.tasks.selection import Selection
from saracura_app import theme
from saracura_app.explorer.pages import Page
from saracura_app.explorer.select.apply_bar import ApplyBar
from saracura_app.plots.bars import draw_bars
from saracura_app.plots.legend import Key
from saracura_app.plots.plot import Plot
from saracura_app.widgets.basics import column, row
from saracura_app.widgets.tables.table import Table
from saracura_app.widgets.tables.table_model import Look
from saracura_app.workspace.session import Session

MAX_BARS = 20


class RankingPage(Page[Selection]):
    title, order = Message("Chart"), 10

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.plot, self.scroller = Plot(tr("Attributes"), zoom=False), QScrollBar()
        self.scroller.setAccessibleName(tr("Attributes on show"))
        self.scroller.setPageStep(MAX_BARS)
        self.bar = ApplyBar(session, tr("Keep the best"))
        column((row((self.plot, 1), self.scroller, gap=2), 1), self.bar, parent=self)
        self.scroller.valueChanged.connect(self._draw)
        self.bar.changed.connect(self._draw)
        self.plot.canvas.viewport().installEventFilter(self)

    @classmethod
    def suits(cls, result: Selection) -> bool:
        return result.search_result.projection is None

    def display(self, result: Selection) -> None:
        self._result, self._positions = result, reported_attributes(result)
        self._measure, self._values = chart_values(result)
        self.bar.offer(result, len(result.search_result.ranking))
        self.scroller.setMaximum(max(0, len(self._positions) - MAX_BARS))
        self.scroller.setVisible(self.scroller.maximum() > 0)
        self.scroller.setValue(0)
        self._draw()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        return event.type() == QEvent.Type.Wheel and QApplication.sendEvent(self.scroller, event)

    def _draw(self) -> None:
        result, choice, count = self._result, self._result.search_result, self.bar.count.value()
        shown = slice(self.scroller.value(), self.scroller.value() + MAX_BARS)
        positions, values = self._positions[shown], self._values
        kept = np.isin(positions, choice.ranking[:count] if result.is_ranked else choice.selected)
        selected = tr("selected on all the rows") if result.fold_statistics else tr("selected")
        keys = [Key(selected, QColor(theme.current().accent)), Key(tr("left out"), QColor(theme.current().faint))]
        colours, span = [key.colour for key in keys], (values.min(initial=0), values.max(initial=0))
        names, keys = result.names(positions), keys[: 1 + (count < len(values) or not kept.all())]
        draw_bars(self.plot, self._measure, names, values[shown], colours, (~kept).astype(int), keys, span)
        self.plot.heading.setText(self._heading(count, shown.start, len(positions)))

    def _heading(self, count: int, first: int, shown: int) -> str:
        merit = self._result.search_result.merit
        text = tr(
            "{part:,} of {count:,} attribute selected",
            "{part:,} of {count:,} attributes selected",
            count=len(self._result.data.inputs),
            part=count,
        )
        if merit == merit:
            text = tr("{selected}, with a merit of {merit}", selected=text, merit=rounded_numeral(merit, 3))
        if shown < len(self._positions):
            text = tr("{selected} (showing {first:,} to {last:,})", selected=text, first=first + 1, last=first + shown)
        return text


class TablePage(Page[Selection]):
    title, order = Message("Table"), 20

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.table = Table(tr("Attributes"))
        column(self.table, parent=self)

    @classmethod
    def suits(cls, result: Selection) -> bool:
        return result.search_result.projection is None

    def display(self, result: Selection) -> None:
        self.table.set_table(attribute_table(result), Look({measure(result): 4, **FOLD_DECIMALS}))
