"""The drawing of a decision tree: the same on screen and in an exported file."""

from collections.abc import Set
from dataclasses import dataclass, field

import numpy as np
from PySide6.QtCore import QMarginsF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPainterPath, QPen
from PySide6.QtWidgets import QApplication

from saracura.models.trees.rules import format_counts
from saracura.models.trees.tree import EPSILON, TreeModel
from saracura.runtime.messages import translate
from saracura_app import theme
from saracura_app.plots.tree.layout import tidy

MAX_NODES = 800
"""More than these are left folded. They could not be read, nor drawn as fast as the mouse moves."""
WIDEST_TEXT = 190
GAP, PAD, BAR, KNOB, BORDER = 18, 10, 6, 7, 12
CENTRED = Qt.AlignmentFlag.AlignCenter


@dataclass
class Box:
    """A node on show, with the label of the branch that leads to it."""

    node: int
    parent: "Box | None"
    depth: int
    title: str
    note: str
    branch: str
    card: QRectF
    pill: QRectF
    is_folded: bool = False
    knob: QPointF | None = None
    """The centre of the button that folds it."""
    edge: QPainterPath = field(default_factory=QPainterPath)
    extent: QRectF = field(default_factory=QRectF)


class TreePicture:
    def __init__(self, model: TreeModel, unfolded: Set[int], sideways: bool = False) -> None:
        self.model, self._sideways = model, sideways
        self._bold, self._small = QFont(QApplication.font()), QFont(QApplication.font())
        self._bold.setWeight(QFont.Weight.DemiBold)
        self._small.setPointSizeF(self._small.pointSizeF() * 0.88)
        self._bold_metrics, self._small_metrics = QFontMetricsF(self._bold), QFontMetricsF(self._small)
        self._colours = theme.class_colours(model.class_attribute)
        shown = [self._box(0, None)]
        children: dict[int, range] = {}
        for box in shown:
            below = model.tree.children(box.node)
            box.is_folded = bool(below) and (box.node not in unfolded or len(shown) + len(below) > MAX_NODES)
            children[box.node] = range(0) if box.is_folded else below
            shown.extend(self._box(child, box) for child in children[box.node])
        self.boxes = {box.node: box for box in shown}
        self.is_cut_short = any(box.is_folded and box.node in unfolded for box in shown)
        self.bounds = QRectF()
        self._place(children)

    def node_at(self, point: QPointF) -> int | None:
        boxes = self.boxes.values()
        return next((box.node for box in boxes if box.card.contains(point) or box.pill.contains(point)), None)

    def knob_at(self, point: QPointF) -> int | None:
        knobs = ((box.node, box.knob) for box in self.boxes.values() if box.knob is not None)
        return next((node for node, knob in knobs if (knob - point).manhattanLength() <= 1.6 * KNOB), None)

    def paint(self, painter: QPainter, area: QRectF, chosen: int | None = None, on_screen: bool = False) -> None:
        boxes = [box for box in self.boxes.values() if box.extent.intersects(area)]
        legible = not on_screen or painter.transform().m11() > 0.28
        path = set(self.model.tree.path(chosen or 0))
        for box in sorted(boxes, key=lambda box: box.node in path):
            self._paint_edge(painter, box, box.node in path)
        for box in boxes:
            self._paint_card(painter, box, box.node == chosen, legible)
            if legible:
                self._paint_words(painter, box, box.node in path)
                if box.knob is not None and (on_screen or box.is_folded):
                    self._paint_knob(painter, box.knob, box.is_folded)

    # Laying out

    def _box(self, node: int, parent: Box | None) -> Box:
        model, bold, small = self.model, self._bold_metrics, self._small_metrics
        is_leaf = not model.tree.n_children[node]
        title = _cut(
            model.prediction_text(node) if is_leaf else model.header.attributes[model.tree.attribute[node]].name, bold
        )
        note = translate(format_counts(model.tree.weights[node], model.errors(node) if is_leaf else 0, decimals=1))
        branch = _cut(model.condition(node).outcome.removeprefix("= "), small) if node else ""
        width = max(bold.horizontalAdvance(title), small.horizontalAdvance(note), 44) + 2 * PAD
        height = bold.height() + small.height() + (BAR + 19 if self._colours else 14)
        pill = QRectF(0, 0, small.horizontalAdvance(branch) + 14, small.height() + 4) if node else QRectF()
        return Box(
            node, parent, parent.depth + 1 if parent else 0, title, note, branch, QRectF(0, 0, width, height), pill
        )

    def _place(self, children: dict[int, range]) -> None:
        # "Across" runs along a level and "along" from the root to the leaves. A branch's label has its own place in
        # front of its node, so it cannot cover anything.
        def across(shape: QRectF) -> float:
            return shape.height() if self._sideways else shape.width()

        def along(shape: QRectF) -> float:
            return shape.width() if self._sideways else shape.height()

        def point(breadth: float, length: float) -> QPointF:
            return QPointF(length, breadth) if self._sideways else QPointF(breadth, length)

        boxes = self.boxes.values()
        breadths = {box.node: max(across(box.card), across(box.pill)) for box in boxes}
        centres = tidy(children, breadths, GAP * (0.4 if self._sideways else 1))
        levels = max(box.depth for box in boxes) + 1
        pills, cards, spans = [0.0] * levels, [0.0] * levels, [0.0] * levels
        for box in boxes:
            pills[box.depth] = max(pills[box.depth], along(box.pill))
            cards[box.depth] = max(cards[box.depth], along(box.card))
            if box.parent:
                spans[box.depth] = max(spans[box.depth], abs(centres[box.node] - centres[box.parent.node]))
        bends = [min(22 + span / 14, 90) for span in spans]
        ends = np.cumsum(
            [bend + pill + 8 + card for bend, pill, card in zip(bends, pills, cards, strict=True)]
        ).tolist()
        for box in boxes:
            centre, start = centres[box.node], ends[box.depth] - cards[box.depth]
            box.card.moveCenter(point(centre, start + along(box.card) / 2))
            if self.model.tree.n_children[box.node]:
                box.knob = point(centre, start + along(box.card) + 1)
            if box.parent and box.parent.knob is not None:
                box.pill.moveCenter(point(centre, start - 8 - along(box.pill) / 2))
                source, top, bend = centres[box.parent.node], ends[box.depth - 1], bends[box.depth]
                box.edge.moveTo(box.parent.knob)
                box.edge.lineTo(point(source, top + 1))
                box.edge.cubicTo(
                    point(source, top + bend * 0.7), point(centre, top + bend * 0.3), point(centre, top + bend)
                )
                box.edge.lineTo(point(centre, start))
            box.extent = (box.card | box.pill | box.edge.controlPointRect()) + QMarginsF(*[BORDER] * 4)
            self.bounds |= box.extent

    # Painting

    def _colour(self, node: int) -> QColor:
        label = self.model.label(node)
        if label is None:
            return QColor(theme.current().faint if self._colours else theme.current().accent)
        return self._colours[label]

    def _paint_edge(self, painter: QPainter, box: Box, is_lit: bool) -> None:
        colours, weights = theme.current(), self.model.tree.weights
        pen = QPen(
            QColor(colours.accent if is_lit else colours.border), 1.2 + 6 * weights[box.node] / max(weights[0], EPSILON)
        )
        pen.setCapStyle(Qt.PenCapStyle.FlatCap)
        if weights[box.node] < EPSILON:
            pen.setStyle(Qt.PenStyle.DashLine)
        pen.setWidthF(max(pen.widthF(), 1.2 / painter.transform().m11()))
        painter.strokePath(box.edge, pen)

    def _paint_card(self, painter: QPainter, box: Box, is_chosen: bool, legible: bool) -> None:
        colours, tree = theme.current(), self.model.tree
        line, weight = QColor(colours.border), tree.weights[box.node]
        ground = QColor(colours.stripe if legible else colours.border)
        if box.knob is None:
            line = self._colour(box.node)
            ground = _mixed(QColor(colours.surface), line, 0 if weight < EPSILON else 0.17 if legible else 0.6)
        pen = QPen(line, 1.2, Qt.PenStyle.DashLine if weight < EPSILON else Qt.PenStyle.SolidLine)
        painter.setPen(pen)
        painter.setBrush(ground)
        if box.is_folded:
            painter.drawRoundedRect(box.card.translated(3.5, 3.5), 7, 7)
        painter.setPen(QPen(QColor(colours.accent), 2.6) if is_chosen else pen)
        painter.drawRoundedRect(box.card, 7, 7)
        if self._colours and weight >= EPSILON:
            left, top = box.card.left() + PAD, box.card.bottom() - BAR - 10
            counts = tree.counts[box.node]
            for k in np.flatnonzero(counts).tolist():
                width = (box.card.width() - 2 * PAD) * counts[k] / weight
                painter.fillRect(QRectF(left, top, width, BAR), self._colours[k])
                left += width

    def _paint_words(self, painter: QPainter, box: Box, is_lit: bool) -> None:
        colours = theme.current()
        line = QRectF(box.card.left(), box.card.top() + 5, box.card.width(), self._bold_metrics.height())
        painter.setFont(self._bold)
        painter.setPen(QColor(colours.text))
        painter.drawText(line, CENTRED, box.title)
        painter.setFont(self._small)
        painter.setPen(QColor(colours.muted))
        painter.drawText(line.translated(0, line.height() - 1), CENTRED, box.note)
        if box.parent:
            painter.setPen(QColor(colours.accent if is_lit else colours.line))
            painter.setBrush(QColor(colours.tint if is_lit else colours.surface))
            painter.drawRoundedRect(box.pill, box.pill.height() / 2, box.pill.height() / 2)
            painter.setPen(QColor(colours.text))
            painter.drawText(box.pill, CENTRED, box.branch)

    def _paint_knob(self, painter: QPainter, centre: QPointF, is_folded: bool) -> None:
        colours = theme.current()
        painter.setPen(QColor(colours.solid if is_folded else colours.border))
        painter.setBrush(QColor(colours.solid if is_folded else colours.surface))
        painter.drawEllipse(centre, KNOB, KNOB)
        painter.setPen(QPen(QColor("white" if is_folded else colours.muted), 1.4))
        for arm in [QPointF(3, 0), QPointF(0, 3)][: 1 + is_folded]:
            painter.drawLine(centre - arm, centre + arm)


def _cut(text: str, metrics: QFontMetricsF) -> str:
    return metrics.elidedText(" ".join(translate(text).split()), Qt.TextElideMode.ElideMiddle, WIDEST_TEXT)


def _mixed(ground: QColor, colour: QColor, share: float) -> QColor:
    parts = [(each.redF(), each.greenF(), each.blueF()) for each in (ground, colour)]
    return QColor.fromRgbF(*(own + (other - own) * share for own, other in zip(*parts, strict=True)))
