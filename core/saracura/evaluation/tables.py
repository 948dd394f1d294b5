"""A classifier's metrics and predictions as tables."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from saracura.data import Attribute, Dataset
from saracura.data.tabulate import distinct_names, tabulate
from saracura.evaluation.curves import Curve
from saracura.evaluation.metrics import PER_CLASS, ScoredPredictions
from saracura.evaluation.result import Evaluation
from saracura.runtime.arrays import Array, Ints
from saracura.runtime.messages import Message

ACTUAL, ERROR = Message("Actual"), Message("Error")


def class_letters(k: int) -> str:
    """Weka's letters for the class with this index: a, b, ... z, aa, ab, ..."""
    return (class_letters(k // 26 - 1) if k >= 26 else "") + chr(ord("a") + k % 26)


def confusion_table(scored: ScoredPredictions, lettered: bool = False) -> Dataset:
    labels = heads = list(scored.attribute.labels)
    if lettered:
        heads = [class_letters(k) for k in range(len(labels))]
        labels = [f"{head} = {label}" for head, label in zip(heads, labels, strict=True)]
    names = distinct_names([ACTUAL, *heads])
    return tabulate(dict(zip(names, [labels, *np.round(scored.confusion.T, 2)], strict=True)))


def by_class(scored: ScoredPredictions) -> Dataset:
    metrics = {title: scored.per_class[name] for name, title in PER_CLASS.items()}
    columns = {title: np.append(values, scored.average(values)) for title, values in metrics.items()}
    return tabulate({Message("Class"): [*scored.attribute.labels, Message("Weighted average")], **columns})


def prediction_columns(scored: ScoredPredictions, chosen: Ints) -> list[tuple[Attribute, Array]]:
    """The truth and the prediction for some test rows, and then the error or each label's probability."""
    attribute, actual = scored.attribute, scored.actual[chosen]
    columns = [(replace(attribute, name=ACTUAL), actual), *scored.predictions.make_columns(chosen)]
    if attribute.is_nominal:
        return columns
    return [*columns, (Attribute(ERROR), scored.predictions.values[chosen] - actual)]


def rank_by_correlation_ratio(result: Evaluation) -> list[int]:
    """Numeric attributes of the test rows, first those that go most with the predictions. A sample decides."""
    step = max(1, len(result.positions) // 1000)
    rows, predicted = result.positions[::step], result.predictions.values[::step] + 1

    def share_explained(j: int) -> float:
        values = result.rows.cells(j, rows)
        known = np.abs(values) < 1e150
        if not known.any():
            return 0
        centred, groups = values[known] - values[known].mean(), predicted[known]
        between = np.bincount(groups, centred) ** 2 / np.maximum(np.bincount(groups), 1)
        return float(between.sum() / ((centred**2).sum() or 1))

    numeric = [j for j in result.rows.inputs[:500] if result.rows.attributes[j].is_numeric]
    return sorted(numeric, key=share_explained, reverse=True)


def curves_of(results: Sequence[ScoredPredictions], label: str) -> dict[int, Curve]:
    """One label's curve in each result that has such a label, by the result's index."""
    return {
        i: scored.curve(scored.attribute.labels.index(label))
        for i, scored in enumerate(results)
        if label in scored.attribute.labels
    }
