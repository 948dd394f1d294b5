"""The choice of which of a model's linear functions to look at."""

from collections.abc import Callable

from PySide6.QtGui import QColor
from PySide6.QtWidgets import QWidget

from saracura.models.weights import find_weights
from saracura.runtime.arrays import Floats
from saracura.runtime.messages import tr
from saracura.schemes import Model
from saracura_app import theme
from saracura_app.plots.legend import Key
from saracura_app.widgets.basics import combo, row


class FunctionMenu(QWidget):
    """Chooses among a model's functions, one for each pair of classes or each class. With only one, it hides."""

    def __init__(self, chosen: Callable[[], object]) -> None:
        super().__init__()
        self.menu = combo(tr("Classes"), chosen=chosen)
        row(self.menu, parent=self)

    def show_model(self, model: Model) -> None:
        weights = find_weights(model)
        assert weights is not None
        self.weights, self._class = weights, model.class_attribute
        self.menu.clear()
        self.menu.addItems(
            [tr("{one} against {other}", one=self._name(high), other=self._name(low)) for low, high in weights.sides]
        )
        self.setVisible(len(weights.sides) > 1)

    @property
    def values(self) -> Floats:
        """The weight of each attribute in the chosen function."""
        values: Floats = self.weights.values[max(0, self.menu.currentIndex())]
        return values

    @property
    def keys(self) -> list[Key]:
        """What negative and positive weights speak for; nothing for importances, which have no sign."""
        if not self.weights.sides:
            name = self._class.name
            pair = [
                Key(tr("lowers {name}", name=name), theme.series_colour(1)),
                Key(tr("raises {name}", name=name), theme.series_colour(0)),
            ]
            return pair if (self.weights.values < 0).any() else []
        colours = theme.class_colours(self._class)
        return [
            Key(tr("for {label}", label=self._name(k)), QColor(theme.current().faint) if k is None else colours[k])
            for k in self.weights.sides[self.menu.currentIndex()]
        ]

    def _name(self, label: int | None) -> str:
        return tr("the other classes") if label is None else self._class.labels[label]
