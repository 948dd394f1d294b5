"""The right-hand side of a working tab: a result, on pages that are filled only when looked at."""

import pkgutil
from collections.abc import Sequence
from dataclasses import dataclass, field
from importlib import import_module
from time import strftime
from typing import Any, ClassVar, Generic, TypeVar

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QFrame, QStackedWidget, QWidget

from saracura.formats import Reading
from saracura.runtime.messages import Message, join_messages, tr, translate
from saracura_app import theme
from saracura_app.widgets.basics import MARGIN, ElidedLabel, column, label, panel, row, tab_bar
from saracura_app.widgets.notice import Notice
from saracura_app.widgets.text_view import TextView
from saracura_app.workspace.session import Session

R = TypeVar("R")


@dataclass(frozen=True, eq=False)
class Entry(Generic[R]):
    """A result in the result list."""

    result: R
    report: str
    title: str
    subtitle: str = ""
    """On what data the result was found, and how it was tested."""
    headline: str = ""
    """The result's one most telling metric."""
    notes: tuple[str, ...] = ()
    reading: Reading | None = None
    """The file that was open when the run started. `WorkTab` fills this in."""
    time: str = field(default_factory=lambda: strftime("%H:%M:%S"))


class Page(QWidget, Generic[R]):
    """One view of a result. A tab finds its pages by itself: each is a subclass in a file of the tab's folder."""

    title: ClassVar[str]
    order: ClassVar[int] = 50
    """Pages with lower numbers stand further left."""
    shows_one: ClassVar[bool] = True
    shows_several: ClassVar[bool] = False

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session

    @classmethod
    def suits(cls, result: R) -> bool:
        """Whether to offer the page for this result."""
        return True

    def display(self, result: R) -> None:
        raise NotImplementedError

    def display_entries(self, entries: Sequence[Entry[R]]) -> None:
        """Pages that show several results at once override this in place of `display`."""
        self.display(entries[0].result)


class ReportPage(Page[Any]):
    title = Message("Text report")

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.view = TextView(tr("Report"))
        column(self.view, parent=self)

    def display_entries(self, entries: Sequence[Entry[Any]]) -> None:
        self.view.set_text(entries[0].report)


def pages_in(package: str) -> list[type[Page[Any]]]:
    modules = [
        import_module(f"{package}.{each.name}") for each in pkgutil.iter_modules(import_module(package).__path__)
    ]
    found: list[type[Page[Any]]] = [
        value
        for module in modules
        for value in vars(module).values()
        if isinstance(value, type) and issubclass(value, Page) and value.__module__ == module.__name__
    ]
    return [*sorted((page for page in found if hasattr(page, "title")), key=lambda page: page.order), ReportPage]


class ResultView(QFrame):
    def __init__(self, session: Session, kinds: Sequence[type[Page[Any]]], invitation: str) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._session, self._kinds = session, kinds
        self._entries: Sequence[Entry[Any]] = ()
        self._offered: list[type[Page[Any]]] = []
        self._pages: dict[type[Page[Any]], Page[Any]] = {}
        self._filled: set[type[Page[Any]]] = set()
        self._wanted = ""
        self._title, self._subtitle = ElidedLabel(role="subtitle"), ElidedLabel(role="muted")
        self.notes, self.bar, self._stack = Notice(closable=True), tab_bar(tr("Views of the result")), QStackedWidget()
        self.bar.currentChanged.connect(self._turned)
        self._empty = label(invitation, "muted", wrap=True)
        self._empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._body = panel(row(self._title, (self._subtitle, 1), gap=12), self.bar, (self._stack, 1), self.notes)
        column(self._empty, self._body, parent=self, margin=MARGIN)
        theme.events.changed.connect(self._repaint)
        self.show_entries(())

    def show_entries(self, entries: Sequence[Entry[Any]]) -> None:
        several = len(entries) > 1
        offered = [
            kind
            for kind in self._kinds
            if (kind.shows_several if several else kind.shows_one) and all(kind.suits(each.result) for each in entries)
        ]
        if several and not offered:
            self.show_entries(entries[-1:])
            return
        self._entries, self._offered = entries, offered
        self._empty.setVisible(not entries)
        self._body.setVisible(bool(entries))
        if entries:
            self._title.setText(
                tr("{count:,} result", "{count:,} results", count=len(entries)) if several else entries[0].title
            )
            self._subtitle.setText("" if several else entries[0].subtitle)
            self.notes.say("" if several else join_messages(entries[0].notes))
            self._offer(self.titles)
            self._repaint()

    @property
    def titles(self) -> list[str]:
        return [kind.title for kind in self._offered]

    def page(self, title: str) -> Any:
        """Turn to the page with this title, and give it."""
        self.bar.setCurrentIndex(self.titles.index(title))
        return self.current

    @property
    def current(self) -> Any:
        return self._stack.currentWidget()

    def _offer(self, titles: list[str]) -> None:
        with QSignalBlocker(self.bar):
            while self.bar.count():
                self.bar.removeTab(0)
            for title in titles:
                self.bar.addTab(translate(title))
            self.bar.setCurrentIndex(titles.index(self._wanted) if self._wanted in titles else 0)

    def _turned(self, index: int) -> None:
        self._wanted = self.titles[index]
        self._fill()

    def _repaint(self) -> None:
        self._filled.clear()
        if self._entries:
            self._fill()

    def _fill(self) -> None:
        kind = self._offered[self.bar.currentIndex()]
        if kind not in self._pages:
            self._pages[kind] = kind(self._session)
            self._stack.addWidget(self._pages[kind])
        self._stack.setCurrentWidget(self._pages[kind])
        if kind not in self._filled:
            self._filled.add(kind)
            self._pages[kind].display_entries(self._entries)
