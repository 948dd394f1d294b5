"""Every picture of a comparison, drawn off screen for its HTML report."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations

from saracura.comparison.analysis import Comparison
from saracura.runtime.messages import tr
from saracura_app import theme
from saracura_app.plots.comparison.pictures import PICTURES, Subject, critical_difference
from saracura_app.plots.plot import Plot

# Pairs grow with the square of the schemes.
MAX_PAIRS = 28

Figures = dict[int | None, list[tuple[str, bytes]]]
"""The caption and SVG of every figure, by table."""


def draw_all(comparison: Comparison) -> Figures:
    *_, figures = draw_one_by_one(comparison)
    return figures


def draw_one_by_one(comparison: Comparison) -> Iterator[Figures]:
    """The figures so far, after each, so that a window can carry on in between."""
    figures: Figures = {table: [] for table in (*range(len(comparison.experiment.tables)), None)}
    with theme.on_paper():
        plot = Plot(tr("Figure"))
    plot.resize(500, 360)
    yield figures
    for table, draw in _drawings(comparison):
        with theme.on_paper():
            figures[table].append((draw(plot), plot.picture(".svg")))
        yield figures
    plot.deleteLater()


def _drawings(comparison: Comparison) -> Iterator[tuple[int | None, Callable[[Plot], str]]]:
    for table in range(len(comparison.experiment.tables)):
        for draw, chosen in PICTURES.values():
            for schemes in list(combinations(Subject(comparison, table).schemes, chosen))[:MAX_PAIRS]:
                yield table, partial(draw, subject=Subject(comparison, table, *schemes))
    if comparison.ranking:
        yield None, partial(critical_difference, comparison=comparison)
