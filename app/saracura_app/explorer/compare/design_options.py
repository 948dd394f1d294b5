"""The tables, repetitions, measure and level of a comparison."""

from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QMenu, QWidget

from saracura import formats
from saracura.comparison.design import AUTOMATIC, MAX_RUNS, Design
from saracura.comparison.measures import MEASURES
from saracura.data import Role
from saracura.runtime.messages import tr
from saracura_app.widgets import files
from saracura_app.widgets.basics import STRETCH, ElidedLabel, action, button, column, combo, label, literal, row, tip
from saracura_app.widgets.forms.editors.matrix import MatrixDialog
from saracura_app.widgets.forms.estimate_options import MoreOptions
from saracura_app.widgets.forms.value_edit import number_edit
from saracura_app.workspace.session import Session
from saracura_data import SAMPLES

FOLDS, SPLIT, IN_TIME_ORDER = range(3)
MEASURE_NAMES = [AUTOMATIC, *MEASURES]


class DesignOptions(QWidget):
    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.paths: list[Path] = []
        self.costs = ""
        # Until the user picks a test, each table gets the one that suits it.
        self._is_mode_chosen = self._had_time = False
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
        self.mode = combo(tr("Test"), [tr("folds"), tr("% split"), tr("folds by time")], self._pick_mode)
        self.measure = combo(
            tr("Measure"), [tr("Automatic measure"), *(each.title for each in MEASURES.values())], self._switch
        )
        self.measure.setToolTip(tip(tr("The automatic measure is error, or balanced accuracy for a rare class.")))
        self._costs = button(tr("Costs…"), self._ask_costs, "link")
        self._runs_label = label(tr("Repetitions"))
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
            row(self._runs_label, self.runs, STRETCH, self.folds, self.percent, self.mode, gap=6),
            row((self.measure, 1), self._costs, label(tr("Level")), self.level, gap=6),
            parent=self,
            gap=4,
        )
        for edit in (self.runs, self.folds, self.percent, self.level):
            edit.setFixedWidth(56)
            edit.changed.connect(self.changed)
        self.mode.view().setMinimumWidth(self.mode.view().sizeHintForColumn(0) + 24)
        self.more.as_shown.toggled.connect(self.follow_table)
        self.set_paths([])

    @property
    def problem(self) -> str:
        return (
            self.runs.problem
            or (self.percent if self.mode.currentIndex() == SPLIT else self.folds).problem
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
        mode, measure = self.mode.currentIndex(), MEASURE_NAMES[self.measure.currentIndex()]
        return Design(
            runs=self.runs.value,
            folds=self.folds.value,
            percent=self.percent.value if mode == SPLIT else None,
            measure=measure,
            level=self.level.value,
            group=self.more.groups.chosen,
            costs=self.costs if measure == "cost" else "",
            in_time_order=mode == IN_TIME_ORDER if self._is_mode_chosen else None,
            as_shown=self.more.as_shown.isChecked(),
        )

    def set_design(self, design: Design) -> None:
        for edit, value in ((self.runs, design.runs), (self.folds, design.folds), (self.level, design.level)):
            edit.set_value(value)
        self.percent.set_value(design.percent or self.percent.value)
        self._is_mode_chosen = design.in_time_order is not None or design.percent is not None
        self._had_time = self._has_time
        self.mode.setCurrentIndex(IN_TIME_ORDER if design.in_time_order else FOLDS if design.percent is None else SPLIT)
        self.costs = design.costs
        self.measure.setCurrentIndex(MEASURE_NAMES.index("cost" if design.costs else design.measure))
        self.more.groups.choose(design.group)
        self.follow_table()

    def follow_table(self) -> None:
        """Go over to time order when the open table comes to have a time, and back when it has none any more."""
        if self._has_time != self._had_time:
            self._is_mode_chosen, self._had_time = False, self._has_time
        if not self._is_mode_chosen:
            in_time_order = self._had_time and not self.more.as_shown.isChecked()
            self.mode.setCurrentIndex(IN_TIME_ORDER if in_time_order else FOLDS)
        self._switch()

    @property
    def _has_time(self) -> bool:
        data = self._session.data
        return data.times is not None or bool(data.names_with_role(Role.TIME))

    def set_paths(self, paths: list[Path]) -> None:
        self.paths = list(dict.fromkeys(paths))
        self._tables.setText(
            tr("On {count:,} table", "On {count:,} tables", count=len(self.paths) + 1)
            if self.paths
            else tr("On the open table")
        )
        self._switch()

    def _pick_mode(self) -> None:
        self._is_mode_chosen = True
        self._switch()

    def _ask_costs(self) -> None:
        data = self._session.data
        dialog = MatrixDialog(self.costs, () if data.class_index is None else data.class_attribute.labels, self)
        dialog.finished.connect(dialog.deleteLater)
        if dialog.exec():
            self.costs = dialog.text
            self._switch()

    def _switch(self) -> None:
        mode = self.mode.currentIndex()
        self.folds.setVisible(mode != SPLIT)
        self.percent.setVisible(mode == SPLIT)
        # In time order there is nothing to shuffle, and so one run. Other tables may have no time, though.
        for widget in (self._runs_label, self.runs):
            widget.setVisible(mode != IN_TIME_ORDER or (bool(self.paths) and not self._is_mode_chosen))
        self.mode.setMinimumContentsLength(len(self.mode.currentText()) if mode == IN_TIME_ORDER else 5)
        self._costs.setVisible(MEASURE_NAMES[self.measure.currentIndex()] == "cost")
        self._costs.setToolTip(tip(self.costs))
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
