"""A legend that wraps under its plot, inside the picture, so that it hides no data and is exported with it."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen
from PySide6.QtWidgets import QApplication, QGraphicsWidget

from saracura.data import Attribute
from saracura_app import theme

MOST_LINES = 3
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
    return Key("missing", QColor(theme.current().faint), "o")


class Legend(QGraphicsWidget):
    def __init__(self) -> None:
        super().__init__()
        self.keys: Sequence[Key] = ()
        self._placed: list[tuple[Key, QRectF]] = []
        self.widthChanged.connect(self._arrange)
        self._arrange()

    def set_keys(self, keys: Sequence[Key]) -> None:
        self.keys = keys
        self._arrange()

    def paint(self, painter: QPainter, *_: Any) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(QApplication.font())
        for key, area in self._placed:
            draw_symbol(painter, QPointF(area.left() + 6, area.center().y()), key)
            painter.setPen(QColor(theme.current().text))
            painter.drawText(area.adjusted(SWATCH, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, key.text)

    def _arrange(self) -> None:
        metrics = QFontMetricsF(QApplication.font())
        height, room = metrics.height() + 2, self.size().width()
        x, line, self._placed = 8.0, 0, []
        for key in self.keys:
            text = metrics.elidedText(" ".join(key.text.split()), Qt.TextElideMode.ElideMiddle, WIDEST_TEXT)
            width = SWATCH + metrics.horizontalAdvance(text) + 14
            if x > 8 and x + width > room:
                if line + 1 == MOST_LINES:
                    _, area = self._placed.pop()
                    more = Key(f"{len(self.keys) - len(self._placed)} more", QColor(Qt.GlobalColor.transparent))
                    self._placed.append((more, area.adjusted(0, 0, 60, 0)))
                    break
                x, line = 8.0, line + 1
            self._placed.append((key._replace(text=text), QRectF(x, line * height, width, height)))
            x += width
        total = (line + 1) * height if self.keys else 0
        self.setMinimumHeight(total)
        self.setMaximumHeight(total)
        self.update()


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
