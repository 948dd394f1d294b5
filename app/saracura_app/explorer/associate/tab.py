"""The Associate tab."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtWidgets import QMenu

from saracura.association.associator import Associator, TooManyResults
from saracura.association.report import notes, support_text, window_report
from saracura.association.rule_table import RuleTable, mine_table, receipts_fix
from saracura.compute.jobs import Job
from saracura.data.baskets import marks_absence
from saracura.reports.scripts import as_command, as_python
from saracura.runtime.errors import Fix, SaracuraError
from saracura.runtime.messages import Message, join_messages, tr
from saracura_app.explorer.pages import Entry
from saracura_app.explorer.work_tab import WorkTab, refuse_problems
from saracura_app.widgets.basics import action
from saracura_app.widgets.forms.scheme_editor import SchemeEditor
from saracura_app.widgets.notice import Notice
from saracura_app.workspace.session import Session

RECEIPTS = Message("This looks like a list of receipts, with a row for each item bought.")
BASKETS = Message("This looks like baskets. As it stands, there will be rules about absent items too.")


class AssociateTab(WorkTab[RuleTable]):
    invitation = Message("Press Start to find which items go together.")

    def __init__(self, session: Session) -> None:
        super().__init__(session, window_report)
        self.editor = SchemeEditor(Associator, "Apriori", lambda: session.data, memory="associator")
        self.offer = Notice(narrow=True)
        self._receipts: Fix | None = None
        self._has_absent = False
        self.controls = {"scheme": self.editor}
        self.lay_out(self.editor, self.offer)
        self.editor.changed.connect(self.review)

    def refresh(self) -> None:
        self._receipts, self._has_absent = receipts_fix(self.session.data), marks_absence(self.session.data)
        self.review()

    def review(self) -> None:
        super().review()
        if self.notice.text:
            self.offer.hide()
        elif self._receipts:
            self.offer.say(RECEIPTS, actions=self.session.quick_fixes(SaracuraError(RECEIPTS, self._receipts)))
        else:
            self.offer.say(BASKETS if self._absence_cure() else "", actions=self._absence_cure())

    def check(self) -> None:
        refuse_problems(self.editor)
        try:
            self.editor.scheme.check(self.session.data)
        except SaracuraError as error:
            raise SaracuraError(RECEIPTS, self._receipts) if self._receipts else error from None

    def job(self) -> Job[RuleTable]:
        fitted_steps = self.session.document.recipe(as_shown=True).fitted_steps
        return Job(mine_table, self.editor.scheme, self.session.data, fitted_steps)

    def entry(self, result: RuleTable, report: str) -> Entry[RuleTable]:
        rules = result.rules
        about = join_messages([rules.data.name, support_text(rules)], ", ")
        return Entry(
            result,
            report,
            str(rules.scheme),
            about,
            Message("{count:,} rule", "{count:,} rules", count=len(rules)),
            tuple(notes(rules)),
        )

    def line(self, entry: Entry[RuleTable]) -> tuple[str, str]:
        return entry.result.rules.scheme.short_title(), ""

    def quick_fixes(self, error: SaracuraError) -> dict[str, Callable[[], None]]:
        # Columns of 0 and 1 need no converting once absent items are ignored.
        is_cured = isinstance(error, TooManyResults) or (error.fix and error.fix.filter.startswith("NumericToNominal"))
        return (self._absence_cure() if is_cured else {}) or super().quick_fixes(error)

    def show_error(self, error: SaracuraError) -> None:
        self.offer.hide()
        super().show_error(error)

    def extend_menu(self, menu: QMenu, entry: Entry[RuleTable]) -> None:
        action(menu, tr("Restore the settings"), lambda: self.editor.set_scheme(entry.result.rules.scheme))
        self.offer_scripts(menu, entry, as_command, as_python)

    def ignore_absent(self) -> None:
        self.editor.set_scheme(replace(self.editor.scheme, ignore_absent=True))

    def _absence_cure(self) -> dict[str, Callable[[], None]]:
        is_open = self._has_absent and not self.editor.scheme.ignore_absent
        return {tr("Ignore absent items"): self.ignore_absent} if is_open else {}
