"""The plots of a comparison."""

from saracura.runtime.messages import Message, tr, translate
from saracura_app.explorer.compare.table_page import OneTablePage
from saracura_app.plots.comparison.pictures import PICTURES, Subject
from saracura_app.plots.plot import Plot
from saracura_app.widgets.basics import STRETCH, column, combo, row
from saracura_app.workspace.session import Session


class PlotsPage(OneTablePage):
    title, order = Message("Plots"), 20

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.plot, self.kind = Plot(tr("Comparison")), combo(tr("Plot"), PICTURES, self._turn)
        self.menus = combo(tr("First scheme"), chosen=self._turn), combo(tr("Second scheme"), chosen=self._turn)
        for menu in (self.kind, *self.menus):
            menu.setMinimumWidth(170)
        column(row(self.tables, self.kind, *self.menus, STRETCH), (self.plot, 1), parent=self)

    def display_table(self, table: int) -> None:
        draw, chosen = list(PICTURES.values())[self.kind.currentIndex()]
        titles = list(map(translate, self.comparison.experiment.titles))
        for place, menu in enumerate(self.menus):
            if titles != [menu.itemText(i) for i in range(menu.count())]:
                menu.clear()
                menu.addItems(titles)
                menu.setCurrentIndex(place)
            menu.setVisible(place < chosen)
        subject = Subject(self.comparison, table, *(menu.currentIndex() for menu in self.menus))
        self.plot.heading.setText(draw(self.plot, subject))
