"""A table's attributes, each with a tick box. Rows are made on demand, so that thousands cost nothing."""

from collections.abc import Iterable, Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPoint, QSize, Qt, Signal
from PySide6.QtGui import QColor, QDropEvent, QFont, QKeyEvent
from PySide6.QtWidgets import QHeaderView, QInputDialog, QTableView, QWidget

from saracura.data import Dataset, Kind
from saracura.data import Role as AttributeRole
from saracura.runtime.messages import Message, join_messages, tr, translate
from saracura.runtime.patterns import PatternError, match_texts
from saracura_app import theme
from saracura_app.widgets.basics import ElidedLabel, button, column, row, search_box, tip
from saracura_app.widgets.tables.table_model import NO_PARENT, Index, Role

NUMBER, NAME, KIND, ROLE = range(4)


class AttributeList(QWidget):
    """Ticks and the current attribute follow their names from one version of the table to the next."""

    ticks_changed = Signal()
    current_changed = Signal()
    dragged = Signal(int, int)
    """The user has dragged the attribute at one position to just before another."""
    role_clicked = Signal(QPoint)
    """The user has clicked the current attribute's role. A menu would go at this point of the screen."""

    def __init__(self, draggable: bool = False) -> None:
        super().__init__()
        self.model, self.view = _Model(self), _View(self, draggable)
        self.current: int | None = None
        self._heading = ElidedLabel(role="heading")
        self.search = search_box(tr("Search the attributes"))
        self.search.textChanged.connect(lambda: self._list(self.current))
        self.view.set_model(self.model)
        self.view.selectionModel().currentRowChanged.connect(self._moved)
        self.model.dataChanged.connect(self._ticked)
        self.view.clicked.connect(self._clicked)
        self.view.hideColumn(ROLE)
        links = (
            button(
                tr("All"), lambda: self.tick(self.ticked + self.model.listed), "link", tr("Tick every attribute listed")
            ),
            button(tr("None"), lambda: self.tick([]), "link", tr("Clear the ticks")),
            button(tr("Invert"), self.invert, "link", tr("Tick those that are not ticked")),
            button(tr("Pattern…"), self._ask_pattern, "link", tr("Tick the names that match a regular expression")),
        )
        column(row((self._heading, 1), *links, gap=0), self.search, (self.view, 1), parent=self, gap=6)

    @property
    def ticked(self) -> list[int]:
        return sorted(self.model.table.positions[name] for name in self.model.ticks)

    def show_data(self, data: Dataset, afresh: bool = False) -> None:
        old, current = self.model.table, 0
        if self.current is not None and not afresh:
            current = data.positions.get(old.attributes[self.current].name, self.current)
        self.model.beginResetModel()
        self.model.table, self.model.listed, self.current = data, [], None
        self.model.ticks = set() if afresh else self.model.ticks & data.positions.keys()
        self.model.endResetModel()
        if afresh:
            self.search.clear()
        self._list(min(current, len(data.attributes) - 1) if data.attributes else None)
        self._ticked()

    def show_roles(self, settled: Dataset) -> None:
        """List the roles too, as they are in this version of the table."""
        self.model.settled = settled
        self.view.showColumn(ROLE)
        self.view.fit_columns(len(settled.attributes))
        self.view.viewport().update()

    def tick(self, positions: Iterable[int]) -> None:
        """Tick these attributes and no others."""
        self.model.ticks = {self.model.table.attributes[j].name for j in positions}
        self.view.viewport().update()
        self._ticked()

    def invert(self) -> None:
        self.tick(set(self.ticked) ^ set(self.model.listed))

    def tick_matching(self, pattern: str) -> None:
        matches = match_texts(pattern, list(self.model.table.positions))
        self.tick(j for j, is_match in enumerate(matches) if is_match)

    def go_to(self, j: int) -> None:
        if j not in self.model.listed:
            self.search.clear()
        self.view.selectRow(self.model.listed.index(j))

    def _list(self, current: int | None) -> None:
        text, table = self.search.text().strip().casefold(), self.model.table
        scrolled = self.view.verticalScrollBar().value()
        self.model.beginResetModel()
        self.model.listed = listed = [j for name, j in table.positions.items() if text in name.casefold()]
        self.model.endResetModel()
        self.view.fit_columns(len(table.attributes))
        self.view.verticalScrollBar().setValue(scrolled)
        if listed:
            self.go_to(current if current in listed else listed[0])
        else:
            self.current = current
            self.current_changed.emit()

    def _moved(self, index: QModelIndex) -> None:
        if index.isValid():
            self.current = self.model.listed[index.row()]
            self.current_changed.emit()

    def _clicked(self, index: QModelIndex) -> None:
        if index.column() == ROLE:
            self.role_clicked.emit(self.view.viewport().mapToGlobal(self.view.visualRect(index).bottomLeft()))

    def _ticked(self) -> None:
        count = len(self.model.ticks)
        self._heading.setText(tr("{count:,} ticked", "{count:,} ticked", count=count) if count else tr("Attributes"))
        self.ticks_changed.emit()

    def _ask_pattern(self) -> None:
        question, pattern = tr("Tick the names that match this regular expression, such as petal.*"), ""
        while True:
            pattern, accepted = QInputDialog.getText(self, tr("Tick by pattern"), question, text=pattern)
            if not accepted:
                return
            try:
                self.tick_matching(pattern)
            except PatternError as error:
                question = tip(tr("{error} For any run of letters, write .*", error=error))
                continue
            if self.model.ticks:
                return
            question = tr("No name matches that from start to end. For any run of letters, write .*")


class _Model(QAbstractTableModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.table = self.settled = Dataset.build([], [])
        self.listed: list[int] = []
        self.ticks: set[str] = set()

    def rowCount(self, parent: Index = NO_PARENT) -> int:
        return 0 if parent.isValid() else len(self.listed)

    def columnCount(self, parent: Index = NO_PARENT) -> int:
        return 0 if parent.isValid() else 4

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        return (tr("No."), tr("Name"), tr("Type"), tr("Role"))[section % 4] if role == Role.DisplayRole else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        flag = Qt.ItemFlag
        # Things are dropped between the rows, never on them.
        if not index.isValid():
            return flag.ItemIsDropEnabled
        return flag.ItemIsEnabled | flag.ItemIsSelectable | flag.ItemIsUserCheckable | flag.ItemIsDragEnabled

    def supportedDropActions(self) -> Qt.DropAction:
        return Qt.DropAction.MoveAction

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        j, part = self.listed[index.row()], index.column()
        attribute, is_class = self.table.attributes[j], j == self.table.class_index
        if part == ROLE:
            return self._describe_role(attribute.name, role) if attribute.name in self.settled else None
        if role == Role.DisplayRole:
            return (str(j + 1), attribute.name, translate(attribute.kind.caption))[part]
        if role == Role.CheckStateRole and part == NUMBER:
            return Qt.CheckState.Checked if attribute.name in self.ticks else Qt.CheckState.Unchecked
        if role == Role.ForegroundRole and part != NAME:
            return QColor(theme.current().muted)
        if role == Role.FontRole and is_class and part == NAME:
            bold = QFont()
            bold.setWeight(QFont.Weight.DemiBold)
            return bold
        if role == Role.ToolTipRole and (is_class or len(attribute.name) > 16):
            return tip(tr("{name} (the class)", name=attribute.name) if is_class else attribute.name)
        return None

    def _describe_role(self, name: str, wanted: int) -> Any:
        role = self.settled.role(name)
        if wanted == Role.DisplayRole:
            return f"{translate(role.heading)} ▾"
        if wanted == Role.ForegroundRole:
            return QColor(theme.current().muted if role is AttributeRole.INPUT else theme.current().accent)
        if wanted == Role.ToolTipRole:
            found = self.settled.roles.assigned.get(name)
            reason = found.reason if found and found.role is role else ""
            return tip(join_messages([reason or role.meaning, Message("Click to change the role.")]))
        return None

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        self.ticks ^= {self.table.attributes[self.listed[index.row()]].name}
        self.dataChanged.emit(index, index)
        return True


class _View(QTableView):
    def __init__(self, owner: AttributeList, draggable: bool) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setTabKeyNavigation(False)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self._owner = owner
        self.setAccessibleName(tr("Attributes"))
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setStyleSheet("QTableView { outline: none; }")
        if draggable:
            self.setDragDropMode(QTableView.DragDropMode.InternalMove)
            self.setDragDropOverwriteMode(False)

    def set_model(self, model: QAbstractTableModel) -> None:
        self.setModel(model)
        rows, columns = self.verticalHeader(), self.horizontalHeader()
        rows.hide()
        rows.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        rows.setDefaultSectionSize(self.fontMetrics().height() + 10)
        columns.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        columns.setSectionResizeMode(NAME, QHeaderView.ResizeMode.Stretch)
        columns.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        columns.setSectionsClickable(False)
        columns.setHighlightSections(False)

    def fit_columns(self, count: int) -> None:
        width = self.fontMetrics().horizontalAdvance
        self.setColumnWidth(NUMBER, width(str(max(count, 10))) + 40)
        self.setColumnWidth(KIND, max(width(translate(kind.caption)) for kind in Kind) + 14)
        self.setColumnWidth(ROLE, max(width(f"{translate(role.heading)} ▾") for role in AttributeRole) + 14)

    def sizeHint(self) -> QSize:
        return QSize(300, 300)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and (current := self._owner.current) is not None:
            self._owner.tick(set(self._owner.ticked) ^ {current})
        else:
            super().keyPressEvent(event)

    def dropEvent(self, event: QDropEvent) -> None:
        listed: Sequence[int] = self._owner.model.listed
        below = self.rowAt(int(event.position().y()) + self.rowHeight(0) // 2)
        event.ignore()
        self.setState(QTableView.State.NoState)
        self.viewport().update()
        if self._owner.current is not None and listed:
            self._owner.dragged.emit(self._owner.current, listed[below] if below >= 0 else listed[-1] + 1)
