"""The submenus that open a recent file or a sample."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMenu

from saracura.runtime.messages import tr
from saracura_app import settings
from saracura_app.widgets.basics import action, literal
from saracura_data import SAMPLES

MAX_RECENT = 8


def recent_files() -> list[Path]:
    return [Path(name) for name in settings.recall("recent", list[str]())]


def remember_file(path: Path) -> None:
    settings.remember("folder", str(path.absolute().parent))
    others = [name for name in recent_files() if name != path.absolute()]
    settings.remember("recent", [str(name) for name in [path.absolute(), *others][:MAX_RECENT]])


def add_open_menus(menu: QMenu, open_file: Callable[[Path], object]) -> None:
    def list_recent() -> None:
        recent.clear()
        for path in recent_files():
            action(recent, literal(str(path)), partial(open_file, path))
        if recent.isEmpty():
            recent.addAction(tr("No files yet")).setEnabled(False)

    recent, samples = menu.addMenu(tr("Open &recent")), menu.addMenu(tr("Open sa&mple"))
    recent.aboutToShow.connect(list_recent)
    for sample in SAMPLES.values():
        action(samples, sample.name, partial(open_file, sample.path))
