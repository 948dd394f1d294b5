"""A selection of attributes as text, in Weka's layout, and as a table."""

from collections.abc import Iterator

import numpy as np

from saracura.data import Dataset
from saracura.data.tabulate import tabulate, yes_or_no
from saracura.history.transforms.projection import Projection
from saracura.runtime.arrays import Array, Floats, Ints
from saracura.runtime.messages import Message
from saracura.runtime.numbers import format_rounded
from saracura.schemes.families.selection import SubsetEvaluator
from saracura.tasks.selection import FoldStatistics, Selection
from saracura.text.layout import align_decimals, run_information, section

# The weights of more attributes or components than this are left to the table.
MAX_WEIGHTS, MAX_COMPONENTS = 200, 20
ATTRIBUTE = Message("Attribute")
FOLD_DECIMALS: dict[str, int] = {
    Message("Mean in folds"): 4,
    Message("Deviation"): 4,
    Message("Mean rank"): 1,
    Message("Deviation of rank"): 2,
}
"""The columns that a ranking has over folds, with the decimals that each is shown with."""


def report(result: Selection) -> str:
    """The result as Weka's Select attributes tab lays it out."""
    head = run_information(result.evaluator, result.data, search=str(result.search), mode=mode_text(result))
    parts = [head, section("Attribute Selection on all input data", _on_all_rows(result))]
    if tally := result.fold_statistics:
        title = f"Attribute selection {tally.folds} fold cross-validation, seed: {tally.mode.seed}"
        parts.append(section(title, _averages(result, tally) if result.is_ranked else _counts(result, tally)))
    return "\n".join([*parts, *([section("Notes", result.notes)] if result.notes else [])])


def mode_text(result: Selection) -> str:
    return (
        Message("counted over {folds} folds", folds=result.fold_statistics.folds)
        if result.fold_statistics
        else Message("all the rows")
    )


def headline(result: Selection) -> str:
    count = len(result.search_result.selected)
    return (
        Message("{count:,} component", "{count:,} components", count=count)
        if result.search_result.projection
        else Message("{part:,} of {total:,}", part=count, total=len(result.data.inputs))
    )


def reported_attributes(result: Selection) -> Ints:
    """The positions of the attributes that there is something to say of, best first."""
    choice, tally = result.search_result, result.fold_statistics
    if tally is None:
        return choice.ranking if result.is_ranked else choice.selected[np.argsort(-choice.merits, stable=True)]
    positions = choice.ranking if result.is_ranked else np.array(result.data.inputs)
    keys = tally.ranks[0] if result.is_ranked else -tally.counts
    ordered: Ints = positions[np.argsort(keys[positions], stable=True)]
    return ordered


def chart_values(result: Selection) -> tuple[str, Floats]:
    """The most telling number for each of `reported_attributes`, and its name."""
    tally, positions = result.fold_statistics, reported_attributes(result)
    if tally is None:
        return measure(result), _merits(result)[positions]
    if result.is_ranked:
        return Message("{measure}, mean of {folds} folds", measure=measure(result), folds=tally.folds), tally.merits[
            0, positions
        ]
    return Message("Folds that selected it, of {folds}", folds=tally.folds), tally.counts[positions].astype(np.float64)


def attribute_table(result: Selection) -> Dataset:
    """A row for each attribute of `reported_attributes`."""
    choice, tally, positions = result.search_result, result.fold_statistics, reported_attributes(result)
    columns: dict[str, Array] = {Message("No."): positions + 1, ATTRIBUTE: np.array(result.names(positions), object)}
    if result.is_ranked or not tally:
        columns[measure(result)] = _merits(result)[positions]
    if tally and result.is_ranked:
        columns |= dict(zip(FOLD_DECIMALS, np.vstack((tally.merits, tally.ranks))[:, positions], strict=True))
    if tally:
        columns[Message("Folds that selected it")] = tally.counts[positions]
    return tabulate(columns | {Message("Selected"): yes_or_no(np.isin(positions, choice.selected))}, "attributes")


def measure(result: Selection) -> str:
    """What the search result's `merits` are."""
    if not isinstance(result.evaluator, SubsetEvaluator):
        return result.evaluator.measure
    return Message("Merit together with those above") if result.is_ranked else Message("Merit by itself")


def weight_table(projection: Projection) -> Dataset:
    """How much of each attribute there is in each component."""
    axes = {Message("Component {number}", number=k): axis for k, axis in enumerate(projection.components.axes, 1)}
    return tabulate({ATTRIBUTE: np.array(projection.columns, object), **axes}, "components")


def _merits(result: Selection) -> Floats:
    # A nominal attribute can give many components.
    choice, merits = result.search_result, np.zeros(max(len(result.data.attributes), len(result.search_result.ranking)))
    merits[choice.ranking if result.is_ranked else choice.selected] = choice.merits
    return merits


def _on_all_rows(result: Selection) -> Iterator[str]:
    choice = result.search_result
    if choice.evaluated:
        yield f"Subsets evaluated: {choice.evaluated}"
    if choice.merit == choice.merit:
        yield f"Merit of best subset found: {format_rounded(choice.merit, 3)}"
    if choice.projection:
        yield from _components(choice.projection)
    if result.is_ranked:
        yield "\nRanked attributes:"
        for merit, text in zip(choice.merits.tolist(), _numbered(result, choice.ranking), strict=True):
            yield f"{align_decimals(merit, 8, 4)} {text}"
    numbers = ",".join(map(str, (choice.selected + 1).tolist())) or "none"
    yield f"\nSelected attributes: {numbers} : {len(choice.selected)}"
    yield from () if result.is_ranked else (" " * 21 + name for name in result.selected)


def _components(projection: Projection) -> Iterator[str]:
    found = projection.components
    yield "  eigenvalue  proportion  cumulative"
    for name, *values in zip(
        projection.names,
        found.variances,
        found.explained_variance_ratio,
        found.explained_variance_ratio.cumsum(),
        strict=False,
    ):
        yield "".join(align_decimals(value, 12, 5) for value in values) + f"  {name}"
    if 0 < len(found.axes) <= MAX_COMPONENTS and len(projection.columns) <= MAX_WEIGHTS:
        yield "\nEigenvectors\n" + "".join(f"{f'V{k + 1}':>8}" for k in range(len(found.axes)))
        for name, weights in zip(projection.columns, found.axes.T, strict=True):
            yield "".join(align_decimals(weight, 8, 4) for weight in weights) + f"  {name}"


def _averages(result: Selection, tally: FoldStatistics) -> Iterator[str]:
    yield "average merit        average rank  attribute"
    positions = reported_attributes(result)
    values = np.vstack((tally.merits, tally.ranks)).T[positions].tolist()
    for (merit, spread, rank, rank_spread), text in zip(values, _numbered(result, positions), strict=True):
        merits = f"{align_decimals(merit, 6, 3)} +- {align_decimals(spread, 5, 3)}"
        yield f"{merits} {align_decimals(rank, 7, 1)} +- {align_decimals(rank_spread, 5, 2)} {text}"


def _counts(result: Selection, tally: FoldStatistics) -> Iterator[str]:
    yield "number of folds (%)  attribute"
    positions = np.array(result.data.inputs)
    for count, text in zip(tally.counts[positions].tolist(), _numbered(result, positions), strict=True):
        yield f"{count:12}({format_rounded(100 * count / tally.folds, 0):>3} %) {text}"


def _numbered(result: Selection, positions: Ints) -> list[str]:
    width = max(3, len(str(len(result.data.attributes))))
    return [f"{j + 1:{width}} {name}" for j, name in zip(positions.tolist(), result.names(positions), strict=True)]
