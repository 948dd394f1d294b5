"""The classical tests."""

from saracura.comparison.analysis import Comparison
from saracura.comparison.classical import CAVEAT, Side
from saracura.compute.jobs import Job
from saracura.data import Dataset
from saracura.data.tabulate import tabulate
from saracura.reports.comparison import classical_table
from saracura.runtime.messages import Message, tr
from saracura_app.explorer.compare.table_page import OneTablePage
from saracura_app.widgets.basics import column, combo
from saracura_app.widgets.notice import Notice
from saracura_app.widgets.tables.table import Table
from saracura_app.workspace.runner import Runner
from saracura_app.workspace.session import Session

SIDES: dict[Side, str] = {
    "two-sided": Message("Two-sided"),
    "less": Message("One-sided: A below B"),
    "greater": Message("One-sided: A above B"),
}


class ClassicalPage(OneTablePage):
    title, order = Message("Classical tests"), 30

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._runner = Runner(self, process=False)
        self.table, self.side, caveat = (
            Table(tr("Classical tests")),
            combo(tr("Alternative"), SIDES.values(), self._turn),
            Notice(),
        )
        self.side.setMinimumWidth(170)
        for widget in (self.side, self.tables):
            self.table.tools.insertWidget(1, widget)
        column(caveat, (self.table, 1), parent=self)
        caveat.say(CAVEAT, "warning")

    @classmethod
    def suits(cls, result: Comparison) -> bool:
        return bool(result.pairs)

    def display_table(self, table: int) -> None:
        def show(tests: Dataset) -> None:
            self.table.set_table(tests)
            empty = tr("These tests need at least two runs, and schemes that differ.")
            self.table.heading.setText(tr("On the means of the runs") if len(tests) else empty)

        self.table.heading.setText(tr("Working…"))
        self.table.set_table(tabulate({}))
        self._runner.start(
            Job(classical_table, self.comparison, table, list(SIDES)[self.side.currentIndex()]), show, key="tests"
        )
