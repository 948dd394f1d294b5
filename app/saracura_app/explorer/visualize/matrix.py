"""The scatter matrix, with its legend and export."""

from collections.abc import Sequence

from saracura.runtime.messages import Message, tr
from saracura_app.explorer.visualize.view import PlotView
from saracura_app.plots.export import export_button
from saracura_app.plots.legend_bar import LegendBar
from saracura_app.plots.matrix.plot import ScatterMatrix
from saracura_app.plots.scatter.styling import Styling
from saracura_app.widgets.basics import STRETCH, column, label, row, slider


class MatrixView(PlotView):
    title, controls = Message("Scatter matrix"), ("size", "jitter", "attributes")

    def __init__(self) -> None:
        super().__init__()
        self.matrix, self._legend = ScatterMatrix(), LegendBar()
        self.plot_size = slider(tr("Plot size"), 50, 300, 100, lambda: self.draw(*self._drawn))
        self.plot_size.setFixedWidth(130)
        hint = label(tr("Click a cell to open it."), "muted")
        tools = row(
            label(tr("Plot size")), self.plot_size, hint, STRETCH, export_button(self, self.title, self.matrix.export)
        )
        column(tools, (self.matrix, 1), self._legend, parent=self, gap=4)

    def draw(self, styling: Styling, shown: Sequence[int]) -> None:
        self._drawn = styling, shown
        self._legend.set_keys(styling.round_legend)
        self.matrix.show_data(styling, shown, self.plot_size.value() / 100)
