"""The clusters at a glance: their metrics, sizes and centres, and how they meet the classes."""

from typing import Any

from saracura.reports.clustering import SILHOUETTE, centres_table, class_table, key_metrics, sizes_table
from saracura.runtime.messages import Message, tr
from saracura.tasks.clustering import ClassesToClusters, Clustering
from saracura_app import theme
from saracura_app.explorer.cluster.tab import ADD, tab_of
from saracura_app.explorer.pages import Page
from saracura_app.widgets.basics import STRETCH, button, column, row, splitter
from saracura_app.widgets.tables.table import Table
from saracura_app.widgets.tables.table_model import Look, Role, class_swatches
from saracura_app.widgets.tiles import Tiles
from saracura_app.workspace.session import Session

SILHOUETTE_HELP = Message(
    "Near 1, the rows are far closer to their own cluster than to the next. Near 0, the clusters overlap."
)
ADD_HELP = Message("Adds an attribute named cluster, as a step that can be undone.")


class SummaryPage(Page[Clustering]):
    title, order = Message("Summary"), 0

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.tiles, self.sizes, self.centres = Tiles(), Table(tr("Clusters")), Table(tr("Centres"))
        self.classes = Table(tr("Classes to clusters"))
        self.classes.view.setAlternatingRowColors(False)
        add = button(ADD, lambda: tab_of(self).add_to_data(self._result), help=ADD_HELP)
        upper = splitter(self.sizes, self.classes, sizes=(360, 500))
        tables = splitter(upper, self.centres, sizes=(200, 240), vertical=True)
        column(self.tiles, (tables, 1), row(STRETCH, add), parent=self, gap=6)

    def display(self, result: Clustering) -> None:
        self._result = result
        self.tiles.set_metrics(key_metrics(result))
        look = Look(
            {"%": 1, SILHOUETTE: 3}, decorate=class_swatches(result.attribute), help={SILHOUETTE: SILHOUETTE_HELP}
        )
        self.sizes.set_table(sizes_table(result), look)
        centres = centres_table(result)
        self.centres.set_table(centres, Look(dict.fromkeys(centres.positions, 4)))
        self.classes.setVisible(bool(result.by_class))
        if result.by_class:
            self._show_classes(result, result.by_class)

    def _show_classes(self, result: Clustering, table: ClassesToClusters) -> None:
        def decorate(label: int, j: int, role: int) -> Any:
            is_paired = 0 < j <= len(table.classes) and table.classes[j - 1] == label
            if is_paired and role == Role.ToolTipRole:
                return tr("This cluster stands for this class")
            return theme.faded(theme.current().accent, 0.3) if is_paired and role == Role.BackgroundRole else None

        self.classes.set_table(class_table(result, table), Look(decorate=decorate, centred=True))
