"""The result list of a working tab."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from PySide6.QtCore import QItemSelectionModel, QPoint, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QColor, QKeySequence
from PySide6.QtWidgets import QMenu, QTreeWidget, QTreeWidgetItem, QWidget

from saracura.runtime.messages import join_messages, tr, translate
from saracura_app import theme
from saracura_app.explorer.pages import Entry
from saracura_app.widgets import files
from saracura_app.widgets.basics import STRETCH, action, button, column, label, row, tip
from saracura_app.widgets.tables.lines import Lines

_Flag = QItemSelectionModel.SelectionFlag


class ResultList(QWidget):
    """`line` gives a result's name and a detail that tells it from its like. `extend_menu` adds a tab's commands.

    `delete_entries` gets the entries that the user deletes, by index, and calls `remove` in a way that can be undone.
    """

    changed = Signal()

    def __init__(
        self,
        line: Callable[[Entry[Any]], tuple[str, str]],
        extend_menu: Callable[[QMenu, Entry[Any]], None],
        delete_entries: Callable[[Mapping[int, Entry[Any]]], None],
    ) -> None:
        super().__init__()
        self.entries: list[Entry[Any]] = []
        self._line, self._extend_menu, self._delete_entries = line, extend_menu, delete_entries
        self.view = Lines(tr("Result list"), columns=3)
        self.view.setSelectionMode(QTreeWidget.SelectionMode.ExtendedSelection)
        self.view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.view.itemSelectionChanged.connect(self._selection_changed)
        self.view.customContextMenuRequested.connect(lambda at: self._pop_up(self.view.viewport().mapToGlobal(at)))
        delete = action(self.view, tr("Delete"), self.delete, QKeySequence.StandardKey.Delete)
        delete.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        self._more = button(tr("Actions"), lambda: self._pop_up(self._more.mapToGlobal(QPoint(0, 24))), "link")
        self.tools = row(label(tr("Result list"), "heading"), STRETCH, self._more, gap=2)
        column(self.tools, (self.view, 1), parent=self, gap=2)
        self._more.hide()
        theme.events.changed.connect(self._colour)

    @property
    def selected(self) -> list[Entry[Any]]:
        return [self.entries[i] for i in sorted(map(self.view.indexOfTopLevelItem, self.view.selectedItems()))]

    def add(self, *entries: Entry[Any]) -> None:
        """Add entries, and select the last."""
        self.insert(dict(enumerate(entries, len(self.entries))), select_all=False)

    def insert(self, entries: Mapping[int, Entry[Any]], select_all: bool = True) -> None:
        """Put entries at these indexes, and select them all or the last."""
        items = []
        with QSignalBlocker(self.view):
            for index, entry in sorted(entries.items()):
                items.append(item := QTreeWidgetItem(list(map(translate, (*self._line(entry), entry.headline)))))
                item.setTextAlignment(2, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
                for j in range(3):
                    item.setToolTip(
                        j,
                        tip(
                            join_messages(
                                [entry.title, entry.subtitle, tr("Finished at {time}", time=entry.time)], "\n"
                            )
                        ),
                    )
                self.entries.insert(index, entry)
                self.view.insertTopLevelItem(index, item)
            if not items:
                return
            self.view.setCurrentItem(items[-1], 0, _Flag.ClearAndSelect | _Flag.Rows)
            for item in items if select_all else ():
                item.setSelected(True)
        self._colour()
        self._selection_changed()

    def delete(self) -> None:
        """Delete the selected entries."""
        if entries := {self.entries.index(entry): entry for entry in self.selected}:
            self._delete_entries(entries)

    def remove(self, indexes: Iterable[int]) -> None:
        for index in sorted(indexes, reverse=True):
            with QSignalBlocker(self.view):
                self.view.takeTopLevelItem(index)
            del self.entries[index]
        if item := self.view.currentItem():
            item.setSelected(True)
        self._selection_changed()

    def menu(self) -> QMenu:
        """The commands for the selected results."""
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if len(self.selected) == 1:
            entry = self.selected[0]
            self._extend_menu(menu, entry)
            menu.addSeparator()
            action(menu, tr("Copy the report"), lambda: files.copy_text(self, entry.report))
            action(
                menu,
                tr("Save the report…"),
                lambda: files.save_text(self, tr("Save the report"), tr("report"), entry.report),
            )
            menu.addSeparator()
        action(menu, tr("Delete"), self.delete)
        return menu

    def _colour(self) -> None:
        for item in map(self.view.topLevelItem, range(len(self.entries))):
            assert item
            item.setForeground(1, QColor(theme.current().muted))

    def _pop_up(self, at: QPoint) -> None:
        if self.selected:
            self.menu().popup(at)

    def _selection_changed(self) -> None:
        self._more.setVisible(bool(self.selected))
        self.changed.emit()
