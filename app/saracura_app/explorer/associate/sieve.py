"""Choosing which rules to show, without mining again."""

from collections.abc import Callable
from typing import ClassVar, TypeVar
from weakref import WeakKeyDictionary

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from saracura.association.associator import METRICS
from saracura.association.rule_table import RuleTable, Sieve
from saracura.compute.jobs import Job
from saracura.runtime.arrays import Ints
from saracura.runtime.numbers import counted
from saracura.schemes.options import Field, Option
from saracura_app.explorer.pages import Page
from saracura_app.widgets.basics import STRETCH, check_box, column, label, row, search_box, tip
from saracura_app.widgets.forms.value_edit import ValueEdit
from saracura_app.workspace.runner import Runner
from saracura_app.workspace.session import Session

T = TypeVar("T")

SIDES = {"premise": "If has", "consequent": "Then has", "either": "Either has"}
ITEM_HELP = "An item, an attribute, or part of a name. Put commas between several: a rule must have them all."
IMPLIED_HELP = (
    "Hide a rule if a shorter one implies it: a part of its premise gives the same consequent, with at least as much "
    "confidence."
)
# Up to this many rules are sifted at once rather than on a thread.
FEW = 20_000


class SieveBar(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.items = {side: self._item_box(name) for side, name in SIDES.items()}
        self.least = {name: self._number_box(name) for name in ("support", *METRICS)}
        self.hide_implied = check_box("Hide implied rules", toggled=self.changed.emit, help=IMPLIED_HELP)
        sides = (part for side, box in self.items.items() for part in (label(SIDES[side]), (box, 1)))
        numbers = (row(label(f"{name.capitalize()} ≥"), box, gap=4) for name, box in self.least.items())
        column(row(*sides, self.hide_implied), row(*numbers, STRETCH, gap=14), parent=self, gap=6)

    @property
    def sieve(self) -> Sieve:
        least = {name: box.value for name, box in self.least.items() if box.value is not None}
        premise, consequent, either = (box.text() for box in self.items.values())
        return Sieve(premise, consequent, either, least, self.hide_implied.isChecked())

    def set_sieve(self, sieve: Sieve) -> None:
        with QSignalBlocker(self):
            for side, box in self.items.items():
                box.setText(getattr(sieve, side))
            for name, number in self.least.items():
                number.set_value(sieve.least.get(name))
            self.hide_implied.setChecked(sieve.hide_implied)

    def _item_box(self, name: str) -> QLineEdit:
        box = search_box(name, "any item")
        box.setToolTip(tip(ITEM_HELP))
        box.textChanged.connect(self.changed)
        return box

    def _number_box(self, name: str) -> ValueEdit:
        is_share = name in ("support", "confidence")
        option = Option(
            f"Show only the rules with at least this {name}" + (", from 0 to 1." if is_share else "."),
            high=1 if is_share else float("inf"),
        )
        box = ValueEdit(Field(f"least {name}", option, float, None, optional=True), None)
        box.setPlaceholderText("any")
        box.setFixedWidth(self.fontMetrics().horizontalAdvance("0.0001") + 20)
        box.changed.connect(self.changed)
        return box


class SiftedPage(Page[RuleTable]):
    """A view of the rules that pass. Each result has one sieve, which all its views share."""

    _sieves: ClassVar[WeakKeyDictionary[RuleTable, Sieve]] = WeakKeyDictionary()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.bar, self.runner = SieveBar(), Runner(self, process=False)
        self.result: RuleTable
        self.bar.changed.connect(self._sift)

    @classmethod
    def suits(cls, result: RuleTable) -> bool:
        return len(result.rules) > 0

    def show_rules(self, shown: Ints, heading: str) -> None:
        raise NotImplementedError

    def soon(self, job: Job[T], done: Callable[[T], object]) -> None:
        """Do a step towards showing the rules, in place of any that is under way."""
        self.runner.drop("show")
        if len(self.result.rules) <= FEW:
            done(job.run())
        else:
            self.runner.start(job, done, key="show")

    def display(self, result: RuleTable) -> None:
        self.result = result
        self.bar.set_sieve(self._sieves.get(result, Sieve()))
        self._sift()

    def showEvent(self, event: QShowEvent) -> None:
        if hasattr(self, "result") and self._sieves[self.result] != self.bar.sieve:
            self.display(self.result)

    def _sift(self) -> None:
        def show(shown: Ints) -> None:
            whole = counted(len(result.rules), "rule")
            self.show_rules(shown, whole if len(shown) == len(result.rules) else f"{len(shown):,} of {whole}")

        result = self.result
        self._sieves[result] = self.bar.sieve
        self.soon(Job(result.sift, self.bar.sieve), show)
