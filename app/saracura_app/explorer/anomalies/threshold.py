"""Where the outliers begin, and what to do with them."""

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QWidget

from saracura.runtime.messages import Message, tr
from saracura.tasks.anomalies import Anomalies
from saracura_app.explorer.classless_tab import repeat_as_step
from saracura_app.widgets.basics import button, label, row, slider
from saracura_app.widgets.forms.value_edit import number_edit
from saracura_app.workspace.session import Session

STOPS = 300
FLAG_HELP = Message("Adds an attribute named outlier, as a step that can be undone.")
REMOVE_HELP = Message(
    "A step that can be undone. Classify still tests on these rows, and only leaves them out of training."
)


class ThresholdBar(QWidget):
    """Sets the threshold.

    The slider moves by rank, most finely at the top, so one huge score does not use it all up.
    """

    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.slider = slider(tr("Threshold"), 0, STOPS, STOPS, self._slid)
        self.edit = number_edit(tr("Threshold"), 0.0, help=tr("Rows that score more are outliers."))
        self.edit.changed.connect(self._follow)
        flag = button(tr("Flag outliers"), lambda: self._apply("FlagOutliers"), help=FLAG_HELP)
        remove = button(tr("Remove outliers"), lambda: self._apply("RemoveOutliers"), help=REMOVE_HELP)
        row(label(tr("Threshold")), (self.slider, 1), self.edit, flag, remove, parent=self)

    @property
    def value(self) -> float:
        return float(self.edit.value)

    def show_result(self, result: Anomalies, threshold: float) -> None:
        self._result = result
        self.set_value(threshold)

    def set_value(self, threshold: float) -> None:
        self.edit.set_value(threshold)
        self._follow()

    def _follow(self) -> None:
        share = self._result.count_above(self.value) / len(self._result.data)
        with QSignalBlocker(self.slider):
            self.slider.setValue(round(STOPS * (1 - share ** (1 / 3))))
        self.changed.emit()

    def _slid(self) -> None:
        count = round(len(self._result.data) * (1 - self.slider.value() / STOPS) ** 3)
        self.edit.set_value(self._result.threshold_for(count))
        self.edit.setCursorPosition(0)
        self.changed.emit()

    def _apply(self, name: str) -> None:
        result = self._result
        repeat_as_step(self._session, result, name, detector=result.scheme, threshold=self.value)
