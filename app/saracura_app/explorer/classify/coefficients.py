"""The coefficients of a linear or logistic model, with their errors, intervals and p-values."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import Qt

from saracura.compute.jobs import Job
from saracura.evaluation.coefficients.table import Coefficients, estimate_coefficients, find_regression
from saracura.evaluation.result import Evaluation
from saracura.reports import coefficients as report
from saracura.runtime.messages import Message, join_messages, tr
from saracura_app.explorer.pages import Page
from saracura_app.shell import faults
from saracura_app.widgets.basics import Scrolled, column, label, panel
from saracura_app.widgets.tables.table import Table
from saracura_app.widgets.tables.table_model import Look
from saracura_app.workspace.runner import Runner
from saracura_app.workspace.session import Session

HELP: dict[str, str] = {
    report.REFERENCE: Message("The reference level: the label with which this one is compared."),
    report.ERROR: Message("How much the estimate would vary from one sample of rows to another."),
    report.P: Message("The chance of an estimate at least this far from 0, if the term had no effect."),
    report.ODDS_RATIO: Message("What the odds are multiplied by, for one unit more or against the reference level."),
}


class CoefficientsPage(Page[Evaluation]):
    title, order = Message("Coefficients"), 10

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._runner = Runner(self, process=False)
        self._runner.failed.connect(faults.show)
        self.table = Table(tr("Coefficients"))
        self.fit, self.notes = label(wrap=True), label(wrap=True)
        for each in (self.fit, self.notes):
            each.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.notes.setAlignment(Qt.AlignmentFlag.AlignTop)
        below = Scrolled(panel(self.notes))
        below.setMaximumHeight(9 * self.fontMetrics().height())
        column((self.table, 1), self.fit, below, parent=self, gap=6)

    @classmethod
    def suits(cls, result: Evaluation) -> bool:
        return find_regression(result) is not None

    def display(self, result: Evaluation) -> None:
        self._show(Coefficients("", notes=(Message("Working out the standard errors…"),)))
        self._runner.start(Job(estimate_coefficients, result), self._show, key="coefficients")

    def _show(self, found: Coefficients | None) -> None:
        if found is None:
            return
        table = report.tabulate_coefficients(found)
        numbers = {each.name: np.abs(table.column(each.name)) for each in table.attributes if each.is_numeric}
        # A column with very small numbers keeps its significant digits.
        decimals = {name: 4 for name, sizes in numbers.items() if not ((sizes > 0) & (sizes < 0.001)).any()}
        texts: dict[str, Callable[[int], str]] = {report.P: lambda row: report.format_p(found.lines[row].p)}
        self.table.set_table(table, Look(decimals, texts, help=HELP))
        self.table.heading.setText(report.describe_scale(found) if found.lines else "")
        self.fit.setText(report.describe_fit(found))
        self.notes.setText(join_messages(found.notes, "\n"))
