"""A model together with the fitted steps that its rows must pass through."""

from dataclasses import dataclass

from saracura.data import Attribute, Dataset
from saracura.data.recipe import Stage, pass_through
from saracura.runtime.arrays import Floats
from saracura.schemes.classifier import Model


@dataclass(frozen=True, eq=False)
class Pipeline(Model):
    """Its header is that of the raw table, before any step."""

    stages: tuple[Stage, ...]
    model: Model

    def scores(self, data: Dataset) -> Floats:
        return self.model.scores(self.prepared(data))

    def scores_in_order(self, data: Dataset) -> Floats:
        return self.model.scores_in_order(self.prepared(data))

    def prepared(self, data: Dataset) -> Dataset:
        return pass_through(self.stages, data)

    def describe(self) -> str:
        return self.model.describe()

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


def behind(stages: tuple[Stage, ...], model: Model) -> Model:
    """The model as new rows meet it: behind the steps, if there are any."""
    stages = stages[max((i for i, stage in enumerate(stages, 1) if stage.step.starts_afresh), default=0) :]
    return Pipeline(stages[0].before, stages, model) if stages else model


def innermost(model: Model) -> Model:
    """The model that does the predicting, without the steps before it."""
    return innermost(model.model) if isinstance(model, Pipeline) else model
