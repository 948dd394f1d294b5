"""What a reader must know before quoting a table of coefficients."""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from saracura.data import Dataset
from saracura.evaluation.coefficients.design import Term, find_absent_classes, make_design_matrix
from saracura.history.recipe import FittedStep
from saracura.models.linear import Effect
from saracura.runtime.arrays import Floats, Ints
from saracura.runtime.messages import Message
from saracura.runtime.numbers import rounded_numeral
from saracura.runtime.phrases import quote_names
from saracura.schemes import Classifier
from saracura.stats.regression import Basis

HIGH_INFLATION = 10
FEW_GROUPS = 20
MAX_NAMED = 4
SLIGHT_RIDGE = 1e-6
NOTHING_TO_ESTIMATE = Message("There is no table of coefficients, as the class does not vary in the training rows.")


def are_counts(weights: Floats) -> bool:
    """Whether rows' weights are whole numbers, and so say how many times each row was seen."""
    return bool((weights == np.rint(weights)).all())


def describe_excess(count: int, limit: int) -> Message:
    return Message(
        "There is no table of coefficients: it would have {coefficients:,} lines, and for these rows the limit is "
        "{limit:,}. Remove attributes, or merge labels.",
        coefficients=count,
        limit=limit,
    )


def describe_separation(data: Dataset, names: Sequence[str], is_complete: bool) -> Iterator[Message]:
    """Name the labels and attributes that rule a class out by themselves or, if none does, all that are involved."""
    if not names:
        return
    causes = list(islice((cause for name in names for cause in _find_causes(data, data.index(name))), MAX_NAMED))
    yield from causes
    if is_complete and len(names) > 1:
        yield Message(
            "Separation: taken together, {names} give every row's class without error.", names=quote_names(names)
        )
    elif not causes:
        yield Message(
            "Separation: taken together, {names} rule a class out without error in some of the rows.",
            names=quote_names(names),
        )
    yield Message(
        "The odds ratios marked 'separation' cannot be estimated: they would be zero or infinite. Merge rare labels, "
        "remove an attribute or add rows."
    )


def find_lone_separators(data: Dataset) -> tuple[str, ...]:
    """The attributes that rule a class out by themselves. Finding these takes no fit."""
    varying = (j for j in data.inputs if _count_values(data, j) > 1)
    return tuple(data.attributes[j].name for j in varying if any(_find_causes(data, j)))


def _find_causes(data: Dataset, j: int) -> Iterator[Message]:
    attribute, classes = data.attributes[j], data.class_attribute
    if attribute.is_nominal:
        absent = find_absent_classes(data, j)
        for code in np.flatnonzero(absent.any(axis=1)):
            lacking = [classes.labels[k] for k in np.flatnonzero(absent[code])]
            yield Message(
                "Separation: no row with {name} = {label} has {target} = {classes}.",
                name=attribute.name,
                label=attribute.labels[code],
                target=classes.name,
                classes=quote_names(lacking) if lacking[1:] else lacking[0],
            )
        return
    values, target = data.column(j)[~data.missing(j)], data.target[~data.missing(j)]
    for k in np.unique(target):
        own, others = values[target == k], values[target != k]
        if not len(others) or not ((is_above := own.min() >= others.max()) or own.max() <= others.min()):
            continue
        edge = own.min() if is_above else own.max()
        words = {"name": attribute.name, "target": classes.name, "label": classes.labels[k]}
        if not (others == edge).any():
            yield Message("Separation: '{name}' alone parts the rows with {target} = {label} from the others.", **words)
        elif (others != edge).any():
            words |= {"sign": "<" if is_above else ">", "value": attribute.caption(edge) or ""}
            yield Message("Separation: no row with {name} {sign} {value} has {target} = {label}.", **words)
        else:
            words["value"] = attribute.caption(edge) or ""
            yield Message("Separation: every row with {name} other than {value} has {target} = {label}.", **words)
        return


def describe_collinearity(terms: Sequence[Term], basis: Basis) -> Iterator[Message]:
    for j, sources in [pair for pair in basis.aliases.items() if pair[1]][:MAX_NAMED]:
        yield Message(
            "Collinearity: '{term}' follows exactly from {names}, so their effects cannot be told apart. It was left "
            "out of this table, and the others carry its effect.",
            term=terms[j].name,
            names=quote_names([terms[i].name for i in sources]),
        )
    # The labels of one attribute inflate each other whenever the reference is rare, which is no fault of the data.
    positions = np.array([terms[j].position for j in basis.kept], np.intp)
    inflated = [
        (basis.inflation[i], terms[j].name)
        for i, j in enumerate(basis.kept)
        if basis.inflation[i] > HIGH_INFLATION and (positions == positions[i]).sum() == 1
    ]
    if inflated:
        yield Message(
            "Collinearity: other attributes nearly repeat {names} (variance inflation up to {inflation:,.0f}), which "
            "widens the intervals. Consider keeping only one of those that measure the same thing.",
            names=quote_names([name for _, name in sorted(inflated, reverse=True)]),
            inflation=float(max(inflated)[0]),
        )


def describe_dropped_copies(data: Dataset, terms: Sequence[Term], basis: Basis) -> Iterator[Message]:
    """Name the numeric attributes that the learner dropped and that those it kept nearly repeat."""
    used, shares, named = {term.position for term in terms}, data.weights / data.weights.sum(), 0
    for j in data.numeric_among([j for j in data.inputs if j not in used and _count_values(data, j) > 1]):
        values = make_design_matrix(data, [Term("", j)])[:, 1]
        values -= shares @ values
        parts = (values * shares) @ basis.columns / np.sqrt(shares @ np.square(values))
        if parts @ parts > 1 - 1 / HIGH_INFLATION and (named := named + 1) <= MAX_NAMED:
            sizes = np.abs(basis.to_standard @ parts)[1:]
            yield Message(
                "Collinearity: {share:.1%} of the variance of '{name}' follows from {names}, so their effects can "
                "hardly be told apart.",
                share=float(parts @ parts),
                name=data.attributes[j].name,
                names=quote_names([terms[i].name for i in basis.kept[sizes > 0.1 * sizes.max()]]),
            )


def describe_selection(data: Dataset, effects: Sequence[Effect], steps: Sequence[FittedStep]) -> Iterator[Message]:
    """Say which choices were made by looking at the class, since p-values take no account of them."""
    used = {effect.position for effect in effects}
    dropped = [data.attributes[j].name for j in data.inputs if j not in used and _count_values(data, j) > 1]
    merged = [data.attributes[j].name for j, levels in effects if len(levels) < _count_values(data, j) * bool(levels)]
    if dropped:
        yield Message("LinearRegression dropped {names}.", names=quote_names(dropped))
    if merged:
        yield Message("LinearRegression merged labels of {names}.", names=quote_names(merged))
    if dropped or merged:
        yield Message(
            "The p-values follow that dropping, so they are too small and the intervals too narrow. For figures to "
            "publish, set the selection to none and keep collinear attributes (-S 1 -C)."
        )
    if chosen := [fitted.step.describe() for fitted in steps if fitted.step.leaks and _changes_inputs(fitted)]:
        yield Message(
            "The p-values follow {steps}, which looked at the class, so they are too small and the intervals too "
            "narrow.",
            steps=quote_names(chosen),
        )


def _changes_inputs(fitted: FittedStep) -> bool:
    return fitted.transform is not None and not fitted.step.is_automatic


def _count_values(data: Dataset, j: int) -> int:
    """How many labels occur; for numbers, 2 if they vary."""
    values = data.column(j)[~data.missing(j)]
    if data.attributes[j].is_nominal:
        return int(np.count_nonzero(np.bincount(values)))
    return 2 if len(values) and values.min() < values.max() else 1


def describe_ridge(scheme: Classifier, gap: float, is_separated: bool) -> Iterator[Message]:
    """Say when the model that predicts is not the table's. `gap` is the most by which their predictions differ."""
    ridge = getattr(scheme, "ridge", 0)
    if ridge > SLIGHT_RIDGE and gap > 1e-4:
        yield Message(
            "The ridge of {ridge:g} shrinks the weights that predict. Shrunken weights have no valid p-values, so this "
            "table is of the fit with no ridge.",
            ridge=ridge,
        )
    elif gap > 0.02 and not is_separated:
        yield Message(
            "This table is of the exact fit with no ridge. The model that predicts differs from it, because of a "
            "ridge or because its training stopped early."
        )


def describe_rows(
    data: Dataset, terms: Sequence[Term], steps: Sequence[FittedStep], groups: Ints | None, freedom: float
) -> Iterator[Message]:
    if holed := [j for j in dict.fromkeys(term.position for term in terms) if data.missing(j).any()]:
        yield Message(
            "Missing values of {names} were filled in with means or modes, in {count:,} row. The errors treat them "
            "as measured; other programs leave such rows out.",
            "Missing values of {names} were filled in with means or modes, in {count:,} rows. The errors treat them "
            "as measured; other programs leave such rows out.",
            names=quote_names([data.attributes[j].name for j in holed]),
            count=int(np.logical_or.reduce([data.missing(j) for j in holed]).sum()),
        )
    if any(getattr(fitted.step, "name", "").startswith("ReplaceMissing") for fitted in steps):
        yield Message("A filter filled in missing values. The errors treat them as measured.")
    if resampling := [fitted.step.describe() for fitted in steps if fitted.step.leaks and not fitted.transform]:
        yield Message(
            "The rows were resampled or reweighted by {steps}, so the intercept, the errors and the p-values are not "
            "those of your data. Undo that for figures to publish.",
            steps=quote_names(resampling),
        )
    if not freedom:
        yield Message("There are too few rows or groups to estimate standard errors.")
    elif groups is not None:
        yield Message(
            "Rows of one group are not independent, so the errors are cluster-robust, from {groups:,} groups.",
            groups=int(groups.max()) + 1,
        )
        if groups.max() + 1 < FEW_GROUPS:
            yield Message("With so few groups, the intervals may be too narrow.")
    if data.is_weighted and are_counts(data.weights):
        yield Message("The weights are whole numbers, so each was taken as a count of rows.")
    elif data.is_weighted:
        yield Message("The weights were taken as sampling weights, so the errors are robust (sandwich) ones.")


def describe_series(data: Dataset, residuals: Floats) -> Iterator[Message]:
    if data.times is None:
        return
    ordered = residuals[np.argsort(data.times, kind="stable")]
    correlation = float(ordered[1:] @ ordered[:-1] / (ordered @ ordered))
    if correlation > max(0.1, 2 / np.sqrt(len(ordered))):
        yield Message(
            "Each row's residual resembles the one before it in time (r = {correlation}), so the p-values are too "
            "small and the intervals too narrow. Consider predicting the change from row to row.",
            correlation=rounded_numeral(correlation, 2),
        )
