"""Models that pass rows through fitted steps, such as Normalize, before a classifier's model scores them."""

from dataclasses import dataclass

from saracura.data import Attribute, Dataset
from saracura.data.validation import columns_fit
from saracura.history.new_rows import count_applied
from saracura.history.recipe import FittedStep, apply_transforms
from saracura.runtime.arrays import Floats
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message
from saracura.runtime.stored import stored
from saracura.schemes.families.classifier import Model
from saracura.schemes.families.filter import Filter


@dataclass(frozen=True, eq=False)
class ModelWithSteps(Model):
    """A model with fitted steps before it, like scikit-learn's Pipeline. Every row passes through every step.

    The models of FilteredClassifier and CVParameterSelection are of this kind. `Pipeline` adds the skipping of steps.
    `header` is that of the table before the steps, and `model.header` that of the table after them.
    """

    fitted_steps: tuple[FittedStep, ...]
    model: Model

    def scores(self, data: Dataset) -> Floats:
        return self.model.scores(self._transform_and_check(data))

    def scores_in_order(self, data: Dataset) -> Floats:
        return self.model.scores_in_order(self._transform_and_check(data))

    def transform_rows(self, data: Dataset) -> Dataset:
        return apply_transforms(self.fitted_steps, data)

    def describe(self) -> str:
        return self.model.describe()

    def match_rows(self, data: Dataset) -> tuple[Dataset, list[str]]:
        """Match new rows to the header, and add each step's notes on them, such as labels that it has never seen."""
        rows, notes = super().match_rows(data)
        transformed = rows
        for fitted in self.fitted_steps:
            if fitted.transform:
                notes += fitted.transform.notes(transformed)
                transformed = fitted.transform.apply(transformed)
        return rows, notes

    def required_attributes(self) -> set[str]:
        """The raw attributes from which the steps make those that the model needs."""
        names = self.model.required_attributes()
        for fitted in reversed(self.fitted_steps):
            if fitted.transform:
                names = fitted.transform.sources(names, fitted.before)
        return names - {self.class_attribute.name}

    @property
    def class_attribute(self) -> Attribute:
        return self.model.class_attribute

    @property
    def inner(self) -> Model:
        return self.model

    def _transform_and_check(self, data: Dataset) -> Dataset:
        """Transform rows and check the outcome, which compiled loops trust. The steps may come from a damaged file."""
        rows = self.transform_rows(data)
        header = self.model.header
        if not columns_fit(header.attributes, rows.stored) or rows.class_index != header.class_index:
            raise SaracuraError(Message("This model is damaged: its steps give rows that its classifier cannot take."))
        return rows.with_roles(header.roles)


@stored("model.pipeline")
@dataclass(frozen=True, eq=False)
class Pipeline(ModelWithSteps):
    """A model with the steps that the user applied to the table before training.

    The user may have saved the table after any of them, so new rows skip the steps that they have been through already.
    """

    def prepare_rows(self, data: Dataset, filtered: bool | None = None) -> tuple[Model, Dataset, list[str]]:
        """Drop the steps that the rows have been through, and match the rows to the pipeline that remains."""
        model = self.model
        n_applied = count_applied(self.fitted_steps, model.header, model.required_attributes(), data, filtered)
        remaining = make_pipeline(self.fitted_steps[n_applied:], model)
        rows, notes = remaining.match_rows(data)
        all_filters, remaining_filters = list_filters(self), list_filters(remaining)
        if skipped := ", ".join(all_filters[: len(all_filters) - len(remaining_filters)]):
            notes.append(
                Message(
                    "The new rows had been through {filters} already, so they were not filtered again.", filters=skipped
                )
            )
        if remaining_filters and filtered is None:
            notes.append(
                Message(
                    "The new rows went through {filters}, as the training rows did.",
                    filters=", ".join(remaining_filters),
                )
            )
        return remaining, rows, notes


def make_pipeline(fitted_steps: tuple[FittedStep, ...], model: Model) -> Model:
    """Put fitted steps before a model, so that it takes raw rows. With no steps, this is the model itself."""
    # After a step such as Transpose, a row stands for something else, so new rows enter after the last such step.
    start = max((i + 1 for i, fitted in enumerate(fitted_steps) if fitted.step.replaces_rows), default=0)
    kept = fitted_steps[start:]
    return Pipeline(kept[0].before, kept, model) if kept else model


def list_filters(model: Model) -> list[str]:
    """The names of the user's filters that raw rows pass through on their way to the classifier."""
    fitted_steps = model.fitted_steps if isinstance(model, Pipeline) else ()
    return [fitted.step.name for fitted in fitted_steps if fitted.transform and isinstance(fitted.step, Filter)]


def final_model(model: Model) -> Model:
    """The innermost model, without the steps before it or wrappers such as CostSensitiveClassifier around it."""
    return final_model(model.inner) if model.inner else model
