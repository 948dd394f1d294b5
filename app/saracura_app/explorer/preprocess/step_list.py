"""The steps that made the table, with undo and redo."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QTreeWidgetItem, QWidget

from saracura.runtime.messages import join_messages, tr, translate
from saracura.runtime.phrases import count_attributes, count_rows
from saracura_app import theme
from saracura_app.widgets.basics import STRETCH, button, column, label, row, tip
from saracura_app.widgets.tables.lines import Lines
from saracura_app.workspace.session import Session

REFITTED = "↻"


class StepList(QWidget):
    """Picking a step shows the table as it stood then. The later ones stay, dimmed, until something new is done."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.view = Lines(tr("Steps"), columns=2)
        # A step ends in what sets it apart from others of its kind, such as the labels that went.
        self.view.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.view.currentItemChanged.connect(self._picked)
        self.undo_button = button(tr("Undo"), session.undo, "link", tr("Take back the last step"))
        self.redo_button = button(tr("Redo"), session.redo, "link", tr("Do the next step again"))
        self.note = label(
            tr("{mark} Classify does these again in each fold, so that nothing leaks.", mark=REFITTED), "muted", True
        )
        top = row(label(tr("Steps"), "heading"), STRETCH, self.undo_button, self.redo_button, gap=0)
        column(top, (self.view, 1), self.note, parent=self, gap=4)
        theme.events.changed.connect(self.refresh)

    def refresh(self) -> None:
        document, colours = self._session.document, theme.current()
        first_leak = next((i for i, step in enumerate(document.steps, 1) if step.leaks), document.cursor + 1)
        refitted = range(first_leak, document.cursor + 1)
        texts = [tr("As opened"), *(translate(step.describe()) for step, _ in document.history)]
        effects = ["", *(translate(document.effect(i)) for i in range(len(document.history)))]
        with QSignalBlocker(self.view):
            while self.view.topLevelItemCount() > len(texts):
                self.view.takeTopLevelItem(len(texts))
            for i, (text, (rows, attributes)) in enumerate(zip(texts, document.sizes, strict=True)):
                item = self.view.topLevelItem(i) or QTreeWidgetItem(self.view)
                item.setText(0, f"{REFITTED} " * (i in refitted) + " ".join((effects[i] or text)[:200].split()))
                item.setText(1, tr("{rows:,} × {attributes:,}", rows=rows, attributes=attributes))
                item.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
                item.setToolTip(0, tip(f"{effects[i]}\n{text[:1000]}".strip()))
                item.setToolTip(1, tip(join_messages([count_rows(rows), count_attributes(attributes)], ", ")))
                item.setForeground(0, QColor(colours.faint if i > document.cursor else colours.text))
                item.setForeground(1, QColor(colours.faint if i > document.cursor else colours.muted))
            self.view.setCurrentIndex(self.view.model().index(document.cursor, 0))
        self.undo_button.setEnabled(document.can_undo)
        self.redo_button.setEnabled(document.can_redo)
        self.note.setVisible(bool(refitted))

    def _picked(self, item: QTreeWidgetItem | None) -> None:
        if item and (cursor := self.view.indexOfTopLevelItem(item)) != self._session.cursor:
            self._session.go_to(cursor)
