"""A model together with the fitted steps that its rows must pass through."""

import math
from dataclasses import dataclass
from itertools import takewhile

from saracura.data import Attribute, Dataset
from saracura.data.recipe import Stage, pass_through
from saracura.data.soundness import columns_fit
from saracura.runtime.arrays import Floats
from saracura.runtime.errors import SaracuraError
from saracura.schemes.classifier import Model
from saracura.schemes.filter import Filter


@dataclass(frozen=True, eq=False)
class Pipeline(Model):
    """Its header is that of the raw table, before any step."""

    stages: tuple[Stage, ...]
    model: Model

    def scores(self, data: Dataset) -> Floats:
        return self.model.scores(self._sound(data))

    def scores_in_order(self, data: Dataset) -> Floats:
        return self.model.scores_in_order(self._sound(data))

    def prepared(self, data: Dataset) -> Dataset:
        return pass_through(self.stages, data)

    def describe(self) -> str:
        return self.model.describe()

    def facing(self, data: Dataset) -> Model:
        if data.attributes == self.header.attributes or type(self) is not Pipeline:
            return self
        # The table as it is shown, saved to a file.
        if data.attributes == self.model.header.attributes:
            return self.model
        # People rename and relabel by hand to make their table fit another file. A filter is never skipped on a
        # guess, because it may have changed values and left their names alone.
        by_hand = takewhile(lambda stage: not (isinstance(stage.step, Filter) and stage.transform), self.stages)
        skips = [i for i, stage in enumerate(by_hand, 1) if stage.transform]
        if not skips:
            return self
        head = data.take(range(min(len(data), 2000)))
        return min([self, *(behind(self.stages[i:], self.model) for i in skips)], key=lambda each: _misfit(each, head))

    def matched(self, data: Dataset) -> tuple[Dataset, list[str]]:
        rows, notes = super().matched(data)
        passing = rows
        for transform in (stage.transform for stage in self.stages if stage.transform):
            notes += transform.notes(passing)
            passing = transform.apply(passing)
        return rows, notes

    def required(self) -> set[str]:
        names = self.model.required()
        for stage in reversed(self.stages):
            if stage.transform:
                names = stage.transform.sources(names, stage.before)
        return names - {self.class_attribute.name}

    @property
    def class_attribute(self) -> Attribute:
        return self.model.class_attribute

    @property
    def inner(self) -> Model:
        return self.model

    def _sound(self, data: Dataset) -> Dataset:
        """Kernels take the codes of labels on trust, and the steps may have come from a damaged file."""
        rows = self.prepared(data)
        if not columns_fit(self.model.header.attributes, rows.stored):
            raise SaracuraError("This model is damaged: its steps give rows that its classifier cannot take.")
        return rows


def _misfit(model: Model, data: Dataset) -> float:
    try:
        rows, notes = model.matched(data)
    except SaracuraError:
        return math.inf
    prepared = model.prepared(rows)
    return len(notes) + bool(prepared.missing(prepared.class_position).all())


def behind(stages: tuple[Stage, ...], model: Model) -> Model:
    """The model as new rows meet it: behind the steps, if there are any."""
    stages = stages[max((i for i, stage in enumerate(stages, 1) if stage.step.starts_afresh), default=0) :]
    return Pipeline(stages[0].before, stages, model) if stages else model


def innermost(model: Model) -> Model:
    """The model that does the predicting, without the steps before it."""
    return innermost(model.inner) if model.inner else model
