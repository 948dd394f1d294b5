"""A filter and a classifier as one scheme."""

import io
from dataclasses import dataclass, field, replace
from typing import Annotated

from saracura.classifiers.meta.base import AllRowsClassifier, Seed, Wrapped, Wrapper, fit_weighted
from saracura.classifiers.meta.weka_names import weka_line
from saracura.classifiers.trees.j48 import J48
from saracura.data import Dataset
from saracura.filters.supervised.attribute.discretize import SupervisedDiscretize
from saracura.history.recipe import fit_steps
from saracura.models.pipeline import ModelWithSteps
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message
from saracura.runtime.stored import stored
from saracura.schemes import Filter, Handles, Model, Option
from saracura.schemes.capabilities import check


@dataclass(frozen=True)
class FilteredClassifier(Wrapper, AllRowsClassifier):
    """Pass the rows through a filter that is fitted on the training rows alone, and then classify them.

    The numbers are Weka's, unless the filter or the classifier draws at random. Here each keeps its own seed, whereas
    Weka gives them new ones.
    """

    filter: Annotated[Filter, Option("What is done to the rows first.", flag="-F")] = field(
        default_factory=SupervisedDiscretize
    )
    seed: Seed = 1
    classifier: Wrapped = field(default_factory=J48)

    def check(self, data: Dataset) -> None:
        # The filter may cure whatever else the classifier would refuse, but not the kind of class.
        check(self.classifier.name, self.classifier.handles & ~Handles.FINITE_ONLY | Handles.ANY_INPUT, data)
        self.filter.check(data)

    def _fit(self, data: Dataset) -> Model:
        filtered, fitted_steps = fit_steps([self.filter], data)
        if (
            self.filter.replaces_rows
            or filtered.class_index is None
            or filtered.class_attribute != data.class_attribute
        ):
            raise SaracuraError(
                Message(
                    "{filter} changes the class, '{class_attribute}', which a filter inside FilteredClassifier may "
                    "not do. Apply it to the data first.",
                    filter=self.filter.name,
                    class_attribute=data.class_attribute.name,
                )
            )
        try:
            model = fit_weighted(self.classifier, filtered, self.seed)
        except SaracuraError as error:
            # The error's own cure would be applied to the rows before the filter.
            raise SaracuraError(Message("After {filter}: {error}", filter=self.filter.name, error=error)) from None
        return FilteredModel(data.header, fitted_steps, model, self)


@stored("model.filtered_classifier")
@dataclass(frozen=True, eq=False)
class FilteredModel(ModelWithSteps):
    scheme: FilteredClassifier

    def describe(self) -> str:
        classifier, step = weka_line(self.scheme.classifier), weka_line(self.scheme.filter)
        return (
            f"FilteredClassifier using {classifier} on data filtered through {step}\n\n"
            f"Filtered Header\n{self._filtered_header()}\n\nClassifier Model\n{self.model}"
        )

    def _filtered_header(self) -> str:
        from saracura.formats.arff.writer import write_arff

        name = f"{self.header.name}-{weka_line(self.scheme.filter).replace(' ', '')}"
        write_arff(replace(self.model.header, name=name), text := io.BytesIO())
        return text.getvalue().decode()
