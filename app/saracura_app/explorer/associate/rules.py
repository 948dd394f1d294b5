"""The rules as a table, and the rows that one of them covers."""

from collections.abc import Callable

import numpy as np
from PySide6.QtGui import QResizeEvent

from saracura.association.columns import CONSEQUENT, METRICS, PREMISE, ROWS, RULE
from saracura.association.rule_table import RuleTable
from saracura.compute.jobs import Job
from saracura.data import Attribute, Dataset
from saracura.runtime.arrays import Bools, Ints
from saracura.runtime.messages import Message, tr, translate
from saracura_app.explorer.associate.rule_filter import FilteredRulesPage
from saracura_app.widgets.basics import button, column, label, splitter
from saracura_app.widgets.tables.rows import RowsTable
from saracura_app.widgets.tables.table import Table
from saracura_app.widgets.tables.table_model import Look
from saracura_app.workspace.session import Session

SCROLL_BAR, NARROWEST = 16, 300
DECIMALS: dict[str, int] = {METRICS["confidence"]: 3, METRICS["lift"]: 2, METRICS["conviction"]: 2}
HELP: dict[str, str] = {
    RULE: Message("Its number in the text report."),
    PREMISE: Message("The premise."),
    CONSEQUENT: Message("The consequent."),
    ROWS: Message("The rows that match both sides."),
    METRICS["support"]: Message("The share of all rows that match both sides."),
    METRICS["confidence"]: Message("Of the rows that match the premise, the share that match the consequent too."),
    METRICS["lift"]: Message("How many times more often the two sides meet than they would by chance. 1 is chance."),
    METRICS["leverage"]: Message("The support, less what chance would give."),
    METRICS["conviction"]: Message("How often chance would break the rule, over one more than how often it is broken."),
}


class RulesPage(FilteredRulesPage):
    title, order = Message("Rules"), 0

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.table, self.rows = Table(tr("Rules")), RowsTable(tr("Covered rows"))
        self.table.tools.insertWidget(1, label(tr("Click a rule to see its rows.") + "  ", "muted"))
        self.table.clicked.connect(lambda row, _: self.list_rows(int(self.table.model.table.column(0)[row]) - 1))
        self.rows.tools.addWidget(button(tr("Close"), self._close_rows, "link"))
        column(self.bar, (splitter(self.table, self.rows, sizes=(300, 200), vertical=True), 1), parent=self)

    def display(self, result: RuleTable) -> None:
        self.table.set_table(Dataset.build([], []))
        super().display(result)

    def show_rules(self, shown: Ints, heading: str) -> None:
        def texts(sides: Ints) -> Callable[[int], str]:
            return lambda row: result.side_text(sides[shown[row]])

        def show(table: Dataset) -> None:
            header = self.table.view.horizontalHeader()
            sorted_by = header.sortIndicatorSection(), header.sortIndicatorOrder()
            self.table.heading.setText(heading)
            self.table.set_table(table, look)
            header.setSortIndicator(*sorted_by)
            self._fit_lines()

        result = self.result
        decimals = DECIMALS | dict.fromkeys((METRICS["support"], METRICS["leverage"]), share_decimals(result))
        look = Look(decimals, {PREMISE: texts(result.premises), CONSEQUENT: texts(result.consequents)}, help=HELP)
        self._close_rows()
        self.soon(Job(result.table, shown), show)

    def list_rows(self, rule: int) -> None:
        def show(found: tuple[Dataset, Bools]) -> None:
            rows, holds = found
            outcome = Attribute.nominal(RULE, [tr("fails"), tr("holds")]), holds.astype(np.int32)
            self.rows.show_rows(rows, extra=[outcome])
            self.rows.heading.setText(
                tr(
                    "Rule {number:,} holds in {part:,} of the {count:,} row that it covers: {rule}",
                    "Rule {number:,} holds in {part:,} of the {count:,} rows that it covers: {rule}",
                    count=len(rows),
                    number=rule + 1,
                    part=holds.sum(),
                    rule=result.rule_text(rule),
                )
            )
            self.rows.show()

        result = self.result
        self.runner.start(Job(result.covered, rule), show, key="rows")

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_lines()

    def _fit_lines(self) -> None:
        """Keep the metrics in sight: if the sides are long, they get less width and two lines."""
        model, view, metrics = self.table.model, self.table.view, self.fontMetrics()
        sample = range(0, model.rowCount(), model.rowCount() // 40 + 1)
        widths = [
            18
            + max(map(metrics.horizontalAdvance, [translate(each.name), *(model.text(row, j)[:200] for row in sample)]))
            + metrics.horizontalAdvance(model.gap_after(j))
            for j, each in enumerate(model.table.attributes)
        ]
        wanted = sum(widths[1:3])
        room = max(self.width() - SCROLL_BAR - sum(widths) + wanted, NARROWEST)
        if is_tight := wanted > room:
            widths[2] = min(widths[2], max(room // 3, room * widths[2] // wanted))
            widths[1] = room - widths[2]
        view.measure(widths)
        view.setWordWrap(is_tight)
        view.verticalHeader().setDefaultSectionSize(metrics.height() * (1 + is_tight) + 8)

    def _close_rows(self) -> None:
        self.runner.drop("rows")
        self.rows.hide()
        self.table.view.selectionModel().clear()


def share_decimals(result: RuleTable) -> int:
    """Enough decimals for the lowest support to show two digits."""
    return max(3, len(str(len(result.rules.data) // result.rules.sets.min_count)) + 1)
