"""Choosing the classifier, or one for each side."""

from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QStackedWidget

from saracura.data import Dataset
from saracura.runtime.messages import tr
from saracura.schemes import Classifier
from saracura_app.widgets.basics import MARGIN, STRETCH, check_box, column, label, row, tab_bar
from saracura_app.widgets.forms.scheme_editor import SchemeEditor

# By the keys under which the two are remembered.
DEFAULTS = {"Left": "SMO", "Right": "J48"}


class SchemePicker(QFrame):
    changed = Signal()

    def __init__(self, data: Callable[[], Dataset | None]) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.editors = [
            SchemeEditor(Classifier, scheme, data, memory=f"boundary/{side}", sliders=True)
            for side, scheme in DEFAULTS.items()
        ]
        self.compare = check_box(
            tr("Side by side"), False, self._split, tr("Show a second classifier on the same points.")
        )
        self.sides, stack = tab_bar(tr("Whose options are shown"), (tr("Left"), tr("Right"))), QStackedWidget()
        self.sides.hide()
        self._problem = label(role="problem", wrap=True)
        self._problem.hide()
        for editor in self.editors:
            stack.addWidget(editor)
            editor.changed.connect(self._announce)
        self.sides.currentChanged.connect(stack.setCurrentIndex)
        column((stack, 1), self._problem, row(self.compare, STRETCH, self.sides), parent=self, margin=MARGIN, gap=6)

    @property
    def schemes(self) -> list[Classifier]:
        return [editor.scheme for editor in self.editors[: 1 + self.compare.isChecked()]]

    def set_schemes(self, schemes: list[Classifier]) -> None:
        for editor, scheme in zip(self.editors, schemes, strict=False):
            editor.set_scheme(scheme)
        self.compare.setChecked(len(schemes) > 1)

    def _split(self) -> None:
        self.sides.setVisible(self.compare.isChecked())
        self.sides.setCurrentIndex(self.compare.isChecked())
        self._announce()

    def _announce(self) -> None:
        problem = next((editor.problem for editor in self.editors[: len(self.schemes)] if editor.problem), "")
        self._problem.setText(problem)
        self._problem.setVisible(bool(problem))
        self.changed.emit()
