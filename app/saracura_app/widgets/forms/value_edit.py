"""A box for typing one option's value, which refuses a bad one in place."""

import math
from contextlib import suppress
from typing import Any

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QLineEdit

from saracura.runtime.errors import SaracuraError
from saracura.runtime.locales import current_locale
from saracura.runtime.messages import format_number, tr, translate
from saracura.runtime.numbers import format_exact
from saracura.schemes.options import Field, Option
from saracura_app.widgets.basics import Slider, set_role, tip

STOPS = 200


class ValueEdit(QLineEdit):
    """`value` is the last good one, and `problem` says what is wrong with the text, if anything."""

    changed = Signal()

    def __init__(self, field: Field, value: Any) -> None:
        super().__init__(placeholderText=tr("automatic") if field.optional else "")
        self.field, self.problem = field, ""
        self.value: Any = value
        self.setAccessibleName(translate(field.label))
        self.setToolTip(tip(field.help))
        if field.type is not str:
            self.setFixedWidth(self.fontMetrics().horizontalAdvance(tr("automatic")) + 20)
        self.set_value(value)
        self.textEdited.connect(self.enter)

    @property
    def setting(self) -> str:
        """What is typed, but a number as in an option string, so that it means the same in every locale."""
        return format_exact(self.value) if isinstance(self.value, float) and not self.problem else self.text()

    @setting.setter
    def setting(self, text: str) -> None:
        with suppress(SaracuraError):
            text = self._write(self.field.parse(text))
        self.enter(text)

    def set_value(self, value: Any) -> None:
        self.value, self.problem = value, ""
        self.setText(self._write(value))
        set_role(self, "")

    def _write(self, value: Any) -> str:
        return "" if value is None else format_number(value) if self.field.type is float else str(value)

    def enter(self, text: str) -> None:
        """Take a text as if the user had typed it."""
        if text != self.text():
            self.setText(text)
        try:
            self.value, self.problem = self.field.parse(text, current_locale().decimal_mark), ""
        except SaracuraError as error:
            self.problem = error.message
        set_role(self, "invalid" if self.problem else "")
        self.changed.emit()


def number_edit(name: str, value: float, low: float = -math.inf, high: float = math.inf, help: str = "") -> ValueEdit:
    """A box for a number that is no scheme's option. It takes whole numbers only if `value` is an int."""
    return ValueEdit(Field(name, Option(help, low=low, high=high, label=name), type(value), value), value)


class ValueSlider(Slider):
    """Moves a box's number over its option's `slider` range."""

    def __init__(self, edit: ValueEdit, span: tuple[float, float]) -> None:
        super().__init__(edit.field.label)
        self.setMaximum(STOPS)
        self._edit, self._span = edit, span
        self._is_logarithmic = edit.field.option.logarithmic
        if edit.field.type is int and not self._is_logarithmic:
            self.setMaximum(int(span[1] - span[0]))
        self._follow()
        edit.textChanged.connect(self._follow)
        edit.changed.connect(self._follow)
        self.valueChanged.connect(self._move)

    def _scaled(self, value: float) -> float:
        return math.log(max(value, self._span[0])) if self._is_logarithmic else value

    def _follow(self) -> None:
        if self._edit.value is not None and not self.hasFocus():
            low, high = map(self._scaled, self._span)
            share = min(max((self._scaled(self._edit.value) - low) / (high - low), 0), 1)
            with QSignalBlocker(self):
                self.setValue(round(self.maximum() * share))

    def _move(self, stop: int) -> None:
        low, high = map(self._scaled, self._span)
        value = low + (high - low) * stop / self.maximum()
        value = math.exp(value) if self._is_logarithmic else value
        text = format_number(round(value) if self._edit.field.type is int else float(f"{value:.3g}"))
        if text != self._edit.text():
            self._edit.enter(text)
