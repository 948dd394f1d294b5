"""The dialog in which a cost matrix is filled in cell by cell."""

from contextlib import suppress

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QGridLayout, QScrollArea, QWidget

from saracura.data import Dataset
from saracura.models.costs import equal_costs, format_costs, parse_costs
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import tr
from saracura.schemes import Scheme
from saracura_app.widgets.basics import GAP, MARGIN, STRETCH, ElidedLabel, button, column, dialog_buttons, label, row
from saracura_app.widgets.forms.value_edit import number_edit
from saracura_app.widgets.notice import Notice

# There is a box for every pair of classes, and Qt makes about this many squared in 100 ms.
MAX_CLASSES = 30
CELL = 110


def edit(text: str, data: Dataset | None, scheme: Scheme, parent: QWidget) -> str | None:
    """The matrix that the user fills in, or None for Cancel."""
    has_class = data is not None and data.class_index is not None
    dialog = MatrixDialog(text, data.class_attribute.labels if data is not None and has_class else (), parent)
    dialog.finished.connect(dialog.deleteLater)
    return dialog.text if dialog.exec() else None


class MatrixDialog(QDialog):
    def __init__(self, text: str, labels: tuple[str, ...], parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Cost matrix"))
        self.notice = Notice()
        buttons = dialog_buttons(self)
        self.ok = buttons.button(QDialogButtonBox.StandardButton.Ok)
        if not 0 < len(labels) <= MAX_CLASSES:
            many = tr(
                "This editor takes up to {limit} classes. Type the matrix in its box, like [0 1; 5 0].",
                limit=MAX_CLASSES,
            )
            self.notice.say(many if labels else tr("Costs need a nominal class. Choose one first."), "warning")
            self.ok.hide()
            column(self.notice, buttons, parent=self, margin=MARGIN)
            return
        costs = equal_costs(len(labels))
        with suppress(SaracuraError):
            if len(given := parse_costs(text)) == len(labels):
                costs = given
            else:
                self.notice.say(
                    tr(
                        "The matrix was for {count:,} class, so this one starts afresh.",
                        "The matrix was for {count:,} classes, so this one starts afresh.",
                        count=len(given),
                    )
                )
        self.cells = [
            [
                number_edit(tr("Cost of calling {actual} {said}", actual=actual, said=said), cost)
                for said, cost in zip(labels, line, strict=True)
            ]
            for actual, line in zip(labels, costs.tolist(), strict=True)
        ]
        scrolled = QScrollArea(widgetResizable=True)
        scrolled.setWidget(grid := self._grid(labels))
        about = tr(
            "What each mistake costs. A line is a row's actual class, and a column is the class predicted for it."
        )
        bottom = row(button(tr("Reset"), self.reset, help=tr("Let every mistake cost 1")), STRETCH, buttons)
        column(label(about, "muted", wrap=True), (scrolled, 1), self.notice, bottom, parent=self, margin=MARGIN)
        self.cells[0][0].setFocus()
        wanted = grid.sizeHint()
        self.resize(int(np.clip(wanted.width() + 50, 440, 1100)), min(wanted.height() + 140, 640))

    @property
    def text(self) -> str:
        return format_costs(np.array([[cell.value for cell in line] for line in self.cells]))

    def reset(self) -> None:
        for line, costs in zip(self.cells, equal_costs(len(self.cells)), strict=True):
            for cell, cost in zip(line, costs, strict=True):
                cell.set_value(float(cost))
        self._review()

    def _grid(self, labels: tuple[str, ...]) -> QWidget:
        widget = QWidget()
        widget.setProperty("role", "scrolled")
        grid = QGridLayout(widget)
        grid.setSpacing(GAP - 2)
        grid.setAlignment(Qt.AlignmentFlag.AlignCenter)
        grid.addWidget(label(tr("Predicted"), "heading"), 0, 1, 1, len(labels), Qt.AlignmentFlag.AlignCenter)
        grid.addWidget(label(tr("Actual"), "heading"), 1, 0)
        for k, name in enumerate(labels):
            above, beside = ElidedLabel(name), ElidedLabel(name)
            above.setAlignment(Qt.AlignmentFlag.AlignCenter)
            above.setFixedWidth(CELL)
            beside.setMaximumWidth(2 * CELL)
            grid.addWidget(above, 1, k + 1)
            grid.addWidget(beside, k + 2, 0)
            for j, cell in enumerate(self.cells[k]):
                cell.setFixedWidth(CELL)
                cell.setAlignment(Qt.AlignmentFlag.AlignCenter)
                cell.changed.connect(self._review)
                grid.addWidget(cell, k + 2, j + 1)
        return widget

    def _review(self) -> None:
        problem = next((cell.problem for line in self.cells for cell in line if cell.problem), "")
        self.notice.say(problem, "warning")
        self.ok.setEnabled(not problem)
