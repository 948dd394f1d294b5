"""The dialog that adds, renames, merges and deletes the labels of a nominal attribute."""

from collections.abc import Callable

import numpy as np
from PySide6.QtWidgets import QDialog, QTableView

from saracura.data.tabulate import tabulate
from saracura.history import Step
from saracura.history.edits.attributes import AddLabels, MergeLabels, RenameLabel
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message, tr
from saracura.stats.summary import summarize
from saracura_app.viewer.form import Form, text_box
from saracura_app.viewer.sheet import Sheet
from saracura_app.widgets import files
from saracura_app.widgets.basics import MARGIN, STRETCH, button, column, label, row
from saracura_app.widgets.tables.table import Table


class LabelsDialog(QDialog):
    """Each change is an edit of its own, made at once."""

    def __init__(self, sheet: Sheet) -> None:
        super().__init__(sheet)
        self._sheet, self._j = sheet, sheet.grid.cursor_at[1]
        self._name = sheet.grid.attribute.name
        self.setWindowTitle(tr("Labels"))
        self.resize(520, 400)
        self.table = Table(self._name)
        self.table.view.setSelectionMode(QTableView.SelectionMode.ExtendedSelection)
        self.table.view.selectionModel().selectionChanged.connect(self._enable)
        self.table.view.doubleClicked.connect(self.rename)
        self.add_button, self.rename_button = button(tr("Add…"), self.add), button(tr("Rename…"), self.rename)
        self.merge_button, self.delete_button = button(tr("Merge…"), self.merge), button(tr("Delete"), self.delete)
        buttons = self.add_button, self.rename_button, self.merge_button, self.delete_button
        side = column(*buttons, STRETCH, button(tr("Close"), self.accept))
        hint = label(tr("To merge labels, select several with Ctrl or Shift."), "muted")
        row((column((self.table, 1), hint), 1), side, parent=self, margin=MARGIN, gap=MARGIN)
        sheet.session.changed.connect(self._refresh)
        self.finished.connect(lambda: sheet.session.changed.disconnect(self._refresh))
        self.finished.connect(self.deleteLater)
        self._refresh()
        self.table.view.setFocus()
        self.open()

    def add(self) -> None:
        self._ask(tr("Add a label"), "", lambda new: AddLabels(((self._name, (new,)),)))

    def rename(self) -> None:
        old = self._chosen()[0]
        self._ask(tr("Rename the label"), old, lambda new: RenameLabel(self._name, old, new))

    def merge(self) -> None:
        old = self._chosen()
        self._ask(
            tr("Merge {count:,} label", "Merge {count:,} labels", count=len(old)),
            old[0],
            lambda new: MergeLabels(self._name, old, new),
        )

    def delete(self) -> None:
        used = int(self.table.model.table.column(1)[self.table.selected_rows()].sum())
        if not used or files.confirm(
            self,
            tr(
                "This leaves {count:,} row with a missing value.",
                "This leaves {count:,} rows with a missing value.",
                count=used,
            ),
            tr("Delete"),
        ):
            self._sheet.apply(MergeLabels(self._name, self._chosen(), None))

    def _ask(self, title: str, text: str, make: Callable[[str], Step]) -> None:
        def checked() -> Step:
            if box.text().strip() in ("", "?"):
                raise SaracuraError(Message("A label needs a name, and a question mark stands for a missing value."))
            return make(box.text().strip())

        box = text_box(text)
        Form(self._sheet, title, {tr("Label"): box}, checked, parent=self)

    def _chosen(self) -> tuple[str, ...]:
        labels = self._sheet.session.data.attributes[self._j].labels
        return tuple(labels[k] for k in self.table.selected_rows().tolist())

    def _refresh(self) -> None:
        summary = summarize(self._sheet.session.data, self._j)
        self.table.set_table(
            tabulate({tr("Label"): np.array(summary.labels, object), tr("Rows"): np.asarray(summary.counts)})
        )
        self._enable()

    def _enable(self) -> None:
        count = len(self.table.selected_rows())
        self.rename_button.setEnabled(count == 1)
        self.merge_button.setEnabled(count > 1)
        self.delete_button.setEnabled(count > 0)


def edit_labels(sheet: Sheet) -> None:
    attribute = sheet.grid.attribute
    if attribute.is_nominal:
        LabelsDialog(sheet)
    else:
        cause = tr(
            "'{attribute}' is {kind}, so it has no labels. Change its type to nominal first.",
            attribute=attribute.name,
            kind=attribute.kind.caption,
        )
        sheet.session.failed.emit(SaracuraError(cause))
