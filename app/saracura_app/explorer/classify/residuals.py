"""A numeric class's errors against the predictions, and against a normal distribution."""

import numpy as np

from saracura.compute.jobs import Job
from saracura.data import Attribute, Kind
from saracura.evaluation.residuals import Residuals, find_residuals
from saracura.evaluation.result import Evaluation
from saracura.runtime.arrays import Floats, Ints
from saracura.runtime.messages import Message, format_number, tr
from saracura_app import theme
from saracura_app.explorer.pages import Page
from saracura_app.plots.legend import Key
from saracura_app.plots.plot import Plot
from saracura_app.plots.scatter.points import Points, row_details
from saracura_app.widgets.basics import column, label, row
from saracura_app.widgets.tables.table import FEW
from saracura_app.workspace.runner import Runner
from saracura_app.workspace.session import Session

ADVICE = Message(
    "A residual is a test row's actual value minus its prediction. In the first plot, a bend means that the model "
    "misses a pattern, and a funnel that its errors grow with the prediction. In the second, normal errors follow "
    "the line."
)


class ResidualsPage(Page[Evaluation]):
    title, order = Message("Residuals"), 55

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._runner = Runner(self, process=False)
        self.plot, self.normal_plot = Plot(tr("Residuals")), Plot(tr("Normal Q-Q"))
        column((row((self.plot, 1), (self.normal_plot, 1)), 1), label(ADVICE, "muted", wrap=True), parent=self)

    @classmethod
    def suits(cls, result: Evaluation) -> bool:
        return result.scored.attribute.is_numeric and result.scored.summary["total"] > 0

    def display(self, result: Evaluation) -> None:
        self._result = result
        self._runner.drop("residuals")
        if len(result.positions) <= FEW:
            self._draw(find_residuals(result))
        else:
            self.plot.reset()
            self.normal_plot.reset()
            self._runner.start(Job(find_residuals, result), self._draw, key="residuals")

    def _draw(self, found: Residuals) -> None:
        target, trend = self._result.scored.attribute, theme.series_colour(1)
        up = tr("Residual, in days") if target.kind is Kind.DATE else tr("Residual")
        keys = [Key(tr("mean residual"), trend, "s")] if found.trend.shape[1] > 1 else []
        self.plot.reset(Attribute(tr("Predicted {name}", name=target.name), target.kind), up, keys)
        self.normal_plot.reset(tr("Normal quantile"), up)
        if not len(found.residuals):
            self.plot.say(tr("No row has a prediction."))
            return
        self.plot.rule(0, vertical=False)
        self._scatter(self.plot, found.predicted, found.residuals, found.positions)
        if keys:
            self.plot.line(found.trend[0], found.trend[1], trend)
        (intercept, slope), ends = found.line, np.array([found.quantiles[0], found.quantiles[-1]])
        self.normal_plot.line(ends, intercept + slope * ends, theme.current().faint, 1, dashed=True)
        self._scatter(self.normal_plot, found.quantiles, found.residuals[found.ranked], found.positions[found.ranked])

    def _scatter(self, plot: Plot, x: Floats, residuals: Floats, positions: Ints) -> None:
        points, rows = Points(plot, x, residuals, [Key("", theme.series_colour(0), "o")], size=7), self._result.rows

        def describe(at_x: float, at_y: float) -> str:
            if (i := points.nearest(at_x, at_y)) is None:
                return ""
            residual = tr("Residual: {residual}", residual=format_number(residuals[i], ".6g"))
            return f"{row_details(rows, int(positions[i]))}\n{residual}"

        plot.describe = describe
