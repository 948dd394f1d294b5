"""The bar that finds values and attributes."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from saracura.compute.jobs import Job
from saracura.history.edits.view import Match, find, find_attribute
from saracura.runtime.messages import tr
from saracura_app.viewer.grid import Grid
from saracura_app.widgets.basics import ElidedLabel, button, combo, label, row
from saracura_app.workspace.runner import Runner


class FindBar(QWidget):
    """It finds as the user types. Enter goes on to the next match, and Esc closes it."""

    def __init__(self, grid: Grid) -> None:
        super().__init__()
        self._grid, self._runner = grid, Runner(self, process=False)
        self.box = QLineEdit(placeholderText=tr("A label, a text, a number, or ? for gaps"))
        self.box.setAccessibleName(tr("Find"))
        self.box.setFixedWidth(280)
        self.box.textEdited.connect(lambda: self.search(0))
        self.where = combo(tr("Where to look"), [tr("in the cells"), tr("in attribute names")], lambda: self.search(0))
        self.where.setMinimumContentsLength(14)
        self.outcome = ElidedLabel(role="muted")
        steps = button(tr("Previous"), lambda: self.search(-1)), button(tr("Next"), lambda: self.search(1))
        close = button(tr("Close"), self.dismiss, "link")
        row(label(tr("Find")), self.box, self.where, *steps, (self.outcome, 1), close, parent=self, gap=6)
        self.hide()

    def begin(self, attributes: bool = False) -> None:
        self.where.setCurrentIndex(attributes)
        self.show()
        self.box.setFocus()
        self.box.selectAll()

    def dismiss(self) -> None:
        self._runner.drop("find")
        self._grid.mark("")
        self._grid.setFocus()
        self.hide()

    def search(self, step: int) -> None:
        grid, text, in_names = self._grid, self.box.text().strip(), self.where.currentIndex() == 1
        self._runner.drop("find")
        self.show()
        grid.mark("" if in_names else text)
        if not text:
            self.outcome.setText("")
        elif in_names:
            j = find_attribute(grid.view.data, text, grid.cursor_at[1], step)
            self._go(None if j is None else (grid.cursor_at[0], j), tr("Attribute {number:,}", number=(j or 0) + 1))
        else:
            self._runner.start(Job(find, grid.view, text, *grid.cursor_at, step), self._show, key="find")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.dismiss()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.search(-1 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1)
        else:
            super().keyPressEvent(event)

    def _show(self, found: Match) -> None:
        self._go(
            (found.row, found.column) if found.count else None,
            tr("{part:,} of {total:,}", part=found.number, total=found.count),
        )

    def _go(self, cell: tuple[int, int] | None, text: str) -> None:
        self.outcome.setText(text if cell else tr("Not found"))
        if cell and not self._grid.editor.is_open:
            self._grid.go_to(*cell)
