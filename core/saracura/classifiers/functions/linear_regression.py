"""Least squares, with attributes dropped by Akaike's (1974) criterion as in Wang and Witten's (1997) M5'."""

from dataclasses import dataclass
from typing import Annotated, ClassVar, Literal

import numpy as np

from saracura.classifiers.functions.regression_analysis import RegressionAnalysis, analyse_regression, format_analysis
from saracura.classifiers.shared.encoding import Encoding, check_finite_spreads, fit_encoding
from saracura.compute.jobs import progress
from saracura.data import Dataset
from saracura.filters.supervised.attribute.nominal_to_binary import CumulativeIndicators, SupervisedNominalToBinary
from saracura.filters.unsupervised.attribute.replace_missing_values import ReplaceMissingValues
from saracura.models.linear import Effect, RegressionModel
from saracura.models.weights import Weights
from saracura.runtime.arrays import Floats, Ints
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message
from saracura.runtime.stored import require, stored
from saracura.schemes import Classifier, Handles, Model, Option
from saracura.text.dates import name_in_equation, unit_of
from saracura.text.layout import align_decimals

# A standardized coefficient larger than this is the mark of attributes that cancel each other out.
COLLINEAR = 1.5
MAX_COLUMNS = 10_000
# Among more inputs than this, dropping one updates the solution, and only every so many drops solve afresh.
FRESH_SOLUTIONS = 64


@dataclass(frozen=True)
class LinearRegression(Classifier):
    """Predict a number as a weighted sum of the attributes.

    The weights are those with the least squared error on the training rows. Attributes that nearly repeat others, or
    that add too little, are dropped. A nominal attribute's labels are put in order of their class means, and each
    step up that order gets a weight. Missing values are filled in with means.
    """

    group = "functions"
    handles = Handles.ANY_INPUT | Handles.FINITE_ONLY | Handles.NUMERIC_CLASS
    weka_ignored: ClassVar = {"-minimal": False, "-use-qr": False}

    selection: Annotated[
        Literal["M5", "none", "greedy"],
        Option(
            "How to drop attributes that add little: M5 tries the one with the smallest effect, greedy tries them all.",
            flag="-S",
            words=("0", "1", "2"),
        ),
    ] = "M5"
    drop_collinear: Annotated[bool, Option("Drop attributes that nearly repeat others.", flag="-C")] = True
    ridge: Annotated[float, Option("A penalty on large weights, which steadies them.", flag="-R", low=0)] = 1e-8
    additional_stats: Annotated[
        bool, Option("Add Weka's regression analysis to the model's text.", flag="-additional-stats")
    ] = False

    def _fit(self, data: Dataset) -> Model:
        if self.additional_stats and data.is_weighted:
            raise SaracuraError(
                Message(
                    "Weka's regression analysis (-additional-stats) takes no weighted rows. Turn it off: the table "
                    "of coefficients respects weights."
                )
            )
        encoding, encoded = fit_encoding(data, SupervisedNominalToBinary(), ReplaceMissingValues())
        # The shape is (n_features + 1, n_rows), with the class last.
        table = encoded.by_attribute((*encoded.inputs, encoded.class_position))
        varying = np.flatnonzero([row[0] != row[-1] or (row != row[0]).any() for row in table[:-1]])
        if len(varying) > MAX_COLUMNS:
            raise SaracuraError(
                Message(
                    "LinearRegression takes up to {limit:,} columns, and with one for each label there are "
                    "{columns:,}. Remove some attributes first.",
                    limit=MAX_COLUMNS,
                    columns=len(varying),
                )
            )
        table = table if len(varying) == len(table) - 1 else table[np.append(varying, -1)]
        means, products, deviations = _centre(table, data)
        check_finite_spreads(self.name, [*(encoding.names[j] for j in varying), data.class_attribute.name], deviations)
        units = np.append(np.where(deviations[:-1] > 0, deviations[:-1], 1), 1)
        products /= np.outer(units, units)

        fit = _Fit.of(products, self.ridge, np.arange(len(varying)))
        while self.drop_collinear and np.abs(fit.coefficients).max(initial=0) > COLLINEAR * deviations[-1]:
            fit = fit.without(int(np.abs(fit.coefficients).argmax()))
        if self.selection != "none":
            table /= units[:, None]
            fit = _select(fit, table, table @ table.T if data.is_weighted else products, self.selection == "greedy")
        fit = _Fit.of(products, self.ridge, fit.kept)
        coefficients = fit.coefficients / units[fit.kept]
        constant = float(means[-1] - coefficients @ means[fit.kept])
        analysis = None
        if self.additional_stats:
            # Selection has standardized the table.
            slopes = coefficients if self.selection == "none" else fit.coefficients
            residuals = table[-1] - slopes @ table[fit.kept]
            own = products[np.ix_(fit.kept, fit.kept)] * np.outer(units[fit.kept], units[fit.kept])
            analysis = analyse_regression(own, means[fit.kept], residuals @ residuals, products[-1, -1], len(data))
        kept, spreads = varying[fit.kept], deviations[fit.kept]
        return LinearModel(data.header, encoding, kept, coefficients, constant, spreads, analysis)


@np.errstate(all="ignore")
def _centre(table: Floats, data: Dataset) -> tuple[Floats, Floats, Floats]:
    """Centre each feature in place. Return the means, the weighted sums of products, and the deviations."""
    weights = data.weights if data.weights.any() else np.ones(len(data))
    means = table @ weights / weights.sum()
    table -= means[:, None]
    weighted = table * np.sqrt(weights) if data.is_weighted else table
    products = weighted @ weighted.T
    return means, products, np.sqrt(products.diagonal() / (weights.sum() - 1 if weights.sum() > 1 else 1))


@dataclass(frozen=True, eq=False)
class _Fit:
    """The least-squares coefficients of some of the standardized inputs."""

    products: Floats
    """The weighted sums of products of all the inputs and, last, the class."""
    ridge: float
    kept: Ints
    coefficients: Floats
    inverse: Floats

    @classmethod
    def of(cls, products: Floats, ridge: float, kept: Ints) -> "_Fit":
        system, identity = products[np.ix_(kept, kept)], np.eye(len(kept))
        # With a smaller ridge than this, attributes that repeat each other would leave no single solution.
        ridge = max(ridge, 1e-14 * system.max(initial=1))
        solved = np.linalg.solve(system + ridge * identity, np.column_stack((products[kept, -1], identity)))
        return cls(products, ridge, kept, solved[:, 0], solved[:, 1:])

    def changes(self, dropped: Ints) -> Floats:
        """How the coefficients would change if each of these inputs alone were dropped, as (n_kept, n_dropped)."""
        return self.inverse[:, dropped] * (-self.coefficients[dropped] / self.inverse[dropped, dropped])

    def without(self, i: int) -> "_Fit":
        others = np.arange(len(self.kept)) != i
        if len(self.kept) <= FRESH_SOLUTIONS or len(self.kept) % FRESH_SOLUTIONS == 0:
            return _Fit.of(self.products, self.ridge, self.kept[others])
        column = self.inverse[others, i]
        inverse = np.delete(self.inverse[others], i, axis=1)
        inverse -= np.outer(column, column / self.inverse[i, i])
        coefficients = self.coefficients + self.changes(np.array([i]))[:, 0]
        return _Fit(self.products, self.ridge, self.kept[others], coefficients[others], inverse)


def _select(fit: _Fit, table: Floats, products: Floats, greedy: bool) -> _Fit:
    """Drop inputs one by one while Akaike's criterion falls. Weka leaves the rows' weights out of these errors."""
    first = np.zeros(len(table))
    first[fit.kept], first[-1] = fit.coefficients, -1
    residuals = first @ table
    full, slopes, freedom = residuals @ residuals, table @ residuals, table.shape[1] - len(fit.kept) - 1
    # Errors are reckoned as rises over the first fit's, which keeps their digits when that fit is nearly perfect.
    rise = 0.0
    while len(fit.kept) and full > 0:
        progress(Message("Dropping attributes"))
        tried = np.arange(len(fit.kept)) if greedy else np.abs(fit.coefficients).argmin(0, keepdims=True)
        shifts = np.repeat(np.append(-first[:-1], 0)[:, None], len(tried), axis=1)
        shifts[fit.kept] += fit.coefficients[:, None] + fit.changes(tried)
        rises = 2 * slopes @ shifts + (shifts * (products @ shifts)).sum(axis=0)
        best = (rises * freedom).argmin()
        if not (rises[best] - rise) / full * freedom < 2:
            break
        fit, rise = fit.without(int(tried[best])), rises[best]
    return fit


@stored("model.linear_regression", version=2)
@dataclass(frozen=True, eq=False)
class LinearModel(RegressionModel):
    encoding: Encoding
    kept: Ints
    coefficients: Floats
    constant: float
    deviations: Floats
    analysis: RegressionAnalysis | None = None

    def validate(self) -> None:
        require(self.analysis is None or self.analysis.errors.shape == (len(self.kept) + 1,))

    def weights(self) -> Weights:
        names = tuple(self.encoding.names[j] for j in self.kept)
        effects = self.coefficients * self.deviations
        return Weights(Message("Change in the prediction for one standard deviation"), names, effects[None])

    def effects(self) -> list[Effect]:
        kept = {self.encoding.names[j] for j in self.kept}
        effects = [Effect(j) for j in self.header.inputs if self.header.attributes[j].name in kept]
        for ladder in getattr(self.encoding.transforms[0], "recoders", ()) if self.encoding.transforms else ():
            if isinstance(ladder, CumulativeIndicators):
                # Labels with no kept step between them share a coefficient.
                steps = [k + 1 for k, each in enumerate(ladder.attributes) if each.name in kept]
                levels = tuple(tuple(level.tolist()) for level in np.split(np.argsort(ladder.ranks), steps))
                effects += [Effect(ladder.position, levels)] if steps else []
        return sorted(effects)

    def scores(self, data: Dataset) -> Floats:
        sums: Floats = self.encoding.transform(data)[:, self.kept] @ self.coefficients + self.constant
        return sums[:, None]

    def describe(self) -> str:
        names, units = self.name_features(self.encoding.names[j] for j in self.kept)
        units = np.append(units, 1) / unit_of(self.class_attribute)
        values = np.append(self.coefficients, self.constant) * units
        terms = [f"{align_decimals(b, 12, 4)} * {name}" for name, b in zip(names, values, strict=False)]
        total = " +\n".join(terms) + " +\n" + align_decimals(values[-1], 12, 4)
        text = f"\nLinear Regression Model\n\n{name_in_equation(self.class_attribute)} =\n\n{total}"
        if self.analysis is None:
            return text
        return f"{text}\n\n{format_analysis(self.analysis, names, values, self.analysis.errors * units)}"
