"""Box plots of one attribute, class by class."""

from collections.abc import Sequence

import numpy as np

from saracura.data.profiles import Box, boxes
from saracura.runtime.jobs import Job
from saracura_app import theme
from saracura_app.explorer.visualize.view import AttributeMenu, View, grouping
from saracura_app.plots.plot import Plot
from saracura_app.plots.points import Points
from saracura_app.plots.styling import Styling
from saracura_app.widgets.basics import column, label, row
from saracura_app.widgets.runner import Runner

MOST_BOXES = 60
HALF = 0.25


class BoxView(View):
    title = "Box plots"

    def __init__(self) -> None:
        super().__init__()
        self._runner = Runner(self, process=False)
        self.plot, self.attribute = Plot("Box plots", heading=False), AttributeMenu("Attribute", self._compute)
        self.plot.tools.insertLayout(0, row(label("Attribute"), (self.attribute.widget, 1)), 1)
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
        data, j = self._styling.data, self.attribute.chosen
        by, groups, keys = grouping(self._styling)

        def show(found: dict[int, Box]) -> None:
            is_cut = len(found) > MOST_BOXES
            self.boxes = found = dict(list(found.items())[:MOST_BOXES])
            self.plot.reset(by, data.attributes[j or 0], keys if by.name else ())
            self.plot.heading.setText(f"  Only the first {MOST_BOXES} labels" if is_cut else "")
            self.plot.set_range((-0.7, max(found, default=0) + 0.7))
            for k, box in found.items():
                self.plot.bars(k - HALF, k + HALF, box.first, box.third, theme.faded(keys[k].colour, 0.35))
                self.plot.line(*_outline(k, box), keys[k].colour, 1.5)
                self.plot.line([k - HALF, k + HALF], [box.median] * 2, keys[k].colour, 3)
                Points(self.plot, np.full(len(box.outliers), float(k)), box.outliers, [keys[k]], size=7)
            self.plot.describe = lambda x, _: (
                _describe(by.labels[round(x)], found[round(x)]) if round(x) in found else ""
            )

        self._runner.drop("boxes")
        self.plot.reset()
        self.plot.heading.setText("")
        if j is None:
            self.plot.say("Box plots need a numeric attribute.")
        else:
            self._runner.start(Job(boxes, data.column(j), groups), show, key="boxes")


def _outline(k: int, box: Box) -> tuple[list[float], list[float]]:
    left, right, gap = k - HALF, k + HALF, (np.nan, np.nan)
    points = [(left, box.first), (left, box.third), (right, box.third), (right, box.first), (left, box.first)]
    for start, end in ((box.first, box.low), (box.third, box.high)):
        points += [gap, (k, start), (k, end), gap, (k - HALF / 2, end), (k + HALF / 2, end)]
    return [x for x, _ in points], [y for _, y in points]


def _describe(name: str, box: Box) -> str:
    return (
        f"{name}: {box.count:,} values\nMedian {box.median:.6g}\nQuartiles {box.first:.6g} and {box.third:.6g}\n"
        f"Whiskers {box.low:.6g} and {box.high:.6g}"
    )
