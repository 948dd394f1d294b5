"""Splits that a learner makes of its own training rows, which keep to the outer test's groups and time order."""

from saracura.compute.java_random import JavaRandom
from saracura.data import Dataset
from saracura.evaluation.groups import groups_of
from saracura.evaluation.splits import Split, fold_splits, group_splits, time_splits


def inner_splits(data: Dataset, folds: int, seed: int | JavaRandom) -> list[Split]:
    """Up to `folds` splits: in time order, or else by group, or else Weka's. A generator for a seed carries on."""
    if data.times is not None:
        return list(time_splits(data.times, folds))
    classes, groups = data.target if data.class_attribute.is_nominal else None, groups_of(data)
    if groups is None:
        return list(fold_splits(len(data), classes, folds, seed))
    return list(group_splits(groups, classes, max(2, min(folds, int(groups.max()) + 1)), seed))
