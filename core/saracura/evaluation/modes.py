"""Test modes: on which rows a scheme is trained, and on which it is tested."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from saracura.data import Dataset, Role
from saracura.data.ordering import group_numbers
from saracura.evaluation.groups import find_default_group
from saracura.evaluation.splits import Split, fold_splits, group_splits, percent_split, rows_of, time_splits
from saracura.runtime.arrays import Ints
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message
from saracura.runtime.stored import stored


@dataclass(frozen=True)
class Plan:
    splits: Iterable[Split]
    count: int
    notes: tuple[str, ...] = ()


@stored("mode.training_set")
@dataclass(frozen=True)
class TrainingSet:
    group: str | None = None

    def describe(self) -> str:
        return Message("evaluate on training data")


@stored("mode.supplied_set")
@dataclass(frozen=True)
class SuppliedSet:
    data: Dataset
    path: str = ""
    notes: tuple[str, ...] = ()
    """Choices that were made in reading the file."""
    group: str | None = None
    filtered: bool | None = None
    """Whether the rows have been through the training table's filters already. None finds that out."""

    def describe(self) -> str:
        return Message(
            "supplied test set: {data}, {count:,} row",
            "supplied test set: {data}, {count:,} rows",
            count=len(self.data),
            data=self.data.name,
        )


@stored("mode.cross_validation")
@dataclass(frozen=True)
class CrossValidation:
    folds: int = 10
    seed: int = 1
    group: str | None = None
    """The attribute whose rows stay together. None finds it by itself, and "" asks for no groups."""

    def describe(self) -> str:
        return Message("{folds}-fold cross-validation", folds=self.folds)

    def plan(self, data: Dataset, classes: Ints | None) -> Plan:
        groups, notes = _groups(data, self.group)
        size = len(data) if groups is None else int(groups.max()) + 1
        folds = self._folds(size)
        if groups is None:
            return Plan(fold_splits(size, classes, folds, self.seed), folds)
        if folds > size:
            folds, notes = (
                size,
                (*notes, Message("There are only {size} groups, so there are {size} folds.", size=size)),
            )
        return Plan(group_splits(groups, classes, folds, self.seed), folds, notes)

    def _folds(self, size: int) -> int:
        return self.folds


@stored("mode.leave_one_out")
@dataclass(frozen=True)
class LeaveOneOut(CrossValidation):
    def describe(self) -> str:
        return Message("leave-one-out cross-validation")

    def _folds(self, size: int) -> int:
        if size < 2:
            raise SaracuraError(Message("Leaving one out needs at least 2 rows."))
        return size


@stored("mode.percentage_split")
@dataclass(frozen=True)
class PercentageSplit:
    percent: float = 66
    seed: int = 1
    group: str | None = None
    keep_order: bool = False

    def describe(self) -> str:
        if self.keep_order:
            return Message("split {percent}% train, remainder test, in file order", percent=self.percent)
        return Message("split {percent}% train, remainder test", percent=self.percent)

    def plan(self, data: Dataset, classes: Ints | None) -> Plan:
        groups, notes = _groups(data, self.group)
        seed = None if self.keep_order else self.seed
        if groups is None:
            return Plan([percent_split(len(data), self.percent, seed)], 1)
        return Plan(
            [rows_of(groups, percent_split(int(groups.max()) + 1, self.percent, seed, of_groups=True))], 1, notes
        )


@stored("mode.in_time_order")
@dataclass(frozen=True)
class InTimeOrder:
    """Test on later rows, by the attribute with the role of time or else by the order of the table."""

    folds: int = 10
    group: str | None = None

    def describe(self) -> str:
        return Message("in time order, {count:,} fold", "in time order, {count:,} folds", count=self.folds)

    def plan(self, data: Dataset, classes: Ints | None) -> Plan:
        splits = time_splits(np.arange(len(data), dtype=np.float64) if data.times is None else data.times, self.folds)
        note = Message(
            "Rows were predicted from earlier ones, so the first {count:,} row was not tested.",
            "Rows were predicted from earlier ones, so the first {count:,} rows were not tested.",
            count=len(splits[0].train),
        )
        return Plan(splits, len(splits), (note,))


Mode: TypeAlias = TrainingSet | SuppliedSet | CrossValidation | PercentageSplit | InTimeOrder


def default_mode(data: Dataset, seed: int = 1, group: str | None = None, as_shown: bool = False) -> Mode:
    """In time order for a table that has a time, and else 10-fold cross-validation."""
    has_time = data.times is not None or data.names_with_role(Role.TIME)
    return InTimeOrder(group=group) if has_time and not as_shown else CrossValidation(seed=seed, group=group)


def _groups(data: Dataset, name: str | None) -> tuple[Ints | None, tuple[str, ...]]:
    is_unwanted, name = name == "", find_default_group(data) if name is None else name
    if is_unwanted or not len(data) or (not name and data.groups is None):
        return None, ()
    groups = group_numbers(data, name) if data.groups is None else np.unique(data.groups, return_inverse=True)[1]
    if not np.any(groups):
        raise SaracuraError(Message("All rows are in one group, so none can be held out. Test without groups."))
    return groups, group_notes(data, name)


def group_notes(data: Dataset, name: str | None) -> tuple[str, ...]:
    if name is None and not (name := find_default_group(data)) and data.groups is not None:
        return (Message("Rows of one group were kept together, though the attribute that names it is not an input."),)
    kept = Message(
        "Rows with the same '{name}' were kept together, all in training or all in the test. It was not learned from.",
        name=name,
    )
    return (kept,) if name else ()
