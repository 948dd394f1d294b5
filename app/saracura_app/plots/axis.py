"""An axis of numbers, dates or labels."""

import html
import math
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetrics, QPainter

from saracura.data import Attribute, Kind
from saracura.runtime.messages import format_number, translate
from saracura_app import theme
from saracura_app.plots.items import is_svg

NARROWEST_LABEL = 56
DAY = 864e5
TIME_STEPS = (1e3, 1e4, 6e4, 6e5, 36e5, 216e5, DAY)


class CountTitle(str):
    """The title of an axis that counts, and so has ticks at whole numbers only."""


class Axis(pg.AxisItem):  # type: ignore[misc]
    def __init__(self, side: str) -> None:
        self.attribute, self._is_upright = Attribute(""), side == "left"
        super().__init__(side, maxTickLength=4)
        self.enableAutoSIPrefix(False)
        self.setStyle(tickTextOffset=4, hideOverlappingLabels=False)

    def show_attribute(self, attribute: Attribute | str) -> None:
        self.attribute = Attribute(attribute) if isinstance(attribute, str) else attribute
        self.setLabel(html.escape(translate(self.attribute.name)[:80]), color=theme.current().muted)
        self.picture = None

    def paint(self, painter: QPainter, *rest: Any) -> None:
        # Qt would go on cutting at the edge of the data, which is where the axis and its ticks lie.
        if is_svg(painter):
            painter.setClipping(False)
        super().paint(painter, *rest)

    def tickValues(self, low: float, high: float, pixels: float) -> list[tuple[float, list[float]]]:
        low, high = sorted((low, high))
        pixel, labels = (high - low) / max(pixels, 1), self.attribute.labels
        if not 1e-300 < pixel < 1e305:
            return []
        if self.attribute.is_nominal:
            first, last = max(math.ceil(low), 0), min(math.floor(high), len(labels) - 1)
            widest = max(map(len, labels[first : last + 1][:200]), default=1)
            needed = 15 if self._is_upright else 7 * min(widest, 12) + 10
            # Labels are cut short if that lets all be shown. If some must go anyway, the rest stay whole.
            stride = 1 if pixel * NARROWEST_LABEL <= 1 else math.ceil(pixel * needed)
            return [(stride, list(range(first, last + 1, stride)))]
        if self.attribute.kind is Kind.DATE:
            minimum = pixel * (50 if self._is_upright else 140)
            step = next((step for step in TIME_STEPS if step >= minimum), math.ceil(minimum / DAY) * DAY)
        else:
            widest = max(len(_number(end, _round_step(pixel * 50))) for end in (low, high))
            is_whole = isinstance(self.attribute.name, CountTitle)
            step = _round_step(pixel * (30 if self._is_upright else 7 * widest + (10 if is_whole else 32)))
            step = max(step, 1) if is_whole else step
        return [(step, [k * step for k in range(math.ceil(low / step), math.floor(high / step) + 1)])]

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        if self.attribute.is_nominal:
            room = 230 if self._is_upright else self.width() * spacing / max(np.ptp(self.range), 1e-9) - 6
            elided, middle = QFontMetrics(self.font()).elidedText, Qt.TextElideMode.ElideMiddle
            labels = (translate(self.attribute.labels[int(k)]) for k in values)
            texts = [elided(" ".join(label.split()), middle, int(min(room, 300))) for label in labels]
        elif self.attribute.kind is Kind.DATE:
            texts = [translate(self.attribute.caption(value) or "") for value in values]
        else:
            texts = [_number(value, spacing) for value in values]
        # pyqtgraph sets an upright axis's title right against them.
        return [f"  {text}" for text in texts] if self._is_upright else texts


def _round_step(minimum: float) -> float:
    power = 10.0 ** math.floor(math.log10(minimum))
    return next((power * times for times in (1, 2, 5) if power * times >= minimum), power * 10)


def _number(value: float, step: float) -> str:
    """A tick's text, with as many decimals as the step has, so that all along the axis are alike."""
    if step < 1e-6 or step > 1e9 or abs(value) > 1e13:
        return format_number(value, f".{max(math.floor(math.log10(max(abs(value) / step, 1))), 0) + 1}g")
    return format_number(value, f"{',' * (step >= 1000)}.{max(-math.floor(math.log10(step) + 1e-9), 0)}f")
