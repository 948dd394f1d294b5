"""The Explorer's main window."""

from importlib import import_module
from pathlib import Path
from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFrame, QStackedWidget

from saracura.data import Dataset
from saracura.runtime.numbers import counted
from saracura_app.explorer.menus import add_menus
from saracura_app.explorer.start_page import StartPage
from saracura_app.explorer.tab import Tab
from saracura_app.session import Session
from saracura_app.widgets.basics import button, label, panel, row, tab_bar
from saracura_app.widgets.data_bars import DataBars
from saracura_app.widgets.run_bar import Activity
from saracura_app.widgets.window import Window

# Each tab's folder and class, in Weka's order and then ours. A tab is imported and built when it is first shown.
TABS = {
    "Preprocess": ("preprocess", "PreprocessTab"),
    "Classify": ("classify", "ClassifyTab"),
    "Cluster": ("cluster", "ClusterTab"),
    "Associate": ("associate", "AssociateTab"),
    "Select attributes": ("select", "SelectTab"),
    "Visualize": ("visualize", "VisualizeTab"),
    "Anomalies": ("anomalies", "AnomaliesTab"),
    "Compare": ("compare", "CompareTab"),
}
TABS = {title: place for title, place in TABS.items() if (Path(__file__).parent / place[0] / "tab.py").exists()}


class Explorer(Window):
    def __init__(self) -> None:
        super().__init__()
        self.session = session = Session(self)
        self.start_page, self.bars = StartPage(session), DataBars(session)
        self.tab_bar = tab_bar("Tabs", TABS, role="")
        self._tabs: dict[str, Tab] = {}
        self._stack = QStackedWidget()
        self._stack.addWidget(self.start_page)
        self._strip = QFrame()
        self._strip.setProperty("role", "strip")
        row(self.tab_bar, parent=self._strip).setContentsMargins(8, 0, 8, 0)
        self.setCentralWidget(panel(self._strip, self.bars, (self._stack, 1), gap=0))
        self._size = label()
        self._add_status_bar()
        add_menus(self, session, self.bars, self.tab_bar)
        self.tab_bar.currentChanged.connect(self._show_tab)
        session.opened.connect(self._show_tab)
        session.changed.connect(self._describe)
        session.saved.connect(self._describe)
        self._describe()
        # The window comes first. What the first click will need is loaded while the user looks at it.
        QTimer.singleShot(30, self, session.runner.warm_up)
        QTimer.singleShot(60, self, lambda: import_module("saracura_app.plots.plot"))

    def tab(self, title: str) -> Any:
        """Turn to a tab, and give it."""
        self.tab_bar.setCurrentIndex(list(TABS).index(title))
        return self._tabs[title]

    def may_close(self) -> bool:
        return self.session.may_discard()

    def open_dropped(self, paths: list[Path]) -> None:
        self.session.open(paths[0])

    def _add_status_bar(self) -> None:
        runner, status = self.session.runner, self.statusBar()
        stop = button("Stop", runner.stop, "link")
        stop.hide()
        runner.busy_changed.connect(stop.setVisible)
        for widget in (Activity(runner, flat=True), stop, self._size):
            status.addPermanentWidget(widget)
        status.setSizeGripEnabled(False)
        status.setMinimumHeight(stop.sizeHint().height() + 6)
        self.session.said.connect(lambda text: status.showMessage(text, 8000))

    def _show_tab(self) -> None:
        if not self.session.is_open:
            return
        title = self.tab_bar.tabText(self.tab_bar.currentIndex())
        if title not in self._tabs:
            folder, name = TABS[title]
            self._tabs[title] = getattr(import_module(f"saracura_app.explorer.{folder}.tab"), name)(self.session)
            self._stack.addWidget(self._tabs[title])
        self._stack.setCurrentWidget(self._tabs[title])

    def _describe(self) -> None:
        session, data = self.session, self.session.data
        self._strip.setVisible(session.is_open)
        mark = "*" if session.is_modified else ""
        self.setWindowTitle(f"{session.name}{mark} — Saracura" if session.is_open else "Saracura")
        size = f"{counted(len(data), 'row')}, {counted(len(data.attributes), 'attribute')}"
        self._size.setText(size if session.is_open else "")


def open_explorer(data: Dataset | None = None) -> Explorer:
    """Bring up the Explorer, opening one if there is none, and hand it the data if any is given."""
    explorer = next((each for each in Window.open_windows if isinstance(each, Explorer)), None) or Explorer()
    explorer.bring_up()
    if data is not None:
        explorer.session.open_data(data)
    return explorer
