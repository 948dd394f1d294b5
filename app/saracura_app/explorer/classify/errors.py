"""Where the errors lie: on two attributes for a nominal class, and predicted against actual for a numeric one."""

import numpy as np
from PySide6.QtGui import QColor

from saracura.compute.jobs import Job
from saracura.data import Attribute
from saracura.evaluation.result import Evaluation
from saracura.evaluation.tables import rank_by_correlation_ratio
from saracura.runtime.arrays import Floats
from saracura.runtime.messages import Message, tr
from saracura_app import theme
from saracura_app.explorer.pages import Page
from saracura_app.plots.legend import Key, class_keys
from saracura_app.plots.plot import Plot
from saracura_app.plots.scatter.points import MAX_MARKERS, Points, row_details, to_coordinates
from saracura_app.widgets.basics import column, combo, label, row
from saracura_app.widgets.tables.table import FEW
from saracura_app.workspace.runner import Runner
from saracura_app.workspace.session import Session

ACTUAL, PREDICTED = -2, -1


class ErrorsPage(Page[Evaluation]):
    title, order = Message("Errors"), 60

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._runner = Runner(self, process=False)
        self.plot = Plot(tr("Errors"), heading=False)
        self.across, self.up = combo("X", chosen=self._draw), combo("Y", chosen=self._draw)
        self.plot.tools.insertLayout(0, row(label("X"), (self.across, 1), label("Y"), (self.up, 1)), 2)
        column(self.plot, parent=self)

    @classmethod
    def suits(cls, result: Evaluation) -> bool:
        return result.scored.summary["total"] > 0

    def display(self, result: Evaluation) -> None:
        self._result, rows = result, result.rows
        self._sources = [ACTUAL, PREDICTED, *(j for j, each in enumerate(rows.attributes) if not each.is_string)]
        name = result.scored.attribute.name
        names = [
            tr("Actual {name}", name=name),
            tr("Predicted {name}", name=name),
            *(rows.attributes[j].name for j in self._sources[2:]),
        ]
        telling = rank_by_correlation_ratio(result) if result.scored.attribute.is_nominal else []
        start = map(self._sources.index, sorted(telling[:2]) if len(telling) > 1 else (ACTUAL, PREDICTED))
        for menu, index in zip((self.across, self.up), start, strict=True):
            menu.clear()
            menu.addItems(names)
            menu.setCurrentIndex(index)
        self._draw()

    def _draw(self) -> None:
        result, menus = self._result, (self.across, self.up)
        job = Job(_axes, result, [(menu.currentText(), self._sources[menu.currentIndex()]) for menu in menus])
        self._runner.drop("axes")
        if len(result.positions) <= FEW:
            self._plot(job.run())
        else:
            self.plot.reset()
            self._runner.start(job, self._plot, key="axes")

    def _plot(self, axes: list[tuple[Attribute, Floats]]) -> None:
        result, scored = self._result, self._result.scored
        (across, x), (up, y) = axes
        if scored.attribute.is_nominal and len(x) > MAX_MARKERS:
            # So many crosses would be one black patch. The errors keep their class's colour, and the rest go grey.
            keys, wrong = class_keys(scored.attribute), scored.wrong()
            right = Key(tr("classified rightly"), QColor(theme.current().border), "o")
            self.plot.reset(
                across, up, [right, *(key._replace(text=tr("{label}, missed", label=key.text)) for key in keys)]
            )
            points = Points(self.plot, x, y, [right])
            Points(self.plot, x[wrong], y[wrong], keys, scored.actual[wrong], size=6)
        elif scored.attribute.is_nominal:
            keys, wrong = class_keys(scored.attribute), scored.wrong()
            cross = Key(tr("misclassified"), QColor(theme.current().text), "x")
            self.plot.reset(across, up, [*keys, cross])
            points = Points(self.plot, x, y, keys, scored.actual, size=10)
            # The arms of a cross stand out from behind its marker, whose class can then still be seen.
            Points(self.plot, x[wrong], y[wrong], [cross], size=20 if wrong.sum() < 100 else 14)
            Points(self.plot, x[wrong], y[wrong], keys, scored.actual[wrong], size=8)
        else:
            keys = [
                Key(tr("predicted too low"), theme.series_colour(0), "o"),
                Key(tr("too high"), theme.series_colour(1), "s"),
            ]
            self.plot.reset(across, up, keys)
            if {self.across.currentIndex(), self.up.currentIndex()} == {0, 1}:
                span = [np.nanmin(scored.actual), np.nanmax(scored.actual)]
                self.plot.line(span, span, theme.current().faint, 1, dashed=True)
            points = Points(self.plot, x, y, keys, (result.predictions.values > scored.actual).astype(np.int32))

        def describe(at_x: float, at_y: float) -> str:
            if (i := points.nearest(at_x, at_y)) is None:
                return ""
            predicted = scored.attribute.caption(result.predictions.values[i]) or tr("nothing")
            return f"{row_details(result.rows, int(result.positions[i]))}\n" + tr(
                "Predicted: {predicted}", predicted=predicted
            )

        self.plot.describe = describe


def _axes(result: Evaluation, wanted: list[tuple[str, int]]) -> list[tuple[Attribute, Floats]]:
    """Each row's coordinate on each axis, which is given by its title and an attribute's position, ACTUAL or
    PREDICTED.
    """
    axes, target = [], result.scored.attribute
    for seed, (title, j) in enumerate(wanted):
        if j in (ACTUAL, PREDICTED):
            attribute = Attribute(title, target.kind, target.labels)
            values = result.scored.actual if j == ACTUAL else result.predictions.values
        else:
            attribute, values = result.rows.attributes[j], result.rows.cells(j, result.positions)
        axes.append((attribute, to_coordinates(attribute, values, seed)))
    return axes
