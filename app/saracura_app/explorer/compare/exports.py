"""Saving a comparison's raw results and its report."""

from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from saracura import formats
from saracura.comparison.analysis import Comparison
from saracura.compute.jobs import Job
from saracura.reports.comparison import folds_table
from saracura.reports.comparison_page import write_page
from saracura.reports.tables import write_table
from saracura.runtime.messages import tr
from saracura_app.plots.comparison.report import Figures, draw_one_by_one
from saracura_app.widgets import files
from saracura_app.workspace.session import Session

# The folds are for a spreadsheet or a statistics program, so CSV comes first.
FOLD_KINDS = dict(sorted(formats.WRITE_SUFFIXES.items(), key=lambda kind: ".csv" not in kind[1]))


def ask_folds(parent: QWidget, session: Session, comparison: Comparison) -> None:
    if path := files.ask_save(parent, tr("Export the result of every fold"), FOLD_KINDS, tr("folds")):
        session.write(Job(write_table, folds_table(comparison), path, {}), path)


def ask_report(parent: QWidget, session: Session, comparison: Comparison) -> None:
    def carry_on(path: Path, so_far: Figures) -> None:
        if (more := next(drawing, None)) is None:
            session.write(Job(write_page, comparison, so_far, path), path)
        else:
            QTimer.singleShot(0, session, lambda: carry_on(path, more))

    if path := files.ask_save(parent, tr("Export a report"), {tr("Web page"): (".html",)}, tr("comparison")):
        session.said.emit(tr("Drawing the report's figures…"))
        drawing = draw_one_by_one(comparison)
        carry_on(path, {})
