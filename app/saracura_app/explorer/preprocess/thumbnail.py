"""A histogram the size of a business card."""

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter
from PySide6.QtWidgets import QApplication

from saracura.data import Dataset
from saracura.runtime.messages import translate
from saracura.stats.histogram import Histogram
from saracura_app import theme
from saracura_app.plots.histogram import describe_bar, keys_of, sides, why_empty

Align = Qt.AlignmentFlag


def paint_thumbnail(
    painter: QPainter, cell: QRect, data: Dataset, j: int, bars: Histogram | None, is_lit: bool = False
) -> None:
    """Paint an attribute's name and its bars, which are None while they are being counted."""
    colours, inside, area = theme.current(), cell.adjusted(11, 8, -11, -7), _bar_area(cell)
    painter.save()
    painter.setFont(QApplication.font())
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QColor(colours.accent if is_lit else colours.line))
    painter.drawRoundedRect(QRectF(cell).adjusted(3.5, 3.5, -3.5, -3.5), 6, 6)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.setPen(QColor(colours.text))
    _write(painter, inside, Align.AlignTop, data.attributes[j].name)
    painter.setPen(QColor(colours.muted))
    if bars and bars.heights.any():
        _paint_bars(painter, area, bars, data)
        _write_axis(painter, inside, bars)
    else:
        _write(painter, area, Align.AlignCenter, why_empty(bars) if bars else "…")
    painter.restore()


def describe_at(x: int, cell: QRect, data: Dataset, bars: Histogram) -> str:
    area, (low, high) = _bar_area(cell), _span(bars)
    return describe_bar(bars, keys_of(bars, data), low + (x - area.left()) / area.width() * (high - low))


def _paint_bars(painter: QPainter, area: QRect, bars: Histogram, data: Dataset) -> None:
    low, high = _span(bars)
    lefts, rights = ((area.left() + (x - low) / (high - low) * area.width()).round().tolist() for x in sides(bars))
    tops = bars.heights.cumsum(axis=1)
    tops = (tops / tops.max() * area.height()).round()
    # From the top part down, each painted over the foot of the last.
    for key, heights in reversed(list(zip(keys_of(bars, data), tops.T.tolist(), strict=True))):
        for left, right, height in zip(lefts, rights, heights, strict=True):
            width = max(right - left - (right - left > 5), 1)
            painter.fillRect(QRectF(left, area.bottom() - height, width, height), key.colour)
    painter.fillRect(area.left(), area.bottom(), area.width(), 1, QColor(theme.current().border))


def _write_axis(painter: QPainter, inside: QRect, bars: Histogram) -> None:
    """Name each of a few bars, or else the two ends."""
    names = bars.bars if bars.edges is None else [bars.attribute.caption(edge) or "" for edge in bars.edges]
    if bars.edges is None and len(names) <= 4:
        texts = [(name, Align.AlignHCenter) for name in names]
    else:
        texts = [(names[0], Align.AlignLeft), (names[-1], Align.AlignRight)]
    width = inside.width() // len(texts)
    for k, (text, side) in enumerate(texts):
        place = QRect(inside.left() + k * width + 1, inside.top(), width - 2, inside.height())
        _write(painter, place, Align.AlignBottom | side, text)


def _write(painter: QPainter, place: QRect, alignment: Qt.AlignmentFlag, text: str) -> None:
    short = painter.fontMetrics().elidedText(
        " ".join(translate(text).split()), Qt.TextElideMode.ElideRight, place.width()
    )
    painter.drawText(place, alignment, short)


def _bar_area(cell: QRect) -> QRect:
    line = QFontMetrics(QApplication.font()).height()
    return cell.adjusted(11, line + 13, -11, -line - 9)


def _span(bars: Histogram) -> tuple[float, float]:
    return (-0.5, len(bars.bars) - 0.5) if bars.edges is None else (bars.edges[0], bars.edges[-1])
