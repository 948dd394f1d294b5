"""Putting a threshold on the scheme of a result."""

from dataclasses import replace
from typing import Any

import numpy as np

from saracura.evaluation.result import Evaluation
from saracura.models.costs import format_costs
from saracura.schemes import Classifier

SELECTOR = "ThresholdSelector"


def with_threshold(result: Evaluation, label: int, **options: Any) -> Classifier:
    """The result's scheme inside a ThresholdSelector for a label, in place of any that it is in already."""
    scheme: Any = result.scheme
    options |= {
        "classifier": scheme.classifier if scheme.name == SELECTOR else scheme,
        "label": ("first", "second")[label],
    }
    if "fixed_threshold" not in options:
        # One fold has too few rows of a rare label to choose well.
        options |= {"test": "all folds", "folds": 5}
    return replace(Classifier.parse(SELECTOR), **options)


def format_mistake_costs(label: int, miss: float, false_alarm: float) -> str:
    """The cost matrix of a class with two labels, from the costs of the two mistakes about one of them."""
    costs = np.array([[0, miss], [false_alarm, 0]])
    return format_costs(costs[::-1, ::-1] if label else costs)
