"""Ways to part rows into training and test sets. Each gives the very rows, in the very order, that Weka does."""

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from saracura.compute.java_random import JavaRandom
from saracura.compute.jit import fast, kernel
from saracura.data import MISSING
from saracura.runtime.arrays import Floats, Ints
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message
from saracura.runtime.phrases import count_rows


class Split(NamedTuple):
    train: Ints
    test: Ints


def fold_splits(rows: int, classes: Ints | None, folds: int, seed: int | JavaRandom) -> Iterator[Split]:
    """Cross-validation's folds, stratified if there are `classes`. A generator in place of a seed carries on."""
    if folds < 2:
        raise SaracuraError(Message("Cross-validation needs at least 2 folds, not {folds}.", folds=folds))
    if folds > rows:
        raise SaracuraError(
            Message(
                "There are more folds ({folds:,}) than rows ({rows:,}). Ask for fewer folds.", folds=folds, rows=rows
            )
        )
    random = seed if isinstance(seed, JavaRandom) else JavaRandom(seed)
    order = stratify(rows, classes, folds, random)
    edges = np.arange(folds + 1) * (rows // folds) + np.minimum(np.arange(folds + 1), rows % folds)
    # Weka shuffles each training set again, and the generator carries on from fold to fold.
    return (
        Split(random.shuffle(np.concatenate((order[:start], order[end:]))), order[start:end])
        for start, end in pairwise(edges)
    )


def stratify(rows: int, classes: Ints | None, folds: int, random: JavaRandom) -> Ints:
    """The rows shuffled and, if there are `classes`, dealt out so that each fold's stretch has its share of each."""
    order = random.shuffle(np.arange(rows))
    if classes is None:
        return order
    fast(_gather_classes, rows * (int(classes.max()) + 2))(order, classes[order])
    return np.concatenate([order[start::folds] for start in range(min(folds, rows))])


def percent_split(rows: int, percent: float, seed: int | None, of_groups: bool = False) -> Split:
    """The first `percent` of the rows train. They are shuffled first if there is a seed."""
    size = math.floor(rows * percent / 100 + 0.5) if 0 < percent < 100 else 0
    if not 0 < size < rows:
        raise _too_few(
            Message("{count:,} group", "{count:,} groups", count=rows) if of_groups else count_rows(rows), percent
        )
    order = np.arange(rows) if seed is None else JavaRandom(seed).shuffle(np.arange(rows))
    return Split(order[:size], order[size:])


def experiment_split(rows: int, classes: Ints | None, labels: int, percent: float, seed: int) -> Split:
    """The split of Weka's Experimenter, which unlike the Explorer's is stratified and rounds at random."""
    random = JavaRandom(seed)
    order = random.shuffle(np.arange(rows))
    groups = [order] if classes is None else [order[classes[order] == k] for k in (*range(labels), MISSING)]
    shares = np.array([len(group) * percent / 100 for group in groups])
    sizes = (shares // 1 + (random.draw_uniform(len(groups)) < shares % 1)).astype(int)
    train = np.concatenate([group[:size] for group, size in zip(groups, sizes, strict=True)])
    test = np.concatenate([group[size:] for group, size in zip(groups, sizes, strict=True)])
    if not 0 < len(train) < rows:
        raise _too_few(count_rows(rows), percent)
    return Split(train, test) if classes is None else Split(random.shuffle(train), random.shuffle(test))


def group_splits(groups: Ints, classes: Ints | None, folds: int, seed: int | JavaRandom) -> Iterator[Split]:
    """Folds that keep each group's rows together. A group is stratified by the class of its first row."""
    _, first_rows = np.unique(groups, return_index=True)
    group_classes = None if classes is None else classes[first_rows]
    return (rows_of(groups, split) for split in fold_splits(len(first_rows), group_classes, folds, seed))


def time_splits(times: Floats, folds: int) -> list[Split]:
    """A rolling origin: the rows are cut by time into `folds` + 1 parts, and each is tested after all the earlier ones.

    Rows of one time are never parted, so there may be fewer parts. A row with no time is only trained on.
    """
    if folds < 1:
        raise SaracuraError(Message("A test in time order needs at least 1 fold, not {folds}.", folds=folds))
    keys = np.where(np.isnan(times), -np.inf, times)
    order = np.argsort(keys, kind="stable")
    starts = np.flatnonzero(keys[order][1:] != keys[order][:-1]) + 1
    if not len(starts):
        raise SaracuraError(Message("All the rows have the same time, so there are no later ones to test on."))
    parts = min(folds, len(starts)) + 1
    wanted = np.arange(1, parts) * len(times) / parts
    edges = [*np.unique(starts[np.minimum(starts.searchsorted(wanted), len(starts) - 1)]).tolist(), len(times)]
    return [Split(order[:start], order[start:end]) for start, end in pairwise(edges)]


def rows_of(groups: Ints, split: Split) -> Split:
    """A split of groups as a split of their rows."""
    tested = np.isin(groups, split.test)
    return Split(np.flatnonzero(~tested), np.flatnonzero(tested))


def _too_few(units: str, percent: float) -> SaracuraError:
    return SaracuraError(
        Message("A split of {units} at {percent}% leaves none to train on or to test on.", units=units, percent=percent)
    )


@kernel
def _gather_classes(order: Ints, classes: Ints) -> None:
    # Rows are swapped rather than shifted, so this is no stable sort; the folds depend on that.
    end = 1
    while end < len(order):
        current = classes[end - 1]
        for i in range(end, len(order)):
            if classes[i] == current:
                order[end], order[i] = order[i], order[end]
                classes[end], classes[i] = classes[i], classes[end]
                end += 1
        end += 1
