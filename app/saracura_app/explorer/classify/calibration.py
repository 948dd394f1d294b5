"""Whether the probabilities mean what they say."""

import numpy as np

from saracura.compute.jobs import Job
from saracura.evaluation.calibration import Calibration, calibrate
from saracura.evaluation.result import Evaluation
from saracura.runtime.messages import Message, tr
from saracura.runtime.numbers import rounded_numeral
from saracura_app import theme
from saracura_app.explorer.classify.label_menu import LabelMenu
from saracura_app.explorer.pages import Page
from saracura_app.plots.legend import Key
from saracura_app.plots.plot import Plot
from saracura_app.plots.scatter.points import Points
from saracura_app.widgets.basics import column, label
from saracura_app.workspace.runner import Runner
from saracura_app.workspace.session import Session


class CalibrationPage(Page[Evaluation]):
    title, order = Message("Calibration"), 52

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._runner = Runner(self, process=False)
        self.plot, self.label = Plot(tr("Calibration")), LabelMenu(self._compute)
        self.plot.tools.insertWidget(1, self.label)
        self.about = label(role="muted", wrap=True)
        column((self.plot, 1), self.about, parent=self)

    @classmethod
    def suits(cls, result: Evaluation) -> bool:
        return result.scored.has_classes

    def display(self, result: Evaluation) -> None:
        self._result = result
        self.label.offer(result)
        self._compute()

    def _compute(self) -> None:
        self.plot.reset()
        self._runner.start(Job(calibrate, self._result, self.label.currentIndex()), self._draw, key="calibration")

    def _draw(self, found: Calibration) -> None:
        name, colour = self.label.currentText(), theme.series_colour(0)
        self.plot.reset(tr("Predicted probability of {name}", name=name), tr("Share that are {name}", name=name))
        # A rare label's points all lie near 0.
        top = min(1.0, 1.1 * float(np.nanmax([0.05, *found.predicted, *found.observed, *found.high])))
        self.plot.set_range((0, top), (0, top))
        self.plot.line([0, 1], [0, 1], theme.current().faint, 1, dashed=True)
        gaps = np.full(len(found.sizes), np.nan)
        self.plot.line(found.predicted.repeat(3), np.column_stack((found.low, found.high, gaps)).ravel(), colour, 1)
        self.plot.line(found.predicted, found.observed, colour)
        points = Points(self.plot, found.predicted, found.observed, [Key(name, colour, "o")])

        def describe(x: float, y: float) -> str:
            if (i := points.nearest(x, y)) is None:
                return ""
            return tr(
                "Predicted {predicted:.1%}, observed {observed:.1%}. Rows: {rows}",
                predicted=found.predicted[i],
                observed=found.observed[i],
                rows=rounded_numeral(found.sizes[i], 1),
            )

        self.plot.describe = describe
        self.about.setText(
            tr(
                "Each point is a bin of test rows, and its bar a 95% interval. Points below the diagonal had too high "
                "a probability, and those above too low. Brier score: {score:.3f}, where 0 is perfect.",
                score=found.brier_score,
            )
        )
