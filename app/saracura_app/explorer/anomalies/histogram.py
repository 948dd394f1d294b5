"""The histogram of scores, whose axis always reaches the threshold."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPen

from saracura.evaluation.anomalies import Anomalies
from saracura_app.plots.items import Bars
from saracura_app.plots.scores import ScorePlot

# pyqtgraph overflows on a much longer axis.
MAX_SHOWN = 1e100


class ScoreHistogram(ScorePlot):
    def show_scores(self, result: Anomalies, usual: QColor, odd: QColor) -> None:
        super().show_scores(result, usual, odd)
        self._result, self._outline = result, self._above.opts["pen"]

    def show_threshold(self, threshold: float) -> None:
        # An axis that changed during a drag would move the line from under the pointer.
        if not self.cut.moving:
            self._fit_axis(threshold)
        super().show_threshold(threshold)
        # The last bar also holds the scores beyond its edge.
        if threshold >= self._edges[-1] and self._result.count_above(threshold):
            heights = np.zeros_like(self._heights)
            heights[-1] = self._heights[-1]
            self._above.setOpts(x0=self._edges[:-1], y1=heights)

    def _fit_axis(self, threshold: float) -> None:
        # With the detector's own threshold in view, the line can be dragged back to it.
        thresholds = np.clip([threshold, self._result.scheme.threshold], -MAX_SHOWN, MAX_SHOWN)
        low, high = min(self._edges[0], *thresholds), max(self._edges[-1], *thresholds)
        margin = (high - low) / len(self._counts)
        self.cut.setBounds((low - margin / 2, high + margin / 2))
        self.set_range((low - margin, high + margin), (0, self._heights.max() * 1.05))
        # Narrow bars would vanish under their outlines.
        pen = QPen(Qt.PenStyle.NoPen) if margin > 2 * (self._edges[1] - self._edges[0]) else self._outline
        for item in self.item.items:
            if isinstance(item, Bars):
                item.setOpts(pen=pen)
