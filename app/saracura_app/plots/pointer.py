"""A cross that the keys move over a plot. It sends the mouse's events, so every tool works without a mouse."""

from typing import Any

from PySide6.QtCore import QEvent, QObject, QPoint, QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFocusEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QWheelEvent
from PySide6.QtWidgets import QApplication, QGraphicsView, QWidget

from saracura.runtime.messages import Message, join_messages, translate
from saracura_app import theme

Key, Type, Button, Modifier = Qt.Key, QEvent.Type, Qt.MouseButton, Qt.KeyboardModifier
STRIDE, ARM, NOTCH = 10, 11, 120
MOVES: dict[int, QPoint] = {
    Key.Key_Left: QPoint(-1, 0), Key.Key_Right: QPoint(1, 0), Key.Key_Up: QPoint(0, -1), Key.Key_Down: QPoint(0, 1),
}  # fmt: skip
TURNS: dict[int, int] = {Key.Key_Plus: NOTCH, Key.Key_Equal: NOTCH, Key.Key_Minus: -NOTCH}
HINT = Message("Arrows move, finely with Shift. Enter clicks. Space grabs and lets go.")


class KeyboardCursor(QWidget):
    """It shows while the keys are in use. It lies over the canvas and not in it, so it is never exported."""

    def __init__(self, canvas: QGraphicsView, box: Any) -> None:
        super().__init__(canvas)
        self._canvas, self._box = canvas, box
        self._position: QPoint | None = None
        self._is_held = False
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.hide()
        canvas.setAccessibleDescription(translate(HINT))
        canvas.installEventFilter(self)
        canvas.viewport().installEventFilter(self)

    @property
    def position(self) -> QPoint:
        """Where the cross is in the canvas. It keeps within the axes."""
        area = self._area.adjusted(2, 2, -2, -2)
        at = area.center() if self._position is None else self._position
        return QPoint(min(max(at.x(), area.left()), area.right()), min(max(at.y(), area.top()), area.bottom()))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if isinstance(event, QKeyEvent) and kind == Type.KeyPress:
            return self._steer(event)
        if isinstance(event, QFocusEvent):
            self._hold(False)
            by_tab = event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason)
            self.setVisible(event.gotFocus() and by_tab)
        elif isinstance(event, QMouseEvent) and event.spontaneous() and not self._is_held:
            self._position = event.position().toPoint()
            self.hide()
        elif kind == Type.Resize:
            self.setGeometry(self._canvas.viewport().geometry())
        return False

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, area, at = theme.current(), self._area, self.position
        hint = translate(join_messages([HINT, Message("+ and − zoom.") if any(self._box.mouseEnabled()) else ""]))
        with QPainter(self) as painter:
            edge = (
                Qt.AlignmentFlag.AlignTop if at.y() > area.top() + area.height() / 4 else Qt.AlignmentFlag.AlignBottom
            )
            flags = edge | Qt.AlignmentFlag.AlignHCenter | Qt.TextFlag.TextWordWrap
            words = painter.boundingRect(area.adjusted(10, 6, -10, -6), flags, hint)
            painter.fillRect(words.adjusted(-6, -2, 6, 2), theme.faded(colours.tint, 0.9))
            painter.setPen(QColor(colours.text))
            painter.drawText(words, flags, hint)
            painter.setPen(QPen(QColor(colours.accent), 2))
            painter.drawRect(area.adjusted(1, 1, -1, -1))
            for colour, width in ((colours.surface, 4), (colours.accent if self._is_held else colours.text, 2)):
                painter.setPen(QPen(QColor(colour), width))
                for arm in MOVES.values():
                    painter.drawLine(at + arm * (0 if self._is_held else 5), at + arm * ARM)

    @property
    def _area(self) -> QRect:
        area: QRectF = self._box.sceneBoundingRect()
        return self._canvas.mapFromScene(area).boundingRect()

    def _steer(self, event: QKeyEvent) -> bool:
        key, keys = event.key(), event.modifiers()
        if key in MOVES:
            self._position = self.position + MOVES[key] * (1 if keys & Modifier.ShiftModifier else STRIDE)
            self._send(Type.MouseMove)
        elif key in (Key.Key_Return, Key.Key_Enter):
            self._hold(True)
            self._hold(False, keys)
        elif key == Key.Key_Space:
            self._hold(self._is_held == event.isAutoRepeat(), keys)
        elif key in TURNS:
            at, phase = QPointF(self.position), Qt.ScrollPhase.NoScrollPhase
            turn = QPoint(0, TURNS[key])
            wheel = QWheelEvent(at, self.mapToGlobal(at), QPoint(), turn, Button.NoButton, Modifier(0), phase, False)
            QApplication.sendEvent(self._canvas.viewport(), wheel)
        else:
            return False
        self.show()
        self.update()
        return True

    def _hold(self, down: bool, keys: Qt.KeyboardModifier = Modifier.NoModifier) -> None:
        if down != self._is_held:
            self._is_held = down
            self._send(Type.MouseButtonPress if down else Type.MouseButtonRelease, keys)

    def _send(self, kind: QEvent.Type, keys: Qt.KeyboardModifier = Modifier.NoModifier) -> None:
        at, held = QPointF(self.position), Button.LeftButton if self._is_held else Button.NoButton
        button = Button.NoButton if kind == Type.MouseMove else Button.LeftButton
        QApplication.sendEvent(self._canvas.viewport(), QMouseEvent(kind, at, self.mapToGlobal(at), button, held, keys))
