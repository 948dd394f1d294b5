"""The Cluster tab."""

from PySide6.QtWidgets import QMenu, QWidget

from saracura.compute.jobs import Job
from saracura.reports.clustering import notes, report
from saracura.runtime.messages import Message
from saracura.schemes.families.clusterer import Clusterer
from saracura.tasks.clustering import Clustering, cluster, with_count
from saracura_app.explorer.classless_tab import ClasslessTab, repeat_as_step
from saracura_app.explorer.pages import Entry
from saracura_app.widgets.basics import action
from saracura_app.workspace.session import Session

ADD = Message("Add the cluster to the data")


class ClusterTab(ClasslessTab[Clustering]):
    invitation = Message("Press Start to find groups of similar rows.")

    def __init__(self, session: Session) -> None:
        super().__init__(session, report, Clusterer, "SimpleKMeans")

    def job(self) -> Job[Clustering]:
        return Job(cluster, self.editor.scheme, self.session.document.settled, self.ignored.setting)

    def entry(self, result: Clustering, report: str) -> Entry[Clustering]:
        return self.listed(
            result,
            report,
            Message("{count:,} cluster", "{count:,} clusters", count=result.model.n_clusters),
            notes(result),
        )

    def extend_menu(self, menu: QMenu, entry: Entry[Clustering]) -> None:
        action(menu, ADD, lambda: self.add_to_data(entry.result))
        super().extend_menu(menu, entry)

    def add_to_data(self, result: Clustering) -> None:
        repeat_as_step(self.session, result, "AddCluster", clusterer=result.scheme, from_zero=True)

    def recount(self, result: Clustering, count: int) -> None:
        """Add a result with another number of clusters."""
        self.editor.set_scheme(result.scheme.with_count(count))
        self.run(Job(with_count, result, count))


def tab_of(page: QWidget) -> ClusterTab:
    parent = page.parentWidget()
    assert parent is not None
    return parent if isinstance(parent, ClusterTab) else tab_of(parent)
