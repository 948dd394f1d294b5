"""Where the errors lie: on two attributes for a nominal class, and predicted against actual for a numeric one."""

import numpy as np
from PySide6.QtGui import QColor

from saracura.data import Attribute
from saracura.evaluation.result import Evaluation
from saracura.evaluation.tables import most_telling
from saracura.runtime.arrays import Floats
from saracura_app import theme
from saracura_app.explorer.pages import Page
from saracura_app.plots.legend import Key, class_keys
from saracura_app.plots.plot import Plot
from saracura_app.plots.points import MOST_MARKERS, Points, placed, row_details
from saracura_app.session import Session
from saracura_app.widgets.basics import column, combo, label, row


class ErrorsPage(Page[Evaluation]):
    title, order = "Errors", 60

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.plot = Plot("Errors", heading=False)
        self.across, self.up = combo("X", chosen=self._draw), combo("Y", chosen=self._draw)
        self.plot.tools.insertLayout(0, row(label("X"), (self.across, 1), label("Y"), (self.up, 1)), 2)
        column(self.plot, parent=self)

    @classmethod
    def suits(cls, result: Evaluation) -> bool:
        return result.scored.summary["total"] > 0

    def display(self, result: Evaluation) -> None:
        self._result, rows = result, result.rows
        self._shown = [j for j, each in enumerate(rows.attributes) if not each.is_string]
        name = result.scored.attribute.name
        names = [f"Actual {name}", f"Predicted {name}", *(rows.attributes[j].name for j in self._shown)]
        telling = most_telling(result) if result.scored.attribute.is_nominal else []
        start = [self._shown.index(j) + 2 for j in sorted(telling[:2])] if len(telling) > 1 else (0, 1)
        for menu, index in zip((self.across, self.up), start, strict=True):
            menu.clear()
            menu.addItems(names)
            menu.setCurrentIndex(index)
        self._draw()

    def _axis(self, index: int, title: str, seed: int) -> tuple[Attribute, Floats]:
        result, target = self._result, self._result.scored.attribute
        if index < 2:
            attribute = Attribute(title, target.kind, target.labels)
            values = result.predictions.values if index else result.scored.actual
        else:
            j = self._shown[index - 2]
            attribute, values = result.rows.attributes[j], result.rows.cells(j, result.positions)
        return attribute, placed(attribute, values, seed)

    def _draw(self) -> None:
        result, scored = self._result, self._result.scored
        across, x = self._axis(self.across.currentIndex(), self.across.currentText(), 0)
        up, y = self._axis(self.up.currentIndex(), self.up.currentText(), 1)
        if scored.attribute.is_nominal and len(x) > MOST_MARKERS:
            # So many crosses would be one black patch. The errors keep their class's colour, and the rest go grey.
            keys, wrong = class_keys(scored.attribute), scored.wrong()
            right = Key("classified rightly", QColor(theme.current().border), "o")
            self.plot.reset(across, up, [right, *(key._replace(text=f"{key.text}, missed") for key in keys)])
            points = Points(self.plot, x, y, [right])
            Points(self.plot, x[wrong], y[wrong], keys, scored.actual[wrong], size=6)
        elif scored.attribute.is_nominal:
            keys, wrong = class_keys(scored.attribute), scored.wrong()
            cross = Key("misclassified", QColor(theme.current().text), "x")
            self.plot.reset(across, up, [*keys, cross])
            points = Points(self.plot, x, y, keys, scored.actual, size=10)
            # The arms of a cross stand out from behind its marker, whose class can then still be seen.
            Points(self.plot, x[wrong], y[wrong], [cross], size=20 if wrong.sum() < 100 else 14)
            Points(self.plot, x[wrong], y[wrong], keys, scored.actual[wrong], size=8)
        else:
            keys = [Key("predicted too low", theme.series_colour(0), "o"), Key("too high", theme.series_colour(1), "s")]
            self.plot.reset(across, up, keys)
            if {self.across.currentIndex(), self.up.currentIndex()} == {0, 1}:
                span = [np.nanmin(scored.actual), np.nanmax(scored.actual)]
                self.plot.line(span, span, theme.current().faint, 1, dashed=True)
            points = Points(self.plot, x, y, keys, (result.predictions.values > scored.actual).astype(np.int32))

        def describe(at_x: float, at_y: float) -> str:
            if (i := points.nearest(at_x, at_y)) is None:
                return ""
            predicted = scored.attribute.text(result.predictions.values[i]) or "nothing"
            return f"{row_details(result.rows, int(result.positions[i]))}\nPredicted: {predicted}"

        self.plot.describe = describe
