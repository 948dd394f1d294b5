"""Choosing the probability from which a label is predicted, on rows that the classifier did not learn from."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Annotated, Literal

import numpy as np

from saracura.classifiers.functions.logistic import Logistic
from saracura.classifiers.meta.base import Ensemble, Seed, Wrapped, Wrapper, normalize_scores
from saracura.classifiers.meta.weka_names import weka_name
from saracura.compute.jobs import parallel_map
from saracura.data import Dataset
from saracura.data.positive import find_positive
from saracura.evaluation.curves import Curve, ratio
from saracura.evaluation.inner import inner_splits
from saracura.evaluation.splits import Split
from saracura.evaluation.tester import Tester
from saracura.evaluation.tuning import CostMatrix, count_separable
from saracura.history.recipe import Recipe
from saracura.models.costs import costs_for, parse_costs
from saracura.runtime.arrays import Floats
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message
from saracura.runtime.numbers import format_rounded
from saracura.runtime.stored import require, stored
from saracura.schemes import Handles, Model, Option

# Enough to break a tie between the two labels, and too little to show.
NUDGE = 1e-12


@dataclass(frozen=True)
class ThresholdSelector(Wrapper):
    """Predict a label from another probability than 0.5, such as a lower one to find more of a rare label.

    The threshold is the one that does best on training rows that were held out, so the estimate stays honest. Or fix
    it yourself. The probabilities are then stretched, so that the threshold comes to lie at 0.5.

    A row whose probability is just the threshold gets the label. In Weka it gets the first label. Unlike Weka,
    this takes more than two labels: a row under the threshold then gets the likeliest of the others.
    """

    handles = Handles.ANY_INPUT | Handles.NOMINAL_CLASS | Handles.FINITE_ONLY

    measure: Annotated[
        Literal[
            "F-measure",
            "balanced accuracy",
            "MCC",
            "cost",
            "accuracy",
            "precision",
            "recall",
            "TP rate",
            "true positives",
            "true negatives",
        ],
        Option(
            "What the threshold should be best at.",
            flag="-M",
            words=(
                "FMEASURE",
                "BALANCED",
                "MCC",
                "COST",
                "ACCURACY",
                "PRECISION",
                "RECALL",
                "TP_RATE",
                "TRUE_POS",
                "TRUE_NEG",
            ),
            label="Judge by",
        ),
    ] = "F-measure"
    fixed_threshold: Annotated[
        float | None, Option("A threshold of your own, in place of a chosen one.", flag="-manual", low=0, high=1)
    ] = None
    label: Annotated[
        Literal["first", "second", "rarest", "commonest", "positive"],
        Option(
            "The label to which the threshold applies. With no positive one, it is the rarest.",
            flag="-C",
            words=("1", "2", "3", "4", "5"),
        ),
    ] = "positive"
    test: Annotated[
        Literal["all folds", "one fold", "training rows"],
        Option("The rows on which thresholds are tried.", flag="-E", words=("0", "1", "2"), label="Choose on"),
    ] = "one fold"
    folds: Annotated[int, Option("The number of folds into which the training rows are cut.", flag="-X", low=2)] = 3
    stretch: Annotated[
        Literal["0 to 1", "those seen"],
        Option("The probabilities that are stretched to span 0 to 1.", flag="-R", words=("0", "1")),
    ] = "0 to 1"
    cost_matrix: CostMatrix = ""
    seed: Seed = 1
    classifier: Wrapped = field(default_factory=Logistic)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.cost_matrix.strip():
            parse_costs(self.cost_matrix)

    def check(self, data: Dataset) -> None:
        super().check(data)
        if len((target := data.class_attribute).labels) > 2 and self.measure == "cost":
            raise SaracuraError(
                Message(
                    "Choosing a threshold by cost needs two labels, and '{target}' has {labels}.",
                    target=target.name,
                    labels=len(target.labels),
                )
            )
        self.classifier.check(data)
        costs_for(self.cost_matrix, target)

    def _fit(self, data: Dataset) -> Model:
        label, member = self._find_label(data), self.classifier.fit(data)
        threshold, best, low, high = 0.5 if self.fixed_threshold is None else self.fixed_threshold, np.nan, 0.0, 1.0
        if self.fixed_threshold is None and (curve := self._trace_curve(data, label, member)):
            costs = costs_for(self.cost_matrix, data.class_attribute)
            merits = _compute_merits(curve, self.measure, costs[::-1, ::-1] if label else costs)
            # Of equally good thresholds, the lowest wins.
            point = len(merits) - 1 - int(np.nan_to_num(merits, nan=-np.inf)[::-1].argmax())
            thresholds = np.append(curve.thresholds[1] + 1e-5, curve.thresholds[1:])
            threshold = float(thresholds[point])
            best = float(-merits[point] if self.measure == "cost" else merits[point])
            if self.stretch == "those seen":
                # Weka's range leaves out the lowest probability.
                low, high = float(thresholds[-2]), float(thresholds[0])
        return ThresholdModel(data.header, (member,), self, label, threshold, best, low, high, not data.as_shown)

    def _find_label(self, data: Dataset) -> int:
        labels = data.class_attribute.labels
        if len(labels) < 2 or self.label in ("first", "second"):
            return int(self.label == "second" and len(labels) > 1)
        if self.label == "positive" and len(labels) == 2:
            if not data.as_shown:
                return find_positive(data) or 0
            for k, name in enumerate(labels):
                if name == "1" or name.lower().startswith(("yes", "pos")):
                    return k
        sizes = np.bincount(data.target)
        return int(sizes.argmax() if self.label == "commonest" else np.where(sizes, sizes, np.inf).argmin())

    def _trace_curve(self, data: Dataset, label: int, member: Model) -> Curve | None:
        """How the thresholds fare; None if the rows that could be tested lack one of the labels."""
        if self.test == "training rows":
            curve = Curve.of(member.scores(data)[:, label], data.target == label, data.weights)
        elif splits := self._splits(data, label):
            tester = Tester(self.classifier, Recipe(data, data))
            curve = tester.scored(list(parallel_map(tester.run, splits))).curve(label)
        else:
            return None
        return curve if curve.true_positives[-1] > 0 and curve.false_positives[-1] > 0 else None

    def _splits(self, data: Dataset, label: int) -> list[Split]:
        if (folds := min(self.folds, count_separable(data))) < 2:
            return []
        splits = inner_splits(data, folds, self.seed)
        if self.test == "all folds":
            return splits
        usable = [
            split for split in splits if all(0 < (data.target[rows] == label).sum() < len(rows) for rows in split)
        ]
        # In time order, the last fold has the most to learn from.
        return usable[:1] if data.times is None else usable[-1:]


def _compute_merits(curve: Curve, measure: str, costs: Floats) -> Floats:
    """A measure at each point of a curve, so that more is better. `costs` has the curve's label first."""
    hits, alarms = curve.true_positives, curve.false_positives
    misses: Floats = hits[-1] - hits
    rejections: Floats = alarms[-1] - alarms
    total = hits[-1] + alarms[-1]
    match measure:
        case "F-measure":
            return ratio(2 * hits, 2 * hits + alarms + misses)
        case "balanced accuracy":
            return (curve.recall + 1 - curve.false_positive_rate) / 2
        case "MCC":
            spread = np.sqrt((hits + alarms) * (misses + rejections) * hits[-1] * alarms[-1])
            return np.nan_to_num(ratio(hits * rejections - alarms * misses, spread))
        case "cost":
            return -ratio(costs.ravel() @ np.array([hits, misses, alarms, rejections]), total)
        case "accuracy":
            return ratio(hits + rejections, total)
        case "precision":
            return curve.precision
        case "true negatives":
            return rejections
    return hits if measure == "true positives" else curve.recall


@stored("model.threshold_selector")
@dataclass(frozen=True, eq=False)
class ThresholdModel(Ensemble):
    scheme: ThresholdSelector
    label: int
    threshold: float
    best: float
    """The measure at the threshold; NaN if the threshold was not chosen."""
    low: float
    high: float
    """The member's probabilities that become 0 and 1."""
    accepts_ties: bool

    def validate(self) -> None:
        super().validate()
        require(len(self.members) == 1, 0 <= self.label < len(self.class_attribute.labels))

    def combine(self, answers: Iterable[Floats]) -> Floats:
        (scores,) = answers
        if scores.shape[1] < 2:
            return scores
        beyond = scores[:, self.label] - self.threshold
        room = np.where(beyond > 0, self.high - self.threshold, self.threshold - self.low)
        chances = np.clip(0.5 + np.nan_to_num(ratio(beyond, 2 * np.maximum(room, 0))), 0, 1)
        if self.accepts_ties:
            chances = np.where(beyond >= 0, np.maximum(chances, 0.5 + NUDGE), np.minimum(chances, 0.5 - NUDGE))
        # The likeliest other label takes the place of the second of two, and the rest keep their proportions to it.
        others = scores.copy()
        others[:, self.label] = 0
        others[~others.any(axis=1), int(not self.label)] = 1
        stretched = others / others.max(axis=1, keepdims=True) * (1 - chances[:, None])
        stretched[:, self.label] = chances
        return np.where(scores.any(axis=1, keepdims=True), normalize_scores(stretched), 0)

    def describe(self) -> str:
        scheme = self.scheme
        if scheme.fixed_threshold is not None:
            how = "The threshold was fixed by hand."
        elif np.isnan(self.best):
            how = "There were too few rows of each label to choose a threshold."
        else:
            rows = "the training rows" if scheme.test == "training rows" else f"{scheme.test} of {scheme.folds}"
            how = f"Chosen by {scheme.measure} on {rows}, where it gave {format_rounded(self.best, 4)}."
        rule = "at least" if self.accepts_ties or not self.label else "above"
        return (
            f"Threshold Selector.\nClassifier: {weka_name(scheme.classifier)}\n"
            f"Predicts {self.class_attribute.labels[self.label]} if its probability is {rule} {self.threshold:.4g}.\n"
            f"{how}\n\n{self.members[0].describe()}"
        )
