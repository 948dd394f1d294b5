"""Replacing the attributes by their principal components."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from saracura.compute.jobs import progress
from saracura.data import Dataset
from saracura.data.columns import known_values, mean
from saracura.data.limits import check_dense_size
from saracura.data.tabulate import distinct_names
from saracura.filters.unsupervised.attribute.nominal_to_binary import NominalToBinary
from saracura.filters.unsupervised.attribute.replace_missing_values import ReplaceMissingValues
from saracura.filters.unsupervised.attribute.standardize import Standardize
from saracura.history import Applied
from saracura.history.recipe import fit_steps
from saracura.history.transforms.projection import Projection, non_inputs
from saracura.runtime.arrays import Floats
from saracura.runtime.messages import Message
from saracura.runtime.numbers import format_rounded
from saracura.schemes import Filter, Option
from saracura.stats.pca import check_size, fit_components


@dataclass(frozen=True)
class ComponentOptions:
    """What the filter and the evaluator of this name share."""

    variance: Annotated[
        float,
        Option("Make enough components to explain this share.", flag="-R", low=0, high=1, label="Variance covered"),
    ] = 0.95
    max_components: Annotated[
        int | None, Option("Make no more components than this.", flag="-M", low=-1, label="Most components")
    ] = None
    standardize: Annotated[
        bool, Option("Give all attributes the same spread first, so that their units do not matter.", flag="-C")
    ] = True
    terms: Annotated[
        int,
        Option("How many attributes a component's name lists; -1 for all.", flag="-A", low=-1, label="Terms in names"),
    ] = 5

    def __post_init__(self) -> None:
        super().__post_init__()  # type: ignore[misc]
        if self.max_components is not None and self.max_components < 1:
            object.__setattr__(self, "max_components", None)

    def projection(self, data: Dataset) -> Projection:
        progress(Message("Finding the components"))
        width = sum(size if (size := len(data.attributes[j].labels)) > 2 else 1 for j in data.inputs)
        check_size(len(data), width)
        check_dense_size(len(data), width)
        steps = [ReplaceMissingValues(), NominalToBinary(), *[Standardize()] * self.standardize]
        prepared, fitted_steps = fit_steps(steps, data)
        columns, points = _varying(prepared)
        components = fit_components(points, data.weights)
        count = int(np.searchsorted(components.explained_variance_ratio.cumsum(), self.variance)) + 1
        axes = components.axes[:count][: self.max_components]
        taken = [data.attributes[j].name for j in non_inputs(data)]
        names = distinct_names([*taken, *(self._name(axis, columns) for axis in axes)])[len(taken) :]
        needed = set(columns)
        for fitted in reversed(fitted_steps):
            needed = fitted.transform.sources(needed, fitted.before) if fitted.transform else needed
        preparation = tuple(fitted.transform for fitted in fitted_steps if fitted.transform)
        return Projection(preparation, columns, tuple(sorted(needed)), components, tuple(names)).first(len(names))

    def _name(self, axis: Floats, columns: tuple[str, ...]) -> str:
        largest = np.argsort(-np.abs(axis).round(9), stable=True)[: self.terms if self.terms > 0 else None]
        terms = "".join(f"{'-' if axis[j] < 0 else '+'}{format_rounded(abs(axis[j]), 3)}{columns[j]}" for j in largest)
        return terms.removeprefix("+") + "..." * (len(largest) < len(axis))


@dataclass(frozen=True)
class PrincipalComponents(ComponentOptions, Filter):
    """Replace the attributes by a few weighted sums of them, which keep most of the variance.

    Missing values are filled, and labels become zeros and ones, first. The class and the strings are left alone. A
    component may point the other way than in Weka: here its largest weight is always positive. To see how much each
    explains, choose PrincipalComponents in the Select attributes tab.
    """

    group = "unsupervised attribute"

    def _fit(self, data: Dataset) -> Applied:
        return Applied.of(self.projection(data), data)


def _varying(data: Dataset) -> tuple[tuple[str, ...], Floats]:
    """The inputs that are not constant, and their values, (n_rows, n_features). An infinity counts as the mean."""
    values = data.by_attribute(data.inputs)
    for j in np.flatnonzero(np.isinf(values).any(axis=1)):
        values[j, np.isinf(values[j])] = np.nan_to_num(mean(*known_values(data, data.inputs[j], finite=True)))
    counted = data.weights > 0
    varies = values.min(axis=1, where=counted, initial=np.inf) < values.max(axis=1, where=counted, initial=-np.inf)
    names = tuple(data.attributes[data.inputs[j]].name for j in np.flatnonzero(varies))
    return names, (values if varies.all() else values[varies]).T
