"""Choosing the axes, and whether the other attributes take part."""

import math
from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QFormLayout, QFrame, QLayout, QWidget

from saracura.boundary.plane import Plane, axis_names, span
from saracura.data import Attribute, Dataset, Kind
from saracura.runtime.messages import format_number, tr
from saracura_app.widgets.basics import (
    MARGIN,
    ElidedLabel,
    Scrolled,
    check_box,
    clear,
    column,
    combo,
    label,
    row,
    slider,
)
from saracura_app.widgets.forms.class_menu import ClassMenu
from saracura_app.workspace.session import Session

STOPS = 200
MAX_SLIDERS = 100


class PlanePicker(QFrame):
    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._session = session
        self.plane = Plane("", "")
        self._listed: object = None
        self.class_menu = ClassMenu(session).menu
        self.x_menu = combo(tr("X axis"), chosen=lambda: self.choose(self.x_menu.currentText(), None))
        self.y_menu = combo(tr("Y axis"), chosen=lambda: self.choose(None, self.y_menu.currentText()))
        self.use_all = check_box(tr("Train on all attributes"), False, self._slice, tr("The picture is then a slice."))
        self.note = label(role="muted", wrap=True)
        sliders, form = QWidget(), QFormLayout()
        self._sliders, self._scrolled = column(parent=sliders, gap=2), Scrolled(sliders)
        self._scrolled.setMaximumHeight(140)
        form.setVerticalSpacing(4)
        for name, menu in ((tr("Class"), self.class_menu), ("X", self.x_menu), ("Y", self.y_menu)):
            form.addRow(label(name), menu)
        column(form, self.use_all, self.note, self._scrolled, parent=self, margin=MARGIN, gap=6)

    def follow(self, data: Dataset) -> Plane:
        """The plane for the table as it now is. Raises if there can be none."""
        listed = [(each.name, each.kind) for each in data.attributes], data.class_index
        if listed != self._listed:
            names = axis_names(data)
            for menu in (self.x_menu, self.y_menu):
                menu.clear()
                menu.addItems(names)
                menu.setCurrentIndex(-1)
                menu.setEnabled(False)
            self._listed = None
            self.note.clear()
            self.use_all.hide()
            self._scrolled.hide()
            kept = {self.plane.x, self.plane.y} <= set(names)
            self._set(Plane.of(data, *((self.plane.x, self.plane.y) if kept else ())))
            self._listed = listed
        self._describe(data)
        return self.plane

    def start_afresh(self) -> None:
        self._listed, self.plane = None, Plane("", "")

    def choose(self, x: str | None, y: str | None) -> None:
        """Put an attribute on an axis. If it was on the other, the two are swapped."""
        old = self.plane
        if self._listed:
            x, y = x or (old.y if y == old.x else old.x), y or (old.x if x == old.y else old.y)
            self._set(Plane.of(self._session.data, x, y))
            self.changed.emit()

    def _slice(self) -> None:
        self.choose(None, None)

    def _set(self, plane: Plane) -> None:
        data = self._session.data
        self.plane = plane.hold_others(data) if self.use_all.isChecked() else plane
        for menu, name in ((self.x_menu, plane.x), (self.y_menu, plane.y)):
            menu.setCurrentText(name)
            menu.setEnabled(True)
        self.use_all.setVisible(len(data.inputs) > 2)
        self._scrolled.setVisible(bool(self.plane.held))
        clear(self._sliders)
        for name in list(self.plane.held)[:MAX_SLIDERS]:
            self._sliders.addLayout(self._control(data, data.index(name)))

    def _describe(self, data: Dataset) -> None:
        plane, others = self.plane, len(data.inputs) - 2
        if plane.held:
            sentences = [
                tr("Trained on all attributes. The picture is a slice, so a point may be right on the wrong colour.")
            ]
            if others > MAX_SLIDERS:
                sentences.append(tr("Only the first {limit} have sliders.", limit=MAX_SLIDERS))
        elif others:
            sentences = [
                tr(
                    "Trained on these two attributes, without the other {count:,}.",
                    "Trained on these two attributes, without the other {count:,}.",
                    count=others,
                )
            ]
        else:
            sentences = [tr("Trained on these two attributes.")]
        if unplaced := int((data.missing(data.index(plane.x)) | data.missing(data.index(plane.y))).sum()):
            sentences.append(
                tr(
                    "Not drawn, for a missing X or Y: {count:,} row.",
                    "Not drawn, for a missing X or Y: {count:,} rows.",
                    count=unplaced,
                )
            )
        if unlabelled := int(data.missing(data.class_position).sum()):
            sentences.append(
                tr(
                    "Grey, and left out for a missing class: {count:,} row.",
                    "Grey, and left out for a missing class: {count:,} rows.",
                    count=unlabelled,
                )
            )
        self.note.setText(" ".join(sentences))

    def _control(self, data: Dataset, j: int) -> QLayout:
        def slide() -> None:
            self._hold(attribute.name, at := low + (high - low) * handle.value() / STOPS)
            shown.setText(_short(attribute, at))

        attribute = data.attributes[j]
        name, value = ElidedLabel(attribute.name), self.plane.held[attribute.name]
        if attribute.is_nominal:
            menu: QComboBox = combo(
                attribute.name, attribute.labels, lambda: self._hold(attribute.name, menu.currentIndex())
            )
            menu.setCurrentIndex(int(value))
            return row((name, 1), (menu, 1))
        low, high = span(data.column(j))
        stop = round(STOPS * (value - low) / (high - low)) if math.isfinite(value) else 0
        handle, shown = slider(attribute.name, 0, STOPS, stop, slide), label(_short(attribute, value), "muted")
        return column(row((name, 1), shown), handle, gap=0)

    def _hold(self, name: str, value: float) -> None:
        self.plane = replace(self.plane, held={**self.plane.held, name: value})
        self.changed.emit()


def _short(attribute: Attribute, value: float) -> str:
    if attribute.kind is Kind.DATE or math.isnan(value):
        return attribute.caption(value) or "?"
    return format_number(value, ".4g")
