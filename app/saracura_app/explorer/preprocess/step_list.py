"""The steps that made the table, with undo and redo."""

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem, QWidget

from saracura.runtime.numbers import counted
from saracura_app import theme
from saracura_app.session import Session
from saracura_app.widgets.basics import STRETCH, button, column, label, row, tip

REFITTED = "↻"


class StepList(QWidget):
    """Picking a step shows the table as it stood then. The later ones stay, dimmed, until something new is done."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.view = _View(columnCount=2)
        self.view.setHeaderHidden(True)
        self.view.setRootIsDecorated(False)
        self.view.setUniformRowHeights(True)
        self.view.setAccessibleName("Steps")
        self.view.setStyleSheet("QTreeView { outline: none; } QTreeView::item { padding: 3px 2px; }")
        header = self.view.header()
        header.setStretchLastSection(False)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        header.setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
        self.view.currentItemChanged.connect(self._picked)
        self.undo_button = button("Undo", session.undo, "link", "Take back the last step (Ctrl+Z)")
        self.redo_button = button("Redo", session.redo, "link", "Do the next step again (Ctrl+Y)")
        self.note = label(f"{REFITTED} Classify does these again in each fold, so that nothing leaks.", "muted", True)
        top = row(label("Steps", "heading"), STRETCH, self.undo_button, self.redo_button, gap=0)
        column(top, (self.view, 1), self.note, parent=self, gap=4)
        theme.events.changed.connect(self.refresh)

    def refresh(self) -> None:
        document, colours = self._session.document, theme.current()
        first_leak = next((i for i, step in enumerate(document.steps, 1) if step.leaks), document.cursor + 1)
        refitted = range(first_leak, document.cursor + 1)
        texts = ["As opened", *(step.describe() for step, _ in document.history)]
        with QSignalBlocker(self.view):
            while self.view.topLevelItemCount() > len(texts):
                self.view.takeTopLevelItem(len(texts))
            for i, (text, (rows, attributes)) in enumerate(zip(texts, document.sizes, strict=True)):
                item = self.view.topLevelItem(i) or QTreeWidgetItem(self.view)
                item.setText(0, f"{REFITTED} " * (i in refitted) + " ".join(text[:200].split()))
                item.setText(1, f"{rows:,} × {attributes:,}")
                item.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
                item.setToolTip(0, tip(text[:1000]))
                item.setToolTip(1, f"{counted(rows, 'row')}, {counted(attributes, 'attribute')}")
                item.setForeground(0, QColor(colours.faint if i > document.cursor else colours.text))
                item.setForeground(1, QColor(colours.faint if i > document.cursor else colours.muted))
            self.view.setCurrentIndex(self.view.model().index(document.cursor, 0))
        self.undo_button.setEnabled(document.can_undo)
        self.redo_button.setEnabled(document.can_redo)
        self.note.setVisible(bool(refitted))

    def _picked(self, item: QTreeWidgetItem | None) -> None:
        document = self._session.document
        if item and (cursor := self.view.indexOfTopLevelItem(item)) != document.cursor:
            self._session.set_document(document.at(cursor))


class _View(QTreeWidget):
    def sizeHint(self) -> QSize:
        return QSize(200, 84)

    def minimumSizeHint(self) -> QSize:
        return QSize(100, 84)
