"""A tree to zoom, drag, fold and pick nodes from, by mouse or keyboard."""

from PySide6.QtCore import QEvent, QPoint, QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QHelpEvent, QKeyEvent, QMouseEvent, QPainter, QResizeEvent, QTransform, QWheelEvent
from PySide6.QtWidgets import QApplication, QFrame, QGraphicsScene, QGraphicsView, QToolTip

from saracura.models.trees.rules import node_text
from saracura.models.trees.tree import TreeModel
from saracura.runtime.messages import translate
from saracura_app import theme
from saracura_app.plots.tree.picture import TreePicture
from saracura_app.widgets.basics import tip

LEGIBLE = 0.62
"""A tree opens with as many levels as fit at this scale."""
LARGEST_FIT, LARGEST = 1.35, 4.0
STEP = 1.25
Key = Qt.Key


class TreeCanvas(QGraphicsView):
    picked = Signal(object)
    """A node, or None."""
    redrawn = Signal()

    def __init__(self, name: str) -> None:
        super().__init__()
        self.picture: TreePicture | None = None
        self.chosen: int | None = None
        self.sideways = False
        self._unfolded: set[int] = set()
        # Until the user takes over, the folding and the scale follow the size of the window.
        self._folds_itself = self._fits_itself = True
        self._pressed = QPoint()
        self.setScene(QGraphicsScene(self))
        self.setAccessibleName(translate(name))
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.TextAntialiasing)
        self.setDragMode(QGraphicsView.DragMode.ScrollHandDrag)
        self.setResizeAnchor(QGraphicsView.ViewportAnchor.AnchorViewCenter)
        self.setMinimumSize(120, 110)
        # Or the frame that shows the focus would scroll with the tree.
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.FullViewportUpdate)

    def show_tree(self, model: TreeModel | None) -> None:
        if self.picture and self.picture.model is model:
            self._lay_out(model)
        else:
            self.picture, self.chosen, self._folds_itself = None, None, True
            if model:
                self._fold_to_fit(model)
            self.fit()

    def set_sideways(self, sideways: bool) -> None:
        self.sideways = sideways
        if self.picture:
            (self._fold_to_fit if self._folds_itself else self._lay_out)(self.picture.model)
            self.fit()

    def unfold_all(self) -> None:
        if self.picture:
            self._unfolded, self._folds_itself = set(range(len(self.picture.model.tree))), False
            self._lay_out(self.picture.model)
            self.fit()

    def fold_up(self) -> None:
        """Go back to the levels that can be read in the window; if that is all of them, to the first."""
        if self.picture:
            model = self.picture.model
            self._fold_to_fit(model)
            self._folds_itself = len(self.picture.boxes) < len(model.tree)
            if not self._folds_itself:
                self._unfolded = {0}
                self._lay_out(model)
            self.fit()

    def toggle(self, node: int) -> None:
        """Fold or unfold a node, which stays where it is on the screen."""
        if self.picture and self.picture.model.tree.n_children[node]:
            position = self.mapFromScene(self.picture.boxes[node].card.center())
            self._unfolded ^= {node}
            self._folds_itself = self._fits_itself = False
            self._lay_out(self.picture.model)
            self._hold(self.picture.boxes[node].card.center(), position)
            for child in self.picture.model.tree.children(node)[:1]:
                self._reveal(child)

    def pick(self, node: int | None) -> None:
        self.chosen = node
        self._folds_itself &= not node
        self.viewport().update()
        if self.picture and node is not None:
            self.setAccessibleDescription(translate(node_text(self.picture.model, node)))
        self.picked.emit(node)

    def fit(self) -> None:
        self._fits_itself = True
        if self.picture:
            self.setSceneRect(self.picture.bounds)
            self.setTransform(QTransform.fromScale(*[self._fitting_scale(self.picture)] * 2))
        self.viewport().update()

    def zoom(self, factor: float, at: QPoint | None = None) -> None:
        if self.picture:
            at = at or self.viewport().rect().center()
            point, self._fits_itself = self.mapToScene(at), False
            scale = min(max(self.transform().m11() * factor, min(self._fitting_scale(self.picture), 0.5)), LARGEST)
            self.setTransform(QTransform.fromScale(scale, scale))
            self._hold(point, at)

    def _fitting_scale(self, picture: TreePicture) -> float:
        room, bounds = self.maximumViewportSize(), picture.bounds
        return min((room.width() - 4) / bounds.width(), (room.height() - 4) / bounds.height(), LARGEST_FIT)

    def _fold_to_fit(self, model: TreeModel) -> None:
        self._unfolded = {0, *model.tree.path(self.chosen or 0)[:-1]}
        picture = TreePicture(model, self._unfolded, self.sideways)
        while True:
            deeper = self._unfolded | picture.boxes.keys()
            larger = TreePicture(model, deeper, self.sideways)
            if len(larger.boxes) == len(picture.boxes) or self._fitting_scale(larger) < LEGIBLE:
                break
            self._unfolded, picture = deeper, larger
        self._lay_out(model)

    def _lay_out(self, model: TreeModel) -> None:
        self.picture = TreePicture(model, self._unfolded, self.sideways)
        if self.chosen is not None and self.chosen not in self.picture.boxes:
            self.pick([0, *(node for node in model.tree.path(self.chosen) if node in self.picture.boxes)][-1])
        self.viewport().update()
        self.redrawn.emit()

    def _hold(self, point: QPointF, position: QPoint) -> None:
        """Scroll so that a point of the picture is at this place in the window."""
        assert self.picture
        scale = self.transform().m11()
        view = QRectF(point - QPointF(position) / scale, self.viewport().size().toSizeF() / scale)
        self.setSceneRect(self.picture.bounds | view.adjusted(2 / scale, 2 / scale, -2 / scale, -2 / scale))
        self.centerOn(view.center())

    def _reveal(self, node: int | None) -> None:
        if self.picture and node in self.picture.boxes:
            self.ensureVisible(self.picture.boxes[node].card, 20, 20)

    # Qt's events

    def drawBackground(self, painter: QPainter, area: QRectF | QRect) -> None:
        painter.fillRect(area, QColor(theme.current().surface))
        if self.picture:
            self.picture.paint(painter, QRectF(area), self.chosen, on_screen=True)

    def drawForeground(self, painter: QPainter, area: QRectF | QRect) -> None:
        if self.hasFocus() and self.chosen is None:
            painter.resetTransform()
            painter.setPen(QColor(theme.current().accent))
            painter.drawRoundedRect(QRectF(self.viewport().rect()).adjusted(0.5, 0.5, -0.5, -0.5), 6, 6)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self.picture and self._fits_itself:
            if self._folds_itself:
                self._fold_to_fit(self.picture.model)
            elif self._fitting_scale(self.picture) < LEGIBLE <= self.transform().m11():
                self._fits_itself = False
        if self._fits_itself:
            self.fit()
        else:
            self._reveal(self.chosen)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.angleDelta().y():
            self.zoom(STEP ** (event.angleDelta().y() / 120), event.position().toPoint())
        else:
            super().wheelEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = event.position().toPoint()
        super().mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        position = event.position().toPoint()
        is_click = (position - self._pressed).manhattanLength() < QApplication.startDragDistance()
        if self.picture and is_click and event.button() == Qt.MouseButton.LeftButton:
            if (node := self.picture.knob_at(self.mapToScene(position))) is not None:
                self.toggle(node)
            else:
                self.pick(self.picture.node_at(self.mapToScene(position)))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, arrows = event.key(), [Key.Key_Up, Key.Key_Down, Key.Key_Left, Key.Key_Right]
        if key in (Key.Key_Plus, Key.Key_Equal, Key.Key_Minus):
            self.zoom(1 / STEP if key == Key.Key_Minus else STEP)
        elif key == Key.Key_0:
            self.fit()
        elif key in (Key.Key_Space, Key.Key_Return) and self.chosen is not None:
            self.toggle(self.chosen)
        elif key == Key.Key_Escape:
            self.pick(None)
        elif key in arrows:
            self._move(arrows.index(Key(key)) ^ (2 if self.sideways else 0))
        else:
            super().keyPressEvent(event)

    def _move(self, direction: int) -> None:
        """To the parent, the first child, or the node before or after on the level."""
        if self.picture and self.chosen is not None:
            box = self.picture.boxes[self.chosen]
            if direction == 1 and box.is_folded:
                self.toggle(box.node)
            level = [each.node for each in self.picture.boxes.values() if each.depth == box.depth]
            below = [child for child in self.picture.model.tree.children(box.node) if child in self.picture.boxes]
            position = level.index(box.node)
            choices = [box.parent.node] if box.parent else [], below, level[:position][::-1], level[position + 1 :]
            self.pick(next(iter(choices[direction]), box.node))
        else:
            self.pick(0)
        self._reveal(self.chosen)

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and self.picture:
            node = self.picture.node_at(self.mapToScene(event.pos()))
            QToolTip.showText(event.globalPos(), "" if node is None else tip(node_text(self.picture.model, node)), self)
            return True
        return super().viewportEvent(event)
