"""Finding roles in a table that declares no types, from its values first and its names second."""

from collections.abc import Collection, Iterator

import numpy as np

from saracura.data.attribute import Kind
from saracura.data.dataset import Dataset
from saracura.data.roles import Assignment, Role
from saracura.data.sparse import SparseColumn
from saracura.history.names import names_identifier, names_measurement, names_subject
from saracura.runtime.arrays import Array, Floats
from saracura.runtime.messages import Message

MIN_ROWS = 20
# Fewer rows than this may well be a series of doses or sizes, one a row.
MIN_COUNTED_ROWS = 50
MIN_GROUPS = 5
# Labels that are words, such as school subjects, name subjects only if there are this many.
MIN_NAMED_GROUPS = 15
HEAD_ROWS = 1000
NEAR_AN_END = 100
# The shares of distinct values from which an identifier hardly repeats, and labels are nearly one a row.
HARDLY_REPEATS, NEARLY_ONE_A_ROW = 0.98, 0.5


def find_roles(data: Dataset, typed: Collection[str] = ()) -> Dataset:
    """The table with the roles that do not depend on its class. The user gave the types of the `typed` attributes."""
    found: dict[str, Assignment] = {}
    two_valued = []
    for j in list_candidates(data):
        name = data.attributes[j].name
        assignment = next(_judge(data, j), None)
        if assignment and assignment.role in {Role.GROUP, Role.TIME} & {role for role, _ in found.values()}:
            # One attribute groups the rows, and one orders them. A second identifier is still no input.
            assignment = assignment._replace(role=Role.ID) if assignment.role is Role.GROUP else None
        if assignment:
            found[name] = assignment
        elif name not in typed and _has_two_codes(data, j):
            two_valued.append(name)
    if not (found or two_valued):
        return data
    return data.with_roles(data.roles.assign(found)._replace(two_valued=tuple(two_valued)))


def list_candidates(data: Dataset) -> list[int]:
    """The positions at which to look for roles. Nobody puts an identifier in the middle of thousands of attributes."""
    positions = range(len(data.attributes))
    ends = (*positions[:NEAR_AN_END], *positions[NEAR_AN_END:][-NEAR_AN_END:])
    return [j for j in ends if not isinstance(data.stored[j], SparseColumn)]


def is_free_text(data: Dataset, j: int, min_words: float = 5) -> bool:
    """Whether an attribute holds sentences: several words each, and mostly different ones."""
    attribute = data.attributes[j]
    if not (attribute.is_string or any(" " in label for label in attribute.labels[:HEAD_ROWS])):
        return False
    cells = data.cells(j, np.arange(0, len(data), 1 + len(data) // HEAD_ROWS))
    texts = [text for text in map(attribute.text, cells.tolist()) if text]
    return 4 * len(set(texts)) > len(texts) > 3 and sum(len(text.split()) for text in texts) >= min_words * len(texts)


def counts_rows(data: Dataset, j: int) -> bool:
    """Whether an attribute rises by one from row to row, and is not likely to be a measurement that does so."""
    attribute, values = data.attributes[j], data.column(j)
    if attribute.kind is not Kind.NUMERIC or len(values) < MIN_COUNTED_ROWS or names_measurement(attribute.name):
        return False
    # From anywhere else it could be a year or a wavelength.
    first, second = values[:2].tolist()
    starts_so = second - first == 1 and (first in (0, 1) or (j == 0 and (first % 1000 == 1 or first > 9999)))
    return bool(starts_so and (values == first + np.arange(len(values))).all())


def identifies_subjects(data: Dataset, j: int) -> bool:
    """Whether an attribute is named like the identifier of a subject, and has codes that repeat."""
    attribute = data.attributes[j]
    if not names_subject(attribute.name) or (codes := read_codes(data, j)) is None:
        return False
    are_words = not attribute.is_numeric and not any(map(str.isdigit, str(attribute.text(codes[0]))))
    return (MIN_NAMED_GROUPS if are_words else MIN_GROUPS) <= count_distinct(codes) < HARDLY_REPEATS * len(codes)


def read_codes(data: Dataset, j: int) -> Array | None:
    """An attribute's known values, unless there are few or they cannot be codes, being dates or having fractions."""
    attribute, values = data.attributes[j], data.column(j)
    if attribute.kind is Kind.DATE or (attribute.is_numeric and not _are_whole(values[:HEAD_ROWS])):
        return None
    values = values[~attribute.missing(values)]
    return values if len(values) >= MIN_GROUPS and (not attribute.is_numeric or _are_whole(values)) else None


def count_distinct(codes: Array) -> int:
    return len(set(codes.tolist())) if codes.dtype == object else 1 + int(np.count_nonzero(np.diff(np.sort(codes))))


def _judge(data: Dataset, j: int) -> Iterator[Assignment]:
    """The roles that an attribute could have, the likeliest first."""
    attribute = data.attributes[j]
    name = attribute.name
    if identifies_subjects(data, j):
        reason = Message("'{name}' names subjects that have several rows, so their rows stay together.", name=name)
        yield Assignment(Role.GROUP, reason)
    if attribute.is_string:
        return
    if attribute.kind is Kind.DATE and _is_series(data.column(j)):
        reason = Message("The rows are a series in '{name}', so models are tested on later rows.", name=name)
        yield Assignment(Role.TIME, reason)
    if counts_rows(data, j) and len(data.attributes) > 2:
        yield Assignment(Role.ID, Message("'{name}' only counts the rows, so it is not learned from.", name=name))
    is_named = names_identifier(name)
    has_many_labels = len(attribute.labels) >= MIN_ROWS
    if (is_named or has_many_labels) and (codes := read_codes(data, j)) is not None:
        share = count_distinct(codes) / len(codes) if is_named else len(attribute.labels) / len(codes)
        if is_named and share >= HARDLY_REPEATS:
            yield Assignment(Role.ID, Message("'{name}' names the rows, so it is not learned from.", name=name))
        if has_many_labels and share > NEARLY_ONE_A_ROW:
            reason = Message("'{name}' has nearly a label for each row, so it is not learned from.", name=name)
            yield Assignment(Role.ID, reason)


def _is_series(times: Floats) -> bool:
    """Whether dates rise, or fall, by regular steps. Months differ a little, and weekends and holidays leave gaps."""
    if len(times) < MIN_ROWS:
        return False
    direction = np.sign(times[1] - times[0])
    if not (direction * np.diff(times[:HEAD_ROWS]) > 0).all():
        return False
    steps = direction * np.diff(times)
    usual = np.median(steps[:HEAD_ROWS])
    return bool((steps > 0).all() and np.mean(np.abs(steps - usual) <= usual / 8) >= 0.7)


def _has_two_codes(data: Dataset, j: int) -> bool:
    """Whether a numeric attribute has just two whole values, in enough rows for that to be no accident."""
    values = data.column(j)
    if data.attributes[j].kind is not Kind.NUMERIC:
        return False
    for part in (values[:HEAD_ROWS], values):
        low, high = np.fmin.reduce(part, initial=np.inf), np.fmax.reduce(part, initial=-np.inf)
        if ((part > low) & (part < high)).any():
            return False
    return bool(low < high and _are_whole(np.array([low, high])) and np.count_nonzero(values == values) >= 4)


def _are_whole(values: Floats) -> bool:
    return not ((np.rint(values) != values) & (values == values)).any() and not np.isinf(values).any()
