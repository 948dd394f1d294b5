"""The tree of a hierarchical clustering, with a cut that can be dragged."""

from typing import Any

import numpy as np
from PySide6.QtCore import Signal

from saracura.data import Attribute, Dataset
from saracura.models.dendrogram import Dendrogram
from saracura.runtime.messages import tr, translate
from saracura.runtime.phrases import count_rows
from saracura_app import theme
from saracura_app.plots.legend import Key
from saracura_app.plots.plot import Plot
from saracura_app.plots.scatter.points import nearest, row_details

MAX_MERGES = 500
MAX_NAMES = 30
# Each colour is a curve to draw again at every move of the cut.
MAX_COLOURS = 30


class DendrogramPlot(Plot):
    dragged = Signal(int)
    """The cut now gives this many clusters."""

    def __init__(self) -> None:
        super().__init__(tr("Dendrogram"))

    def show_tree(self, tree: Dendrogram, data: Dataset, count: int) -> None:
        self._tree, self._data = tree, data
        self._x, self._y, self._below = tree.branches(MAX_MERGES)
        self._curves: list[Any] = []
        self.count = 0
        title = translate(count_rows(len(data)))
        if len(tree.merges) > MAX_MERGES:
            title = tr(
                "{rows}, with the last {limit} of {merges:,} merges",
                rows=title,
                limit=MAX_MERGES,
                merges=len(tree.merges),
            )
        self.reset(Attribute.nominal(title, _names(data, tree)), tr("Distance"))
        self.cut = self.rule(0, vertical=False, dragged=self._drag)
        top = tree.height_for(1) * 1.02
        self.cut.setBounds((0, top))
        self.cut.setZValue(1)
        self.set_range((-1, len(data)), (0, top))
        self.describe = self._describe
        self.cut_into(count)

    def cut_into(self, count: int) -> None:
        if count != self.count:
            self.cut.setValue(self._tree.height_for(count))
            self._paint(count)

    def _drag(self, height: float) -> None:
        if (count := self._tree.count_at(height)) != self.count:
            self._paint(count)
            self.dragged.emit(count)

    def _paint(self, count: int) -> None:
        self.count, tree = count, self._tree
        assignments = tree.cut(count)
        # A branch has its cluster's colour once the merge under it is one that stays.
        is_inside = self._below <= 2 * len(assignments) - 1 - count
        colours = np.where(is_inside, assignments[tree.order[tree.starts[self._below]]] % MAX_COLOURS, -1)
        for curve in self._curves:
            self.item.removeItem(curve)
        self._curves = []
        for k in np.unique(colours):
            # Each branch is a stroke of its own.
            x, y = (np.insert(each[colours == k], 3, np.nan, axis=1).ravel() for each in (self._x, self._y))
            colour = theme.series_colour(k) if k >= 0 else theme.current().faint
            self._curves.append(self.line(x, y, colour, 2 if len(self._x) < 400 else 1))
        sizes = np.bincount(assignments)
        self.legend.set_keys(
            [
                Key(tr("Cluster {number} ({size:,})", number=k, size=size), theme.series_colour(k % MAX_COLOURS), "-")
                for k, size in enumerate(sizes)
            ]
        )

    def _describe(self, x: float, y: float) -> str:
        if (branch := nearest(self, self._x[:, 0], np.clip(y, self._y[:, 0], self._y[:, 1]), x, y)) is None:
            return ""
        node, rows = int(self._below[branch]), len(self._data)
        if node < rows:
            return row_details(self._data, node)
        return tr(
            "{count:,} row, joined at {height:.4g}",
            "{count:,} rows, joined at {height:.4g}",
            count=self._tree.sizes[node],
            height=self._tree.heights[node - rows],
        )


def _names(data: Dataset, tree: Dendrogram) -> list[str]:
    """Each leaf's name, from the first string attribute, or else its row number. Many have only tooltips."""
    if len(data) > MAX_NAMES:
        return []
    names = next((data.column(j) for j, each in enumerate(data.attributes) if each.is_string), data.row_numbers)
    return ["?" if name is None else str(name) for name in names[tree.order].tolist()]
