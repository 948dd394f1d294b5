"""Choosing a scheme and setting its options, in a form that is generated from the scheme's own fields."""

from collections.abc import Callable
from dataclasses import replace
from importlib import import_module
from typing import Any, Generic, TypeVar

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLayout, QLineEdit, QWidget

from saracura.data import Dataset
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message, declared, join_messages, tr, translate
from saracura.schemes import Scheme
from saracura.schemes.options import Field
from saracura_app import settings
from saracura_app.widgets.basics import (
    STRETCH,
    ElidedLabel,
    Scrolled,
    button,
    check_box,
    clear,
    column,
    combo,
    panel,
    row,
    set_role,
    tip,
)
from saracura_app.widgets.forms.chooser import Chooser
from saracura_app.widgets.forms.value_edit import ValueEdit, ValueSlider
from saracura_app.widgets.text_view import monospace

S = TypeVar("S", bound=Scheme)
DataSource = Callable[[], Dataset | None]
EXAMPLES = {
    "attributes": Message("such as 1-3,last"),
    "labels": Message("such as yes,no"),
    "matrix": Message("such as [0 1; 5 0]"),
}


class SchemeEditor(QWidget, Generic[S]):
    """Choose, the option string and the form. `scheme` is the last good one; `problem` says what is wrong now.

    `data` gives the table that the scheme is meant for. With a `memory`, the choice is remembered under that key.
    """

    changed = Signal()

    def __init__(
        self,
        family: type[S],
        scheme: S | str,
        data: DataSource = lambda: None,
        *,
        memory: str = "",
        sliders: bool = False,
        nested: bool = False,
    ) -> None:
        super().__init__()
        self._family, self._data, self._memory, self._sliders = family, data, memory, sliders
        self._parts: list[ValueEdit | SchemeEditor[Any]] = []
        self._problem = ""
        self.choose_button = button(tr("Choose"), self.choose, help=tr("Choose {noun}", noun=family.noun))
        self._name = ElidedLabel(role="heading" if nested else "subtitle")
        self.line = QLineEdit()
        self.line.setFont(monospace())
        self.line.setToolTip(tip(tr("The option string, as in Weka. Copy it, or paste one.")))
        self.line.setAccessibleName(tr("Option string"))
        self.line.textEdited.connect(self.enter)
        form = QWidget()
        self._form = column(gap=4)
        column(self._form, STRETCH, parent=form, gap=0).setContentsMargins(0, 0, 0 if nested else 2, 0)
        self.top = row((self._name, 1), self.choose_button)
        column(self.top, *([form] if nested else [self.line, (Scrolled(form), 1)]), parent=self, gap=6)
        self.scheme: S = family.parse(scheme) if isinstance(scheme, str) else scheme
        self._show(self._remembered())

    @property
    def problem(self) -> str:
        return self._problem or next((part.problem for part in self._parts if part.problem), "")

    @property
    def setting(self) -> S:
        return self.scheme

    @setting.setter
    def setting(self, scheme: S) -> None:
        self.set_scheme(scheme)

    def set_scheme(self, scheme: S) -> None:
        self._show(scheme)
        self._announce()

    def choose(self) -> Chooser:
        chooser = Chooser(self._family, self.scheme.name, self._data(), self)
        chooser.chosen.connect(self._chosen)
        chooser.drop_from(self._name)
        return chooser

    def enter(self, text: str) -> None:
        """Take an option string as if the user had typed it."""
        if text != self.line.text():
            self.line.setText(text)
        try:
            self._show(self._family.parse(text), keep_line=True)
        except SaracuraError as error:
            self._problem = error.message
            set_role(self.line, "invalid")
        self._announce()

    def _chosen(self, name: str) -> None:
        self.set_scheme(self._family.named(name)())

    def _remembered(self) -> S:
        try:
            return self._family.parse(settings.recall(self._memory, "")) if self._memory else self.scheme
        except SaracuraError:
            return self.scheme

    def _announce(self) -> None:
        if self._memory:
            settings.remember(self._memory, str(self.scheme))
        self.changed.emit()

    def _accept(self, scheme: S, keep_line: bool = False) -> None:
        self.scheme, self._problem = scheme, ""
        set_role(self.line, "")
        if not keep_line:
            self.line.setText(str(scheme))
            self.line.setCursorPosition(0)

    def _show(self, scheme: S, keep_line: bool = False) -> None:
        self._accept(scheme, keep_line)
        self._name.setText(scheme.name)
        self._name.setToolTip(tip(scheme.help()))
        self._parts = []
        clear(self._form)
        for field in scheme.fields():
            self._form.addLayout(self._editor(field, getattr(scheme, field.name)))

    def _set(self, field: Field, value: Any, rebuild: bool = False) -> None:
        try:
            new = replace(self.scheme, **{field.name: value})
            # A scheme may adjust one option to suit another, and the form must then show that.
            others = (each.name for each in new.fields() if each is not field)
            adjusted = any(getattr(new, name) != getattr(self.scheme, name) for name in others)
            (self._show if rebuild or adjusted else self._accept)(new)
        except SaracuraError as error:
            self._problem = error.message
        self._announce()

    def _editor(self, field: Field, value: Any) -> QLayout:
        if field.type is bool:
            box = check_box(field.label, value, lambda: self._set(field, box.isChecked()), field.help)
            return row(box)
        name = ElidedLabel(field.label)
        name.setToolTip(tip(join_messages([field.label, field.help], ": ")))
        if field.choices:
            captions = map(declared, field.choices)
            menu = combo(field.label, captions, lambda: self._set(field, field.choices[menu.currentIndex()]))
            menu.setCurrentIndex(field.choices.index(value))
            menu.setToolTip(tip(field.help))
            return row((name, 1), (menu, 1))
        if field.repeated:
            return self._list(field, name, value)
        part = self._part(field, value, lambda new: self._set(field, new))
        if isinstance(part, SchemeEditor):
            return column(name, _indented(part), gap=2)
        if field.type is str:
            return row(name, (part, 1), *self._special(field, part))
        if self._sliders and field.option.slider:
            return column(row((name, 1), part), ValueSlider(part, field.option.slider), gap=0)
        return row((name, 1), part)

    def _part(self, field: Field, value: Any, changed: Callable[[Any], None]) -> "ValueEdit | SchemeEditor[Any]":
        """The editor of one typed value or one nested scheme."""
        part: ValueEdit | SchemeEditor[Any]
        if field.is_scheme:
            part = inner = SchemeEditor(field.type, value, self._data, sliders=self._sliders, nested=True)
            inner.changed.connect(lambda: changed(inner.scheme))
        else:
            part = edit = ValueEdit(field, value)
            edit.changed.connect(lambda: changed(edit.value))
        self._parts.append(part)
        return part

    def _list(self, field: Field, name: QWidget, values: tuple[Any, ...]) -> QLayout:
        def splice(i: int, *new: Any, rebuild: bool = True) -> None:
            now = getattr(self.scheme, field.name)
            self._set(field, (*now[:i], *new, *now[i + 1 :]), rebuild)

        def entry(i: int) -> QLayout:
            part = self._part(field, values[i], lambda new: splice(i, new, rebuild=False))
            remove = button(tr("Remove"), lambda: splice(i), "link")
            if isinstance(part, SchemeEditor):
                part.top.addWidget(remove)
                return row(_indented(part))
            return row((part, 1), remove)

        fresh = (values or field.default or [field.type.available()[0]() if field.is_scheme else ""])[-1]
        add = button(tr("Add"), lambda: splice(len(values), fresh), "link")
        return column(row((name, 1), add), *map(entry, range(len(values))), gap=4)

    def _special(self, field: Field, edit: ValueEdit) -> list[QWidget]:
        """A button for the dialog that the option names: the function `edit` of the file `editors/<name>.py`."""

        def open_dialog() -> None:
            dialog = import_module(f"saracura_app.widgets.forms.editors.{field.option.editor}")
            if (text := dialog.edit(edit.text(), self._data(), self.scheme, self)) is not None:
                edit.enter(text)

        edit.setPlaceholderText(translate(EXAMPLES.get(field.option.editor, "")))
        return [button(tr("Edit…"), open_dialog)] if field.option.editor else []


def _indented(widget: QWidget) -> QWidget:
    frame = panel(widget, role="nested")
    frame.setContentsMargins(10, 0, 0, 0)
    return frame
