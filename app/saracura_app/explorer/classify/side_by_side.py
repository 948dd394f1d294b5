"""The metrics of several results in one table."""

from collections.abc import Sequence

from saracura.evaluation.result import Evaluation
from saracura.reports.classification import side_by_side
from saracura_app.explorer.classify.names import short_names
from saracura_app.explorer.pages import Entry, Page
from saracura_app.widgets.basics import column, label
from saracura_app.widgets.tables.table import Table
from saracura_app.widgets.tables.table_model import Look
from saracura_app.workspace.session import Session


class SideBySidePage(Page[Evaluation]):
    title, order, shows_one, shows_several = "Side by side", 0, False, True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.table = Table("Figures")
        advice = label("A small difference may be luck. The Compare tab tests whether it is.", "muted", wrap=True)
        column((self.table, 1), advice, parent=self)

    def display_entries(self, entries: Sequence[Entry[Evaluation]]) -> None:
        table, names = side_by_side([entry.result for entry in entries]), [short_names(each.result) for each in entries]
        first = [table.index("Scheme"), table.index("Test")]
        table = table.select([*first, *(j for j in range(len(table.attributes)) if j not in first)])
        texts = {"Scheme": lambda row: names[row][0], "Test": lambda row: names[row][1]}
        self.table.set_table(table, Look({name: 2 if "%" in name else 4 for name in table.positions}, texts))
