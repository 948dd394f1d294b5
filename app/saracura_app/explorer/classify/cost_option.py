"""The cost matrix by which the Classify tab judges its results."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from saracura.evaluation.preparing import with_suitable_class
from saracura.runtime.messages import tr
from saracura.schemes import Classifier
from saracura_app.widgets.basics import button, row, tip
from saracura_app.widgets.forms.editors.matrix import MatrixDialog
from saracura_app.workspace.session import Session


class CostOption(QWidget):
    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.line = QLineEdit(placeholderText=tr("none"), clearButtonEnabled=True)
        self.line.setAccessibleName(tr("Cost-sensitive evaluation"))
        self.line.setToolTip(tip(tr("Judge the predictions by what their mistakes cost. Training stays the same.")))
        self.line.textChanged.connect(lambda: self.changed.emit())
        row((self.line, 1), button(tr("Set…"), self._ask, "link", tr("Fill in the cost matrix")), parent=self, gap=2)
        session.opened.connect(self.line.clear)

    @property
    def setting(self) -> str:
        return self.line.text().strip()

    @setting.setter
    def setting(self, text: str) -> None:
        self.line.setText(text)

    def _ask(self) -> None:
        data = with_suitable_class(self._session.data, Classifier.parse("ZeroR"))
        labels = () if data.class_index is None else data.class_attribute.labels
        # The window is the parent, as the options' popup closes when the dialog opens.
        dialog = MatrixDialog(self.setting, labels, (self.window().parentWidget() or self).window())
        dialog.finished.connect(dialog.deleteLater)
        if dialog.exec():
            self.setting = dialog.text
