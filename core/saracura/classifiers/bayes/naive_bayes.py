"""John and Langley (1995), "Estimating continuous distributions in Bayesian classifiers", with normal curves.

Weka departs from the paper in rounding each number to its attribute's precision, and in taking the probability of
that small interval where the paper takes the density.
"""

import math
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np

from saracura.classifiers.bayes.sufficient_statistics import DEVIATION, MEAN, PRECISION, WEIGHT, SufficientStatistics
from saracura.compute.jit import fast, kernel
from saracura.data import Dataset, Kind
from saracura.data.matrix import finite_features, inputs_of_kind
from saracura.runtime.arrays import Bools, Floats, Ints
from saracura.runtime.numbers import format_like_java, format_rounded
from saracura.runtime.stored import require, stored
from saracura.schemes import Classifier, Handles, Model, Trainer

GAUSSIAN_FIELDS = ("mean", "std. dev.", "weight sum", "precision")
MIN_LIKELIHOOD = 1e-75
CACHE_SLOTS = 1024
FEW_ROWS = 2000
LANES = 256


@dataclass(frozen=True)
class NaiveBayes(Classifier):
    """Weigh the evidence of each attribute separately, and combine it by Bayes' rule.

    It is called naive because it takes the attributes to be independent within each class. That is seldom true, yet
    it often predicts well, and it needs few rows. Labels are counted, starting from 1 so that none is impossible;
    numbers are taken to follow a bell curve in each class. Missing values are left out.
    """

    group = "bayes"
    handles = Handles.ANY_INPUT | Handles.FINITE_ONLY | Handles.NOMINAL_CLASS
    weka_ignored: ClassVar = {"-O": False}

    def _fit(self, data: Dataset) -> Model:
        return _model(
            data, SufficientStatistics(data, 1 if len(data) <= FEW_ROWS else LANES), np.ones(len(data), np.bool_)
        )

    def _trainer(self, data: Dataset) -> Trainer:
        if len(data) <= FEW_ROWS:
            # Small tables have exact ties, so each fold is summed in its own order.
            return super()._trainer(data)
        tally = SufficientStatistics(data, LANES)

        def train(rows: Ints) -> Model:
            chosen = np.zeros(len(data), np.bool_)
            chosen[rows] = True
            return _model(data, tally, chosen)

        return train


@stored("model.naive_bayes")
@dataclass(frozen=True, eq=False)
class NaiveBayesModel(Model):
    priors: Floats
    starts: Ints
    """Input j has the rows of `table` from starts[j] to starts[j + 1]."""
    table: Floats
    """(n_estimates, n_classes).

    A nominal input has its labels' counts and their total; a numeric one has GAUSSIAN_FIELDS.
    """

    def validate(self) -> None:
        classes = len(self.class_attribute.labels)
        require(self.priors.shape == (classes,), self.table.shape[1:] == (classes,))

    def to_state(self) -> dict[str, Any]:
        parts = {name: self.table[rows] for name, rows in _locate_parts(self.header).items()}
        return {"header": self.header, "priors": self.priors, **parts}

    @classmethod
    def from_state(
        cls,
        header: Dataset,
        priors: Floats,
        label_counts: Floats,
        label_totals: Floats,
        means: Floats,
        deviations: Floats,
        weight_sums: Floats,
        precisions: Floats,
    ) -> Self:
        """Each matrix has a column for each class, and a row for each label, nominal input or numeric input."""
        starts, parts = _starts(header), (label_counts, label_totals, means, deviations, weight_sums, precisions)
        table = np.empty((starts[-1], len(priors)))
        for rows, part in zip(_locate_parts(header).values(), parts, strict=True):
            table[rows] = part
        return cls(header, priors, starts, table)

    def scores(self, data: Dataset) -> Floats:
        columns = finite_features(data)
        scores = np.repeat(self.priors[:, None], len(data), axis=1)
        nominal = inputs_of_kind(self.header, Kind.NOMINAL)
        weigh = fast(_weigh_evidence, scores.size * np.where(nominal, 1.5, 5).sum())
        weigh(columns, nominal, self.starts.copy(), self.table.copy(), scores)
        return scores.T

    def describe(self) -> str:
        lines = [
            ("Attribute", list(self.class_attribute.labels)),
            ("", [f"({format_rounded(p, 2)})" for p in self.priors]),
        ]
        widths = [len(label) for label in self.class_attribute.labels]
        for j, block in zip(self.header.inputs, np.split(self.table, self.starts[1:-1]), strict=False):
            attribute = self.header.attributes[j]
            lines.append((attribute.name, []))
            for name, values in zip(
                (*attribute.labels, "[total]") if attribute.is_nominal else GAUSSIAN_FIELDS, block, strict=True
            ):
                lines.append(
                    (
                        f"  {name}",
                        [format_like_java(x) if attribute.is_nominal else format_rounded(x, 4) for x in values],
                    )
                )
            lines.append(("", []))
            if attribute.is_numeric:
                sizes = np.fmax(np.abs(block[MEAN]), block[PRECISION])
                widths += [7 if size < 1 else 6 + int(math.log10(size)) for size in sizes if size < math.inf]
        left = max(12, *(len(name) for name, _ in lines)) + 3
        # Weka sizes its columns by the means. Where the digits of other cells would then run together, ours are wider.
        width = max(*widths, *(len(cell.lstrip("-")) for _, cells in lines for cell in cells)) + 1

        def laid_out(name: str, cells: list[str], indent: int = left) -> str:
            return name.ljust(indent) + "".join(cell.rjust(width) for cell in cells) if cells else name

        heading = [laid_out(*values, left - 1) for values in [("", ["Class"]), *lines[:2]]]
        rule = "=" * (left + width * len(self.priors))
        return "\n".join(
            ["Naive Bayes Classifier", "", *heading, rule, *(laid_out(*values) for values in lines[2:]), ""]
        )


def _starts(data: Dataset) -> Ints:
    inputs = (data.attributes[j] for j in data.inputs)
    return np.cumsum([0, *(len(each.labels) + 1 if each.is_nominal else len(GAUSSIAN_FIELDS) for each in inputs)])


def _locate_parts(header: Dataset) -> dict[str, Ints]:
    """The rows of a model's table that hold each kind of estimate."""
    starts, is_nominal = _starts(header), inputs_of_kind(header, Kind.NOMINAL)
    totals, curves = starts[1:][is_nominal] - 1, starts[:-1][~is_nominal]
    return {
        "label_counts": np.setdiff1d(np.flatnonzero(np.repeat(is_nominal, np.diff(starts))), totals),
        "label_totals": totals,
        "means": curves + MEAN,
        "deviations": curves + DEVIATION,
        "weight_sums": curves + WEIGHT,
        "precisions": curves + PRECISION,
    }


def _model(data: Dataset, tally: SufficientStatistics, chosen: Bools) -> NaiveBayesModel:
    table, counts = tally.count(starts := _starts(data), chosen)
    return NaiveBayesModel(data.header, (counts + 1) / (counts + 1).sum(), starts, table)


@kernel
def _weigh_evidence(columns: Floats, nominal: Bools, starts: Ints, table: Floats, scores: Floats) -> None:
    """Turn the priors in `scores`, (n_classes, n_rows), into posterior probabilities."""
    classes, rows = scores.shape
    logs = np.zeros((classes, rows))
    # Rounded values repeat, so each one's likelihoods are kept in a slot until another value needs it.
    slots = CACHE_SLOTS if rows > CACHE_SLOTS // 16 else 1
    held, likelihoods = np.empty(slots), np.empty((slots, classes))
    for j in range(len(columns)):
        first, last = starts[j], starts[j + 1] - 1
        precision = 1.0 if nominal[j] else table[first + PRECISION, 0]
        # Most values of a finely measured attribute lie in the body of every class's curve, where there is a shortcut.
        low, high = -math.inf, math.inf
        for k in range(0 if nominal[j] else classes):
            mean, deviation = table[first + MEAN, k], table[first + DEVIATION, k]
            radius = _series_radius(table, first, k)
            low, high = max(low, mean - radius + precision), min(high, mean + radius - precision)
            if radius:
                _add_log_densities(columns[j], mean, deviation, precision, radius, logs[k])
        for slot in range(slots):
            held[slot] = math.nan
        for i in range(rows):
            if columns[j, i] != columns[j, i] or (not nominal[j] and low < columns[j, i] < high):
                continue
            steps = np.rint(columns[j, i] / precision)
            slot = int(min(max(steps, -1e18), 1e18)) & (slots - 1)
            if held[slot] != steps:
                held[slot] = steps
                for k in range(classes):
                    if nominal[j]:
                        likelihood = table[first + int(steps), k] / table[last, k]
                    else:
                        offset, deviation = steps * precision - table[first + MEAN, k], table[first + DEVIATION, k]
                        counted = abs(offset) < _series_radius(table, first, k)
                        likelihood = 1.0 if counted else _mean_density(offset, deviation, precision)
                    likelihoods[slot, k] = max(MIN_LIKELIHOOD, likelihood)
            largest = 0.0
            for k in range(classes):
                scores[k, i] *= likelihoods[slot, k]
                largest = max(largest, scores[k, i])
            if not 1e-75 <= largest <= 1e75:
                for k in range(classes):
                    scores[k, i] /= largest
    for i in range(rows):
        _normalize(scores, logs, i)


@kernel
def _mean_density(offset: float, deviation: float, precision: float) -> float:
    """A normal curve's mean height over an interval as wide as the precision, `offset` from its centre."""
    # As in Weka, this subtraction reaches 0 much sooner in the upper tail than in the lower.
    upper, lower = (offset + precision / 2) / deviation, (offset - precision / 2) / deviation
    return (math.erfc(-upper * math.sqrt(0.5)) - math.erfc(-lower * math.sqrt(0.5))) / 2 / precision


@kernel
def _series_radius(table: Floats, first: int, k: int) -> float:
    """How far from the mean two terms of a series are as exact as `_mean_density`."""
    deviation: float = table[first + DEVIATION, k]
    # A small class keeps Weka's own rounding, which can decide ties between rows.
    fine = table[first + PRECISION, k] < deviation / 100 and table[first + WEIGHT, k] > FEW_ROWS / 2
    return 4 * deviation if fine else 0.0


@kernel
def _add_log_densities(
    values: Floats, mean: float, deviation: float, precision: float, radius: float, logs: Floats
) -> None:
    flattening = (precision / deviation) ** 2 / 24
    peak, curvature = -math.log(deviation * math.sqrt(2 * math.pi)) - flattening, (flattening - 0.5) / deviation**2
    for i in range(len(values)):
        offset = np.rint(values[i] / precision) * precision - mean
        logs[i] += peak + curvature * offset * offset if abs(offset) < radius else 0.0


@kernel
def _normalize(scores: Floats, logs: Floats, i: int) -> None:
    """Join a row's two kinds of evidence, and make them add up to 1."""
    has_logs, largest, total = False, -math.inf, 0.0
    for k in range(len(scores)):
        has_logs |= logs[k, i] != 0
    if has_logs:
        for k in range(len(scores)):
            logs[k, i] += math.log(scores[k, i]) if scores[k, i] else -math.inf
            largest = max(largest, logs[k, i])
    for k in range(len(scores)):
        if has_logs:
            scores[k, i] = math.exp(logs[k, i] - largest)
        total += scores[k, i]
    for k in range(len(scores)):
        scores[k, i] /= total
