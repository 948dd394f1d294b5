"""The tables, repetitions, measure and level of a comparison."""

from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QMenu, QWidget

from saracura import formats
from saracura.comparison.design import MAX_RUNS, MEASURES, Design
from saracura.runtime.messages import tr
from saracura_app.widgets import files
from saracura_app.widgets.basics import STRETCH, ElidedLabel, action, button, column, combo, label, literal, row, tip
from saracura_app.widgets.forms.estimate_options import MoreOptions
from saracura_app.widgets.forms.value_edit import number_edit
from saracura_app.workspace.session import Session
from saracura_data import SAMPLES


class DesignOptions(QWidget):
    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.paths: list[Path] = []
        self.runs = number_edit(
            tr("Repetitions"), 10, 1, MAX_RUNS, tr("How many times the test is repeated, with other seeds.")
        )
        self.folds, self.percent = (
            number_edit(tr("Folds"), 10, 2),
            number_edit(tr("Percentage for training"), 66.0, 0, 100),
        )
        self.level = number_edit(
            tr("Level"), 0.05, 0.0001, 0.5, tr("The risk of claiming a difference where there is none.")
        )
        self.mode = combo(tr("Test"), [tr("folds"), tr("% split")], self._switch)
        self.mode.setMinimumContentsLength(5)
        self.measure = combo(tr("Measure"), (measure.title for measure in MEASURES.values()))
        self.scheduler = QLineEdit(placeholderText=tr("none: run on this machine"))
        self.scheduler.setAccessibleName(tr("Dask scheduler"))
        self.scheduler.setToolTip(tip(tr("Such as tcp://server:8786. Name only a cluster that you trust.")))
        self.more = MoreOptions(session)
        self.more.form.addRow(tr("Dask scheduler"), self.scheduler)
        self._tables, self._menu = ElidedLabel(), QMenu(self)
        self._menu.aboutToShow.connect(self._fill_menu)
        tables = button(tr("Tables"), role="link")
        tables.setMenu(self._menu)
        column(
            row((self._tables, 1), tables, self.more, gap=2),
            row(label(tr("Repetitions")), self.runs, STRETCH, self.folds, self.percent, self.mode, gap=6),
            row((self.measure, 1), label(tr("Level")), self.level, gap=6),
            parent=self,
            gap=4,
        )
        for edit in (self.runs, self.folds, self.percent, self.level):
            edit.setFixedWidth(56)
            edit.changed.connect(self.changed)
        self._switch()
        self.set_paths([])

    @property
    def problem(self) -> str:
        return (
            self.runs.problem
            or (self.percent if self.mode.currentIndex() else self.folds).problem
            or self.level.problem
        )

    @property
    def setting(self) -> tuple[Design | Path, ...]:
        # The scheduler is left out, or a stranger's project could name where the user's data goes.
        return self.design(), *self.paths

    @setting.setter
    def setting(self, state: tuple[Any, ...]) -> None:
        self.set_design(state[0])
        self.set_paths(list(state[1:]))

    def design(self) -> Design:
        percent, measure = (
            self.percent.value if self.mode.currentIndex() else None,
            list(MEASURES)[self.measure.currentIndex()],
        )
        return Design(self.runs.value, self.folds.value, percent, measure, self.level.value, self.more.groups.chosen)

    def set_design(self, design: Design) -> None:
        for edit, value in ((self.runs, design.runs), (self.folds, design.folds), (self.level, design.level)):
            edit.set_value(value)
        self.percent.set_value(design.percent or self.percent.value)
        self.mode.setCurrentIndex(design.percent is not None)
        self.measure.setCurrentIndex(list(MEASURES).index(design.measure))
        self.more.groups.choose(design.group)
        self._switch()

    def set_paths(self, paths: list[Path]) -> None:
        self.paths = list(dict.fromkeys(paths))
        self._tables.setText(
            tr("On {count:,} table", "On {count:,} tables", count=len(self.paths) + 1)
            if self.paths
            else tr("On the open table")
        )

    def _switch(self) -> None:
        self.folds.setVisible(not self.mode.currentIndex())
        self.percent.setVisible(bool(self.mode.currentIndex()))
        self.changed.emit()

    def _fill_menu(self) -> None:
        self._menu.clear()
        action(self._menu, tr("Add a file…"), self._ask_file)
        samples = self._menu.addMenu(tr("Add a sample"))
        for sample in SAMPLES.values():
            action(samples, sample.name, partial(self.set_paths, [*self.paths, sample.path]))
        self._menu.addSeparator()
        for path in self.paths:
            others = [each for each in self.paths if each != path]
            action(self._menu, tr("Leave out {path}", path=literal(path.name)), partial(self.set_paths, others))

    def _ask_file(self) -> None:
        if path := files.ask_open(self, tr("Add a table"), formats.READ_SUFFIXES):
            self.set_paths([*self.paths, path])
