"""A model's weights as an image, where its attributes are pixels."""

import numpy as np
from PySide6.QtGui import QColor

from saracura.data.pictures import PixelGrid
from saracura.evaluation.result import Evaluation
from saracura.runtime.numbers import rounded
from saracura.schemes.weights import weights_of
from saracura_app import theme
from saracura_app.explorer.classify.weights import WeightsPage as _Bars
from saracura_app.plots.legend import Key
from saracura_app.plots.picture import PicturePlot
from saracura_app.session import Session


class PixelWeightsPage(_Bars):
    """Shares the choice of classes, and their colours, with the bar chart."""

    title, order = "Pixel weights", 36

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.picture = PicturePlot("Pixel weights", zoom=False)
        self._views.setCurrentIndex(self._views.addWidget(self.picture))
        self.as_table.hide()

    @classmethod
    def suits(cls, result: Evaluation) -> bool:
        weights = weights_of(result.model)
        return weights is not None and PixelGrid.among(weights.names) is not None

    def _draw(self) -> None:
        line, grid = max(0, self.sides.currentIndex()), PixelGrid.among(self._weights.names)
        assert grid
        values = grid.picture(self._weights.values[line][grid.positions])
        strongest = np.abs(values).max()
        keys = self._keys(line) or [Key("counts", theme.series_colour(0))]
        ground, low, high = (
            np.array([each.red(), each.green(), each.blue()])
            for each in (QColor(theme.current().window), keys[0].colour, keys[-1].colour)
        )
        shares = (values / (strongest or 1))[..., None]
        pixels = ground + np.abs(shares) * (np.where(shares < 0, low, high) - ground)
        self.picture.show_picture(pixels.astype(np.uint8), values.shape, keys, first=1)
        self.picture.heading.setText(f"The stronger the colour, the more a pixel counts: up to {rounded(strongest, 3)}")

        def describe(x: float, y: float) -> str:
            row, column = round(y), round(x)
            is_inside = 1 <= row <= values.shape[0] and 1 <= column <= values.shape[1]
            return f"Row {row}, column {column}: {rounded(values[row - 1, column - 1], 4)}" if is_inside else ""

        self.picture.describe = describe
