"""ROC and precision-recall curves, with a threshold that can be moved."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtWidgets import QFormLayout, QMenu, QWidget

from saracura.compute.jobs import Job
from saracura.data.tabulate import tabulate
from saracura.evaluation.curves import Curve, ratio
from saracura.evaluation.headline import format_figure
from saracura.evaluation.result import Evaluation
from saracura.evaluation.tables import curves_of
from saracura.evaluation.thresholds import SELECTOR, format_mistake_costs, with_threshold
from saracura.runtime.arrays import Floats
from saracura.runtime.messages import Message, join_messages, tr
from saracura.runtime.numbers import fixed_numeral, rounded_numeral
from saracura_app import theme
from saracura_app.explorer.classify.label_menu import LabelMenu
from saracura_app.explorer.classify.names import short_names
from saracura_app.explorer.classify.tab import ClassifyTab
from saracura_app.explorer.pages import Entry, Page
from saracura_app.plots.legend import Key
from saracura_app.plots.plot import Plot
from saracura_app.plots.scatter.points import Marker
from saracura_app.widgets.basics import STRETCH, Scrolled, action, button, combo, label, panel, row, slider, tip
from saracura_app.widgets.forms.value_edit import number_edit
from saracura_app.widgets.tables.table import Table
from saracura_app.widgets.tables.table_model import Look, count_shading
from saracura_app.workspace.runner import Runner
from saracura_app.workspace.session import Session

STOPS = 1000
WAYS = {
    Message("Chosen inside the folds, for balanced accuracy"): "balanced accuracy",
    Message("Chosen inside the folds, for the F-measure"): "F-measure",
    Message("Chosen inside the folds, for the least cost"): "cost",
}


class CurvesPage(Page[Evaluation]):
    """With several results selected their curves are overlaid, and the threshold acts on the last."""

    title, order, shows_several = Message("Curves"), 50, True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._runner = Runner(self, process=False)
        self._curves: list[Curve] = []
        self._titles: list[str] = []
        self._point, self._at = 0, 0.0
        self.plot, self.matrix, self.outcome = Plot(tr("Curve")), Table(tr("At this threshold")), label(wrap=True)
        self.kind = combo(tr("Kind of curve"), [tr("ROC"), tr("Precision and recall")], self._draw)
        self.label = LabelMenu(self._compute)
        self.slider = slider(tr("Threshold"), 0, STOPS, STOPS // 2, self._slid)
        self.slider.setToolTip(tip(tr("A row is accepted as the class if its probability is at least this.")))
        self._threshold = label(role="heading")
        self.miss, self.alarm = number_edit(tr("Cost of a miss"), 1.0), number_edit(tr("Cost of a false alarm"), 1.0)
        form = QFormLayout()
        form.addRow(tr("Curve"), self.kind)
        form.addRow(tr("Class"), self.label)
        costs = [row(label(edit.accessibleName()), STRETCH, edit) for edit in (self.miss, self.alarm)]
        for edit in (self.miss, self.alarm):
            edit.changed.connect(lambda: self._show_point(self._point, self._at))
        self.cheapest = button(tr("Find the cheapest threshold"), self._find_cheapest)
        self.rates = label(wrap=True)
        self.apply = button(tr("Apply a threshold to the model"), help=tr("Test the scheme again with a threshold"))
        self.ways = QMenu(self.apply)
        self.ways.setToolTipsVisible(True)
        for text, measure in WAYS.items():
            action(self.ways, text, partial(self._apply_chosen, measure))
        self.ways.addSeparator()
        self._fixed = action(self.ways, tr("Fixed at this value"), self._apply_fixed)
        self._fixed.setToolTip(tip(tr("A value that you picked by looking at these test rows flatters their figures.")))
        self.apply.setMenu(self.ways)
        above = form, self._threshold, self.slider, self.rates, self.apply, self.matrix
        side = Scrolled(panel(*above, *costs, self.outcome, self.cheapest, STRETCH, gap=6))
        side.setFixedWidth(300)
        row((self.plot, 1), side, parent=self, gap=16)

    @classmethod
    def suits(cls, result: Evaluation) -> bool:
        return result.scored.has_classes

    def display_entries(self, entries: Sequence[Entry[Evaluation]]) -> None:
        self._entries, result = entries, entries[-1].result
        self.label.offer(result)
        self.apply.setVisible(result.positive is not None)
        # Its probabilities are stretched around a threshold already, so this value would mean another one.
        self._fixed.setVisible(result.scheme.name != SELECTOR)
        self._compute()

    def _show_costs(self) -> None:
        result, k = self._entries[-1].result, self.label.currentIndex()
        if result.costs is not None and result.positive is not None:
            self.miss.set_value(float(result.costs[k, 1 - k] - result.costs[k, k]))
            self.alarm.set_value(float(result.costs[1 - k, k] - result.costs[1 - k, 1 - k]))

    def _apply_chosen(self, measure: str) -> None:
        costs = format_mistake_costs(self.label.currentIndex(), self.miss.value, self.alarm.value)
        self._apply(measure=measure, cost_matrix=costs if measure == "cost" else "")

    def _apply_fixed(self) -> None:
        self._apply(fixed_threshold=min(self._at, 1))

    def _apply(self, **options: Any) -> None:
        tab: QWidget | None = self
        while tab is not None and not isinstance(tab, ClassifyTab):
            tab = tab.parentWidget()
        if tab is not None:
            result = self._entries[-1].result
            tab.rerun_with(result, with_threshold(result, self.label.currentIndex(), **options))

    def _compute(self) -> None:
        def done(curves: dict[int, Curve]) -> None:
            self._curves = list(curves.values())
            self._titles = [join_messages(short_names(entries[i].result), ", ") for i in curves]
            self._draw()

        entries, self._curves, self._titles = self._entries, [], []
        self.plot.reset()
        self._show_costs()
        job = Job(curves_of, [entry.result.scored for entry in entries], self.label.currentText())
        self._runner.start(job, done, key="curves")

    def _draw(self) -> None:
        is_roc, name = self.kind.currentIndex() == 0, self.label.currentText()
        keys = [
            Key(
                tr(
                    "Area {area}: {title}",
                    area=fixed_numeral(curve.roc_area if is_roc else curve.prc_area, 3),
                    title=title,
                ),
                theme.series_colour(k),
                "-",
            )
            for k, (curve, title) in enumerate(zip(self._curves, self._titles, strict=True))
        ]
        across, up = (
            (tr("False positive rate"), tr("True positive rate")) if is_roc else (tr("Recall"), tr("Precision"))
        )
        # An export has no heading, so the axis names the class.
        self.plot.reset(across, tr("{measure} for {name}", measure=up, name=name), keys)
        self.plot.heading.setText(tr("{measure} for {name}", measure=self.kind.currentText(), name=name))
        self.plot.set_range((0, 1), (0, 1))
        if is_roc:
            self.plot.line([0, 1], [0, 1], theme.current().faint, 1, dashed=True)
        for curve, key in zip(self._curves, keys, strict=True):
            self._outline = curve.outline()
            self._x, self._y = (curve.false_positive_rate, curve.recall) if is_roc else (curve.recall, curve.precision)
            self.plot.line(self._x[self._outline], self._y[self._outline], key.colour)
        if self._curves:
            self._marker = Marker(self.plot)
            self.plot.describe = self._describe
            self._slid()

    def _describe(self, x: float, y: float) -> str:
        distances: Floats = np.nan_to_num(np.hypot(self._x[self._outline] - x, self._y[self._outline] - y), nan=1)
        point = self._outline[distances.argmin()]
        threshold = min(self._curves[-1].thresholds[point], 1)
        return (
            tr("Threshold {threshold:.3f}: {x:.3f}; {y:.3f}", threshold=threshold, x=self._x[point], y=self._y[point])
            if distances.min() < 0.04
            else ""
        )

    def _slid(self) -> None:
        if self._curves:
            threshold = self.slider.value() / STOPS
            self._show_point(self._curves[-1].point_at(threshold), threshold)

    def _find_cheapest(self) -> None:
        if self._curves:
            point = int(self._curves[-1].costs(self.miss.value, self.alarm.value).argmin())
            threshold = float(self._curves[-1].thresholds[point])
            self.slider.setValue(int(min(threshold, 1) * STOPS))
            self._show_point(point, threshold)

    def _show_point(self, point: int, threshold: float) -> None:
        if not self._curves:
            return
        self._point, self._at, name = point, threshold, self.label.currentText()
        matrix = self._curves[-1].matrix(point)
        shade = count_shading(matrix)
        self._threshold.setText(
            tr("Threshold: {threshold}", threshold=rounded_numeral(threshold, 4))
            if threshold <= 1
            else tr("Threshold: above 1")
        )
        self._marker.move_to(self._x[point], self._y[point])
        table = tabulate(
            {tr("Actual"): [name, tr("the rest")], tr("Accepted"): matrix[:, 0], tr("Rejected"): matrix[:, 1]}
        )
        self.matrix.set_table(
            table, Look(decorate=lambda i, j, role: shade(i, j - 1, role) if j else None, centred=True)
        )
        self.matrix.fit_height()
        sensitivity, specificity = (
            format_figure("sensitivity", float(each)) for each in ratio(matrix.diagonal(), matrix.sum(axis=1))
        )
        self.rates.setText(
            tr("Sensitivity {sensitivity}, specificity {specificity}", sensitivity=sensitivity, specificity=specificity)
        )
        cost = matrix[0, 1] * self.miss.value + matrix[1, 0] * self.alarm.value
        self.outcome.setText(
            tr(
                "Total cost {cost}, accuracy {accuracy:.1%}",
                cost=rounded_numeral(cost, 2),
                accuracy=matrix.trace() / matrix.sum(),
            )
        )
