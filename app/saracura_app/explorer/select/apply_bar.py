"""How many to keep, and the button that makes a step of it."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QSpinBox, QWidget

from saracura.evaluation.preparing import with_suitable_class
from saracura.runtime.messages import Message, tr, translate
from saracura.schemes import Filter
from saracura.tasks.selection import Selection
from saracura_app.widgets.basics import ElidedLabel, button, label, row
from saracura_app.workspace.session import Session

APPLIED = Message("Applied as a step. Undo takes it back.")
CHANGED = Message("The data has changed since. Press Start again.")
HELP = Message("Add a step that selects in this way. If it uses the class, Classify does it again inside each fold.")


class ApplyBar(QWidget):
    changed = Signal()

    def __init__(self, session: Session, wording: str) -> None:
        super().__init__()
        self._session = session
        self._result: Selection | None = None
        self._wording, self.count, self.status = label(wording), QSpinBox(), ElidedLabel(role="muted")
        self.count.setAccessibleName(translate(wording))
        self.button = button(tr("Apply to the data"), self._apply, "primary", HELP)
        row(self._wording, self.count, (self.status, 1), self.button, parent=self)
        self.count.valueChanged.connect(self._count_changed)
        session.changed.connect(self._review)

    def offer(self, result: Selection, max_count: int) -> None:
        """Offer to apply a result.

        `max_count` is how many attributes could be kept; 0 if that is not open to choice.
        """
        if result is not self._result:
            self._result = None
            self.count.setRange(
                min(1, len(result.search_result.selected)), max(max_count, len(result.search_result.selected))
            )
            self.count.setValue(len(result.search_result.selected))
            self._wording.setVisible(max_count > 0)
            self.count.setVisible(max_count > 0)
            self._result = result
        self._review()

    def _step(self) -> Filter:
        assert self._result
        count = self.count.value()
        return self._result.as_filter(None if count == len(self._result.search_result.selected) else count)

    def _count_changed(self) -> None:
        if self._result:
            self._review()
            self.changed.emit()

    def _review(self) -> None:
        if not self._result:
            return
        now, then = with_suitable_class(self._session.data, self._result.evaluator), self._result.data
        is_applied = self._session.document.steps[-1:] == (self._step(),)
        is_same = (now.attributes, now.class_index, len(now)) == (then.attributes, then.class_index, len(then))
        reason = APPLIED if is_applied else "" if is_same else CHANGED
        self.status.setText(reason or ("" if self.count.value() else tr("Nothing was selected.")))
        self.button.setEnabled(not reason and self.count.value() > 0)

    def _apply(self) -> None:
        self._session.apply(self._step())
