"""A histogram of scores, with a threshold that can be dragged."""

import math

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QPen

from saracura.data import Attribute
from saracura.runtime.messages import format_number, join_messages, tr
from saracura.runtime.phrases import count_rows
from saracura.tasks.anomalies import Anomalies
from saracura_app.plots.plot import Plot

# pyqtgraph overflows on a much longer axis.
MAX_SHOWN = 1e100


class ScorePlot(Plot):
    """Counts are on a scale of powers of ten, or the few outliers would not show beside the many other rows."""

    dragged = Signal(float)

    def __init__(self) -> None:
        super().__init__(tr("Scores"), zoom=False)

    def show_scores(self, result: Anomalies, usual: QColor, odd: QColor) -> None:
        self._counts, self._edges, self._is_cut = counts, edges, is_cut = result.bars()
        self._heights = np.where(counts > 0, 1 + np.log10(counts.clip(1)), 0)
        powers = ["0", *(format_number(10**power, ",") for power in range(math.ceil(self._heights.max())))]
        self.reset(
            tr("Score (the last bar has all higher ones)") if is_cut else tr("Score"),
            Attribute.nominal(tr("Rows"), powers),
        )
        self._all = self.bars(edges[:-1], edges[1:], 0, self._heights, usual)
        self._above = self.bars(edges[:-1], edges[1:], 0, self._heights, odd)
        self._result, self._outline = result, self._above.opts["pen"]
        self.cut = self.rule(0, dragged=self.dragged.emit)
        self._fit_axis(result.scheme.threshold)
        self.describe = self._describe

    def show_threshold(self, threshold: float) -> None:
        # An axis that changed during a drag would move the line from under the pointer.
        if not self.cut.moving:
            self._fit_axis(threshold)
        self.cut.setValue(threshold)
        lefts, rights = self._edges[:-1], self._edges[1:]
        starts, heights = np.clip(threshold, lefts, rights), np.where(rights > threshold, self._heights, 0)
        # The last bar also holds the scores beyond its edge.
        if threshold >= rights[-1] and self._result.count_above(threshold):
            starts[-1], heights[-1] = lefts[-1], self._heights[-1]
        self._above.setOpts(x0=starts, y1=heights)

    def _fit_axis(self, threshold: float) -> None:
        # With the detector's own threshold in view, the line can be dragged back to it.
        thresholds = np.clip([threshold, self._result.scheme.threshold], -MAX_SHOWN, MAX_SHOWN)
        low, high = min(self._edges[0], *thresholds), max(self._edges[-1], *thresholds)
        margin = (high - low) / len(self._counts)
        self.cut.setBounds((low - margin / 2, high + margin / 2))
        self.set_range((low - margin, high + margin), (0, self._heights.max() * 1.05))
        # Narrow bars would vanish under their outlines.
        pen = QPen(Qt.PenStyle.NoPen) if margin > 2 * (self._edges[1] - self._edges[0]) else self._outline
        for bars in (self._all, self._above):
            bars.setOpts(pen=pen)

    def _describe(self, x: float, _: float) -> str:
        bar = int(np.searchsorted(self._edges, x)) - 1
        if not 0 <= bar < len(self._counts):
            return ""
        low, high = self._edges[bar : bar + 2]
        is_open = self._is_cut and bar == len(self._counts) - 1
        scores = (
            tr("Score {low:.3g} and more", low=low)
            if is_open
            else tr("Score {low:.3g} to {high:.3g}", low=low, high=high)
        )
        return join_messages([scores, count_rows(self._counts[bar])], "\n")
