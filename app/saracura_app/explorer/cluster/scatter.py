"""The rows, coloured by cluster."""

from saracura.runtime.messages import Message, tr
from saracura.tasks.clustering import Clustering
from saracura_app.explorer.pages import Page
from saracura_app.plots.legend import class_keys, missing_key
from saracura_app.plots.scatter.row_scatter import RowScatter
from saracura_app.widgets.basics import column
from saracura_app.workspace.session import Session


class ScatterPage(Page[Clustering]):
    title, order = Message("Plot"), 10

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.plot = RowScatter(tr("Clusters"), size=9)
        column(self.plot, parent=self)

    def display(self, result: Clustering) -> None:
        # Noise is cluster -1, and so takes the last key.
        keys = class_keys(result.attribute) + [missing_key()._replace(text=tr("Noise"))] * bool(result.noise)
        self.plot.show_rows(result.data, result.model.space, keys, result.assignments, keys)
