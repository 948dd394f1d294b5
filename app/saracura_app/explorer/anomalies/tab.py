"""The Anomalies tab."""

from saracura.compute.jobs import Job
from saracura.reports.anomalies import report
from saracura.reports.clustering import class_note
from saracura.runtime.messages import Message
from saracura.schemes.families.detector import Detector
from saracura.tasks.anomalies import Anomalies, find_outliers
from saracura_app.explorer.classless_tab import ClasslessTab
from saracura_app.explorer.pages import Entry
from saracura_app.workspace.session import Session


class AnomaliesTab(ClasslessTab[Anomalies]):
    invitation = Message("Press Start to rank the rows by how odd they are.")

    def __init__(self, session: Session) -> None:
        super().__init__(session, report, Detector, "LOF")

    def job(self) -> Job[Anomalies]:
        return Job(find_outliers, self.editor.scheme, self.session.document.settled, self.ignored.setting)

    def entry(self, result: Anomalies, report: str) -> Entry[Anomalies]:
        headline = Message("{count:,} outlier", "{count:,} outliers", count=result.count_above(result.scheme.threshold))
        return self.listed(result, report, headline, class_note(result.data))
