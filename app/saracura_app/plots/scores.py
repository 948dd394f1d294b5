"""A histogram of scores, with a threshold that can be dragged."""

import math

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtGui import QColor

from saracura.data import Attribute
from saracura.evaluation.anomalies import Anomalies
from saracura.runtime.numbers import counted
from saracura_app.plots.plot import Plot


class ScorePlot(Plot):
    """Counts are on a scale of powers of ten, or the few outliers would not show beside the many other rows."""

    dragged = Signal(float)

    def __init__(self) -> None:
        super().__init__("Scores", zoom=False)

    def show_scores(self, result: Anomalies, usual: QColor, odd: QColor) -> None:
        self._counts, self._edges, self._is_cut = counts, edges, is_cut = result.bars()
        self._heights = np.where(counts > 0, 1 + np.log10(counts.clip(1)), 0)
        powers = ["0", *(f"{10**power:,}" for power in range(math.ceil(self._heights.max())))]
        self.reset("Score (the last bar has all higher ones)" if is_cut else "Score", Attribute.nominal("Rows", powers))
        self.bars(edges[:-1], edges[1:], 0, self._heights, usual)
        self._above = self.bars(edges[:-1], edges[1:], 0, self._heights, odd)
        self.cut = self.rule(0, dragged=self.dragged.emit)
        margin = edges[1] - edges[0]
        self.cut.setBounds((edges[0] - margin / 2, edges[-1] + margin / 2))
        self.set_range((edges[0] - margin, edges[-1] + margin), (0, self._heights.max() * 1.05))
        self.describe = self._describe

    def show_threshold(self, threshold: float) -> None:
        self.cut.setValue(threshold)
        lefts, rights = self._edges[:-1], self._edges[1:]
        self._above.setOpts(x0=np.clip(threshold, lefts, rights), y1=np.where(rights > threshold, self._heights, 0))

    def _describe(self, x: float, _: float) -> str:
        bar = int(np.searchsorted(self._edges, x)) - 1
        if not 0 <= bar < len(self._counts):
            return ""
        end = "and more" if self._is_cut and bar == len(self._counts) - 1 else f"to {self._edges[bar + 1]:.3g}"
        return f"Score {self._edges[bar]:.3g} {end}\n{counted(self._counts[bar], 'row')}"
