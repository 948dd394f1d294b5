"""The Cluster tab."""

from PySide6.QtWidgets import QMenu, QWidget

from saracura.data.space import without
from saracura.evaluation.clustering import Clustering, cluster, with_count
from saracura.reports.clustering import notes, report
from saracura.runtime.jobs import Job
from saracura.runtime.numbers import counted
from saracura.schemes.clusterer import Clusterer
from saracura_app.explorer.pages import Entry
from saracura_app.explorer.repeating import repeat_as_step
from saracura_app.explorer.work_tab import WorkTab, refuse_problems
from saracura_app.session import Session
from saracura_app.widgets.basics import action
from saracura_app.widgets.ignore_box import IgnoreBox
from saracura_app.widgets.scheme_editor import SchemeEditor

ADD = "Add the cluster to the data"


class ClusterTab(WorkTab[Clustering]):
    invitation = "Press Start to find groups of similar rows."

    def __init__(self, session: Session) -> None:
        super().__init__(session, report)
        self.editor = SchemeEditor(Clusterer, "SimpleKMeans", lambda: session.data, memory="clusterer")
        self.ignored = IgnoreBox(session)
        self.controls = {"scheme": self.editor, "ignored": self.ignored}
        self.lay_out(self.editor, self.ignored)
        self.editor.changed.connect(self.review)
        self.ignored.changed.connect(self.review)

    def check(self) -> None:
        refuse_problems(self.editor)
        self.editor.scheme.check(without(self.session.data, self.ignored.setting))

    def job(self) -> Job[Clustering]:
        return Job(cluster, self.editor.scheme, self.session.data, self.ignored.setting)

    def entry(self, result: Clustering, report: str) -> Entry[Clustering]:
        about = f"{result.data.name}, on {counted(len(result.model.space.names), 'attribute')}"
        headline = counted(result.model.count, "cluster")
        return Entry(result, report, str(result.scheme), about, headline, tuple(notes(result)))

    def extend_menu(self, menu: QMenu, entry: Entry[Clustering]) -> None:
        action(menu, ADD, lambda: self.add_to_data(entry.result))
        action(menu, "Restore the settings", lambda: self.editor.set_scheme(entry.result.scheme))

    def add_to_data(self, result: Clustering) -> None:
        repeat_as_step(
            self.session, result.data, result.model.space, "AddCluster", clusterer=result.scheme, from_zero=True
        )

    def recount(self, result: Clustering, count: int) -> None:
        """Add a result with another number of clusters."""
        self.editor.set_scheme(result.scheme.with_count(count))
        self.run(Job(with_count, result, count))


def tab_of(page: QWidget) -> ClusterTab:
    parent = page.parentWidget()
    assert parent is not None
    return parent if isinstance(parent, ClusterTab) else tab_of(parent)
