"""The tools, the classes and the choice of what to show."""

import numpy as np
from PySide6.QtCore import QPointF, QSize, Qt, Signal
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtWidgets import (
    QColorDialog,
    QFrame,
    QGridLayout,
    QInputDialog,
    QListWidget,
    QListWidgetItem,
    QSizePolicy,
    QToolButton,
)

from saracura.boundary import edits
from saracura.data import Attribute
from saracura.history.edits.rows import DeleteRows
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message, tr, translate
from saracura_app import theme
from saracura_app.boundary.point_editor import PointEditor, Tool
from saracura_app.plots.boundary.plot import Layers
from saracura_app.plots.legend import class_keys, draw_symbol
from saracura_app.widgets.basics import MARGIN, STRETCH, button, check_box, column, label, row, tip
from saracura_app.widgets.icons import untinted
from saracura_app.workspace.session import Session

ICON = 20
_DOT = '<circle cx="{}" cy="{}" r="{}" fill="currentColor" stroke="none"/>'.format
DRAWINGS = {
    Tool.MOVE: '<path d="M10 2v16M2 10h16M8 4l2-2 2 2M8 16l2 2 2-2M4 8l-2 2 2 2M16 8l2 2-2 2"/>',
    Tool.ADD: '<circle cx="10" cy="10" r="7.5"/><path d="M10 6.5v7M6.5 10h7"/>',
    Tool.SPRAY: "".join(_DOT(x, y, 1.6) for x, y in ((10, 10), (4, 8), (9, 3.5), (15, 6), (16, 13), (11, 16), (5, 14))),
    Tool.RELABEL: '<path d="M2.5 2.5h7l8 8-7 7-8-8z"/>' + _DOT(6.5, 6.5, 1.4),
    Tool.REMOVE: '<circle cx="10" cy="10" r="7.5"/><path d="M6.5 10h7"/>',
    Tool.ERASE: '<path d="M6.5 17L2.5 13l9.5-10 6 6-7.6 8zM6.5 9l6 6M10 17h8"/>',
}
LAYERS = {
    "points": (Message("Training points"), ""),
    "errors": (Message("Misclassified"), Message("Cross the points that the model gets wrong.")),
    "support": (Message("Support vectors"), Message("For SMO: ring the points on which the boundary rests.")),
    "margins": (Message("Margins"), Message("For SMO: draw the margins, and shade by the distance from the boundary.")),
    "hulls": (Message("Convex hulls"), Message("Outline each class as a rubber band around its points would.")),
}


class Toolbox(QFrame):
    layers_changed = Signal()
    tool_changed = Signal()

    def __init__(self, session: Session, hand: PointEditor) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._session, self._point_editor = session, hand
        self._attribute = Attribute("")
        self.tools = {tool: self._tool_button(tool) for tool in Tool}
        grid = QGridLayout()
        grid.setSpacing(4)
        for place, each in enumerate(self.tools.values()):
            grid.addWidget(each, *divmod(place, 3))
        self.undo, self.redo = button(tr("Undo"), session.undo, "link"), button(tr("Redo"), session.redo, "link")
        self.clear = button(tr("Clear"), self._clear, "link", tr("Remove every point"))
        self.classes = QListWidget()
        self.classes.setAccessibleName(tr("Class of new points"))
        self.classes.setMinimumHeight(56)
        self.classes.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.classes.currentRowChanged.connect(lambda label: setattr(hand, "label", max(label, 0)))
        self.classes.itemDoubleClicked.connect(self.ask_colour)
        self.add_class = button(tr("Add class…"), self.ask_class, "link")
        self.colour = button(
            tr("Colour…"), self.ask_colour, "link", tr("Change the chosen class's colour, in every window")
        )
        self.shown = {
            name: check_box(text, getattr(Layers(), name), self.layers_changed.emit, help)
            for name, (text, help) in LAYERS.items()
        }
        column(
            grid,
            row(self.undo, self.redo, STRETCH, self.clear, gap=0),
            label(tr("Classes"), "heading"),
            (self.classes, 1),
            row(self.add_class, STRETCH, self.colour, gap=0),
            label(tr("Show"), "heading"),
            *self.shown.values(),
            parent=self,
            margin=MARGIN,
            gap=6,
        )
        self.setFixedWidth(self.minimumSizeHint().width())
        self.choose(Tool.MOVE)
        self._draw_icons()
        theme.events.changed.connect(self._draw_icons)

    @property
    def layers(self) -> Layers:
        return Layers(**{name: box.isChecked() for name, box in self.shown.items()})

    def choose(self, tool: Tool) -> None:
        # In a QButtonGroup, Tab would reach only the one that is down.
        for each, widget in self.tools.items():
            widget.setChecked(each is tool)
        self._point_editor.tool = tool
        self.tool_changed.emit()

    def show_classes(self, attribute: Attribute | None) -> None:
        """List the classes to draw with. With no class attribute, editing is turned off."""
        for each in (*self.tools.values(), self.clear, self.add_class, self.colour):
            each.setEnabled(attribute is not None)
        document, attribute = self._session.document, attribute or Attribute("")
        self.undo.setEnabled(document.can_undo)
        self.redo.setEnabled(document.can_redo)
        if attribute != self._attribute:
            self._attribute, chosen = attribute, self._point_editor.label
            self.classes.clear()
            for name in attribute.labels:
                QListWidgetItem(name, self.classes).setToolTip(tip(name))
            self.classes.setCurrentRow(chosen if chosen < len(attribute.labels) else 0)
            self._draw_icons()

    def ask_class(self) -> None:
        data = self._session.data
        name, accepted = QInputDialog.getText(self, tr("Add a class"), tr("Name:"), text=edits.free_class_name(data))
        if not accepted:
            return
        try:
            self._session.set_document(self._session.document.apply(edits.new_class(data, name)))
        except SaracuraError as error:
            self._session.failed.emit(error)
            return
        self.classes.setCurrentRow(self.classes.count() - 1)
        if self._point_editor.tool not in (Tool.SPRAY, Tool.RELABEL):
            self.choose(Tool.ADD)

    def ask_colour(self) -> None:
        if self._attribute.labels:
            key = class_keys(self._attribute)[self._point_editor.label]
            if (colour := QColorDialog.getColor(key.colour, self, tr("Colour of {label}", label=key.text))).isValid():
                theme.choose_colour(key.text, colour)

    def _clear(self) -> None:
        if len(data := self._session.data):
            self._session.apply_now(DeleteRows(np.arange(len(data))))
        if self._point_editor.tool is not Tool.SPRAY:
            self.choose(Tool.ADD)

    def _tool_button(self, tool: Tool) -> QToolButton:
        widget = QToolButton()
        widget.setText(translate(tool.title))
        widget.setToolTip(tip(f"{translate(tool.help)} ({tool.keys})"))
        widget.setCheckable(True)
        widget.setIconSize(QSize(ICON, ICON))
        widget.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
        widget.setStyleSheet("QToolButton { padding: 5px 0 2px; }")
        widget.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        widget.setMinimumWidth(max(self.fontMetrics().horizontalAdvance(translate(each.title)) for each in Tool) + 10)
        widget.clicked.connect(lambda: self.choose(tool))
        return widget

    def _draw_icons(self) -> None:
        for tool, widget in self.tools.items():
            widget.setIcon(_tool_icon(tool))
        for place, key in enumerate(class_keys(self._attribute)):
            pixmap = QPixmap(64, 64)
            pixmap.fill(Qt.GlobalColor.transparent)
            with QPainter(pixmap) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                draw_symbol(painter, QPointF(32, 32), key, 50)
            self.classes.item(place).setIcon(untinted(pixmap))


def _tool_icon(tool: Tool) -> QIcon:
    pixmap = QPixmap()
    pixmap.loadFromData(
        f'<svg xmlns="http://www.w3.org/2000/svg" width="80" height="80" viewBox="0 0 20 20">'
        f'<g color="{theme.current().text}" fill="none" stroke="currentColor" stroke-width="1.4" '
        f'stroke-linecap="round" stroke-linejoin="round">{DRAWINGS[tool]}</g></svg>'.encode()
    )
    return QIcon(pixmap)
