"""A control's setting as a plain value, for project files."""

from typing import Any

from PySide6.QtWidgets import QAbstractButton, QAbstractSlider, QComboBox, QTabBar


def state_of(control: Any) -> Any:
    """Controls of our own have a property `setting` for this."""
    if isinstance(control, QAbstractButton):
        return control.isChecked()
    if isinstance(control, QComboBox):
        return control.currentText()
    if isinstance(control, QTabBar):
        return control.tabText(control.currentIndex())
    return control.value() if isinstance(control, QAbstractSlider) else control.setting


def set_state(control: Any, value: Any) -> None:
    if isinstance(control, QAbstractButton):
        control.setChecked(value)
    elif isinstance(control, QComboBox):
        if (index := control.findText(value)) >= 0:
            control.setCurrentIndex(index)
            control.activated.emit(index)
    elif isinstance(control, QTabBar):
        control.setCurrentIndex(next((i for i in range(control.count()) if control.tabText(i) == value), 0))
    elif isinstance(control, QAbstractSlider):
        control.setValue(value)
    else:
        control.setting = value
