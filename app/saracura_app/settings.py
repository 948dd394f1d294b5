"""Choices that are remembered from one run to the next."""

import json
from typing import TypeVar

from PySide6.QtCore import QSettings

T = TypeVar("T")


def recall(key: str, default: T) -> T:
    """What was remembered under the key, if it is of the default's type."""
    try:
        value = json.loads(str(_store().value(key)))
    except ValueError:
        return default
    return value if isinstance(value, type(default)) else default


def remember(key: str, value: object) -> None:
    _store().setValue(key, json.dumps(value))


def _store() -> QSettings:
    return QSettings(QSettings.Format.IniFormat, QSettings.Scope.UserScope, "saracura", "saracura")
