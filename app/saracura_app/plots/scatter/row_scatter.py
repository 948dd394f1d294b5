"""A table's rows on two of its attributes, or on principal components."""

from collections.abc import Sequence
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from saracura.compute.jobs import Job
from saracura.data import Attribute, Dataset
from saracura.distance.space import FeatureSpace
from saracura.runtime.arrays import Floats, Ints
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message, tr, translate
from saracura.tasks.projection import Embedding
from saracura_app.plots.legend import Key
from saracura_app.plots.plot import Plot
from saracura_app.plots.scatter.points import Marker, Points, nearest, row_details, to_coordinates
from saracura_app.widgets.basics import combo, label, row
from saracura_app.workspace.runner import Runner

COMPONENTS = (Message("Principal component 1"), Message("Principal component 2"))
# Up to this many cells, components are found at once rather than on a thread.
FEW = 20_000


class RowScatter(Plot):
    """`show_rows` draws every row. `highlight` and `point_at` then mark some, without drawing the rest again."""

    def __init__(self, title: str, size: float = 8) -> None:
        super().__init__(title, heading=False)
        self.across, self.up = combo("X", chosen=self._redraw), combo("Y", chosen=self._redraw)
        self.tools.insertLayout(0, row(label("X"), (self.across, 1), label("Y"), (self.up, 1), gap=6), 20)
        self.coordinates: tuple[Floats, Floats] | None = None
        self._size, self._runner = size, Runner(self, process=False)
        self._projections: WeakKeyDictionary[FeatureSpace, Embedding] = WeakKeyDictionary()
        self._overlay: Any = None

    def show_rows(
        self, data: Dataset, space: FeatureSpace, keys: list[Key], kinds: Ints, legend: Sequence[Key]
    ) -> None:
        """A row's kind picks its key, whose text its tooltip then shows."""
        self._data, self._space, self._keys, self._kinds, self._legend = data, space, keys, kinds, legend
        self._highlighted: tuple[Ints, Key] | None = None
        self._shown = [j for j, each in enumerate(data.attributes) if not each.is_string]
        names = [*map(translate, COMPONENTS), *(data.attributes[j].name for j in self._shown)]
        if names != [self.across.itemText(i) for i in range(self.across.count())]:
            start = [names.index(name, 2) for name in space.names] if len(space.names) == 2 else [0, 1]
            for menu, index in zip((self.across, self.up), start, strict=True):
                menu.clear()
                menu.addItems(names)
                menu.setCurrentIndex(index)
        self._redraw()

    def highlight(self, rows: Ints, key: Key) -> None:
        self._highlighted = rows, key
        if self.coordinates:
            if self._overlay:
                self.item.removeItem(self._overlay)
            self._overlay = Points(
                self, self.coordinates[0][rows], self.coordinates[1][rows], [key], size=self._size + 3
            ).item

    def point_at(self, position: int) -> None:
        if self.coordinates:
            self._marker.move_to(self.coordinates[0][position], self.coordinates[1][position])

    def _redraw(self) -> None:
        self._runner.drop("project")
        self.coordinates = self._overlay = None
        if min(self.across.currentIndex(), self.up.currentIndex()) < 2 and self._space not in self._projections:
            self._project()
            return
        (across, x), (up, y) = self._axis(self.across.currentIndex(), 0), self._axis(self.up.currentIndex(), 1)
        self.reset(across, up, self._legend)
        Points(self, x, y, self._keys, self._kinds, self._size)
        self.coordinates, self._marker, self.describe = (x, y), Marker(self), self._describe
        if self._highlighted:
            self.highlight(*self._highlighted)

    def _project(self) -> None:
        def done(projection: Embedding) -> None:
            self._projections[space] = projection
            self._redraw()

        def failed(error: SaracuraError) -> None:
            self.reset()
            self.say(tr("{error}\nChoose attributes for the axes.", error=error).replace(". ", ".\n"))

        space, job = self._space, Job(Embedding.of, self._space, self._data)
        if len(self._data) * len(space.coordinate_attributes()) <= FEW:
            done(job.run())
        else:
            self.reset()
            self.say(tr("Finding the principal components…"))
            self._runner.start(job, done, failed, key="project")

    def _axis(self, index: int, seed: int) -> tuple[Attribute, Floats]:
        if index < 2:
            projection = self._projections[self._space]
            return Attribute(
                tr("Component {number} ({share:.0%})", number=index + 1, share=projection.shares[index])
            ), projection.coordinates[index]
        j = self._shown[index - 2]
        return self._data.attributes[j], to_coordinates(self._data.attributes[j], self._data.column(j), seed)

    def _describe(self, x: float, y: float) -> str:
        if not self.coordinates or (position := nearest(self, *self.coordinates, x, y)) is None:
            return ""
        is_marked = self._highlighted and np.isin(position, self._highlighted[0])
        key = self._highlighted[1] if self._highlighted and is_marked else self._keys[self._kinds[position]]
        return f"{translate(key.text)}\n{row_details(self._data, position)}"
