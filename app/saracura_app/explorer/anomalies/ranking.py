"""The rows by score, under a histogram and a scatter plot that follow the threshold."""

from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from PySide6.QtGui import QColor

from saracura.compute.jobs import Job
from saracura.data import Attribute
from saracura.data.tabulate import distinct_names
from saracura.evaluation.curves import Curve
from saracura.reports.anomalies import REASON, SCORE, metrics_against_class, reason_text
from saracura.runtime.messages import Message, tr, translate
from saracura.tasks.anomalies import Anomalies
from saracura_app import theme
from saracura_app.explorer.anomalies.threshold import ThresholdBar
from saracura_app.explorer.pages import Page
from saracura_app.plots.legend import Key
from saracura_app.plots.scatter.row_scatter import RowScatter
from saracura_app.plots.scores import ScorePlot
from saracura_app.widgets.basics import ElidedLabel, column, combo, label, panel, row, splitter
from saracura_app.widgets.tables.rows import RowsTable
from saracura_app.widgets.tables.table import FEW
from saracura_app.widgets.tables.table_model import Look, Role
from saracura_app.workspace.runner import Runner
from saracura_app.workspace.session import Session


class RankingPage(Page[Anomalies]):
    title, order = Message("Outliers"), 0

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.runner = Runner(self, process=False)
        self.threshold, self.table = ThresholdBar(session), RowsTable(tr("Outliers"))
        self.histogram, self.scatter = ScorePlot(), RowScatter(tr("Outliers"), size=7)
        self.truth, self.metrics = (
            combo(tr("Class of the true outliers"), chosen=self._check),
            ElidedLabel(role="heading"),
        )
        self._known = panel(row(label(tr("If the true outliers are")), self.truth, (self.metrics, 1)))
        self._thresholds: WeakKeyDictionary[Anomalies, float] = WeakKeyDictionary()
        self._curve: Curve | None = None
        pictures = splitter(self.histogram, self.scatter, sizes=(340, 520))
        halves = splitter(pictures, self.table, sizes=(290, 200), vertical=True)
        column(self.threshold, self._known, (halves, 1), parent=self, gap=6)
        self.threshold.changed.connect(self._follow)
        self.histogram.dragged.connect(lambda at: self.threshold.set_value(float(f"{at:.3g}")))
        self.table.clicked.connect(lambda place, _: self.scatter.point_at(int(self.result.order[place])))

    def display(self, result: Anomalies) -> None:
        self.result, data = result, result.data
        usual = Key(tr("Other rows"), theme.series_colour(0), "o")
        self._odd = Key(tr("Outlier"), QColor(theme.current().error), "d")
        self.histogram.show_scores(result, usual.colour, self._odd.colour)
        self.scatter.show_rows(data, result.model.space, [usual], np.zeros(len(data), np.int32), [self._odd, usual])
        self._curve = None
        self.threshold.show_result(result, self._thresholds.get(result, result.scheme.threshold))
        self._list()
        self.runner.drop("curve")
        self._known.setVisible(result.rarest is not None)
        if result.rarest is not None:
            self.truth.clear()
            self.truth.addItems(data.class_attribute.labels)
            self.truth.setCurrentIndex(result.rarest)
            self._check()

    def _follow(self) -> None:
        result, threshold = self.result, self.threshold.value
        self._thresholds[result], self.count = threshold, result.count_above(threshold)
        self.histogram.show_threshold(threshold)
        self.histogram.heading.setText(
            tr(
                "{count:,} outlier ({share:.1%})",
                "{count:,} outliers ({share:.1%})",
                count=self.count,
                share=self.count / len(result.data),
            )
        )
        self.scatter.highlight(result.order[: self.count], self._odd)
        self.table.view.viewport().update()
        metrics = metrics_against_class(self._curve, threshold) if self._curve else []
        self.metrics.setText("     ".join(f"{translate(name)} {translate(value)}" for value, name in metrics))

    def _check(self) -> None:
        def done(curve: Curve) -> None:
            self._curve = curve
            self._follow()

        job = Job(self.result.curve, self.truth.currentIndex())
        if len(self.result.data) <= FEW:
            done(job.run())
        else:
            self.runner.start(job, done, key="curve")

    def _list(self) -> None:
        def decorate(place: int, j: int, role: int) -> Any:
            if role != Role.BackgroundRole or place >= self.count:
                return None
            odd = [score, *(result.data.attributes[each].name for each in result.culprits(result.order[place]))]
            is_odd = self.table.model.table.attributes[j].name in odd
            return theme.faded(theme.current().error, 0.18) if is_odd else None

        result, order = self.result, self.result.order
        *_, score, reason = distinct_names([*result.data.positions, SCORE, REASON])
        # The column of reasons holds only the worst attribute, to sort by. Its words are made as they are shown.
        extra = [(Attribute(score), result.scores[order]), (Attribute(reason), result.reasons[order, 0])]
        look = Look({score: 3}, {reason: lambda place: reason_text(result, int(order[place]))}, decorate)
        self.table.show_rows(result.data, order, tr("Oddest first"), extra, look)
