"""The Compare tab."""

from collections.abc import Hashable
from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QMenu

from saracura import warm_up
from saracura.comparison.analysis import Comparison, analyse, run_comparison
from saracura.comparison.design import Design
from saracura.comparison.experiment import Experiment, Run, Task, all_tasks
from saracura.comparison.preparing import find_strictest
from saracura.compute.jobs import Job, run_with_report
from saracura.evaluation.tester import Source
from saracura.formats.saving import stamp
from saracura.reports import comparison as words
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message, tr
from saracura.schemes import Handles
from saracura_app.explorer.compare.design_options import DesignOptions
from saracura_app.explorer.compare.exports import ask_folds, ask_report
from saracura_app.explorer.compare.scheme_list import SchemeList
from saracura_app.explorer.pages import Entry
from saracura_app.explorer.work_tab import WorkTab, refuse_problems
from saracura_app.widgets.basics import action
from saracura_app.workspace.runner import Runner
from saracura_app.workspace.session import Session


class CompareTab(WorkTab[Comparison]):
    invitation = Message("List the classifiers to compare, and press Start.")

    def __init__(self, session: Session) -> None:
        super().__init__(session, words.comparison_report)
        self.schemes, self.options = SchemeList(session), DesignOptions(session)
        self.lay_out(self.schemes, self.options)
        self.controls = {"schemes": self.schemes, "design": self.options, "as_shown": self.options.more.as_shown}
        self.schemes.changed.connect(self.review)
        self.schemes.thesis_chosen.connect(lambda: self.options.set_design(Design()))
        self.options.changed.connect(self.review)
        # Runs outlive a Stop and a change of the list, for as long as their table stays the same.
        self._kept: dict[tuple[Hashable, ...], Run] = {}
        self._underway: Experiment | None = None
        self._analyst = Runner(self, process=False)
        self._analyst.start(Job(warm_up.get_ready_for_intervals), lambda _: None)
        self._preview = QTimer(self, singleShot=True, interval=600)
        self._preview.timeout.connect(self._show_so_far)
        self.run_bar.stop_button.clicked.connect(self._keep_so_far)
        self.results.changed.connect(self._stop_previews)

    def refresh(self) -> None:
        self.options.follow_table()

    def check(self) -> None:
        refuse_problems(self.schemes, self.options)
        if self.session.data.class_index is None:
            raise SaracuraError(Message("A comparison needs a class. Choose it in Preprocess."))

    def start(self) -> None:
        def key(task: Task) -> tuple[Hashable, ...]:
            scheme = [*schemes, None][task.scheme]
            return tables[task.table], scheme, wants_numbers, replace(design, runs=1, level=0.05), task.run

        def arrived(piece: Any) -> None:
            if isinstance(piece, Experiment):
                self._underway = replace(piece, runs=runs)
                return
            task, run = piece
            runs[task] = run
            if not run.failure:
                self._kept[key(task)] = run
            if not self._preview.isActive():
                self._preview.start()

        schemes, design, paths = list(self.schemes.schemes), self.options.design(), self.options.paths
        as_shown = design.as_shown
        # The other schemes decide whether a class of two numbers is taken for labels.
        wants_numbers = find_strictest(schemes).handles & Handles.ANY_CLASS == Handles.NUMERIC_CLASS
        tables = [(self.session.data, as_shown), *((path, stamp(path)) for path in paths)]
        self._kept = {name: run for name, run in self._kept.items() if name[0] in tables}
        tasks = all_tasks(len(tables), len(schemes) + 1, design.runs)
        runs = {task: self._kept[key(task)] for task in tasks if key(task) in self._kept}
        sources: list[Source | Path] = [self.session.document.recipe(as_shown), *paths]
        self.run(
            Job(run_comparison, schemes, sources, design, dict(runs), self.options.scheduler.text().strip()), arrived
        )

    def entry(self, result: Comparison, report: str) -> Entry[Comparison]:
        experiment = result.experiment
        tables: str = experiment.tables[0]
        if count := len(experiment.tables) - 1:
            tables = Message("{names} and {count:,} more", "{names} and {count:,} more", names=tables, count=count)
        title = Message(
            "{count:,} scheme on {tables}", "{count:,} schemes on {tables}", count=experiment.baseline, tables=tables
        )
        return Entry(result, report, title, experiment.describe_design(), notes=tuple(words.notes(result)))

    def show_error(self, error: SaracuraError) -> None:
        super().show_error(error)
        self._keep_so_far()

    def extend_menu(self, menu: QMenu, entry: Entry[Comparison]) -> None:
        action(menu, tr("Restore the settings"), lambda: self._restore(entry.result.experiment))
        action(menu, tr("Export the result of every fold…"), lambda: ask_folds(self, self.session, entry.result))
        action(menu, tr("Export an HTML report…"), lambda: ask_report(self, self.session, entry.result))

    def _restore(self, experiment: Experiment) -> None:
        self.schemes.set_schemes(experiment.schemes[:-1])
        self.options.more.as_shown.setChecked(experiment.designs[0].as_shown)
        self.options.set_design(experiment.design)

    def _so_far(self) -> Job[tuple[Comparison, str]] | None:
        if not self._underway or all(run.failure for run in self._underway.runs.values()):
            return None
        return Job(
            run_with_report,
            Job(analyse, replace(self._underway, runs=dict(self._underway.runs))),
            words.comparison_report,
        )

    def _show_so_far(self) -> None:
        if self.runner.is_busy and (job := self._so_far()):
            self._analyst.start(job, lambda outcome: self.view.show_entries([self.entry(*outcome)]), key="so far")

    def _keep_so_far(self) -> None:
        if job := self._so_far():
            self._analyst.start(job, lambda outcome: self.results.add(self.entry(*outcome)), key="so far")
        self._underway = None

    def _stop_previews(self) -> None:
        if not self.runner.is_busy:
            self._underway = None
            self._analyst.drop("so far")
