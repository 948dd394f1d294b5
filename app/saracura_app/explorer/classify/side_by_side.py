"""The metrics of several results in one table."""

from collections.abc import Sequence

from saracura.evaluation.result import Evaluation
from saracura.reports.classification import CORRECT, SCHEME, TEST, side_by_side
from saracura.runtime.messages import Message, tr
from saracura_app.explorer.classify.names import short_names
from saracura_app.explorer.pages import Entry, Page
from saracura_app.widgets.basics import column, label
from saracura_app.widgets.tables.table import Table
from saracura_app.widgets.tables.table_model import Look
from saracura_app.workspace.session import Session


class SideBySidePage(Page[Evaluation]):
    title, order, shows_one, shows_several = Message("Side by side"), 0, False, True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.table = Table(tr("Figures"))
        advice = label(tr("A small difference may be luck. The Compare tab tests whether it is."), "muted", wrap=True)
        column((self.table, 1), advice, parent=self)

    def display_entries(self, entries: Sequence[Entry[Evaluation]]) -> None:
        table, names = side_by_side([entry.result for entry in entries]), [short_names(each.result) for each in entries]
        first = [table.index(SCHEME), table.index(TEST)]
        table = table.select([*first, *(j for j in range(len(table.attributes)) if j not in first)])
        decimals = {name: 2 if name == CORRECT else 4 for name in table.positions}
        self.table.set_table(
            table, Look(decimals, {SCHEME: lambda row: names[row][0], TEST: lambda row: names[row][1]})
        )
