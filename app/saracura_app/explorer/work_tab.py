"""The skeleton of every working tab: settings, Start and the result list on the left; the result on the right."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar

from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QMenu

from saracura.compute.jobs import Job, run_with_report
from saracura.formats import Reading
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import tr
from saracura_app.explorer.pages import Entry, ResultView, pages_in
from saracura_app.explorer.result_list import ResultList
from saracura_app.explorer.tab import Tab
from saracura_app.explorer.tabs import TITLES
from saracura_app.widgets import files
from saracura_app.widgets.basics import MARGIN, Item, action, card, column, splitter
from saracura_app.widgets.notice import Notice
from saracura_app.widgets.run_bar import RunBar
from saracura_app.workspace.runner import Runner
from saracura_app.workspace.session import Session
from saracura_app.workspace.undo_stack import Command

if TYPE_CHECKING:
    from saracura.storage.projects import TabState

R = TypeVar("R")
Script = Callable[[R, Reading | None], str]


class WorkTab(Tab, Generic[R]):
    """A subclass calls `lay_out` with its settings, connects their changes to `review`, and fills in the hooks."""

    invitation: ClassVar[str]
    """What the right-hand side says before there is a result."""

    def __init__(self, session: Session, report: Callable[[R], str]) -> None:
        """`report` is the core function that gives a result's text. It runs in the worker too."""
        super().__init__(session)
        self._report, self._package = report, type(self).__module__.rpartition(".")[0]
        self.runner = Runner(self)
        self.runner.warm_up()
        self.notice = Notice(narrow=True)
        self.run_bar = RunBar(self.runner, self.start)
        self.results = ResultList(self.line, self.extend_menu, self._delete_results)
        self.view = ResultView(session, pages_in(self._package), self.invitation)
        self.results.changed.connect(lambda: self.view.show_entries(self.results.selected))
        self.results.changed.connect(self.results_changed)
        QShortcut(QKeySequence("Ctrl+Return"), self, self.run_bar.start_button.click)
        QShortcut(QKeySequence("Ctrl+."), self, self.run_bar.stop_button.click)

    # Hooks

    def check(self) -> None:
        """Raise, with the reason, if the settings cannot be run on the data."""

    def job(self) -> Job[R]:
        raise NotImplementedError

    def entry(self, result: R, report: str) -> Entry[R]:
        raise NotImplementedError

    def line(self, entry: Entry[R]) -> tuple[str, str]:
        """What the result list calls an entry, and a word or two that tells it from others of that name."""
        return entry.title, entry.time[:5]

    def extend_menu(self, menu: QMenu, entry: Entry[R]) -> None:
        """Add commands for one result."""

    def quick_fixes(self, error: SaracuraError) -> dict[str, Callable[[], None]]:
        """The buttons to show beside an error."""
        return self.session.quick_fixes(error)

    # The skeleton

    def lay_out(self, *settings: Item) -> None:
        left = card(*settings, self.notice, self.run_bar, (self.results, 1))
        left.setMinimumWidth(300)
        halves = splitter(left, self.view, sizes=(340, 900))
        halves.setStretchFactor(1, 1)
        column(halves, parent=self, margin=MARGIN - 2)

    def kept_results(self) -> Sequence[Entry[R]]:
        return self.results.entries

    def set_state(self, state: "TabState") -> None:
        super().set_state(state)
        self.results.add(*(Entry(**vars(kept)) for kept in state.results))

    def refresh(self) -> None:
        self.review()

    def review(self) -> None:
        """Allow Start, or say what stands in its way."""
        try:
            self.check()
        except SaracuraError as error:
            self.notice.say(error.message, "warning", self.quick_fixes(error))
            self.run_bar.allow(False)
        else:
            self.notice.hide()
            self.run_bar.allow(True)

    def start(self) -> None:
        self.run(self.job())

    def run(self, job: Job[R], partial: Callable[[Any], object] | None = None) -> None:
        """Run a job, and add what it gives to the result list."""

        def finished(outcome: tuple[R, str]) -> None:
            self.results.add(replace(self.entry(*outcome), reading=reading))

        reading = self.session.reading
        self.review()
        self.runner.start(
            Job(run_with_report, job, self._report), finished, self.session.for_this_table(self.show_error), partial
        )

    def offer_scripts(self, menu: QMenu, entry: Entry[R], command: Script[R], python: Script[R]) -> None:
        """Add commands that copy how to get a result again without the window."""

        def copy(script: Script[R]) -> None:
            try:
                files.copy_text(self, script(entry.result, entry.reading))
            except SaracuraError as error:
                self.show_error(error)

        menu.addSeparator()
        action(menu, tr("Copy as a command"), partial(copy, command))
        action(menu, tr("Copy as Python"), partial(copy, python))

    def show_error(self, error: SaracuraError) -> None:
        self.notice.say(error.message, "error", self.quick_fixes(error))

    def _delete_results(self, entries: Mapping[int, Entry[R]]) -> None:
        first, *others = entries.values()
        tab = TITLES[self._package.rpartition(".")[2]]
        if others:
            text = tr(
                "Delete {count:,} result in {tab}", "Delete {count:,} results in {tab}", count=len(entries), tab=tab
            )
        else:
            text = tr("Delete the result {name} in {tab}", name=self.line(first)[0], tab=tab)
        remove, insert = partial(self.results.remove, entries), partial(self.results.insert, entries)
        self.session.undo_stack.push(Command(text, redo=remove, undo=insert))


def refuse_problems(*editors: Any) -> None:
    """Raise the first `problem` that any of these editors has."""
    for editor in editors:
        if editor.problem:
            raise SaracuraError(editor.problem)
