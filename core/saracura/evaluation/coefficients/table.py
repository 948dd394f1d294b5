"""Estimates, standard errors, intervals and p-values for the terms of a result's model."""

import math
from dataclasses import dataclass, field
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from saracura.data import Dataset
from saracura.data.positive import find_positive
from saracura.evaluation.coefficients import notes
from saracura.evaluation.coefficients.design import Term, list_terms, make_design_matrix
from saracura.evaluation.groups import groups_of
from saracura.evaluation.result import Evaluation
from saracura.history.recipe import FittedStep, fit_steps
from saracura.models.linear import RegressionModel
from saracura.models.pipeline import ModelWithSteps, Pipeline
from saracura.runtime.arrays import Floats, Ints
from saracura.runtime.messages import Message
from saracura.stats import regression
from saracura.stats.student import f_p_value, t_critical, t_p_value
from saracura.text.dates import name_in_equation, unit_of

LEVEL = 0.95
MAX_COEFFICIENTS = 500
MAX_CELLS = 100_000_000
INTERCEPT = Message("Intercept")
SEPARATION, COLLINEAR, CONSTANT = Message("separation"), Message("collinear"), Message("constant")


class Coefficient(NamedTuple):
    """A line of the table. NaN stands for what cannot be estimated."""

    term: str
    attribute: str
    reference: str
    """The label of the attribute with which the term's is compared."""
    label: str
    """The class whose log odds the term adds to."""
    estimate: float = math.nan
    error: float = math.nan
    low: float = math.nan
    high: float = math.nan
    statistic: float = math.nan
    p: float = math.nan
    problem: str = ""
    """Why there is no estimate."""


@dataclass(frozen=True, eq=False)
class Coefficients:
    class_name: str
    lines: tuple[Coefficient, ...] = ()
    notes: tuple[str, ...] = ()
    labels: tuple[str, ...] = ()
    """For log odds, the classes that have an equation and, last, the one that they are against."""
    figures: dict[str, float] = field(default_factory=dict)
    """Of the whole fit, such as `r_squared`."""
    freedom: float = math.inf
    """The degrees of freedom of the t statistics. With no end to them, these are z statistics."""
    errors: str = "classical"
    """How the standard errors were reckoned: classical, robust or cluster-robust."""
    separated: tuple[str, ...] = ()
    """The attributes with a coefficient that has no finite estimate."""


_known: WeakKeyDictionary[Evaluation, Coefficients | None] = WeakKeyDictionary()


def find_regression(result: Evaluation) -> RegressionModel | None:
    """The result's linear or logistic model, if it has one with nothing but filters before it."""
    model = result.model
    while isinstance(model, ModelWithSteps):
        model = model.model
    return model if isinstance(model, RegressionModel) and len(result.training) else None


def estimate_coefficients(result: Evaluation) -> Coefficients | None:
    """The table for the model of all the training rows; None unless that is a linear or logistic regression."""
    if result not in _known:
        model = find_regression(result)
        with np.errstate(all="ignore"):
            _known[result] = _estimate(result, model) if model else None
    return _known[result]


def _learned_rows(result: Evaluation) -> tuple[Dataset, tuple[FittedStep, ...]]:
    """The rows that the innermost model learned from, and all the steps that made them."""
    data, steps, model = result.training, result.recipe.fitted_steps, result.model
    while isinstance(model, ModelWithSteps):
        if not isinstance(model, Pipeline):
            data, own = fit_steps((fitted.step for fitted in model.fitted_steps), data.drop_unlabelled())
            steps += own
        model = model.model
    data = data.drop_unlabelled()
    return data if data.weights.all() else data.take(data.weights > 0), steps


def _order_classes(data: Dataset) -> list[int]:
    """The labels that have rows, with the reference last."""
    present: list[int] = np.flatnonzero(np.bincount(data.target)).tolist()
    return present[::-1] if find_positive(data) == 1 else present


def _estimate(result: Evaluation, model: RegressionModel) -> Coefficients:
    data, steps = _learned_rows(result)
    target = data.class_attribute
    if not len(data) or data.target.min() == data.target.max() or data.attributes != model.header.attributes:
        return Coefficients(target.name, notes=(notes.NOTHING_TO_ESTIMATE,))
    terms, classes = list_terms(data, model.effects()), _order_classes(data) if target.is_nominal else []
    count = (len(terms) + 1) * max(len(classes) - 1, 1)
    if count > (limit := min(MAX_COEFFICIENTS, MAX_CELLS // len(data))):
        separated = notes.find_lone_separators(data) if classes and len(data) * len(terms) <= MAX_CELLS else ()
        remarks = notes.describe_excess(count, limit), *notes.describe_separation(data, separated, False)
        return Coefficients(target.name, notes=remarks, separated=separated)

    basis = regression.make_basis(make_design_matrix(data, terms), data.weights)
    if classes:
        classes, fit = _fit_log_odds(data, basis, classes)
    else:
        fit = regression.fit_least_squares(basis.columns, data.target / unit_of(data.class_attribute), data.weights)
    groups = None if result.recipe.as_shown or result.mode.group == "" else groups_of(data)
    groups = None if groups is None or groups.max() + 1 == len(data) else groups
    covariance, freedom, errors = _find_covariance(data, basis, fit, groups)
    labels = tuple(target.labels[code] for code in classes)
    lines = _list_lines(data, terms, labels[:-1] or ("",), basis, fit, covariance, freedom)

    separated = tuple(dict.fromkeys(line.attribute for line in lines if line.problem is SEPARATION and line.attribute))
    scores = model.scores(data)[:, classes or [0]] / unit_of(data.class_attribute)
    gap = float(
        np.abs(scores - fit.fitted).max() / (1 if classes else np.std(data.target / unit_of(data.class_attribute)))
    )
    said = (
        *notes.describe_separation(data, separated, fit.loss < 1e-6),
        *notes.describe_collinearity(terms, basis),
        *notes.describe_dropped_copies(data, terms, basis),
        *notes.describe_selection(data, model.effects(), steps),
        *notes.describe_ridge(result.scheme, gap, bool(separated)),
        *notes.describe_rows(data, terms, steps, groups, freedom),
        *notes.describe_series(data, fit.residuals[:, 0]),
    )
    figures = _measure_fit(data, fit, covariance, freedom)
    return Coefficients(name_in_equation(target), tuple(lines), said, labels, figures, freedom, errors, separated)


def _fit_log_odds(data: Dataset, basis: regression.Basis, classes: list[int]) -> tuple[list[int], regression.Fit]:
    """Against the last class or, if that one is separated from all the others, against the commonest."""
    y = np.zeros(len(data.class_attribute.labels), np.intp)
    y[classes] = np.arange(len(classes))
    fit = regression.fit_logistic(basis.columns, y[data.target], data.weights, len(classes))
    commonest = int(np.bincount(data.target, data.weights).argmax())
    if len(classes) > 2 and classes[-1] != commonest and regression.find_unbounded(fit, basis).all():
        return _fit_log_odds(data, basis, sorted(classes, key=lambda code: code == commonest))
    return classes, fit


def _count_rows(data: Dataset) -> float:
    return float(data.weights.sum()) if notes.are_counts(data.weights) else len(data)


def _find_covariance(
    data: Dataset, basis: regression.Basis, fit: regression.Fit, groups: Ints | None
) -> tuple[Floats, float, str]:
    """The covariance of the basis's coefficients, its degrees of freedom, and the name of its method."""
    rows, is_linear = _count_rows(data), data.class_attribute.is_numeric
    spare = rows - fit.coefficients.size
    if (spare < 1 and is_linear) or (groups is not None and not groups.any()):
        return fit.inverse * np.nan, 0, "classical"
    if groups is not None:
        count = int(groups.max()) + 1
        correction = count / (count - 1) * (rows - 1) / max(spare, 1)
        return correction * regression.sandwich(fit, basis.columns, data.weights, groups), count - 1, "cluster-robust"
    freedom = spare if is_linear else math.inf
    if notes.are_counts(data.weights):
        return fit.inverse * (fit.loss / spare if is_linear else 1), freedom, "classical"
    correction = rows / spare if is_linear else 1
    return correction * regression.sandwich(fit, basis.columns, data.weights, None), freedom, "robust"


def _list_lines(
    data: Dataset,
    terms: list[Term],
    labels: tuple[str, ...],
    basis: regression.Basis,
    fit: regression.Fit,
    covariance: Floats,
    freedom: float,
) -> list[Coefficient]:
    to_own_units = np.kron(np.eye(len(labels)), basis.to_own_units)
    estimates = fit.coefficients @ basis.to_own_units.T
    errors = np.sqrt(np.abs((to_own_units @ covariance * to_own_units).sum(axis=1))).reshape(estimates.shape)
    unbounded = regression.find_unbounded(fit, basis)
    reach = t_critical(LEVEL, freedom) if freedom else math.nan
    places = {j: i for i, j in enumerate([-1, *basis.kept.tolist()])}
    heads = [(INTERCEPT, "", ""), *((term.name, data.attributes[term.position].name, term.reference) for term in terms)]
    lines = []
    for k, label in enumerate(labels):
        for j, head in enumerate(heads, -1):
            if j in basis.aliases:
                lines.append(Coefficient(*head, label, problem=COLLINEAR if basis.aliases[j] else CONSTANT))
            elif unbounded[k, places[j]]:
                lines.append(Coefficient(*head, label, problem=SEPARATION))
            else:
                b, error = float(estimates[k, places[j]]), float(errors[k, places[j]])
                t = float(np.divide(b, error))
                low, high = b - reach * error, b + reach * error
                lines.append(Coefficient(*head, label, b, error, low, high, t, t_p_value(t, freedom)))
    return lines


def _measure_fit(data: Dataset, fit: regression.Fit, covariance: Floats, freedom: float) -> dict[str, float]:
    rows, weights, size = _count_rows(data), data.weights, fit.coefficients.size
    if data.class_attribute.is_nominal:
        totals = np.bincount(data.target, weights)
        totals = totals[totals > 0]
        null = -float(totals @ np.log(totals / totals.sum()))
        figures = {"rows": rows, "mcfadden_r_squared": 1 - fit.loss / null}
        return figures | ({"log_likelihood": -fit.loss} if notes.are_counts(weights) else {})
    y = data.target / unit_of(data.class_attribute)
    unexplained = float(fit.loss / (weights @ np.square(y - np.average(y, weights=weights))))
    figures = {"rows": rows, "r_squared": 1 - unexplained}
    if rows > size:
        figures["adjusted_r_squared"] = 1 - unexplained * (rows - 1) / (rows - size)
        figures["residual_error"] = math.sqrt(fit.loss * rows / weights.sum() / (rows - size))
    if freedom and size > 1 and np.isfinite(covariance).all() and np.linalg.matrix_rank(covariance[1:, 1:]) == size - 1:
        slopes = fit.coefficients[0, 1:]
        f = float(slopes @ np.linalg.solve(covariance[1:, 1:], slopes)) / (size - 1)
        figures |= {"f": f, "f_p": f_p_value(f, size - 1, freedom)}
    return figures
