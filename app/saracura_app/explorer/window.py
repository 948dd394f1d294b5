"""The Explorer's main window."""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFrame

from saracura.data import Dataset
from saracura.runtime.messages import join_messages
from saracura.runtime.phrases import count_attributes, count_rows
from saracura.schemes import Scheme
from saracura_app.explorer.menus import add_menus
from saracura_app.explorer.projects import Projects
from saracura_app.explorer.start_page import StartPage
from saracura_app.explorer.tabs import TITLES, Tabs
from saracura_app.shell.autosave_notice import AutosaveNotice
from saracura_app.shell.data_bars import DataBars
from saracura_app.shell.window import Window
from saracura_app.widgets import files
from saracura_app.widgets.basics import label, panel, row
from saracura_app.widgets.finding_list import CheckButton
from saracura_app.widgets.run_bar import add_activity
from saracura_app.workspace.session import Session

NEEDED_SOON: list[Callable[[], object]] = [
    *(partial(import_module, f"saracura_app.{name}") for name in ("plots.plot", "explorer.preprocess.tab")),
    partial(import_module, "saracura.tasks.checks.classes"),
    Scheme.available,
    *(partial(import_module, f"saracura_app.explorer.classify.{name}") for name in ("tab", "tree", "working")),
]


class Explorer(Window):
    def __init__(self) -> None:
        super().__init__()
        self.session = session = Session(self)
        self.start_page, self.bars = StartPage(session), DataBars(session)
        self.tabs = Tabs(session, self.start_page)
        self.tab_bar, self.projects = self.tabs.bar, Projects(session, self.tabs)
        self._strip = QFrame()
        self._strip.setProperty("role", "strip")
        row(self.tab_bar, parent=self._strip).setContentsMargins(8, 0, 8, 0)
        self.autosave_notice = AutosaveNotice(session.autosaver)
        notices = self.projects.offer, self.autosave_notice, self.bars
        self.setCentralWidget(panel(self._strip, *notices, (self.tabs, 1), gap=0))
        self._size = label()
        self.check_button = CheckButton(session, partial(self.tabs.turn_to, "preprocess"))
        self._add_status_bar()
        add_menus(self, session, self.projects, self.bars, self.tabs)
        # Here, how the file was read is a line of the check of the data.
        session.opened.connect(self.bars.choices.hide)
        session.rereading_asked.connect(self.bars.change_reading)
        session.changed.connect(self._describe)
        session.saved.connect(self._describe)
        self.tabs.results_changed.connect(self._describe)
        self._describe()
        # The window comes first. What the first click will need is loaded while the user looks at it.
        QTimer.singleShot(30, self, session.runner.warm_up)
        QTimer.singleShot(60, self, partial(self._load_ahead, list(NEEDED_SOON)))

    def tab(self, title: str) -> Any:
        """Turn to a tab, and give it."""
        return self.tabs.turn_to(next(name for name in TITLES if TITLES[name] == title))

    def may_close(self) -> bool:
        return self.projects.may_discard()

    def open_dropped(self, paths: list[Path]) -> None:
        self.session.open(paths[0])

    def _load_ahead(self, loads: list[Callable[[], object]]) -> None:
        loads.pop(0)()
        if loads:
            QTimer.singleShot(10, self, partial(self._load_ahead, loads))

    def _add_status_bar(self) -> None:
        status = self.statusBar()
        # Else the bar would grow when the button appears, and everything above it would move.
        status.setMinimumHeight(self.check_button.sizeHint().height() + 6)
        status.addPermanentWidget(self.check_button)
        status.addPermanentWidget(self._size)
        status.setSizeGripEnabled(False)
        add_activity(status, self.session.runner)
        self.session.said.connect(partial(files.say, self))

    def _describe(self) -> None:
        session, data = self.session, self.session.data
        self._strip.setVisible(session.is_open)
        mark = "*" if session.is_modified or (self.projects.path and self.projects.has_new_results) else ""
        name = self.projects.path.name if self.projects.path else session.name
        self.setWindowTitle(f"{name}{mark} — Saracura" if session.is_open else "Saracura")
        size = join_messages([count_rows(len(data)), count_attributes(len(data.attributes))], ", ")
        self._size.setText(size if session.is_open else "")


def open_explorer(data: Dataset | None = None) -> Explorer:
    """Bring up the Explorer, opening one if there is none, and hand it the data if any is given."""
    explorer = next((each for each in Window.open_windows if isinstance(each, Explorer)), None) or Explorer()
    explorer.bring_up()
    if data is not None:
        explorer.session.open_data(data)
    return explorer
