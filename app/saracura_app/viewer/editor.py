"""The box in which a cell is typed, with a drop-down for labels and room for the reason of a refusal."""

from PySide6.QtCore import QEvent, QModelIndex, QPoint, QRect, QStringListModel, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QListView, QTableView

from saracura.data import Attribute, Kind
from saracura.runtime.messages import Message, join_messages, tr, translate
from saracura_app import theme
from saracura_app.widgets.basics import label, panel, set_role

Key = Qt.Key
MAX_LISTED = 9
HINTS = {Kind.DATE: "2024-12-31 23:59", Kind.NOMINAL: Message("Pick or type a label")}


class CellEditor(QLineEdit):
    """Hidden until `begin`. It stays open until its text is taken or given up."""

    finished = Signal(int, int)
    """The user is done, and wants to move this many rows and columns."""

    def __init__(self, grid: QTableView) -> None:
        super().__init__(grid.viewport())
        self._grid, self._attribute = grid, Attribute("")
        self._listed: list[str] = []
        self._was_typed_over = False
        self.setMaxLength(2**31 - 1)
        self.setStyleSheet("QLineEdit { border-radius: 0; border-width: 2px; padding: 0 4px; }")
        self._items = QStringListModel(self)
        self.choices = QListView(grid, uniformItemSizes=True)
        self.choices.setAccessibleName(tr("Labels"))
        self.choices.setModel(self._items)
        self.choices.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.choices.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.choices.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.choices.clicked.connect(lambda: self.finished.emit(0, 0))
        self._reason = label(wrap=True)
        self._refusal = panel(self._reason, role="error", margin=7)
        self._refusal.setParent(grid)
        self.textEdited.connect(self._typed)
        self.put_away()

    @property
    def is_open(self) -> bool:
        return not self.isHidden()

    @property
    def reason(self) -> str:
        return "" if self._refusal.isHidden() else self._reason.text()

    @property
    def entry(self) -> str:
        """What is to go into the cell: the label that is marked in the list, or else the text."""
        row = self.choices.currentIndex().row()
        return self._listed[row] if 0 <= row < len(self._listed) else self.text()

    @property
    def adds_label(self) -> bool:
        return self.choices.currentIndex().row() == len(self._listed)

    def begin(self, attribute: Attribute, text: str, typed_over: bool) -> None:
        self._attribute, self._was_typed_over = attribute, typed_over
        self.setAccessibleName(attribute.name)
        self.setPlaceholderText(translate(HINTS.get(attribute.kind, "")))
        self.setText(text)
        self.choices.setStyleSheet(f"QListView {{ border: 1px solid {theme.current().accent}; border-radius: 0; }}")
        self.show()
        self.setFocus()
        if typed_over:
            self._typed()
        else:
            self.selectAll()
            self._list(list(attribute.labels), [], text)

    def put_away(self) -> None:
        if self.hasFocus():
            self._grid.setFocus()
        for widget in (self, self.choices, self._refusal):
            widget.hide()
        set_role(self, "")

    def refuse(self, reason: str) -> None:
        set_role(self, "invalid")
        if self._items.rowCount() > len(self._listed):
            self.choices.setCurrentIndex(self._items.index(len(self._listed)))
            reason = join_messages([reason, tr("Press Enter to add it, or Esc to leave the cell as it was.")])
        self._reason.setText(translate(reason)[:400])
        self._refusal.show()
        self.setFocus()
        self.place()

    def place(self) -> None:
        """Sit on the current cell. The list and the reason go below it or, for lack of room, above."""
        grid = self._grid
        cell = grid.visualRect(grid.currentIndex())
        self.setGeometry(cell.adjusted(0, 0, 1, 1))
        cell.translate(grid.viewport().pos())
        lines = min(self._items.rowCount(), MAX_LISTED)
        widest = max(map(self.fontMetrics().horizontalAdvance, self._items.stringList()[:50]), default=0)
        self.choices.resize(min(max(cell.width() + 16, widest + 36), 420), lines * self.choices.sizeHintForRow(0) + 4)
        width = min(self.fontMetrics().horizontalAdvance(self._reason.text()) + 24, 340)
        self._refusal.resize(width, self._refusal.heightForWidth(width))
        shown = [widget for widget in (self.choices, self._refusal) if not widget.isHidden()]
        is_below = cell.bottom() + sum(widget.height() + 2 for widget in shown) < grid.height()
        for widget in shown:
            y = cell.bottom() + 2 if is_below else cell.top() - widget.height() - 1
            widget.move(QPoint(max(0, min(cell.left(), grid.width() - widget.width() - 12)), y))
            widget.raise_()
            cell = QRect(cell.left(), y, 1, widget.height())

    def event(self, event: QEvent) -> bool:
        # Tab would otherwise move the focus before any key handler saw it.
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress and self._steer(event):
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        super().keyPressEvent(event)
        event.accept()

    def _steer(self, event: QKeyEvent) -> bool:
        key, down = event.key(), -1 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1
        moves: dict[int, tuple[int, int]] = {Key.Key_Return: (down, 0), Key.Key_Enter: (down, 0)}
        moves |= {Key.Key_Tab: (0, 1), Key.Key_Backtab: (0, -1), Key.Key_Up: (-1, 0), Key.Key_Down: (1, 0)}
        if self._was_typed_over and not self.reason and not event.modifiers():
            moves |= {Key.Key_Left: (0, -1), Key.Key_Right: (0, 1)}
        if key == Key.Key_Escape:
            self.put_away()
        elif key in (Key.Key_Up, Key.Key_Down) and self._items.rowCount():
            row = self.choices.currentIndex().row() + moves[key][0]
            self.choices.setCurrentIndex(self._items.index(max(0, min(row, self._items.rowCount() - 1))))
        elif key in moves:
            self.finished.emit(*moves[key])
        else:
            return False
        return True

    def _typed(self) -> None:
        set_role(self, "")
        self._refusal.hide()
        text, labels = self.text().strip(), self._attribute.labels
        wanted = text.casefold()
        fitting = [each for each in labels if wanted in each.casefold()]
        is_missing = text in ("", "?")
        is_new = self._attribute.is_nominal and not is_missing and text not in labels
        # A number is never completed: 1 is no short way to write 10.
        completes = not is_missing and not text[-1].isdigit()
        starting = sorted((each for each in fitting if completes and each.casefold().startswith(wanted)), key=len)
        same = [each for each in starting if each.casefold() == wanted]
        best = text if text in labels else next(iter(same or starting), None)
        self._list(fitting, [tr("Add the label “{text}”", text=text)] * is_new, best)

    def _list(self, labels: list[str], extra: list[str], marked: str | None) -> None:
        self._listed = labels
        self._items.setStringList(labels + extra)
        self.choices.setCurrentIndex(self._items.index(labels.index(marked)) if marked in labels else QModelIndex())
        self.choices.setVisible(bool(labels or extra))
        self.place()
