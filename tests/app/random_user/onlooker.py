"""Reading the screen as Qt draws it, to catch a name taken for markup and anything shown under the wrong data.

Every name in a marked table ends in a mark with that table's number, so each text tells which table it came from.
"""

import re
from dataclasses import replace
from functools import cache, lru_cache
from itertools import chain

from PySide6.QtGui import Qt, QTextDocumentFragment
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QGraphicsTextItem,
    QGraphicsView,
    QHeaderView,
    QLabel,
    QLineEdit,
    QMenu,
    QMenuBar,
    QPlainTextEdit,
    QStatusBar,
    QTabBar,
    QTextBrowser,
    QTextEdit,
    QWidget,
)

from pseudo_locale import to_english
from saracura.runtime.messages import translate
from saracura_app.boundary.pane import Pane
from saracura_app.explorer.pages import ResultView
from saracura_app.explorer.result_list import ResultList
from saracura_app.explorer.tab import Tab
from saracura_app.explorer.work_tab import WorkTab
from saracura_app.plots.legend import Legend
from saracura_app.viewer.sheet import Sheet
from saracura_app.widgets.forms.scheme_editor import SchemeEditor
from saracura_app.widgets.notice import Notice

MARK = "x&y<b>@"
NUMBER = re.compile(r"(?<=<b>@)\d+(?=</b>)")
# The mark when it is read as HTML or as a shortcut, or is escaped where there is no need.
MANGLED = re.compile(r"y@|xy<b>|x&&y|x&amp;y|&lt;b&gt;@")
CRASHED = re.compile("ended unexpectedly|not enough memory|Traceback")
OF_OTHER_ROWS = re.compile("earlier table|new rows|model")
FIRST_CELLS = 4
Role = Qt.ItemDataRole


def marked(data, number):
    def mark(name):
        return f"{name}{MARK}{number}</b>"

    attributes = (replace(each, name=mark(each.name), labels=tuple(map(mark, each.labels))) for each in data.attributes)
    return replace(data, name=mark(""), attributes=tuple(attributes))


def numbers_in(*texts):
    return set(NUMBER.findall(" ".join(texts)))


@lru_cache(32)
def numbers_of(data):
    """A table that was read from an export may have marks anywhere."""
    strings = (map(str, data.column(j)) for j, each in enumerate(data.attributes) if each.is_string)
    return numbers_in(data.name, *chain(*((each.name, *each.labels) for each in data.attributes), *strings))


@cache
def as_drawn(text, form=Qt.TextFormat.AutoText):
    is_rich = Qt.mightBeRichText(text) if form == Qt.TextFormat.AutoText else form != Qt.TextFormat.PlainText
    return QTextDocumentFragment.fromHtml(text).toPlainText() if is_rich else text


def as_caption(text):
    return re.sub("&(.)", r"\1", text)


def texts(widget):
    """What a widget itself shows, with its tooltips."""
    yield as_drawn(widget.toolTip())
    if isinstance(widget, QLabel):
        text = as_drawn(widget.text(), widget.textFormat())
        yield as_caption(text) if widget.buddy() else text
    elif isinstance(widget, QAbstractButton):
        yield as_caption(widget.text())
    elif isinstance(widget, QComboBox):
        yield from map(widget.itemText, range(min(widget.count(), FIRST_CELLS)))
    elif isinstance(widget, QTabBar):
        for i in range(widget.count()):
            yield from (as_caption(widget.tabText(i)), as_drawn(widget.tabToolTip(i)))
    elif isinstance(widget, QMenu):
        yield from (as_caption(each.text()) for each in widget.actions())
    elif isinstance(widget, QTextEdit | QPlainTextEdit):
        yield widget.toPlainText()
    elif isinstance(widget, QGraphicsView):
        yield from _texts_of_plot(widget)
    elif isinstance(widget, QAbstractItemView) and widget.model():
        for cell in _cells(widget):
            yield from (str(cell(Role.DisplayRole)), as_drawn(cell(Role.ToolTipRole) or ""))


def _texts_aside(widget):
    """What a widget shows elsewhere, or tells a screen reader."""
    yield from (widget.windowTitle(), widget.accessibleName(), widget.accessibleDescription())
    if isinstance(widget, QLineEdit):
        yield widget.placeholderText()
    elif isinstance(widget, QStatusBar):
        yield widget.currentMessage()
    elif isinstance(widget, QMenuBar):
        yield from (as_caption(each.text()) for menu in widget.findChildren(QMenu) for each in menu.actions())


def _texts_of_plot(view):
    for item in view.items():
        if isinstance(item, QGraphicsTextItem) and item.isVisible():
            yield item.toPlainText()
        elif isinstance(item, Legend):
            yield from (translate(key.text) for key in item.keys[:FIRST_CELLS])


def _cells(view):
    model = view.model()
    if isinstance(view, QHeaderView):
        for i in range(min(view.count(), FIRST_CELLS)):
            yield lambda role, i=i: model.headerData(i, view.orientation(), role)
    else:
        cells = (model.index(i, j) for i in range(2) for j in range(FIRST_CELLS))
        yield from (cell.data for cell in cells if cell.isValid())


class Onlooker:
    def __init__(self, proofreader=None):
        self._runs, self._proofreader = {}, proofreader
        self.results = 0

    def note_start(self, tab):
        """Start has been pressed in a tab."""
        self._runs[tab] = tab.session.data, set(tab.results.entries)

    def look(self):
        """Call this when all work has ended."""
        for tab, (data, earlier) in self._runs.items():
            for entry in set(tab.results.entries) - earlier:
                about = f"{entry.title} {entry.subtitle}"
                assert numbers_in(data.name) <= numbers_in(about), f"A run on {data.name} is listed as {about}"
                self.results += 1
        self._runs = {}
        if self._proofreader:
            self._proofreader.learn_open_tables()
        for window in QApplication.topLevelWidgets():
            if window.isVisible():
                self._read(window, None)

    def _read(self, widget, allowed):
        allowed = _tables_for(widget, allowed)
        for text in (shown := list(filter(None, texts(widget)))):
            where = f"{type(widget).__name__} in {type(widget.parent()).__name__}"
            assert isinstance(widget, QTextBrowser) or not CRASHED.search(to_english(text)), text
            assert not MANGLED.search(text), f"{where} mangles a name: {text[:300]}"
            assert allowed is None or numbers_in(text) <= allowed, f"{where} is about {allowed}, yet shows {text[:300]}"
        for text in (*shown, *_texts_aside(widget)) if self._proofreader else ():
            self._proofreader.read(widget, text, f"{type(widget).__name__} in {type(widget.parent()).__name__}")
        for child in widget.children():
            if isinstance(child, QWidget) and child.isVisible() and not child.isWindow():
                self._read(child, allowed)


def _tables_for(widget, around):
    """The numbers of the tables that a part of a window may speak of. None allows any."""
    if isinstance(widget, ResultView):
        entries = _ancestor(widget, WorkTab).results.selected
        return numbers_in(*(text for each in entries for text in (each.title, each.subtitle, each.report)))
    if isinstance(widget, Tab | Sheet):
        return numbers_of(widget.session.document.source)
    if isinstance(widget, Pane):
        data = widget.window().hand.data
        assert not widget.scene or widget.scene.data is data, "The picture is of other points."
        return numbers_of(data)
    if isinstance(widget, Notice) and OF_OTHER_ROWS.search(to_english(widget.text)):
        return None
    if isinstance(widget, Notice) and around is not None and (tab := _ancestor(widget, Tab)):
        # Options outlive a table, and an error may quote one that no longer fits.
        return around | numbers_in(*(str(each.scheme) for each in tab.findChildren(SchemeEditor)))
    return None if isinstance(widget, ResultList | SchemeEditor) else around


def _ancestor(widget, kind):
    return widget if widget is None or isinstance(widget, kind) else _ancestor(widget.parent(), kind)


def check_exports(folder):
    for path in (*folder.glob("*.html"), *folder.glob("*.svg")):
        assert "y<b>@" not in path.read_text("utf-8"), f"{path.name} holds a name as markup."
