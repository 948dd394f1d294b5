"""The schemes over all the tables."""

from saracura.comparison.analysis import Comparison
from saracura.reports.comparison import ranking_verdict, wins_table
from saracura.runtime.messages import Message, tr
from saracura_app.explorer.pages import Page
from saracura_app.plots.comparison.pictures import critical_difference
from saracura_app.plots.plot import Plot
from saracura_app.widgets.basics import column, label
from saracura_app.widgets.tables.table import Table
from saracura_app.workspace.session import Session


class OverallPage(Page[Comparison]):
    title, order = Message("Over all tables"), 5

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.verdict, self.wins = label(wrap=True), Table(tr("Wins, ties and losses"))
        self.plot = Plot(tr("Critical-difference diagram"), zoom=False)
        column(self.verdict, self.wins, (self.plot, 1), parent=self)

    @classmethod
    def suits(cls, result: Comparison) -> bool:
        return len(result.experiment.tables) > 1 and bool(result.pairs)

    def display(self, result: Comparison) -> None:
        self.verdict.setText(ranking_verdict(result))
        self.wins.set_table(wins_table(result))
        self.wins.fit_height(5)
        critical_difference(self.plot, result)
