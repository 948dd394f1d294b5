"""A view of a comparison that is about one table at a time."""

from saracura.comparison.analysis import Comparison
from saracura.runtime.messages import tr
from saracura_app.explorer.pages import Page
from saracura_app.widgets.basics import combo
from saracura_app.workspace.session import Session


class OneTablePage(Page[Comparison]):
    """Subclasses put `tables` into their layout. It shows only when there is a choice."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.tables = combo(tr("Table"), chosen=self._turn)
        self.tables.setMinimumWidth(170)

    def display(self, result: Comparison) -> None:
        self.comparison, before = result, self.tables.currentText()
        self.tables.clear()
        self.tables.addItems(result.experiment.tables)
        self.tables.setCurrentIndex(max(self.tables.findText(before), 0))
        self.tables.setVisible(self.tables.count() > 1)
        self._turn()

    def display_table(self, table: int) -> None:
        raise NotImplementedError

    def _turn(self) -> None:
        self.display_table(self.tables.currentIndex())
