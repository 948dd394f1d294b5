"""A legend that wraps under its plot, inside the picture, so that it hides no data and is exported with it."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen
from PySide6.QtWidgets import QApplication, QGraphicsWidget

from saracura.data import Attribute
from saracura.runtime.messages import tr, translate
from saracura_app import theme

MAX_LINES, MAX_ON_PAPER = 3, 40
WIDEST_TEXT = 220
SWATCH = 18


class Key(NamedTuple):
    text: str
    colour: QColor
    symbol: str = "s"
    """A pyqtgraph symbol, or "-" for a line."""


def class_keys(attribute: Attribute, markers: bool = True) -> list[Key]:
    pairs = enumerate(zip(attribute.labels, theme.class_colours(attribute), strict=True))
    return [Key(label, colour, theme.marker(k) if markers else "s") for k, (label, colour) in pairs]


def missing_key() -> Key:
    return Key(tr("missing"), QColor(theme.current().faint), "o")


class KeyLines:
    """Keys set in lines of some width. It is no widget, so any thread can paint it."""

    def __init__(self, keys: Sequence[Key], room: float, most_lines: int = MAX_LINES) -> None:
        self.keys = keys
        self._placed: list[tuple[Key, QRectF]] = []
        metrics = QFontMetricsF(QApplication.font())
        x, line, height = 8.0, 0, metrics.height() + 2
        for key in keys:
            text = metrics.elidedText(" ".join(translate(key.text).split()), Qt.TextElideMode.ElideMiddle, WIDEST_TEXT)
            width = SWATCH + metrics.horizontalAdvance(text) + 14
            if x > 8 and x + width > room:
                if line + 1 == most_lines:
                    _, area = self._placed.pop()
                    count = len(keys) - len(self._placed)
                    more = Key(tr("{count} more", "{count} more", count=count), QColor(Qt.GlobalColor.transparent))
                    self._placed.append((more, area.adjusted(0, 0, 60, 0)))
                    break
                x, line = 8.0, line + 1
            self._placed.append((key._replace(text=text), QRectF(x, line * height, width, height)))
            x += width
        self.height = round((line + 1) * height) if keys else 0

    def paint(self, painter: QPainter) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(QApplication.font())
        for key, area in self._placed:
            draw_symbol(painter, QPointF(area.left() + 6, area.center().y()), key)
            painter.setPen(QColor(theme.current().text))
            painter.drawText(area.adjusted(SWATCH, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, key.text)


class Legend(QGraphicsWidget):
    def __init__(self) -> None:
        super().__init__()
        self.widthChanged.connect(lambda: self.set_keys(self.keys))
        self.set_keys(())

    def set_keys(self, keys: Sequence[Key]) -> None:
        self.keys, self._lines = keys, KeyLines(keys, self.size().width())
        self.setMinimumHeight(self._lines.height)
        self.setMaximumHeight(self._lines.height)
        self.update()

    def paint(self, painter: QPainter, *_: Any) -> None:
        self._lines.paint(painter)


def draw_symbol(painter: QPainter, centre: QPointF, key: Key, size: float = 10) -> None:
    painter.save()
    painter.translate(centre)
    if key.symbol == "-":
        painter.setPen(QPen(key.colour, 2.5))
        painter.drawLine(QPointF(-6, 0), QPointF(7, 0))
    else:
        painter.scale(size, size)
        painter.fillPath(pg.graphicsItems.ScatterPlotItem.Symbols[key.symbol], key.colour)
    painter.restore()
