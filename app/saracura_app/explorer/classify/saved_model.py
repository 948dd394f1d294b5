"""Saving a result's model, and the dialog in which a saved one labels new rows."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QStackedWidget

from saracura import formats
from saracura.compute.jobs import Job
from saracura.evaluation.result import Evaluation
from saracura.reports.labelling import labelling_metrics
from saracura.runtime.errors import AmbiguousRows, SaracuraError
from saracura.runtime.messages import Message, join_messages, tr
from saracura.storage.models import SUFFIX, SavedModel, open_and_describe, save_model
from saracura.tasks.labelling import LabelledRows, label_file, label_rows, rows_for
from saracura_app.explorer.classify.new_rows import answer_buttons
from saracura_app.explorer.classify.predictions import prediction_decimals
from saracura_app.explorer.work_tab import WorkTab
from saracura_app.widgets import files
from saracura_app.widgets.basics import MARGIN, STRETCH, ElidedLabel, button, card, column, panel, row, tab_bar
from saracura_app.widgets.notice import Notice
from saracura_app.widgets.run_bar import Activity
from saracura_app.widgets.tables.rows import RowsTable
from saracura_app.widgets.tables.table_model import Look
from saracura_app.widgets.text_view import TextView
from saracura_app.widgets.tiles import Tiles
from saracura_app.workspace.runner import Runner
from saracura_app.workspace.session import Session

KINDS: files.Kinds = {Message("Saracura model"): (SUFFIX,)}


def ask_save_model(tab: WorkTab[Any], result: Evaluation) -> None:
    if path := files.ask_save(tab, tr("Save the model"), KINDS, f"{result.training.name} {result.scheme.name}"):
        # A result outlives the file that it came from, and another file's choices say nothing about it.
        is_open = result.model.header.name == tab.session.document.source.name
        job = Job(save_model, result.model, path, result.scheme, tab.session.choices if is_open else None)
        tab.session.write(job, path)


def ask_load_model(tab: WorkTab[Any]) -> None:
    if path := files.ask_open(tab, tr("Load a model"), KINDS):
        ModelDialog(tab.session, path, tab).show()


class ModelDialog(QDialog):
    def __init__(self, session: Session, path: Path, parent: WorkTab[Any]) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(f"{path.name} — Saracura")
        self._session, self.runner = session, Runner(self)
        self._title, self._about = ElidedLabel(path.name, "subtitle"), ElidedLabel(role="muted")
        self.notice, self.text, self.tiles, self.table = (
            Notice(),
            TextView(tr("Model")),
            Tiles(),
            RowsTable(tr("Predictions")),
        )
        self.open_button = button(tr("Label the open data"), self.label_open_data, "primary")
        self.file_button = button(tr("Label a file…"), self._ask_file)
        self._stop = button(tr("Stop"), self.runner.stop)
        self.bar, pages = tab_bar(tr("Views of the model"), [tr("Model")]), QStackedWidget()
        self.bar.currentChanged.connect(pages.setCurrentIndex)
        pages.addWidget(self.text)
        pages.addWidget(panel(self.tiles, (self.table, 1)))
        self._body = card(self.bar, (pages, 1))
        column(
            row((column(self._title, self._about, gap=2), 1), self.open_button, self.file_button),
            self.notice,
            (self._body, 1),
            row(Activity(self.runner, flat=True), self._stop, STRETCH, button(tr("Close"), self.close)),
            parent=self,
            margin=MARGIN,
        )
        self.resize(860, 580)
        self.saved: SavedModel | None = None
        self._run_again: Callable[[bool], None] = self.label_open_data
        self.finished.connect(self.runner.close)
        self.runner.failed.connect(self._refuse)
        self.runner.busy_changed.connect(self._update)
        self.runner.start(Job(open_and_describe, path), self._opened)

    def label_open_data(self, filtered: bool | None = None) -> None:
        if self.saved:
            rows, notes = rows_for(self.saved.model, self._session.document)
            self._run_again = self.label_open_data
            self._label(Job(label_rows, self.saved.model, rows, notes, filtered), self._session.name)

    def label_file(self, path: Path, filtered: bool | None = None) -> None:
        if self.saved:
            self._run_again = partial(self.label_file, path)
            self._label(Job(label_file, self.saved.model, path, self.saved.choices, filtered), path.name)

    def _label(self, job: Job[LabelledRows], name: str) -> None:
        self.runner.start(job, lambda labelled: self._show(labelled, name), key="rows")

    def _ask_file(self) -> None:
        if path := files.ask_open(self, tr("Label the rows of a file"), formats.READ_SUFFIXES):
            self.label_file(path)

    def _opened(self, opened: tuple[SavedModel, str]) -> None:
        self.saved, text = opened
        model = self.saved.model
        self._about.setText(
            tr(
                "{scheme}, trained on {table}: predicts '{name}' from {count:,} attribute",
                "{scheme}, trained on {table}: predicts '{name}' from {count:,} attributes",
                count=len(model.required_attributes()),
                scheme=self.saved.scheme or tr("A model"),
                table=model.header.name,
                name=model.class_attribute.name,
            )
        )
        self.text.set_text(text)
        self._update()
        self.open_button.setFocus()

    def _show(self, labelled: LabelledRows, name: str) -> None:
        columns = labelled.columns()
        self.table.show_rows(labelled.rows, None, name, columns, Look(prediction_decimals(columns)))
        self.tiles.set_metrics(labelling_metrics(labelled))
        self.tiles.setVisible(labelled.has_truth)
        reverse = {} if labelled.filtered is None else answer_buttons(self._run_again, [not labelled.filtered])
        self.notice.say(join_messages(labelled.notes), actions=reverse)
        if self.bar.count() == 1:
            self.bar.addTab(tr("Predictions"))
        self.bar.setCurrentIndex(1)

    def _refuse(self, error: SaracuraError) -> None:
        self.notice.say(
            error.message, "error", answer_buttons(self._run_again) if isinstance(error, AmbiguousRows) else {}
        )
        # Predictions for other rows must not pass for those that were just asked for.
        self.bar.removeTab(1)

    def _update(self) -> None:
        self._stop.setVisible(self.runner.is_busy)
        for each in (self.open_button, self.file_button, self._body):
            each.setEnabled(self.saved is not None)
