"""Every picture of a comparison, drawn off screen for its HTML report."""

from collections.abc import Iterator
from itertools import combinations

from saracura.comparison.analysis import Comparison
from saracura_app import theme
from saracura_app.plots.comparison import PICTURES, Subject, critical_difference
from saracura_app.plots.plot import Plot

# Pairs grow with the square of the schemes.
MOST_PAIRS = 28


def draw_all(comparison: Comparison) -> dict[int | None, list[tuple[str, bytes]]]:
    """The caption and SVG of every figure, by table."""
    with theme.on_paper():
        plot = Plot("Figure")
        plot.resize(500, 360)
        tables = [*range(len(comparison.experiment.tables)), None]
        figures = {table: list(_figures(plot, comparison, table)) for table in tables}
    plot.deleteLater()
    return figures


def _figures(plot: Plot, comparison: Comparison, table: int | None) -> Iterator[tuple[str, bytes]]:
    if table is None:
        if comparison.ranking:
            yield critical_difference(plot, comparison), plot.picture(".svg")
        return
    for draw, chosen in PICTURES.values():
        for schemes in list(combinations(Subject(comparison, table).schemes, chosen))[:MOST_PAIRS]:
            yield draw(plot, Subject(comparison, table, *schemes)), plot.picture(".svg")
