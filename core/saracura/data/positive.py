"""The positive label of a class with two labels: the event that a study is about."""

import numpy as np

from saracura.data.columns import label_weights
from saracura.data.dataset import Dataset

EVENT_WORDS = frozenset({"1", "yes", "y", "true", "t", "sim", "s", "verdadeiro", "positive", "positivo", "positiva"})
# With a rarer label than this, always answering the other one looks like a good model.
RARE_SHARE = 0.2


def find_positive(data: Dataset) -> int | None:
    """The index of the label that the user chose, or else the event, or else the rarer. None unless there are two."""
    if data.class_index is None or len(labels := data.class_attribute.labels) != 2:
        return None
    if (chosen := data.roles.positive.get(data.class_attribute.name)) in labels:
        return labels.index(chosen)
    is_event = [label.strip().casefold() in EVENT_WORDS for label in labels]
    # Beside a 2, a 1 is only the first code.
    if sum(is_event) == 1 and set(labels) != {"1", "2"}:
        return is_event.index(True)
    first, second = label_weights(data, data.class_index)
    return int(second <= first)


def find_rare_label(data: Dataset) -> int | None:
    """The index of the rare label of a class with two labels, if it has one."""
    if data.class_index is None or len(data.class_attribute.labels) != 2:
        return None
    weights = label_weights(data, data.class_index)
    return int(np.argmin(weights)) if 0 < weights.min() < RARE_SHARE * weights.sum() else None
