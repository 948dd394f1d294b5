"""The Classify tab."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMenu

from saracura import formats
from saracura.compute.jobs import Job
from saracura.evaluation.classify import evaluate, evaluate_on_file
from saracura.evaluation.costs import check_costs, run_with_costs
from saracura.evaluation.preparing import with_suitable_class
from saracura.evaluation.result import Evaluation
from saracura.evaluation.tester import CannotReplay
from saracura.models.costs import format_costs
from saracura.reports.classification import headline, report
from saracura.reports.scripts import as_command, as_python
from saracura.runtime.errors import AmbiguousRows, SaracuraError
from saracura.runtime.messages import Message, join_messages, tr
from saracura.schemes import Classifier
from saracura_app.explorer.classify.cost_option import CostOption
from saracura_app.explorer.classify.mode_options import ModeOptions
from saracura_app.explorer.classify.names import short_names
from saracura_app.explorer.classify.new_rows import answer_buttons
from saracura_app.explorer.classify.saved_model import ask_load_model, ask_save_model
from saracura_app.explorer.classify.tree import TreePage
from saracura_app.explorer.pages import Entry
from saracura_app.explorer.work_tab import WorkTab, refuse_problems
from saracura_app.widgets import files
from saracura_app.widgets.basics import action, button
from saracura_app.widgets.forms.class_menu import ClassMenu
from saracura_app.widgets.forms.estimate_options import MoreOptions
from saracura_app.widgets.forms.scheme_editor import SchemeEditor
from saracura_app.workspace.session import Session


class UnsuitableCosts(SaracuraError):
    """The cost matrix of the test options does not go with the class."""


class ClassifyTab(WorkTab[Evaluation]):
    invitation = Message("Choose a classifier and press Start.")

    def __init__(self, session: Session) -> None:
        super().__init__(session, report)
        self.editor = SchemeEditor(Classifier, "ZeroR", lambda: session.data, memory="classifier")
        self.options = ModeOptions(session)
        self.costs = CostOption(session)
        for more in self.options.findChildren(MoreOptions):
            more.form.addRow(tr("Cost-sensitive evaluation"), self.costs)
        self.lay_out(self.editor, self.options, ClassMenu(session))
        self.results.tools.insertWidget(
            2, button(tr("Load model…"), lambda: ask_load_model(self), "link", tr("Label rows with a saved model"))
        )
        self._run_again: Callable[[bool], None] = self._start_with_answer
        options = self.options
        self.controls = {"scheme": self.editor, "mode": options, "as_shown": options.as_shown}
        self.controls |= {"folds": options.folds, "percent": options.percent, "seed": options.seed, "costs": self.costs}
        self.editor.changed.connect(self.review)
        self.options.changed.connect(self.review)
        self.costs.changed.connect(self.review)
        self.options.as_shown.toggled.connect(lambda: self.review())

    def check(self) -> None:
        refuse_problems(self.editor, self.options)
        data, scheme = self.session.data, self.editor.scheme
        scheme.check(data := data if self.options.as_shown.isChecked() else with_suitable_class(data, scheme))
        try:
            check_costs(self.costs.setting, data)
        except SaracuraError as error:
            raise UnsuitableCosts(error.message) from None

    def job(self) -> Job[Evaluation]:
        recipe = self.session.document.recipe(self.options.as_shown.isChecked())
        return Job(run_with_costs, Job(evaluate, self.editor.scheme, recipe, self.options.mode()), self.costs.setting)

    def entry(self, result: Evaluation, report: str) -> Entry[Evaluation]:
        parts = [result.training.name, result.mode.describe(), Message("as shown") if result.recipe.may_leak else ""]
        about = join_messages(parts, ", ")
        return Entry(result, report, str(result.scheme), about, headline(result), result.notes)

    def line(self, entry: Entry[Evaluation]) -> tuple[str, str]:
        return short_names(entry.result)

    def start(self) -> None:
        self._run_again = self._start_with_answer
        super().start()

    def quick_fixes(self, error: SaracuraError) -> dict[str, Callable[[], None]]:
        if isinstance(error, UnsuitableCosts):
            return {tr("Evaluate without costs"): self.costs.line.clear}
        if isinstance(error, CannotReplay):
            return {tr("Evaluate the rows as shown"): self._start_as_shown}
        return answer_buttons(self._run_again) if isinstance(error, AmbiguousRows) else super().quick_fixes(error)

    def extend_menu(self, menu: QMenu, entry: Entry[Evaluation]) -> None:
        result = entry.result
        if TreePage.suits(result):
            action(menu, tr("Visualize tree"), lambda: self.view.page(TreePage.title))
        action(menu, tr("Restore the settings"), lambda: self.restore(result))
        action(menu, tr("Test the model on another file…"), lambda: self._ask_retest(result))
        action(menu, tr("Save the model…"), lambda: ask_save_model(self, result))
        self.offer_scripts(menu, entry, as_command, as_python)

    def restore(self, result: Evaluation) -> None:
        self.editor.set_scheme(result.scheme)
        self.options.set_mode(result.mode, result.recipe.as_shown)
        self.costs.setting = _write_costs(result)

    def rerun_with(self, result: Evaluation, scheme: Classifier) -> None:
        """Test another scheme on a result's rows, in the same way."""
        self.editor.set_scheme(scheme)
        self.run(Job(run_with_costs, Job(evaluate, scheme, result.recipe, result.mode), _write_costs(result)))

    def retest(self, result: Evaluation, path: Path, filtered: bool | None = None) -> None:
        self._run_again = partial(self.retest, result, path)
        job = Job(evaluate_on_file, result, path, self.session.choices, filtered)
        self.run(Job(run_with_costs, job, _write_costs(result)))

    def _ask_retest(self, result: Evaluation) -> None:
        if path := files.ask_open(self, tr("Test the model on a file"), formats.READ_SUFFIXES):
            self.retest(result, path)

    def _start_with_answer(self, filtered: bool) -> None:
        self.options.set_filtered(filtered)
        self.start()

    def _start_as_shown(self) -> None:
        self.options.as_shown.setChecked(True)
        self.start()


def _write_costs(result: Evaluation) -> str:
    return "" if result.costs is None else format_costs(result.costs)
