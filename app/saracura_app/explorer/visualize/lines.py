"""Rows as lines across their attributes, for series such as a gene's expression over time."""

from collections.abc import Sequence

import numpy as np

from saracura.compute.jobs import Job
from saracura.data import Attribute, Kind
from saracura.runtime.messages import Message, tr
from saracura.stats.profiles import Profiles, profiles
from saracura_app import theme
from saracura_app.explorer.visualize.view import PlotView, grouping
from saracura_app.plots.plot import Plot
from saracura_app.plots.scatter.points import row_details
from saracura_app.plots.scatter.styling import Styling
from saracura_app.widgets.basics import check_box, column, row
from saracura_app.workspace.runner import Runner

MAX_SEGMENTS, MAX_BOLD_SEGMENTS = 15_000, 300
MAX_ATTRIBUTES = 1000
MAX_GROUPS = 60


class LineView(PlotView):
    title, controls = Message("Lines"), ("attributes",)

    def __init__(self) -> None:
        super().__init__()
        self._runner = Runner(self, process=False)
        self.plot = Plot(tr("Lines"))
        self.with_rows = check_box(tr("Rows as well as means"), True, self._compute)
        self.scaled = check_box(tr("Scale each attribute from 0 to 1"), False, self._compute)
        self.plot.tools.insertLayout(1, row(self.with_rows, self.scaled, gap=14))
        self.profiles: Profiles | None = None
        column(self.plot, parent=self)

    def draw(self, styling: Styling, shown: Sequence[int]) -> None:
        self._styling = styling
        self._numeric = [j for j in shown if styling.data.attributes[j].kind is Kind.NUMERIC and j != styling.colour]
        self._compute()

    def _compute(self) -> None:
        self._runner.drop("lines")
        self.plot.reset()
        data, series = self._styling.data, self._numeric[:MAX_ATTRIBUTES]
        if len(series) < 2:
            self.plot.heading.setText(tr("Lines"))
            self.plot.say(tr("Lines need at least two numeric attributes."))
            return
        by, groups, _ = grouping(self._styling)
        max_rows = min(MAX_SEGMENTS // len(series), 1000) * self.with_rows.isChecked()
        job = Job(profiles, data, series, groups, len(by.labels), max_rows, self.scaled.isChecked())
        self._runner.start(job, self._show, key="lines")

    def _show(self, found: Profiles) -> None:
        self.profiles, data, count = found, self._styling.data, found.means.shape[1]
        by, groups, keys = grouping(self._styling)
        keys = [key._replace(symbol="-") for key in keys[:MAX_GROUPS]]
        across = Attribute.nominal(tr("Attribute"), (data.attributes[j].name for j in self._numeric[:count]))
        self.plot.reset(across, tr("Scaled value") if self.scaled.isChecked() else tr("Value"), keys if by.name else ())
        self.plot.set_range((-0.3, count - 0.7))
        parts = [
            tr("{part:,} of {count:,} row", "{part:,} of {count:,} rows", count=len(data), part=len(found.rows))
            if 0 < len(found.rows) < len(data)
            else "",
            tr("the first {count:,} attribute", "the first {count:,} attributes", count=count)
            if count < len(self._numeric)
            else "",
            tr("the first {limit} labels", limit=MAX_GROUPS) if len(by.labels) > MAX_GROUPS else "",
        ]
        self.plot.heading.setText(", ".join(filter(None, [tr("Means in bold"), *parts])))
        x, opacity = np.append(np.arange(count), np.nan), float(np.clip(40 / max(len(found.rows), 1), 0.1, 0.5))
        for k, key in enumerate(keys):
            if len(lines := found.lines[groups[found.rows] == k]):
                y = np.column_stack([lines, np.full(len(lines), np.nan)]).ravel()
                self.plot.line(np.tile(x, len(lines)), y, theme.faded(key.colour, opacity), 1)
        is_crowded = len(keys) * count > MAX_BOLD_SEGMENTS
        for key, mean in zip(keys, found.means, strict=False):
            if not is_crowded:
                self.plot.line(x[:-1], mean, theme.current().surface, 5)
            self.plot.line(x[:-1], mean, key.colour, 2 if is_crowded else 3)

        def describe(at_x: float, at_y: float) -> str:
            i = int(np.clip(round(at_x), 0, count - 1))
            distances = np.nan_to_num(np.abs(np.append(found.means[:, i], found.lines[:, i]) - at_y), nan=np.inf)
            if (best := int(distances.argmin())) >= len(by.labels):
                return row_details(data, int(found.rows[best - len(by.labels)]), 4)
            return tr(
                "Mean of {label} at {attribute}: {mean:.6g}",
                label=by.labels[best],
                attribute=across.labels[i],
                mean=found.means[best, i],
            )

        self.plot.describe = describe
