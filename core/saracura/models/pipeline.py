"""A model together with the fitted steps that its rows must pass through."""

from dataclasses import dataclass

from saracura.data import Attribute, Dataset
from saracura.data.validation import columns_fit
from saracura.history.new_rows import count_applied
from saracura.history.recipe import Stage, pass_through
from saracura.runtime.arrays import Floats
from saracura.runtime.errors import SaracuraError
from saracura.runtime.stored import stored
from saracura.schemes.families.classifier import Model
from saracura.schemes.families.filter import Filter


@stored("model.pipeline")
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

    def admit(self, data: Dataset, filtered: bool | None = None) -> tuple[Model, Dataset, list[str]]:
        # A filter inside a classifier is part of that classifier, and nobody has a table that went through it.
        if type(self) is not Pipeline:
            return super().admit(data)
        applied = count_applied(self.stages, self.model.header, self.model.required(), data, filtered)
        model = behind(self.stages[applied:], self.model)
        rows, notes = model.matched(data)
        filters, rest = filters_of(self), filters_of(model)
        if skipped := ", ".join(filters[: len(filters) - len(rest)]):
            notes.append(f"The new rows had been through {skipped} already, so they were not filtered again.")
        if rest and filtered is None:
            notes.append(f"The new rows went through {', '.join(rest)}, as the training rows did.")
        return model, rows, notes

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
        header = self.model.header
        if not columns_fit(header.attributes, rows.stored) or rows.class_index != header.class_index:
            raise SaracuraError("This model is damaged: its steps give rows that its classifier cannot take.")
        return rows


def filters_of(model: Model) -> list[str]:
    """The names of the filters that raw rows pass through on their way to the classifier."""
    stages = model.stages if type(model) is Pipeline else ()
    return [stage.step.name for stage in stages if stage.transform and isinstance(stage.step, Filter)]


def behind(stages: tuple[Stage, ...], model: Model) -> Model:
    """The model as new rows meet it: behind the steps, if there are any."""
    stages = stages[max((i for i, stage in enumerate(stages, 1) if stage.step.starts_afresh), default=0) :]
    return Pipeline(stages[0].before, stages, model) if stages else model


def innermost(model: Model) -> Model:
    """The model that does the predicting, without the steps before it."""
    return innermost(model.inner) if model.inner else model
