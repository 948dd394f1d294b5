"""The Anomalies tab."""

from PySide6.QtWidgets import QMenu

from saracura.data.space import without
from saracura.evaluation.anomalies import Anomalies, find_outliers
from saracura.reports.anomalies import report
from saracura.reports.clustering import class_note
from saracura.runtime.jobs import Job
from saracura.runtime.numbers import counted
from saracura.schemes.detector import Detector
from saracura_app.explorer.pages import Entry
from saracura_app.explorer.work_tab import WorkTab, refuse_problems
from saracura_app.session import Session
from saracura_app.widgets.basics import action
from saracura_app.widgets.ignore_box import IgnoreBox
from saracura_app.widgets.scheme_editor import SchemeEditor


class AnomaliesTab(WorkTab[Anomalies]):
    invitation = "Press Start to rank the rows by how odd they are."

    def __init__(self, session: Session) -> None:
        super().__init__(session, report)
        self.editor = SchemeEditor(Detector, "LOF", lambda: session.data, memory="detector")
        self.ignored = IgnoreBox(session)
        self.controls = {"scheme": self.editor, "ignored": self.ignored}
        self.lay_out(self.editor, self.ignored)
        self.editor.changed.connect(self.review)
        self.ignored.changed.connect(self.review)

    def check(self) -> None:
        refuse_problems(self.editor)
        self.editor.scheme.check(without(self.session.data, self.ignored.setting))

    def job(self) -> Job[Anomalies]:
        return Job(find_outliers, self.editor.scheme, self.session.data, self.ignored.setting)

    def entry(self, result: Anomalies, report: str) -> Entry[Anomalies]:
        about = f"{result.data.name}, on {counted(len(result.model.space.names), 'attribute')}"
        headline = counted(result.count_above(result.scheme.threshold), "outlier")
        return Entry(result, report, str(result.scheme), about, headline, tuple(class_note(result.data)))

    def extend_menu(self, menu: QMenu, entry: Entry[Anomalies]) -> None:
        action(menu, "Restore the settings", lambda: self.editor.set_scheme(entry.result.scheme))
