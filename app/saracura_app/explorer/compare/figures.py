"""Each scheme's mean, and each pair's test, as tables."""

from saracura.reports import comparison as words
from saracura.runtime.messages import Message, tr
from saracura_app.explorer.compare.table_page import OneTablePage
from saracura_app.widgets.basics import column
from saracura_app.widgets.tables.table import Table
from saracura_app.widgets.tables.table_model import Look
from saracura_app.workspace.session import Session


class FiguresPage(OneTablePage):
    title, order = Message("Figures"), 10

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.means, self.pairs = Table(tr("Means")), Table(tr("Pairs"))
        self.means.tools.insertWidget(1, self.tables)
        self.pairs.heading.setText(tr("A − B, by the corrected t test"))
        column(self.means, (self.pairs, 1), parent=self)

    def display_table(self, table: int) -> None:
        look = Look(words.decimals(self.comparison, table))
        self.means.heading.setText(
            tr("{measure}, with confidence intervals", measure=self.comparison.experiment.measure(table).label)
        )
        self.means.set_table(words.means_table(self.comparison, table), look)
        self.means.fit_height(7)
        self.pairs.set_table(words.pairs_table(self.comparison, table), look)
