"""A form for the options of a kind of features, or of the faces."""

from dataclasses import replace
from functools import partial
from typing import Any, Generic, TypeVar

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QAbstractButton, QComboBox, QLayout, QWidget

from saracura.images.features import Settings
from saracura.runtime.messages import declared
from saracura.schemes.options import Field
from saracura_app.widgets.basics import check_box, column, combo, label, row, tip
from saracura_app.widgets.forms.value_edit import ValueEdit

S = TypeVar("S", bound=Settings)


class SettingsForm(QWidget, Generic[S]):
    """`value` is the last good one; `problem` says what is wrong now."""

    changed = Signal()

    def __init__(self, value: S) -> None:
        super().__init__()
        self.value = value
        self.controls: dict[str, Any] = {}
        column(*map(self._line, value.fields()), parent=self, gap=6)

    @property
    def problem(self) -> str:
        return next((each.problem for each in self.findChildren(ValueEdit) if each.problem), "")

    def _line(self, field: Field) -> QLayout:
        control: QAbstractButton | QComboBox | ValueEdit
        value, read = getattr(self.value, field.name), partial(self._read, field)
        if field.type is bool:
            control = check_box(field.label, value, read)
        elif field.choices:
            control = combo(field.label, map(declared, field.choices), read)
            control.setCurrentIndex(field.choices.index(value))
        else:
            control = ValueEdit(field, value)
            control.changed.connect(read)
        control.setToolTip(tip(field.help))
        self.controls[field.name] = control
        return row(control) if field.type is bool else row((label(field.label), 1), control)

    def _read(self, field: Field) -> None:
        control = self.controls[field.name]
        if field.choices:
            value = field.choices[control.currentIndex()]
        else:
            value = control.isChecked() if field.type is bool else control.value
        self.value = replace(self.value, **{field.name: value})
        self.changed.emit()
