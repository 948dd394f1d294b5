"""Colours: the light and dark themes, and the colour and marker of each class."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from string import Template

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QGuiApplication, QIcon, QPalette
from PySide6.QtWidgets import QApplication

from saracura.data import Attribute
from saracura_app import settings
from saracura_resources import FOLDER


@dataclass(frozen=True)
class Theme:
    is_dark: bool
    window: str
    surface: str
    stripe: str
    hover: str
    line: str
    border: str
    text: str
    muted: str
    faint: str
    accent: str
    tint: str
    selection: str
    error: str
    error_ground: str
    warning_ground: str
    solid: str = "#0d7d76"
    solid_hover: str = "#0b6b65"


LIGHT = Theme(
    False, window="#f3f5f7", surface="#ffffff", stripe="#f8f9fb", hover="#f3f5f7", line="#e3e7ec", border="#ccd2da",
    text="#1c232e", muted="#5d6877", faint="#9aa3b0", accent="#0d7d76", tint="#e0f2f0", selection="#cde9e6",
    error="#c0362c", error_ground="#fdebe9", warning_ground="#fdf3d8",
)  # fmt: skip
DARK = Theme(
    True, window="#171a1f", surface="#21252c", stripe="#262b33", hover="#2b313a", line="#30363f", border="#444c58",
    text="#e6e9ee", muted="#a0a9b6", faint="#6b7482", accent="#4cc4ba", tint="#1e3c3c", selection="#24504e",
    error="#ff8a7e", error_ground="#472826", warning_ground="#433a1e",
)  # fmt: skip

# Okabe and Ito's colours for colour-blind readers, then Paul Tol's, then eight that are only far from those.
CLASS_COLOURS = (
    "#2f86c9", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9",
    "#c9bd1e", "#7a68c9", "#882255", "#44aa99", "#999933", "#a5704f",
    "#e8384f", "#7fd04f", "#c93fd6", "#3b4fc0", "#f4a6a0", "#117733", "#00cfd6", "#b9a5f0",
)  # fmt: skip
GOLDEN_TURN = 0.381966
MARKERS = ("o", "s", "t1", "d", "t", "p", "star")


class _Events(QObject):
    changed = Signal()
    """The theme or a class's colour has changed."""


events = _Events()
_current = LIGHT
_chosen: dict[str, QColor] = {}


def current() -> Theme:
    return _current


def class_colours(attribute: Attribute) -> list[QColor]:
    """The colour of each label, the same in every window."""
    return [_chosen.get(label) or series_colour(k) for k, label in enumerate(attribute.labels)]


def series_colour(k: int) -> QColor:
    if k < len(CLASS_COLOURS):
        return QColor(CLASS_COLOURS[k])
    # The golden angle never comes back to a hue, and keeps neighbours far apart.
    return QColor.fromHslF(k * GOLDEN_TURN % 1, (0.7, 0.45)[k % 2], (0.4, 0.55, 0.7)[k % 3])


def marker(k: int) -> str:
    """The pyqtgraph symbol of the k-th class."""
    return MARKERS[k % len(MARKERS)]


def choose_colour(label: str, colour: QColor) -> None:
    _chosen[label] = colour
    events.changed.emit()


def chosen_colours() -> dict[str, str]:
    return {label: colour.name() for label, colour in _chosen.items()}


def faded(colour: QColor | str, opacity: float) -> QColor:
    result = QColor(colour)
    result.setAlphaF(opacity)
    return result


@contextmanager
def on_paper() -> Iterator[None]:
    """Draw in the light theme's colours for a moment, whatever the windows show."""
    global _current
    before, _current = _current, LIGHT
    try:
        yield
    finally:
        _current = before


def preference() -> str:
    """One of system, light and dark."""
    return os.environ.get("SARACURA_THEME") or settings.recall("theme", "system")


def prefer(choice: str) -> None:
    os.environ.pop("SARACURA_THEME", None)
    settings.remember("theme", choice)
    _apply()


def install() -> None:
    """Style the running application, and follow the system from now on."""
    QApplication.setApplicationName("Saracura")
    QApplication.setStyle("Fusion")
    QApplication.setWindowIcon(QIcon(str(FOLDER / "icons/saracura.svg")))
    QGuiApplication.styleHints().colorSchemeChanged.connect(_apply)
    _apply()


def _apply() -> None:
    global _current
    system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    _current = theme = {"light": LIGHT, "dark": DARK}.get(preference(), DARK if system_is_dark else LIGHT)
    palette, role = QPalette(QColor(theme.surface), QColor(theme.window)), QPalette.ColorRole
    for colour, roles in (
        (theme.surface, (role.Base, role.ToolTipBase)),
        (theme.stripe, (role.AlternateBase,)),
        (theme.text, (role.Text, role.WindowText, role.ButtonText, role.ToolTipText, role.HighlightedText)),
        (theme.faint, (role.PlaceholderText,)),
        (theme.selection, (role.Highlight,)),
        (theme.accent, (role.Link, role.Accent)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.Text, role.WindowText, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(theme.faint))
    QApplication.setPalette(palette)
    sheet = Template((FOLDER / "style.qss").read_text("utf-8"))
    if isinstance(application := QApplication.instance(), QApplication):
        application.setStyleSheet("")  # Qt replaces a sheet four times as slowly as it drops one and takes another
        application.setStyleSheet(sheet.substitute(asdict(theme), icons=(FOLDER / "icons").as_posix()))
    events.changed.emit()
