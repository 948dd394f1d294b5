"""The working: the frequent sets level by level, and the candidates that were dropped."""

from typing import Any

from PySide6.QtGui import QColor
from PySide6.QtWidgets import QListWidget

from saracura.association.levels import Level, level, level_count, set_text
from saracura.association.rule_table import RuleTable
from saracura.compute.jobs import Job
from saracura.runtime.numbers import format_count
from saracura_app import theme
from saracura_app.explorer.associate.rules import share_decimals
from saracura_app.explorer.pages import Page
from saracura_app.widgets.basics import check_box, column, label, row
from saracura_app.widgets.tables.table import Table
from saracura_app.widgets.tables.table_model import Look, Role
from saracura_app.workspace.runner import Runner
from saracura_app.workspace.session import Session

EVERY_ITEM = "Every item is a candidate."
JOINED = (
    "A candidate joins two frequent sets of the level before that differ only in their last item. If any part of it "
    "is not frequent, it is dropped without counting."
)
NOT_LISTED = "Candidates are listed only for small data, and not for class rules."


class LevelsPage(Page[RuleTable]):
    title, order = "Frequent sets", 20

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.runner, self.table, self.explanation = Runner(self, process=False), Table("Sets"), label("", "muted", True)
        self.levels = QListWidget()
        self.levels.setAccessibleName("Levels")
        self.levels.setFixedWidth(self.fontMetrics().horizontalAdvance("10 items: 1,000,000 sets") + 24)
        self.levels.currentRowChanged.connect(self._load)
        self.dropped = check_box("Show dropped candidates", True, self._load)
        self.table.tools.insertWidget(1, self.dropped)
        levels = column(label("Level", "heading"), self.levels)
        row(levels, (column((self.table, 1), self.explanation), 1), parent=self, gap=12)

    def display(self, result: RuleTable) -> None:
        def offer(count: int) -> None:
            sizes = [*result.rules.sets.level_sizes, 0][:count]
            self.levels.addItems(
                [f"{format_count(k, 'item')}: {format_count(n, 'set')}" for k, n in enumerate(sizes, 1)]
            )
            self.levels.setCurrentRow(0)

        self._result = result
        self.levels.clear()
        self.runner.start(Job(level_count, result.rules), offer, key="level")

    def _load(self) -> None:
        if size := self.levels.currentRow() + 1:
            job = Job(level, self._result.rules, size, self.dropped.isChecked())
            self.runner.start(job, self._show, key="level")

    def _show(self, found: Level) -> None:
        def fade(row: int, j: int, role: int) -> Any:
            return QColor(theme.current().muted) if role == Role.ForegroundRole and not found.is_frequent[row] else None

        rules, size = self._result.rules, found.members.shape[1]
        kept = format_count(int(found.is_frequent.sum()), "frequent set")
        self.table.heading.setText(
            f"{kept} from {format_count(len(found.table), 'candidate')}" if found.has_candidates else kept
        )
        texts = {"Set": lambda row: set_text(rules, found.members[row])}
        self.table.set_table(found.table, Look({"Support": share_decimals(self._result)}, texts, fade))
        how = (JOINED if size > 1 else EVERY_ITEM) if found.has_candidates else NOT_LISTED * self.dropped.isChecked()
        self.explanation.setText(
            f"A set is frequent if it is in at least {format_count(rules.sets.min_count, 'row')}. {how}"
        )
