"""What the pictures of the Visualize tab have in common."""

from collections.abc import Callable, Sequence
from typing import ClassVar

import numpy as np
from PySide6.QtWidgets import QComboBox, QWidget

from saracura.data import Attribute, Dataset
from saracura.runtime.arrays import Ints
from saracura.runtime.messages import tr
from saracura_app.plots.legend import Key
from saracura_app.plots.scatter.styling import Styling
from saracura_app.widgets.basics import combo


class PlotView(QWidget):
    title: ClassVar[str]
    controls: ClassVar[tuple[str, ...]] = ()
    """Which of the tab's controls apply to this view, besides the colour."""

    def draw(self, styling: Styling, shown: Sequence[int]) -> None:
        """Draw the view. `shown` holds the attributes that the user has chosen."""
        raise NotImplementedError


class AttributeMenu:
    """A drop-down of some attributes, which keeps its choice by name when the data changes."""

    def __init__(self, name: str, chosen: Callable[[], object]) -> None:
        self.widget: QComboBox = combo(name, chosen=chosen)
        self._listed: list[int | None] = []

    @property
    def chosen(self) -> int | None:
        return self._listed[self.widget.currentIndex()] if self._listed else None

    @property
    def setting(self) -> str | None:
        """The chosen attribute's name, for a project file."""
        return None if self.chosen is None else self.widget.currentText()

    @setting.setter
    def setting(self, name: str | None) -> None:
        for index, j in enumerate(self._listed):
            if name == (None if j is None else self.widget.itemText(index)):
                self.widget.setCurrentIndex(index)
                self.widget.activated.emit(index)

    def offer(self, data: Dataset, attributes: Sequence[int | None], default: int | None) -> None:
        names = [tr("(none)") if j is None else data.attributes[j].name for j in attributes]
        before = self.widget.currentText()
        self._listed = list(attributes)
        if names != [self.widget.itemText(i) for i in range(self.widget.count())]:
            self.widget.clear()
            self.widget.addItems(names)
            self.choose(attributes[names.index(before)] if before in names else default)

    def choose(self, j: int | None) -> None:
        self.widget.setCurrentIndex(self._listed.index(j) if j in self._listed else 0)


def grouping(styling: Styling) -> tuple[Attribute, Ints, list[Key]]:
    """The rows parted by the colour attribute if that is nominal, and else all together."""
    data = styling.data
    if styling.colour is not None and data.attributes[styling.colour].is_nominal:
        return data.attributes[styling.colour], styling.kinds, styling.keys
    return Attribute.nominal("", [tr("all rows")]), np.zeros(len(data), np.int32), Styling.of(data, None).keys
