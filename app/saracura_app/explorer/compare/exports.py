"""Saving a comparison's raw results and its report."""

from PySide6.QtWidgets import QWidget

from saracura import formats
from saracura.comparison.analysis import Comparison
from saracura.reports.comparison import folds_table
from saracura.reports.comparison_page import write_page
from saracura.runtime.jobs import Job
from saracura_app.plots.comparison_report import draw_all
from saracura_app.session import Session
from saracura_app.widgets import files


def ask_folds(parent: QWidget, session: Session, comparison: Comparison) -> None:
    if path := files.ask_save(parent, "Export the result of every fold", formats.WRITE_SUFFIXES, "folds"):
        session.write(Job(formats.save, folds_table(comparison), path), path)


def ask_report(parent: QWidget, session: Session, comparison: Comparison) -> None:
    if path := files.ask_save(parent, "Export a report", {"Web page": (".html",)}, "comparison"):
        session.write(Job(write_page, comparison, draw_all(comparison), path), path)
