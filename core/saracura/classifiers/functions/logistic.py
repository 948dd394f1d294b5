"""le Cessie and van Houwelingen (1992), "Ridge estimators in logistic regression"."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from itertools import chain
from typing import Annotated, ClassVar

import numpy as np

from saracura.classifiers.shared.encoding import Encoding, check_finite_spreads
from saracura.classifiers.shared.sklearn_support import silence_warnings, softmax, training_rows
from saracura.data import Dataset
from saracura.data.columns import mean, standard_deviation
from saracura.data.matrix import Matrix, is_sparse, to_dense
from saracura.models.linear import Effect, RegressionModel
from saracura.models.weights import Weights
from saracura.runtime.arrays import Floats, Ints
from saracura.runtime.messages import Message
from saracura.runtime.numbers import format_like_java, format_rounded
from saracura.runtime.stored import stored
from saracura.schemes import Classifier, Handles, Model, Option

MAX_ITERATIONS = 1000
TOLERANCE = 1e-8
SLIGHT_RIDGE = 1e-6
UNBOUNDED = "separation"
ABSENT = -50.0
"""The log odds of a class that has no training rows."""


@dataclass(frozen=True)
class Logistic(Classifier):
    """Logistic regression: straight boundaries, with probabilities that can be taken at their word.

    The log odds of each class against the last one are a weighted sum of the attributes. Missing values are filled
    in, and labels become zeros and ones.

    It seeks the same weights as Weka, by scikit-learn's methods. Where straight boundaries part some classes perfectly,
    the weights grow very large and each program stops at another point, so a few rows can fall differently. A larger
    ridge cures that.
    """

    group = "functions"
    handles = Handles.ANY_INPUT | Handles.FINITE_ONLY | Handles.SPARSE | Handles.NOMINAL_CLASS
    weka_ignored: ClassVar = {"-C": False}

    ridge: Annotated[
        float,
        Option("A penalty on large weights, which steadies them.", "-R", low=0, slider=(1e-8, 100), logarithmic=True),
    ] = 1e-8
    iterations: Annotated[
        int, Option("The most steps of training; -1 goes on until the weights settle.", flag="-M", low=-1, high=1e9)
    ] = -1

    def _fit(self, data: Dataset) -> Model:
        encoding, x, y, weights = training_rows(data, "none", accept_sparse="csc")
        kept = np.flatnonzero(to_dense(x.max(axis=0)) > to_dense(x.min(axis=0)))
        x = x if len(kept) == x.shape[1] else x[:, kept]
        with np.errstate(all="ignore"):
            centres, units = (_standardize_sparse if is_sparse(x) else _standardize)(x, weights)
        check_finite_spreads(self.name, [encoding.names[j] for j in kept], units)
        present, y = np.unique(y, return_inverse=True)
        # A row for each class: its coefficients, and last its intercept.
        table = np.zeros((len(data.class_attribute.labels), len(kept) + 1))
        table[:, -1] = ABSENT
        with silence_warnings():
            table[present] = self._solve(x, y, weights, len(present))
        table -= table[-1].copy()
        coefficients = table[:, :-1] / units
        intercepts = table[:, -1] - coefficients @ centres
        return LogisticModel(data.header, encoding, kept, coefficients, intercepts, units, self.ridge)

    def _solve(self, x: Matrix, y: Ints, weights: Floats, classes: int) -> Floats:
        from sklearn.linear_model import LogisticRegression

        table = np.zeros((classes, x.shape[1] + 1))
        if classes == 1 or not x.shape[1]:
            table[:, -1] = np.log(np.bincount(y, weights) / weights.sum())
            return table
        steps = MAX_ITERATIONS if self.iterations < 0 else self.iterations
        learner = LogisticRegression(C=0.5 / max(self.ridge, 1e-300), tol=TOLERANCE, max_iter=steps)
        learner.fit(x, y, weights)
        # With two classes scikit-learn gives only the row of the second.
        table[classes == 2 :] = np.column_stack((learner.coef_, learner.intercept_))
        return (
            _refit_against_last_class(table, x, y, weights, self.ridge, steps)
            if classes > 2 and self.ridge > SLIGHT_RIDGE
            else table
        )


def _standardize(x: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """Scale the columns in place, and give their means and deviations."""
    centres = np.array([mean(column, weights) for column in x.T])
    units = np.array([standard_deviation(column, weights, centre) for column, centre in zip(x.T, centres, strict=True)])
    units = np.where(units > 0, units, 1.0)
    x -= centres
    x /= units
    return centres, units


def _standardize_sparse(x: Matrix, weights: Floats) -> tuple[Floats, Floats]:
    """The same for a CSC matrix. A column with zeros is not centred, which changes only the intercept."""
    sizes, total = np.diff(x.indptr), weights.sum()
    owners, own_weights = np.repeat(np.arange(len(sizes)), sizes), weights[x.indices]
    means = weights @ x / total
    squares = np.bincount(owners, np.square(x.data - means[owners]) * own_weights, len(sizes))
    squares += np.where(sizes < len(weights), (total - np.bincount(owners, own_weights, len(sizes))) * means**2, 0)
    units = np.sqrt(squares / (total - 1)) if total > 1 else np.ones(len(sizes))
    centres, units = np.where(sizes < len(weights), 0, means), np.where(units > 0, units, 1.0)
    x.data = (x.data - centres[owners]) / units[owners]
    return centres, units


def _add_ones(x: Matrix) -> Matrix:
    from scipy import sparse

    return (sparse.hstack if is_sparse(x) else np.hstack)((x, np.ones((x.shape[0], 1))))


def _refit_against_last_class(table: Floats, x: Matrix, y: Ints, weights: Floats, ridge: float, steps: int) -> Floats:
    """Move from scikit-learn's optimum, whose ridge treats all classes alike, to Weka's, whose reference is the
    last.
    """
    from scipy.optimize import minimize

    x, truth = _add_ones(x), np.eye(len(table))[y]
    ridges = np.append(np.full(x.shape[1] - 1, ridge), 0)

    def completed(free: Floats) -> Floats:
        return np.append(free, np.zeros(x.shape[1])).reshape(table.shape)

    def loss(free: Floats) -> tuple[float, Floats]:
        coefficients = completed(free)
        chances = softmax(x @ coefficients.T)
        surprise = -weights @ np.log(np.maximum(chances[np.arange(len(y)), y], 1e-300))
        slopes = ((chances - truth).T * weights) @ x + 2 * ridges * coefficients
        return surprise + (ridges * coefficients**2).sum(), slopes[:-1].ravel()

    start, options = (table[:-1] - table[-1]).ravel(), {"maxiter": steps, "ftol": 1e-14, "gtol": TOLERANCE}
    return completed(minimize(loss, start, jac=True, method="L-BFGS-B", options=options).x)


@stored("model.logistic")
@dataclass(frozen=True, eq=False)
class LogisticModel(RegressionModel):
    encoding: Encoding
    kept: Ints
    coefficients: Floats
    """(n_classes, n_features), in the attributes' own units. The last class's are all zeros."""
    intercepts: Floats
    deviations: Floats
    ridge: float

    def scores(self, data: Dataset) -> Floats:
        return softmax(
            self.encoding.transform(data, accept_sparse="csc")[:, self.kept] @ self.coefficients.T + self.intercepts
        )

    def weights(self) -> Weights:
        last, names = len(self.intercepts) - 1, tuple(self.encoding.names[j] for j in self.kept)
        measure = Message("Change in log odds for one standard deviation")
        return Weights(measure, names, self.coefficients[:-1] * self.deviations, tuple((last, k) for k in range(last)))

    def effects(self) -> list[Effect]:
        attributes = self.header.attributes
        return [Effect(j, tuple((code,) for code in range(len(attributes[j].labels)))) for j in self.header.inputs]

    def describe(self) -> str:
        return self.describe_without(())

    def describe_without(self, names: Collection[str]) -> str:
        hidden = {
            name
            for each in self.header.attributes
            if each.name in names
            for name in (each.name, *(f"{each.name}={label}" for label in each.labels))
        }
        features, labels = self.weights().names, self.class_attribute.labels[:-1]
        names, units = self.name_features(features)
        names, coefficients = [*names, "Intercept"], (self.coefficients[:-1] * units).T
        with np.errstate(over="ignore"):
            pairs = zip(features, _texts(np.exp(coefficients)), strict=True)
        ratios = [[UNBOUNDED] * len(labels) if name in hidden else texts for name, texts in pairs]
        slopes = _texts(np.vstack((coefficients, self.intercepts[:-1])))
        first = max(map(len, names)) + 2
        width = max(map(len, chain(["Class"], labels, *slopes, *ratios))) + 2

        def line(name: str, cells: Iterable[str]) -> str:
            return name.ljust(first) + "".join(cell.rjust(width) for cell in cells) + "\n"

        head = line("", ["Class"]) + line("Variable", labels) + "=" * (first + width * len(labels)) + "\n"
        return (
            f"Logistic Regression with ridge parameter of {format_like_java(self.ridge)}\n"
            f"Coefficients...\n{head}{''.join(map(line, names, slopes))}\n\n"
            f"Odds Ratios...\n{head}{''.join(map(line, names, ratios))}"
        )


def _texts(values: Floats) -> list[list[str]]:
    return [
        [format_rounded(value, 4) if abs(value) < 1e12 else format_like_java(value) for value in line]
        for line in values.tolist()
    ]
