"""Box plots of one attribute, class by class."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from saracura.boundary.plane import span
from saracura.compute.jobs import Job
from saracura.data import Attribute
from saracura.runtime.messages import Message, tr
from saracura.stats.profiles import Box, boxes
from saracura_app import theme
from saracura_app.explorer.visualize.view import AttributeMenu, PlotView, grouping
from saracura_app.plots.plot import Plot
from saracura_app.plots.scatter.points import Points
from saracura_app.plots.scatter.styling import Styling
from saracura_app.widgets.basics import column, label, row
from saracura_app.workspace.runner import Runner

MAX_BOXES = 60
HALF = 0.25


class BoxView(PlotView):
    title = Message("Box plots")

    def __init__(self) -> None:
        super().__init__()
        self._runner = Runner(self, process=False)
        self.plot, self.attribute = Plot(tr("Box plots"), heading=False), AttributeMenu(tr("Attribute"), self._compute)
        self.plot.tools.insertLayout(0, row(label(tr("Attribute")), (self.attribute.widget, 1)), 1)
        self.plot.tools.setStretchFactor(self.plot.heading, 3)
        self.boxes: dict[int, Box] = {}
        column(self.plot, parent=self)

    def draw(self, styling: Styling, shown: Sequence[int]) -> None:
        self._styling = styling
        self.attribute.offer(
            styling.data, [j for j, each in enumerate(styling.data.attributes) if each.is_numeric], None
        )
        self._compute()

    def _compute(self) -> None:
        self._runner.drop("boxes")
        self.plot.reset()
        self.plot.heading.setText("")
        if (j := self.attribute.chosen) is None:
            self.plot.say(tr("Box plots need a numeric attribute."))
        else:
            job = Job(boxes, self._styling.data.column(j), grouping(self._styling)[1])
            self._runner.start(job, partial(self._show, self._styling.data.attributes[j]), key="boxes")

    def _show(self, attribute: Attribute, found: dict[int, Box]) -> None:
        by, _, keys = grouping(self._styling)
        self.boxes = shown = dict(list(found.items())[:MAX_BOXES])
        self.plot.reset(by, attribute, keys if by.name else ())
        self.plot.heading.setText(
            "  " + tr("Only the first {limit} labels", limit=MAX_BOXES) if len(found) > MAX_BOXES else ""
        )
        if not shown:
            self.plot.say(tr("No known values"))
            return
        outliers = np.concatenate([box.outliers for box in shown.values()])
        kinds = np.repeat(list(shown), [len(box.outliers) for box in shown.values()])
        ends = np.append(outliers, [(box.low, box.high) for box in shown.values()])
        self.plot.set_range((-0.7, max(shown) + 0.7), span(ends, 0.03))
        for k, box in shown.items():
            self.plot.bars(k - HALF, k + HALF, box.first, box.third, theme.faded(keys[k].colour, 0.35))
            self.plot.line(*_outline(k, box), keys[k].colour, 1.5)
            self.plot.line([k - HALF, k + HALF], [box.median] * 2, keys[k].colour, 3)
        Points(self.plot, kinds.astype(float), outliers, keys, kinds, size=7)
        self.plot.describe = lambda x, _: _describe(by.labels[round(x)], shown[round(x)]) if round(x) in shown else ""


def _outline(k: int, box: Box) -> tuple[list[float], list[float]]:
    left, right, gap = k - HALF, k + HALF, (np.nan, np.nan)
    points = [(left, box.first), (left, box.third), (right, box.third), (right, box.first), (left, box.first)]
    for start, end in ((box.first, box.low), (box.third, box.high)):
        points += [gap, (k, start), (k, end), gap, (k - HALF / 2, end), (k + HALF / 2, end)]
    return [x for x, _ in points], [y for _, y in points]


def _describe(name: str, box: Box) -> str:
    return tr(
        "{name}: {count:,} value\nMedian {median:.6g}\nQuartiles {first:.6g} and {third:.6g}\nWhiskers "
        "{low:.6g} and {high:.6g}",
        "{name}: {count:,} values\nMedian {median:.6g}\nQuartiles {first:.6g} and {third:.6g}\nWhiskers "
        "{low:.6g} and {high:.6g}",
        count=box.count,
        name=name,
        median=box.median,
        first=box.first,
        third=box.third,
        low=box.low,
        high=box.high,
    )
