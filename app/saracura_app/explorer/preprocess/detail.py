"""One attribute's statistics and histogram."""

from typing import Any

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QWidget

from saracura.compute.jobs import Job
from saracura.data import Dataset
from saracura.data.tabulate import tabulate
from saracura.reports.data import share, statistics
from saracura.runtime.messages import Message, format_number, tr
from saracura.stats.histogram import Histogram, histogram
from saracura.stats.summary import Summary, summarize
from saracura_app import theme
from saracura_app.plots.histogram import HistogramPlot
from saracura_app.widgets.basics import STRETCH, ElidedLabel, column, label, panel, row, splitter, tip
from saracura_app.widgets.tables.table import FEW, Table
from saracura_app.widgets.tables.table_model import Look
from saracura_app.workspace.runner import Runner

FACTS = {
    Message("Type"): Message("Schemes learn from numeric, nominal and date attributes. Strings only name the rows."),
    Message("Missing"): Message("Rows with no value"),
    Message("Distinct"): Message("Different values"),
    Message("Unique"): Message("Values that only one row has"),
}


class Detail(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._runner = Runner(self, process=False)
        self.name = ElidedLabel(role="subtitle")
        self.facts = {caption: ElidedLabel() for caption in FACTS}
        self.table, self.plot = Table(tr("Statistics")), HistogramPlot()
        grid = QGridLayout()
        grid.setHorizontalSpacing(14)
        grid.setColumnStretch(1, 1)
        for i, (caption, value) in enumerate(self.facts.items()):
            name = label(caption, "muted")
            name.setToolTip(tip(FACTS[caption]))
            grid.addWidget(name, i, 0)
            grid.addWidget(value, i, 1)
        facts = panel(self.name, grid, STRETCH, role="tile", margin=12)
        halves = splitter(panel(row((facts, 5), (self.table, 6), gap=12)), self.plot, sizes=(164, 330), vertical=True)
        halves.setStretchFactor(1, 1)
        column(halves, parent=self)

    def show_attribute(self, data: Dataset, j: int | None) -> None:
        self._runner.drop("look")
        self.setVisible(j is not None)
        if j is None:
            return
        job = Job(_look, data, j)
        if len(data) <= FEW:
            self._show(data, *job.run())
        else:
            self._runner.start(job, lambda found: self._show(data, *found), key="look")

    def _show(self, data: Dataset, summary: Summary, bars: Histogram) -> None:
        attribute = summary.attribute
        self.name.setText(attribute.name)
        counts = (
            share(summary.missing, len(data)),
            format_number(summary.distinct, ","),
            share(summary.unique, len(data)),
        )
        for value, text in zip(self.facts.values(), (attribute.kind.heading, *counts), strict=True):
            value.setText(text)
        if summary.counts is None:
            values = statistics(summary)
            self.table.heading.setText(tr("Statistics"))
            self.table.set_table(tabulate({tr("Statistic"): list(values), tr("Value"): list(values.values())}))
        else:
            self.table.heading.setText(tr("Labels") if attribute.is_nominal else tr("Most common texts"))
            self.table.set_table(_counts(summary, data.is_weighted), _swatches(data, summary))
        self.plot.show_histogram(bars, data)


def _look(data: Dataset, j: int) -> tuple[Summary, Histogram]:
    return summarize(data, j), histogram(data, j)


def _counts(summary: Summary, weighted: bool) -> Dataset:
    columns: dict[str, Any] = {tr("No."): np.arange(1, len(summary.labels) + 1)}
    columns |= {tr("Label"): np.array(summary.labels, object), tr("Count"): summary.counts}
    if weighted and summary.weights is not None:
        columns[tr("Weight")] = summary.weights.round(3)
    return tabulate(columns)


def _swatches(data: Dataset, summary: Summary) -> Look:
    """A function that gives each of the class's labels its colour in the table."""
    if data.class_index is None or summary.attribute != data.class_attribute or not summary.attribute.is_nominal:
        return Look()
    colours = theme.class_colours(summary.attribute)
    return Look(decorate=lambda i, j, role: colours[i] if (j, role) == (1, Qt.ItemDataRole.DecorationRole) else None)
