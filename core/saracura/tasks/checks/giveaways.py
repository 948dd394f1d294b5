"""Inputs that nearly give the class away, as one does that was recorded after the outcome."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from saracura.data import Dataset, Kind, Role
from saracura.runtime.arrays import Array, Floats, Ints
from saracura.runtime.messages import Message
from saracura.runtime.phrases import quote_briefly, quote_names
from saracura.tasks.checks.finding import Finding, Remedy, Topic, offer
from saracura.tasks.checks.profile import list_dense, sample_rows

MIN_ROWS, SCREENED_ROWS, CONFIRMED_ROWS = 50, 128, 20_000
# The classes other than the commonest must have this many rows, or a match could be an accident.
MIN_OTHERS = 10
# The share of guessing's errors that one attribute must avoid. Honest ones come close: iris's petal width avoids 94%,
# and the best of the votes 89%.
BY_LABELS, BY_NUMBERS = 0.92, 0.95
MIN_CORRELATION = 0.99
FEW_VALUES = 12
# With more of them than this, the class is just easy to tell.
MAX_GIVEAWAYS = 4


def find_giveaways(data: Dataset) -> Iterator[Finding]:
    if data.class_index is None or data.class_attribute.is_string or len(data.inputs) < 2:
        return
    rows = sample_rows(len(data), CONFIRMED_ROWS)
    rows = rows[~data.class_attribute.missing(data.cells(data.class_index, rows))]
    if len(rows) < MIN_ROWS:
        return
    classes, is_nominal = data.cells(data.class_index, rows), data.class_attribute.is_nominal
    # An attribute that has been given a role was either judged already, or is the user's own choice.
    settled = set(map(data.index, data.roles.assigned))
    inputs = [j for j in list_dense(data, data.inputs) if j not in settled]
    scores = {}
    for j in _screen(data, inputs if is_nominal else data.numeric_among(inputs), rows, classes):
        values = _read_numbers(data, [j], rows)[0]
        has_labels = data.attributes[j].is_nominal
        if score := _score_labels(values, classes, has_labels) if is_nominal else _score_numbers(values, classes):
            scores[data.attributes[j].name] = score
        if len(scores) > MAX_GIVEAWAYS:
            return
    if scores and len(scores) < len(data.inputs):
        yield _describe(data, scores)


def _describe(data: Dataset, scores: dict[str, float]) -> Finding:
    names, target = list(scores), quote_briefly(data.class_attribute.name)
    arguments = {"names": quote_names(names), "count": len(names), "target": target}
    score = np.floor(min(scores.values()) * 1000) / 1000
    if data.class_attribute.is_nominal:
        text = Message(
            "{names} alone gives {target} in {share:.1%} of the rows. Was it known before the outcome?",
            "{names} each give {target} in {share:.1%} of the rows or more. Were they known before the outcome?",
            share=score,
            **arguments,
        )
    else:
        text = Message(
            "{names} alone nearly gives {target} (rank correlation {r:.3f}). Was it known beforehand?",
            "{names} each nearly give {target} (rank correlation {r:.3f} or more). Were they known beforehand?",
            r=score,
            **arguments,
        )
    whole = Remedy.of_roles(Message("Ignore it", "Ignore them", count=len(names)), names, Role.IGNORED)
    parts = (
        Remedy.of_roles(Message("Ignore {name}", name=quote_briefly(name)), [name], Role.IGNORED) for name in names
    )
    return Finding(Topic.GIVEAWAY, text, tuple(names), offer(whole, parts))


def _screen(data: Dataset, inputs: list[int], rows: Ints, classes: Array) -> list[int]:
    """The inputs in whose order a few rows' classes change far less than by chance."""
    if data.class_attribute.is_nominal:
        # Half of them are of the commonest class, so that a rare one is seen.
        is_common, half = classes == np.bincount(classes).argmax(), SCREENED_ROWS // 2
        picked = np.sort(np.append(np.flatnonzero(is_common)[:half], np.flatnonzero(~is_common)[:half]))
        picked = picked[sample_rows(len(picked), len(picked))]
    else:
        picked = np.arange(min(len(rows), SCREENED_ROWS))
    if not inputs:
        return []
    values, few = _read_numbers(data, inputs, rows[picked]), classes[picked]
    order = np.argsort(values, axis=1)
    if data.class_attribute.is_nominal:
        chance = 1 - np.square(np.bincount(few) / len(few)).sum()
        ordered = np.take_along_axis(values, order, axis=1)
        # From one label to the next the class may well change.
        counts = ~(data.kinds[Kind.NOMINAL][inputs, None] & (ordered[:, 1:] != ordered[:, :-1]))
        changes = ((np.diff(few[order]) != 0) & counts).sum(axis=1)
        limits = 0.3 * chance * counts.sum(axis=1) + len(set(few.tolist()))
    else:
        counts = ~np.isnan(np.take_along_axis(values, order, axis=1)[:, 1:])
        changes = (np.abs(np.diff(_rank(few)[order])) * counts).sum(axis=1)
        limits = 0.4 * len(few) / 3 * counts.sum(axis=1)
    return [inputs[k] for k in np.flatnonzero(changes < limits).tolist()]


def _score_labels(values: Floats, classes: Ints, has_labels: bool) -> float:
    """The share of rows whose class one attribute gives, or 0 if that is not suspicious. A blank is a value too."""
    totals = np.bincount(classes)
    distinct, bins = np.unique(values, return_inverse=True)
    by_value = has_labels or len(distinct) <= FEW_VALUES
    if not by_value:
        bins = _cut_between_classes(values, classes)
    pairs, counts = np.unique(bins * len(totals) + classes, return_counts=True)
    right = np.zeros(bins.max() + 1, np.int64)
    np.maximum.at(right, pairs // len(totals), counts)
    # A value that occurs once proves nothing.
    errors, guessing = len(classes) - right[right > 1].sum(), len(classes) - totals.max()
    is_suspicious = guessing >= MIN_OTHERS and 1 - errors / guessing >= (BY_LABELS if by_value else BY_NUMBERS)
    return float(1 - errors / len(classes)) if is_suspicious else 0


def _cut_between_classes(values: Floats, classes: Ints) -> Ints:
    """A bin for each value, by the best cut between each class and the one with the next higher median."""
    known = ~np.isnan(values)
    order = np.argsort(values[known])
    ordered, labels = values[known][order], classes[known][order]
    by_class = sorted((ordered[labels == k] for k in set(labels.tolist())), key=lambda own: own[len(own) // 2])
    cuts = [
        lower[np.argmax(np.searchsorted(lower, lower, "right") - np.searchsorted(upper, lower, "right"))]
        for lower, upper in pairwise(by_class)
    ]
    return np.where(known, np.searchsorted(np.sort(cuts), values), len(by_class))


def _score_numbers(values: Floats, classes: Floats) -> float:
    """The size of Spearman's correlation, or 0 if it is not suspicious."""
    known = ~np.isnan(values)
    if np.count_nonzero(known) < max(MIN_ROWS, len(values) / 2):
        return 0
    with np.errstate(all="ignore"):
        size = abs(float(np.corrcoef(_rank(values[known]), _rank(classes[known]))[0, 1]))
    return size if size >= MIN_CORRELATION else 0


def _rank(values: Floats) -> Floats:
    ordered = np.sort(values)
    return (np.searchsorted(ordered, values) + np.searchsorted(ordered, values, "right")) / 2


def _read_numbers(data: Dataset, positions: list[int], rows: Ints) -> Floats:
    """Some rows' stored values, as (n_attributes, n_rows)."""
    return np.array([data.cells(j, rows) for j in positions], np.float64)
