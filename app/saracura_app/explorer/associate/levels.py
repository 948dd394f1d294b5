"""The working: the frequent sets level by level, and the candidates that were dropped."""

from collections.abc import Callable
from typing import Any

from PySide6.QtGui import QColor
from PySide6.QtWidgets import QListWidget

from saracura.association.columns import METRICS, SET
from saracura.association.levels import Level, level, level_count, set_text
from saracura.association.rule_table import RuleTable
from saracura.compute.jobs import Job
from saracura.runtime.messages import Message, join_messages, tr
from saracura_app import theme
from saracura_app.explorer.associate.rules import share_decimals
from saracura_app.explorer.pages import Page
from saracura_app.widgets.basics import check_box, column, label, row
from saracura_app.widgets.tables.table import Table
from saracura_app.widgets.tables.table_model import Look, Role
from saracura_app.workspace.runner import Runner
from saracura_app.workspace.session import Session

EVERY_ITEM = Message("Every item is a candidate.")
JOINED = Message(
    "A candidate joins two frequent sets of the level before that differ only in their last item. If any part "
    "of it is not frequent, it is dropped without counting."
)
NOT_LISTED = Message("Candidates are listed only for small data, and not for class rules.")


class LevelsPage(Page[RuleTable]):
    title, order = Message("Frequent sets"), 20

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.runner, self.table, self.explanation = (
            Runner(self, process=False),
            Table(tr("Sets")),
            label("", "muted", True),
        )
        self.levels = QListWidget()
        self.levels.setAccessibleName(tr("Levels"))
        self.levels.setFixedWidth(self.fontMetrics().horizontalAdvance(tr("10 items: 1,000,000 sets")) + 24)
        self.levels.currentRowChanged.connect(self._load)
        self.dropped = check_box(tr("Show dropped candidates"), True, self._load)
        self.table.tools.insertWidget(1, self.dropped)
        levels = column(label(tr("Level"), "heading"), self.levels)
        row(levels, (column((self.table, 1), self.explanation), 1), parent=self, gap=12)

    def display(self, result: RuleTable) -> None:
        def offer(count: int) -> None:
            sizes = [*result.rules.sets.level_sizes, 0][:count]
            self.levels.addItems(
                [
                    tr(
                        "{items}: {sets}",
                        items=Message("{count:,} item", "{count:,} items", count=k),
                        sets=Message("{count:,} set", "{count:,} sets", count=n),
                    )
                    for k, n in enumerate(sizes, 1)
                ]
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
        kept = tr("{count:,} frequent set", "{count:,} frequent sets", count=int(found.is_frequent.sum()))
        self.table.heading.setText(
            tr("{kept} from {count:,} candidate", "{kept} from {count:,} candidates", count=len(found.table), kept=kept)
            if found.has_candidates
            else kept
        )
        texts: dict[str, Callable[[int], str]] = {SET: lambda row: set_text(rules, found.members[row])}
        self.table.set_table(found.table, Look({METRICS["support"]: share_decimals(self._result)}, texts, fade))
        how = (
            (JOINED if size > 1 else EVERY_ITEM)
            if found.has_candidates
            else (NOT_LISTED if self.dropped.isChecked() else "")
        )
        self.explanation.setText(
            join_messages(
                [
                    tr(
                        "A set is frequent if it is in at least {count:,} row.",
                        "A set is frequent if it is in at least {count:,} rows.",
                        count=rules.sets.min_count,
                    ),
                    how,
                ]
            )
        )
