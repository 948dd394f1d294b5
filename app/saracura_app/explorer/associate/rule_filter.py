"""Choosing which rules to show, without mining again."""

from collections.abc import Callable
from typing import ClassVar, TypeVar
from weakref import WeakKeyDictionary

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from saracura.association.columns import METRICS
from saracura.association.rule_table import RuleFilter, RuleTable
from saracura.compute.jobs import Job
from saracura.runtime.arrays import Ints
from saracura.runtime.messages import Message, tr, translate
from saracura.schemes.options import Field, Option
from saracura_app.explorer.pages import Page
from saracura_app.widgets.basics import STRETCH, check_box, column, label, row, search_box, tip
from saracura_app.widgets.forms.value_edit import ValueEdit
from saracura_app.workspace.runner import Runner
from saracura_app.workspace.session import Session

T = TypeVar("T")

SIDES = {"premise": Message("If has"), "consequent": Message("Then has"), "either": Message("Either has")}
ITEM_HELP = Message("An item, an attribute, or part of a name. Put commas between several: a rule must have them all.")
REDUNDANT_HELP = Message(
    "Hide a rule if a shorter one implies it: a part of its premise gives the same consequent, with at least as "
    "much confidence."
)
# Up to this many rules are sifted at once rather than on a thread.
FEW = 20_000


class RuleFilterBar(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.items = {side: self._item_box(name) for side, name in SIDES.items()}
        self.minimums = {name: self._number_box(name) for name in METRICS}
        self.hide_redundant = check_box(tr("Hide implied rules"), toggled=self.changed.emit, help=REDUNDANT_HELP)
        sides = (part for side, box in self.items.items() for part in (label(SIDES[side]), (box, 1)))
        numbers = (row(label(f"{translate(METRICS[name])} ≥"), box, gap=4) for name, box in self.minimums.items())
        column(row(*sides, self.hide_redundant), row(*numbers, STRETCH, gap=14), parent=self, gap=6)

    @property
    def rule_filter(self) -> RuleFilter:
        minimums = {name: box.value for name, box in self.minimums.items() if box.value is not None}
        premise, consequent, either = (box.text() for box in self.items.values())
        return RuleFilter(premise, consequent, either, minimums, self.hide_redundant.isChecked())

    def set_rule_filter(self, rule_filter: RuleFilter) -> None:
        with QSignalBlocker(self):
            for side, box in self.items.items():
                box.setText(getattr(rule_filter, side))
            for name, number in self.minimums.items():
                number.set_value(rule_filter.min_metrics.get(name))
            self.hide_redundant.setChecked(rule_filter.hide_redundant)

    def _item_box(self, name: str) -> QLineEdit:
        box = search_box(name, tr("any item"))
        box.setToolTip(tip(ITEM_HELP))
        box.textChanged.connect(self.changed)
        return box

    def _number_box(self, name: str) -> ValueEdit:
        is_share = name in ("support", "confidence")
        metric = METRICS[name]
        help = (
            tr("{metric}: show only the rules with at least this much, from 0 to 1.", metric=metric)
            if is_share
            else tr("{metric}: show only the rules with at least this much.", metric=metric)
        )
        option = Option(help, high=1 if is_share else float("inf"), label=tr("{metric}, at least", metric=metric))
        box = ValueEdit(Field(name, option, float, None, optional=True), None)
        box.setPlaceholderText(tr("any"))
        box.setFixedWidth(self.fontMetrics().horizontalAdvance("0.0001") + 20)
        box.changed.connect(self.changed)
        return box


class FilteredRulesPage(Page[RuleTable]):
    """A view of the rules that pass a filter. Each result has one filter, which all its views share."""

    _rule_filters: ClassVar[WeakKeyDictionary[RuleTable, RuleFilter]] = WeakKeyDictionary()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.bar, self.runner = RuleFilterBar(), Runner(self, process=False)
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
        self.bar.set_rule_filter(self._rule_filters.get(result, RuleFilter()))
        self._sift()

    def showEvent(self, event: QShowEvent) -> None:
        if hasattr(self, "result") and self._rule_filters[self.result] != self.bar.rule_filter:
            self.display(self.result)

    def _sift(self) -> None:
        def show(shown: Ints) -> None:
            total = len(result.rules)
            whole = (
                tr("{count:,} rule", "{count:,} rules", count=total)
                if len(shown) == total
                else tr("{part:,} of {count:,} rule", "{part:,} of {count:,} rules", count=total, part=len(shown))
            )
            self.show_rules(shown, whole)

        result = self.result
        self._rule_filters[result] = self.bar.rule_filter
        self.soon(Job(result.filter, self.bar.rule_filter), show)
