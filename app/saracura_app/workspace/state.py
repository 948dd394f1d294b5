"""A control's setting as a plain value, for project files."""

from typing import Any

from PySide6.QtWidgets import QAbstractButton, QAbstractSlider, QTabBar


def state_of(control: Any) -> Any:
    """A control's setting.

    Our own controls have a property `setting`, and each page of a tab bar has an id as its data.
    """
    if isinstance(control, QAbstractButton):
        return control.isChecked()
    if isinstance(control, QTabBar):
        return control.tabData(control.currentIndex())
    return control.value() if isinstance(control, QAbstractSlider) else control.setting


def set_state(control: Any, value: Any) -> None:
    if isinstance(control, QAbstractButton):
        control.setChecked(value)
    elif isinstance(control, QTabBar):
        control.setCurrentIndex(next((i for i in range(control.count()) if control.tabData(i) == value), 0))
    elif isinstance(control, QAbstractSlider):
        control.setValue(value)
    else:
        control.setting = value
