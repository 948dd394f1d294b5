"""Choosing the label that a plot is about."""

from collections.abc import Callable

from PySide6.QtWidgets import QComboBox

from saracura.evaluation.result import Evaluation
from saracura.runtime.messages import tr


class LabelMenu(QComboBox):
    """Opens on the positive label, or else a rare one. The user's own choice lasts while the class stays the same."""

    def __init__(self, chosen: Callable[[], object]) -> None:
        super().__init__()
        self.setAccessibleName(tr("Class"))
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(14)
        self._offered: object = None
        self.activated.connect(lambda: chosen())

    def offer(self, result: Evaluation) -> None:
        attribute, usual = result.scored.attribute, result.rare_label if result.positive is None else result.positive
        if (attribute, usual) != self._offered:
            self._offered = attribute, usual
            self.clear()
            self.addItems(attribute.labels)
            self.setCurrentIndex(usual or 0)
