"""The Select attributes tab."""

from PySide6.QtWidgets import QMenu, QRadioButton

from saracura.compute.jobs import Job
from saracura.evaluation.modes import CrossValidation
from saracura.reports.selection import headline, mode_text, report
from saracura.runtime.messages import Message, join_messages, tr
from saracura.schemes.families.selection import Evaluator, Search
from saracura.tasks.selection import Selection, check, select
from saracura_app.explorer.pages import Entry
from saracura_app.explorer.work_tab import WorkTab, refuse_problems
from saracura_app.widgets.basics import STRETCH, action, column, label, row, tip
from saracura_app.widgets.forms.class_menu import ClassMenu
from saracura_app.widgets.forms.scheme_editor import SchemeEditor
from saracura_app.widgets.forms.value_edit import number_edit
from saracura_app.workspace.session import Session


class SelectTab(WorkTab[Selection]):
    invitation = Message("Choose an evaluator and press Start to see which attributes matter.")

    def __init__(self, session: Session) -> None:
        super().__init__(session, report)
        self.evaluator = SchemeEditor(Evaluator, "CfsSubsetEval", lambda: session.data, memory="evaluator")
        self.search = SchemeEditor(Search, "BestFirst", lambda: session.data, memory="search")
        self.whole, self.in_folds = QRadioButton(tr("Use full training set")), QRadioButton(tr("Cross-validation"))
        self.in_folds.setToolTip(tip(tr("Select again in each training fold, to see how steady the choice is.")))
        self.folds = number_edit(tr("Folds"), 10, low=2)
        self.seed = number_edit(tr("Seed"), 1, help=tr("Decides how the rows are shuffled before they are split."))
        numbers = label(tr("Folds"), "muted"), self.folds, label(tr("Seed"), "muted"), self.seed
        modes = column(self.whole, row(self.in_folds, STRETCH, *numbers, gap=4), gap=0)
        self.lay_out(self.evaluator, self.search, modes, ClassMenu(session))
        self.whole.setChecked(True)
        self.controls = {"evaluator": self.evaluator, "search": self.search, "folds": self.folds, "seed": self.seed}
        self.controls |= {"whole": self.whole, "in_folds": self.in_folds}
        self.evaluator.changed.connect(self._match_search)
        for edit in (self.folds, self.seed):
            edit.setFixedWidth(edit.fontMetrics().horizontalAdvance("000") + 16)
            edit.textEdited.connect(lambda: self.in_folds.setChecked(True))
        for signal in (self.search.changed, self.folds.changed, self.seed.changed, self.in_folds.toggled):
            signal.connect(lambda *_: self.review())

    def check(self) -> None:
        refuse_problems(self.evaluator, self.search, *((self.folds, self.seed) if self._mode() else ()))
        check(self.evaluator.scheme, self.search.scheme, self.session.document.settled, self._mode())

    def job(self) -> Job[Selection]:
        return Job(select, self.evaluator.scheme, self.search.scheme, self.session.document.settled, self._mode())

    def entry(self, result: Selection, report: str) -> Entry[Selection]:
        about = join_messages([result.search, result.data.name, mode_text(result)], ", ")
        return Entry(result, report, str(result.evaluator), about, headline(result), result.notes)

    def extend_menu(self, menu: QMenu, entry: Entry[Selection]) -> None:
        action(menu, tr("Restore the settings"), lambda: self.restore(entry.result))

    def restore(self, result: Selection) -> None:
        self.evaluator.set_scheme(result.evaluator)
        self.search.set_scheme(result.search)
        if result.fold_statistics:
            self.folds.set_value(result.fold_statistics.mode.folds)
            self.seed.set_value(result.fold_statistics.mode.seed)
        (self.in_folds if result.fold_statistics else self.whole).setChecked(True)

    def _mode(self) -> CrossValidation | None:
        return CrossValidation(self.folds.value, self.seed.value) if self.in_folds.isChecked() else None

    def _match_search(self) -> None:
        if not self.search.scheme.takes(evaluator := self.evaluator.scheme):
            self.search.set_scheme(Search.parse(evaluator.default_search))
        self.review()
