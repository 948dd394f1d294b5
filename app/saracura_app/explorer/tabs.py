"""The Explorer's tabs. Each is imported and built when it is first shown."""

from collections.abc import Mapping
from importlib import import_module
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget, QWidget

from saracura.runtime.messages import Message, tr
from saracura_app.explorer.tab import Tab
from saracura_app.widgets.basics import tab_bar
from saracura_app.workspace.session import Session

if TYPE_CHECKING:
    from saracura.storage.projects import TabState

# Each tab's folder and title, in Weka's order and then ours. The folder "classify" holds `tab.ClassifyTab`.
TITLES = {
    "preprocess": Message("Preprocess"),
    "classify": Message("Classify"),
    "cluster": Message("Cluster"),
    "associate": Message("Associate"),
    "select": Message("Select attributes"),
    "visualize": Message("Visualize"),
    "anomalies": Message("Anomalies"),
    "compare": Message("Compare"),
}


class Tabs(QStackedWidget):
    """Shows `start_page` until there is data. The window places `bar`."""

    results_changed = Signal()

    def __init__(self, session: Session, start_page: QWidget) -> None:
        super().__init__()
        self._session = session
        self._built: dict[str, Tab] = {}
        self._waiting: dict[str, TabState] = {}
        self.bar = tab_bar(tr("Tabs"), TITLES.values(), role="")
        self.addWidget(start_page)
        self.bar.currentChanged.connect(self._show)
        session.opened.connect(self._show)
        session.classifiers = lambda: [result.scheme for result in self._results_of("classify")]

    @property
    def current(self) -> str:
        return list(TITLES)[self.bar.currentIndex()]

    def turn_to(self, name: str) -> QWidget | None:
        if name in TITLES:
            self.bar.setCurrentIndex(list(TITLES).index(name))
        return self.currentWidget()

    def results(self) -> set[object]:
        return {result for name in (*self._built, *self._waiting) for result in self._results_of(name)}

    def states(self) -> dict[str, "TabState"]:
        return self._waiting | {name: tab.state() for name, tab in self._built.items()}

    def restore(self, states: Mapping[str, "TabState"]) -> None:
        """Start afresh. Each tab takes up its state when it is next shown."""
        for tab in self._built.values():
            tab.retire()
            self.removeWidget(tab)
        self._built, self._waiting = {}, dict(states)

    def _results_of(self, name: str) -> list[Any]:
        if name in self._built:
            return [entry.result for entry in self._built[name].kept_results()]
        return [kept.result for kept in self._waiting[name].results] if name in self._waiting else []

    def _show(self) -> None:
        if not self._session.is_open:
            return
        name = self.current
        if name not in self._built:
            kind = getattr(import_module(f"saracura_app.explorer.{name}.tab"), f"{name.capitalize()}Tab")
            tab = self._built[name] = kind(self._session)
            tab.results_changed.connect(self.results_changed)
            self.addWidget(tab)
            if name in self._waiting:
                tab.set_state(self._waiting.pop(name))
        self.setCurrentWidget(self._built[name])
