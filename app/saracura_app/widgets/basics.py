"""Short ways to make the everyday widgets. All of them show users' text as text, never as markup."""

import html
import re
from collections.abc import Callable, Iterable
from typing import cast

from PySide6.QtCore import QEvent, QObject, QSize, Qt
from PySide6.QtGui import QAction, QKeySequence, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QCheckBox,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QListView,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QSlider,
    QSplitter,
    QStyle,
    QTabBar,
    QVBoxLayout,
    QWidget,
)

from saracura.runtime.messages import tr, translate

GAP = 8
MARGIN = 12
STRETCH = None
"""In a row or a column, empty space that takes up the slack."""

Item = QWidget | QLayout | tuple[QWidget | QLayout, int] | None
"""A pair gives a widget with its share of the slack."""


class Label(QLabel):
    """A label that translates messages, and never reads its text as markup."""

    def __init__(self, text: str = "", role: str = "") -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setText(text)

    def setText(self, text: str) -> None:
        super().setText(translate(text))


def label(text: str = "", role: str = "", wrap: bool = False) -> Label:
    """Roles: title, subtitle, metric, heading, muted, problem."""
    widget = Label(text, role)
    widget.setWordWrap(wrap)
    return widget


class ElidedLabel(Label):
    """One line that is cut short with an ellipsis, rather than widening the window."""

    def setText(self, text: str) -> None:
        super().setText(translate(text).replace("\n", " "))
        self.setToolTip(tip(text))

    def minimumSizeHint(self) -> QSize:
        return QSize(20, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        area = self.contentsRect()
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, area.width() + 1)
        with QPainter(self) as painter:
            painter.drawText(area, self.alignment(), text)


def tip(text: str) -> str:
    """Text for a tooltip, which Qt would otherwise read as HTML."""
    text = translate(text)
    style = "pre-wrap" if any(len(line) > 60 for line in text.splitlines()) else "pre"
    return f"<p style='white-space:{style}'>{html.escape(text)}</p>" if text else ""


def literal(text: str) -> str:
    """Text for a button, menu or tab, where Qt would otherwise read & as a shortcut."""
    return translate(text).replace("&", "&&")


def as_displayed(caption: str) -> str:
    """A caption as Qt shows it: without the & of its shortcut, and with one & for each that `literal` doubled."""
    return re.sub("&(.?)", r"\1", caption)


def set_role(widget: QWidget, role: str) -> None:
    """Change the look of a widget that is already on show."""
    if widget.property("role") != role:
        widget.setProperty("role", role)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


def button(text: str, clicked: Callable[[], object] | None = None, role: str = "", help: str = "") -> QPushButton:
    """Roles: primary, link."""
    widget = QPushButton(translate(text))
    widget.setProperty("role", role)
    widget.setToolTip(tip(help))
    widget.setAutoDefault(False)
    if clicked:
        widget.clicked.connect(lambda: clicked())
    return widget


def check_box(
    text: str, checked: bool = False, toggled: Callable[[], object] | None = None, help: str = ""
) -> QCheckBox:
    widget = QCheckBox(translate(text))
    widget.setChecked(checked)
    widget.setToolTip(tip(help))
    if toggled:
        widget.toggled.connect(lambda: toggled())
    return widget


def combo(name: str, items: Iterable[str] = (), chosen: Callable[[], object] | None = None) -> QComboBox:
    """A drop-down that long items do not widen. `name` is for screen readers; `chosen` hears only the user."""
    widget = QComboBox()
    widget.setAccessibleName(translate(name))
    widget.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    widget.setMinimumContentsLength(10)
    widget.setMaxVisibleItems(18)
    # Else each of thousands of attributes is measured whenever the layout changes.
    cast(QListView, widget.view()).setUniformItemSizes(True)
    widget.addItems(list(map(translate, items)))
    if chosen:
        widget.activated.connect(lambda: chosen())
    return widget


def tab_bar(name: str, titles: Iterable[str] = (), role: str = "pages") -> QTabBar:
    widget = QTabBar(expanding=False)
    widget.setAccessibleName(translate(name))
    widget.setProperty("role", role)
    # Else the focus would jump to some button of the page that a click turns to.
    widget.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
    for title in titles:
        widget.addTab(translate(title))
    return widget


def search_box(name: str, placeholder: str = "") -> QLineEdit:
    widget = QLineEdit(placeholderText=translate(placeholder) or tr("Search"), clearButtonEnabled=True)
    widget.setAccessibleName(translate(name))
    return widget


def dialog_buttons(dialog: QDialog, ok: str = "") -> QDialogButtonBox:
    """A button that accepts the dialog, and Cancel."""
    box = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
    box.button(QDialogButtonBox.StandardButton.Ok).setText(translate(ok) or tr("OK"))
    box.button(QDialogButtonBox.StandardButton.Cancel).setText(tr("Cancel"))
    set_role(box.button(QDialogButtonBox.StandardButton.Ok), "primary")
    box.accepted.connect(dialog.accept)
    box.rejected.connect(dialog.reject)
    return box


class Slider(QSlider):
    """Its handle comes to the mouse, where Qt's would take one step towards it."""

    HANDLE = 16

    def __init__(self, name: str) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setAccessibleName(translate(name))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        low, high, span = self.minimum(), self.maximum(), self.width() - self.HANDLE
        at = round(event.position().x()) - self.HANDLE // 2
        if abs(at - QStyle.sliderPositionFromValue(low, high, self.value(), span)) > self.HANDLE // 2:
            self.setValue(QStyle.sliderValueFromPosition(low, high, at, span))
        if abs(at - QStyle.sliderPositionFromValue(low, high, self.value(), span)) <= self.HANDLE // 2:
            super().mousePressEvent(event)


def slider(name: str, low: int, high: int, value: int, moved: Callable[[], object]) -> QSlider:
    widget = Slider(name)
    widget.setRange(low, high)
    widget.setValue(value)
    widget.setSingleStep(max(1, (high - low) // 100))
    widget.setPageStep(max(1, (high - low) // 10))
    widget.valueChanged.connect(lambda: moved())
    return widget


def action(
    parent: QWidget, text: str, triggered: Callable[[], object], shortcut: QKeySequence.StandardKey | str = ""
) -> QAction:
    """An action, added to a menu or other widget."""
    item = QAction(translate(text), parent)
    item.setShortcut(QKeySequence(shortcut))
    item.triggered.connect(lambda: triggered())
    parent.addAction(item)
    return item


def row(*items: Item, parent: QWidget | None = None, margin: int = 0, gap: int = GAP) -> QBoxLayout:
    return _filled(QHBoxLayout(parent) if parent else QHBoxLayout(), items, margin, gap)


def column(*items: Item, parent: QWidget | None = None, margin: int = 0, gap: int = GAP) -> QBoxLayout:
    return _filled(QVBoxLayout(parent) if parent else QVBoxLayout(), items, margin, gap)


def panel(*items: Item, role: str = "", margin: int = 0, gap: int = GAP) -> QFrame:
    """A column of items as one widget."""
    frame = QFrame()
    frame.setProperty("role", role)
    column(*items, parent=frame, margin=margin, gap=gap)
    return frame


def card(*items: Item, gap: int = GAP) -> QFrame:
    """A column of items on a raised ground."""
    return panel(*items, role="card", margin=MARGIN, gap=gap)


def splitter(*widgets: QWidget, sizes: Iterable[int] = (), vertical: bool = False) -> QSplitter:
    widget = QSplitter(Qt.Orientation.Vertical if vertical else Qt.Orientation.Horizontal)
    widget.setChildrenCollapsible(False)
    widget.setHandleWidth(GAP + 2)
    for each in widgets:
        widget.addWidget(each)
    widget.setSizes(list(sizes))
    return widget


class Scrolled(QScrollArea):
    """Takes as much height as its content wants, and scrolls when it gets less."""

    def __init__(self, content: QWidget) -> None:
        super().__init__()
        content.setProperty("role", "scrolled")
        self._content = content
        self.setWidget(content)
        self.setWidgetResizable(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        self.verticalScrollBar().rangeChanged.connect(self._mark_the_cut)

    def _mark_the_cut(self) -> None:
        set_role(self, "cut" if self.verticalScrollBar().maximum() else "")

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:
            self.updateGeometry()
        return super().eventFilter(watched, event)

    def sizeHint(self) -> QSize:
        return self._content.sizeHint() + QSize(0, 1)

    def minimumSizeHint(self) -> QSize:
        return QSize(60, min(40, self.sizeHint().height()))


def clear(layout: QLayout) -> None:
    """Delete everything in a layout."""
    while layout.count() and (item := layout.takeAt(0)):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()
        elif inner := item.layout():
            clear(inner)


def _filled(layout: QBoxLayout, items: Iterable[Item], margin: int, gap: int) -> QBoxLayout:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(gap)
    for item in items:
        part, stretch = item if isinstance(item, tuple) else (item, 0)
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part, stretch)
        else:
            layout.addWidget(part, stretch)
    return layout
