"""The result list of a working tab."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QItemSelectionModel, QPoint, QSize, Qt, Signal
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QApplication, QHeaderView, QMenu, QTreeWidget, QTreeWidgetItem, QWidget

from saracura_app.explorer.pages import Entry
from saracura_app.widgets import files
from saracura_app.widgets.basics import STRETCH, action, button, column, label, row, tip

_Flag = QItemSelectionModel.SelectionFlag


class ResultList(QWidget):
    """`extend_menu` adds a tab's own commands for a result."""

    changed = Signal()

    def __init__(self, extend_menu: Callable[[QMenu, Entry[Any]], None]) -> None:
        super().__init__()
        self.entries: list[Entry[Any]] = []
        self._extend_menu = extend_menu
        self.view = _View(columnCount=3)
        self.view.setHeaderHidden(True)
        self.view.setRootIsDecorated(False)
        self.view.setAccessibleName("Result list")
        self.view.setSelectionMode(QTreeWidget.SelectionMode.ExtendedSelection)
        self.view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        header = self.view.header()
        header.setStretchLastSection(False)
        header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        header.setSectionResizeMode(1, QHeaderView.ResizeMode.Stretch)
        self.view.itemSelectionChanged.connect(self._selection_changed)
        self.view.customContextMenuRequested.connect(lambda at: self._pop_up(self.view.viewport().mapToGlobal(at)))
        delete = action(self.view, "Delete", self.delete, QKeySequence.StandardKey.Delete)
        delete.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        self._more = button("Actions", lambda: self._pop_up(self._more.mapToGlobal(QPoint(0, 24))), "link")
        self.tools = row(label("Result list", "heading"), STRETCH, self._more, gap=2)
        column(self.tools, (self.view, 1), parent=self, gap=2)
        self._more.hide()

    @property
    def selected(self) -> list[Entry[Any]]:
        return [self.entries[i] for i in sorted(map(self.view.indexOfTopLevelItem, self.view.selectedItems()))]

    def add(self, *entries: Entry[Any]) -> None:
        """Add entries, and select the last."""
        self.entries += entries
        for entry in entries:
            item = QTreeWidgetItem(self.view, [entry.time, entry.title, entry.headline])
            item.setTextAlignment(2, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
            item.setToolTip(1, tip(f"{entry.title}\n{entry.subtitle}"))
        if entries:
            self.view.setCurrentItem(item, 0, _Flag.ClearAndSelect | _Flag.Rows)

    def delete(self) -> None:
        for entry in self.selected:
            place = self.entries.index(entry)
            self.view.blockSignals(True)
            self.view.takeTopLevelItem(place)
            self.view.blockSignals(False)
            del self.entries[place]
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
            action(menu, "Copy the report", lambda: QApplication.clipboard().setText(entry.report))
            action(menu, "Save the report…", lambda: files.save_text(self, "Save the report", "report", entry.report))
            menu.addSeparator()
        action(menu, "Delete", self.delete)
        return menu

    def _pop_up(self, at: QPoint) -> None:
        if self.selected:
            self.menu().popup(at)

    def _selection_changed(self) -> None:
        self._more.setVisible(bool(self.selected))
        self.changed.emit()


class _View(QTreeWidget):
    def sizeHint(self) -> QSize:
        return QSize(200, 70)

    def minimumSizeHint(self) -> QSize:
        return QSize(100, 70)
