"""A model's weights as an image, where its attributes are pixels."""

import numpy as np
from PySide6.QtGui import QColor

from saracura.data.pictures import PixelGrid
from saracura.evaluation.result import Evaluation
from saracura.models.weights import find_weights
from saracura.runtime.messages import Message, tr
from saracura.runtime.numbers import rounded_numeral
from saracura_app import theme
from saracura_app.explorer.classify.function_menu import FunctionMenu
from saracura_app.explorer.pages import Page
from saracura_app.plots.legend import Key
from saracura_app.plots.picture import PicturePlot
from saracura_app.widgets.basics import STRETCH, column, row
from saracura_app.workspace.session import Session


class PixelWeightsPage(Page[Evaluation]):
    title, order = Message("Pixel weights"), 36

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.sides, self.picture = FunctionMenu(self._draw), PicturePlot(tr("Pixel weights"), zoom=False)
        column(row((self.sides, 1), STRETCH), (self.picture, 1), parent=self, gap=2)

    @classmethod
    def suits(cls, result: Evaluation) -> bool:
        weights = find_weights(result.model)
        return weights is not None and PixelGrid.among(weights.names) is not None

    def display(self, result: Evaluation) -> None:
        self.sides.show_model(result.model)
        self._draw()

    def _draw(self) -> None:
        grid = PixelGrid.among(self.sides.weights.names)
        assert grid
        values = grid.picture(self.sides.values[grid.positions])
        strongest = np.abs(values).max()
        keys = self.sides.keys or [Key(tr("counts"), theme.series_colour(0))]
        ground, low, high = (
            np.array([each.red(), each.green(), each.blue()])
            for each in (QColor(theme.current().window), keys[0].colour, keys[-1].colour)
        )
        shares = (values / (strongest or 1))[..., None]
        pixels = ground + np.abs(shares) * (np.where(shares < 0, low, high) - ground)
        self.picture.show_picture(pixels.astype(np.uint8), values.shape, keys, first=1)
        self.picture.heading.setText(
            tr(
                "The stronger the colour, the more a pixel counts: up to {strongest}",
                strongest=rounded_numeral(strongest, 3),
            )
        )

        def describe(x: float, y: float) -> str:
            i, j = round(y), round(x)
            is_inside = 1 <= i <= values.shape[0] and 1 <= j <= values.shape[1]
            return (
                tr(
                    "Row {row}, column {column}: {weight}",
                    row=i,
                    column=j,
                    weight=rounded_numeral(values[i - 1, j - 1], 4),
                )
                if is_inside
                else ""
            )

        self.picture.describe = describe
