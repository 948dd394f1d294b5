"""Pages for choosing the number of clusters: the elbow plot and the dendrogram."""

from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from saracura.compute.jobs import Job
from saracura.models.dendrogram import HierarchyModel
from saracura.runtime.arrays import Floats
from saracura.runtime.messages import Message, tr
from saracura.tasks.clustering import ClassesToClusters, Clustering, Elbow, elbow
from saracura_app import theme
from saracura_app.explorer.cluster.tab import tab_of
from saracura_app.explorer.pages import Page
from saracura_app.plots.axis import CountTitle
from saracura_app.plots.dendrogram import DendrogramPlot
from saracura_app.plots.legend import Key
from saracura_app.plots.plot import Plot
from saracura_app.plots.scatter.points import Points
from saracura_app.widgets.basics import ElidedLabel, button, column, label, row, slider
from saracura_app.workspace.session import Session

MAX_ON_SLIDER = 50


class CountPage(Page[Clustering]):
    """A picture, a slider for the number of clusters, and a button that makes a result with that number."""

    def lay_out(self, *pictures: QWidget) -> None:
        self.count = slider(tr("Number of clusters"), 1, 10, 1, self._moved)
        self.count.setFixedWidth(180)
        self.hint, self.use = ElidedLabel(role="muted"), button("", self._use)
        controls = row(label(tr("Clusters")), self.count, (self.hint, 1), self.use)
        column((row(*((each, 1) for each in pictures), gap=16), 1), controls, parent=self)

    def offer(self, result: Clustering, max_clusters: int) -> None:
        self.result = result
        with QSignalBlocker(self.count):
            self.count.setRange(1, max(max_clusters, result.model.n_clusters))
            self.count.setValue(result.model.n_clusters)
        self._moved()

    def show_count(self, count: int) -> None:
        raise NotImplementedError

    def _moved(self) -> None:
        self.use.setText(tr("Use {count:,} cluster", "Use {count:,} clusters", count=self.count.value()))
        self.show_count(self.count.value())

    def _use(self) -> None:
        tab_of(self).recount(self.result, self.count.value())


class ElbowPage(CountPage):
    title, order = Message("Elbow"), 30

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.errors, self.silhouettes = (
            Plot(tr("Squared error: look for the bend"), False),
            Plot(tr("Silhouette: higher is better"), False),
        )
        self.elbows: WeakKeyDictionary[Clustering, Elbow] = WeakKeyDictionary()
        self.lay_out(self.errors, self.silhouettes)

    @classmethod
    def suits(cls, result: Clustering) -> bool:
        return result.scheme.takes_count

    def display(self, result: Clustering) -> None:
        self.errors.reset(CountTitle(tr("Clusters")), tr("Squared error"))
        self.silhouettes.reset(CountTitle(tr("Clusters")), tr("Silhouette"))
        if curve := self.elbows.get(result):
            self._rules = [self._draw(self.errors, tr("Squared error"), curve, curve.squared_errors)]
            self._rules.append(self._draw(self.silhouettes, tr("Silhouette"), curve, curve.silhouettes))
            self.hint.setText(tr("Drag a dashed line or the slider."))
            self.offer(result, int(curve.counts[-1]))
        else:
            self._rules = []
            self.hint.setText(tr("Trying each number of clusters…"))
            self.offer(result, 10)
            self._find()

    def show_count(self, count: int) -> None:
        for rule in self._rules:
            rule.setValue(count)

    def showEvent(self, event: QShowEvent) -> None:
        # Coming back to the page takes up a search that was stopped.
        if hasattr(self, "result") and self.result not in self.elbows and not tab_of(self).runner.is_busy:
            self._find()

    def _find(self) -> None:
        def done(curve: Elbow) -> None:
            self.elbows[result] = curve
            self.display(self.result)

        result, tab = self.result, tab_of(self)
        tab.runner.start(Job(elbow, result), done, tab.show_error, key="elbow")

    def _draw(self, plot: Plot, name: str, curve: Elbow, values: Floats) -> Any:
        def describe(x: float, _: float) -> str:
            i = np.abs(curve.counts - x).argmin()
            return (
                tr(
                    "{count:,} cluster\n{name}: {value:.4g}",
                    "{count:,} clusters\n{name}: {value:.4g}",
                    count=curve.counts[i],
                    name=name,
                    value=values[i],
                )
                if np.isfinite(values[i])
                else ""
            )

        def dragged(at: float) -> None:
            self.count.setValue(round(at))
            self.show_count(self.count.value())

        colour, last = theme.series_colour(0), int(curve.counts[-1])
        plot.reset(CountTitle(tr("Clusters")), name)
        plot.line(curve.counts, values, colour)
        Points(plot, curve.counts.astype(float), values, [Key(name, colour, "o")], size=9)
        known = np.nan_to_num(values)
        plot.set_range((0.7, last + 0.3), (min(known.min(), 0) * 1.05, known.max() * 1.05 or 1))
        plot.describe = describe
        return plot.rule(1, dragged=dragged)


class DendrogramPage(CountPage):
    title, order = Message("Dendrogram"), 20

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.plot = DendrogramPlot()
        self.plot.heading.setText(tr("Drag the dashed line to cut the tree"))
        self.lay_out(self.plot)
        self.plot.dragged.connect(self._dragged)

    @classmethod
    def suits(cls, result: Clustering) -> bool:
        return isinstance(result.model, HierarchyModel) and len(result.data) > 1

    def display(self, result: Clustering) -> None:
        assert isinstance(result.model, HierarchyModel)
        self._tree = result.model.tree
        self.plot.show_tree(self._tree, result.data, result.model.n_clusters)
        self.offer(result, min(self._tree.max_clusters, MAX_ON_SLIDER))

    def show_count(self, count: int) -> None:
        self.plot.cut_into(count)
        table = ClassesToClusters.of(self.result.data, self._tree.cut(count), count) if count <= MAX_ON_SLIDER else None
        self.hint.setText(tr("{share:.1%} incorrectly clustered", share=table.incorrect / table.total) if table else "")

    def _dragged(self, count: int) -> None:
        self.count.setMaximum(max(count, self.count.maximum()))
        self.count.setValue(count)
