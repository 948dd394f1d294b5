"""The test options of the Classify tab."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QButtonGroup, QGridLayout, QMenu, QRadioButton, QWidget

from saracura import formats
from saracura.compute.jobs import Job
from saracura.evaluation.classify import read_new_rows
from saracura.evaluation.modes import (
    CrossValidation,
    InTimeOrder,
    LeaveOneOut,
    Mode,
    PercentageSplit,
    SuppliedSet,
    TrainingSet,
    default_mode,
)
from saracura.runtime.messages import Message, tr, translate
from saracura_app.explorer.classify.new_rows import ANSWERS
from saracura_app.shell.open_menus import add_open_menus
from saracura_app.widgets import files
from saracura_app.widgets.basics import STRETCH, action, button, check_box, column, label, literal, row, tip
from saracura_app.widgets.forms.estimate_options import MoreOptions
from saracura_app.widgets.forms.value_edit import number_edit
from saracura_app.workspace.session import Session

MODES = {
    TrainingSet: Message("Use training set"),
    SuppliedSet: Message("Supplied test set"),
    CrossValidation: Message("Cross-validation"),
    PercentageSplit: Message("Percentage split"),
    LeaveOneOut: Message("Leave one out"),
    InTimeOrder: Message("In time order"),
}


class ModeOptions(QWidget):
    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._supplied: SuppliedSet | None = None
        self.radios = {kind: QRadioButton(translate(text)) for kind, text in MODES.items()}
        self.folds = number_edit(tr("Folds"), 10, low=2)
        self.percent = number_edit(tr("Percentage for training"), 66.0, 0, 100)
        self.seed = number_edit(tr("Seed"), 1, help=tr("Decides how the rows are shuffled before they are split."))
        self.keep_order = check_box(tr("Preserve order for a percentage split"))
        more = MoreOptions(session)
        more.form.insertRow(0, tr("Random seed"), self.seed)
        more.form.insertRow(1, self.keep_order)
        self.groups, self.as_shown = more.groups, more.as_shown
        self._set_button = button(tr("Set…"), role="link", help=tr("Choose the file of test rows"))
        self.sources = QMenu(self._set_button)
        action(self.sources, tr("&Open file…"), self._ask_file)
        add_open_menus(self.sources, self.supply)
        self.sources.addSeparator()
        self._answers = QActionGroup(self)
        self._answers.setEnabled(False)
        for filtered, text in ((None, tr("Find out whether the rows are filtered")), *ANSWERS.items()):
            answer = self._answers.addAction(action(self.sources, text, partial(self.set_filtered, filtered)))
            answer.setCheckable(True)
            answer.setData(filtered)
        self._set_button.setMenu(self.sources)
        column(row(label(tr("Test options"), "heading"), STRETCH, more), self._grid(), parent=self, gap=0)
        self.radios[CrossValidation].setChecked(True)
        for edit, kind in ((self.folds, CrossValidation), (self.percent, PercentageSplit)):
            edit.textEdited.connect(lambda _, kind=kind: self.radios[kind].setChecked(True))
        for edit in (self.folds, self.percent, self.seed):
            edit.changed.connect(self.changed)
        self.radios[InTimeOrder].setToolTip(
            tip(tr("Predict later rows from earlier ones, by the time attribute or else in the order of the table."))
        )
        self._usual: type = CrossValidation
        session.changed.connect(self._follow_roles)
        self._follow_roles()

    @property
    def problem(self) -> str:
        kind = self._kind()
        if kind is SuppliedSet and not self._supplied:
            return tr("Choose the file of test rows with Set…")
        edit = {CrossValidation: self.folds, PercentageSplit: self.percent}.get(kind, self.seed)
        return edit.problem or self.seed.problem

    @property
    def setting(self) -> Mode:
        return self.mode()

    @setting.setter
    def setting(self, mode: Mode) -> None:
        self.set_mode(mode, self.as_shown.isChecked())

    def mode(self) -> Mode:
        kind, seed, group = self._kind(), self.seed.value, self.groups.chosen
        if kind is SuppliedSet and self._supplied:
            return replace(self._supplied, group=group)
        if kind is PercentageSplit:
            return PercentageSplit(self.percent.value, seed, group, self.keep_order.isChecked())
        if kind is InTimeOrder:
            return InTimeOrder(group=group)
        if kind is LeaveOneOut:
            return LeaveOneOut(seed=seed, group=group)
        return CrossValidation(self.folds.value, seed, group) if kind is CrossValidation else TrainingSet(group)

    def set_mode(self, mode: Mode, as_shown: bool = False) -> None:
        if isinstance(mode, SuppliedSet):
            self._supplied = mode
            name = self.fontMetrics().elidedText(Path(mode.path).name, Qt.TextElideMode.ElideMiddle, 130)
            self._set_button.setText(literal(name))
            self._set_button.setToolTip(tip(tr("{path}\nClick to choose another file.", path=mode.path)))
            self._answers.setEnabled(True)
            for answer in self._answers.actions():
                answer.setChecked(answer.data() is mode.filtered)
        self.groups.choose(mode.group)
        if isinstance(mode, CrossValidation | PercentageSplit):
            self.seed.set_value(mode.seed)
        if isinstance(mode, PercentageSplit):
            self.percent.set_value(mode.percent)
            self.keep_order.setChecked(mode.keep_order)
        if type(mode) is CrossValidation:
            self.folds.set_value(mode.folds)
        self.as_shown.setChecked(as_shown)
        self.radios[type(mode)].setChecked(True)
        self.changed.emit()

    def set_filtered(self, filtered: bool | None) -> None:
        """Say whether the supplied test set has been through the filters already. None finds that out."""
        if self._supplied:
            self.setting = replace(self._supplied, group=self.groups.chosen, filtered=filtered)

    def supply(self, path: Path | str) -> None:
        """Read a file of test rows, and switch to it."""

        def done(reading: formats.Reading) -> None:
            self.setting = SuppliedSet(reading.data, str(path), reading.notes, self.groups.chosen)

        job = Job(read_new_rows, path, self._session.document.source.header, self._session.choices)
        self._session.runner.start(job, done, self._session.failed.emit)

    def _follow_roles(self) -> None:
        """Go over to time order when the table comes to have a time, and back when it has none any more."""
        before, self._usual = self._usual, type(default_mode(self._session.document.settled))
        is_shuffled = self._kind() in (CrossValidation, LeaveOneOut, PercentageSplit)
        if self._usual is not before and (is_shuffled or self._kind() is before):
            self.radios[self._usual].setChecked(True)

    def _kind(self) -> type:
        return next(kind for kind, radio in self.radios.items() if radio.isChecked())

    def _grid(self) -> QGridLayout:
        grid, together = QGridLayout(), QButtonGroup(self)
        grid.setVerticalSpacing(1)
        grid.setHorizontalSpacing(6)
        grid.setColumnStretch(0, 1)
        for i, radio in enumerate(self.radios.values()):
            together.addButton(radio)
            grid.addWidget(radio, i, 0)
            grid.setRowMinimumHeight(i, 23)
        together.buttonToggled.connect(self._switched)
        grid.addWidget(self._set_button, 1, 1, 1, 2, Qt.AlignmentFlag.AlignRight)
        for i, (text, edit) in enumerate(((tr("Folds"), self.folds), ("%", self.percent)), 2):
            grid.addWidget(label(text, "muted"), i, 1, Qt.AlignmentFlag.AlignRight)
            grid.addWidget(edit, i, 2)
        return grid

    def _switched(self) -> None:
        # Tab stops at the chosen mode, and the arrows lead to the others.
        for radio in self.radios.values():
            radio.setFocusPolicy(Qt.FocusPolicy.StrongFocus if radio.isChecked() else Qt.FocusPolicy.ClickFocus)
        self.changed.emit()

    def _ask_file(self) -> None:
        if path := files.ask_open(self, tr("Supplied test set"), formats.READ_SUFFIXES):
            self.supply(path)
