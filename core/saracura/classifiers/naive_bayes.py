"""John and Langley (1995), "Estimating continuous distributions in Bayesian classifiers", with normal curves.

Weka departs from the paper in rounding each number to its attribute's precision, and in taking the probability of
that small interval where the paper takes the density.
"""

import math
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from saracura.data import Dataset
from saracura.runtime.arrays import Bools, Floats, Ints
from saracura.runtime.jobs import parallel_map
from saracura.runtime.kernels import fast, kernel
from saracura.runtime.numbers import java_text, rounded
from saracura.schemes import Classifier, Handles, Model, Trainer

MEAN, DEVIATION, WEIGHT, PRECISION = range(4)
CURVE = ("mean", "std. dev.", "weight sum", "precision")
LEAST_LIKELIHOOD = 1e-75
PEAK = 1 / math.sqrt(2 * math.pi)
REMEMBERED = 1024
MANY_ROWS = 50_000


@dataclass(frozen=True)
class NaiveBayes(Classifier):
    """Weigh the evidence of each attribute separately, and combine it by Bayes' rule.

    It is called naive because it takes the attributes to be independent within each class. That is seldom true, yet
    it often predicts well, and it needs few rows. Labels are counted, starting from 1 so that none is impossible;
    numbers are taken to follow a bell curve in each class. Missing values are left out.
    """

    group = "bayes"
    handles = Handles.ANY_INPUT | Handles.NOMINAL_CLASS
    weka_ignored: ClassVar = {"-O": False}

    def _fit(self, data: Dataset) -> Model:
        return self._trainer(data)(np.arange(len(data)))

    def _trainer(self, data: Dataset) -> Trainer:
        header, columns, nominal = data.header, data.by_attribute(data.inputs), _nominal(data)
        order, rising = _sorted(columns, np.flatnonzero(~nominal))
        sizes = [len(data.attributes[j].labels) + 1 if data.attributes[j].is_nominal else 4 for j in data.inputs]
        starts = np.cumsum([0, *sizes])
        class_count = len(data.class_attribute.labels)

        def train(rows: Ints) -> Model:
            chosen = np.zeros(len(data), np.bool_)
            chosen[rows] = True
            # Sums in Weka's order break exact ties its way. A large table has none, and is quicker read straight on.
            rows = np.flatnonzero(chosen) if len(rows) > MANY_ROWS else np.array(rows, np.int64)
            classes, weights = data.target[rows], data.weights[rows]
            table = np.zeros((starts[-1], class_count))
            estimate = fast(_estimate, 4 * columns.size)
            estimate(columns, nominal, order, rising, chosen, rows, classes, weights, starts, table)
            counts = np.bincount(classes, weights, class_count) + 1
            return NaiveBayesModel(header, counts / counts.sum(), starts, table)

        return train


@dataclass(frozen=True, eq=False)
class NaiveBayesModel(Model):
    priors: Floats
    starts: Ints
    """Input j has the lines of the table from starts[j] to starts[j + 1]."""
    table: Floats
    """A column for each class. A nominal input has its labels' counts and their total; a numeric one has a CURVE."""

    def scores(self, data: Dataset) -> Floats:
        columns = data.by_attribute(self.header.inputs)
        scores = np.tile(self.priors, (len(data), 1))
        weigh = fast(_weigh_evidence, 8 * len(columns) * scores.size)
        weigh(columns, _nominal(self.header), self.starts.copy(), self.table.copy(), scores)
        return scores

    def describe(self) -> str:
        lines = [("Attribute", list(self.class_attribute.labels)), ("", [f"({rounded(p, 2)})" for p in self.priors])]
        widths = [len(label) for label in self.class_attribute.labels]
        for j, block in zip(self.header.inputs, np.split(self.table, self.starts[1:-1]), strict=False):
            attribute = self.header.attributes[j]
            lines.append((attribute.name, []))
            for name, line in zip(
                (*attribute.labels, "[total]") if attribute.is_nominal else CURVE, block, strict=True
            ):
                lines.append((f"  {name}", [java_text(x) if attribute.is_nominal else rounded(x, 4) for x in line]))
            lines.append(("", []))
            if attribute.is_numeric:
                sizes = np.fmax(np.abs(block[MEAN]), block[PRECISION])
                widths += [7 if size < 1 else 6 + int(math.log10(size)) for size in sizes if size < math.inf]
        left = max(12, *(len(name) for name, _ in lines)) + 3
        # Weka sizes its columns by the means. Where the digits of other cells would then run together, ours are wider.
        width = max(*widths, *(len(cell.lstrip("-")) for _, cells in lines for cell in cells)) + 1

        def laid_out(name: str, cells: list[str], indent: int = left) -> str:
            return name.ljust(indent) + "".join(cell.rjust(width) for cell in cells) if cells else name

        heading = [laid_out(*line, left - 1) for line in [("", ["Class"]), *lines[:2]]]
        rule = "=" * (left + width * len(self.priors))
        return "\n".join(["Naive Bayes Classifier", "", *heading, rule, *(laid_out(*line) for line in lines[2:]), ""])


def _nominal(data: Dataset) -> Bools:
    return np.array([data.attributes[j].is_nominal for j in data.inputs], np.bool_)


def _sorted(columns: Floats, numeric: Ints) -> tuple[Ints, Floats]:
    """The rows of each numeric column by rising value, and those values. Missing ones come last."""
    order, rising = np.empty(columns.shape, np.int32), np.empty(columns.shape)

    def sort(j: int) -> None:
        # NaN would put numpy on its slow path.
        order[j] = positions = np.argsort(np.fmin(columns[j], np.inf))
        rising[j] = columns[j][positions]

    list((parallel_map if columns.shape[1] > MANY_ROWS else map)(sort, numeric.tolist()))
    return order, rising


@kernel
def _estimate(
    columns: Floats,
    nominal: Bools,
    order: Ints,
    rising: Floats,
    chosen: Bools,
    rows: Ints,
    classes: Ints,
    weights: Floats,
    starts: Ints,
    table: Floats,
) -> None:
    for j in range(len(columns)):
        block = table[starts[j] : starts[j + 1]]
        if nominal[j]:
            _count_labels(columns[j], rows, classes, weights, block)
        else:
            precision, origin = _precision(order[j], rising[j], chosen)
            _fit_curves(columns[j], rows, classes, weights, precision, origin, block)


@kernel
def _count_labels(column: Floats, rows: Ints, classes: Ints, weights: Floats, counts: Floats) -> None:
    total = len(counts) - 1
    for k in range(counts.shape[1]):
        for label in range(total):
            counts[label, k] = 1.0
        counts[total, k] = total
    for i in range(len(rows)):
        value = column[rows[i]]
        if value == value:
            counts[int(value), classes[i]] += weights[i]
            counts[total, classes[i]] += weights[i]


@kernel
def _precision(order: Ints, rising: Floats, chosen: Bools) -> tuple[float, float]:
    """The mean gap between the chosen rows' distinct values, and an origin near enough for sums of squares."""
    start, end = 0, len(order)
    while end > 0 and rising[end - 1] != rising[end - 1]:
        end -= 1
    while start < end and not chosen[order[start]]:
        start += 1
    if start == end:
        return 0.01, 0.0
    # The gaps are added one by one: the range differs in its last bit, which decides how halves round.
    last, span, gaps = rising[start], 0.0, 0
    for i in range(start, end):
        value = max(last, rising[i] if chosen[order[i]] else -math.inf)
        span += value - last
        gaps += value > last
        last = value
    return span / gaps if gaps else 0.01, last if abs(last) > 1e4 * span else 0.0


@kernel
def _fit_curves(
    column: Floats, rows: Ints, classes: Ints, weights: Floats, precision: float, origin: float, curves: Floats
) -> None:
    for i in range(len(rows)):
        value = np.rint(column[rows[i]] / precision) * precision - origin
        if value == value:
            own, weight = np.uint32(classes[i]), weights[i]
            curves[MEAN, own] += value * weight
            curves[DEVIATION, own] += value * value * weight
            curves[WEIGHT, own] += weight
    for k in range(curves.shape[1]):
        total, squares, weight = curves[MEAN, k], curves[DEVIATION, k], curves[WEIGHT, k]
        curves[DEVIATION, k], curves[PRECISION, k] = precision / 6, precision
        if weight > 0:
            mean = total / weight
            curves[MEAN, k] = mean + origin
            curves[DEVIATION, k] = max(precision / 6, math.sqrt(abs(squares - mean * total) / weight))


@kernel
def _weigh_evidence(columns: Floats, nominal: Bools, starts: Ints, table: Floats, scores: Floats) -> None:
    """Turn the priors in `scores` into each row's probabilities."""
    rows, classes = scores.shape
    # Rounded values repeat, so each one's likelihoods are kept in a slot until another value needs it.
    slots = REMEMBERED if rows > REMEMBERED // 16 else 1
    held, likelihoods = np.empty(slots), np.empty((slots, classes))
    for j in range(len(columns)):
        first, last = starts[j], starts[j + 1] - 1
        precision = 1.0 if nominal[j] else table[first + PRECISION, 0]
        for slot in range(slots):
            held[slot] = math.nan
        for i in range(rows):
            steps = np.rint(columns[j, i] / precision)
            if steps != steps:
                continue
            slot = int(min(max(steps, -1e18), 1e18)) & (slots - 1)
            if held[slot] != steps:
                held[slot] = steps
                for k in range(classes):
                    if nominal[j]:
                        likelihood = table[first + int(steps), k] / table[last, k]
                    else:
                        offset = steps * precision - table[first + MEAN, k]
                        likelihood = _mean_density(offset, table[first + DEVIATION, k], precision)
                    likelihoods[slot, k] = max(LEAST_LIKELIHOOD, likelihood)
            largest = 0.0
            for k in range(classes):
                scores[i, k] *= likelihoods[slot, k]
                largest = max(largest, scores[i, k])
            if not 1e-75 <= largest <= 1e75:
                for k in range(classes):
                    scores[i, k] /= largest
    for i in range(rows):
        total = 0.0
        for k in range(classes):
            total += scores[i, k]
        for k in range(classes):
            scores[i, k] /= total


@kernel
def _mean_density(offset: float, deviation: float, precision: float) -> float:
    """A normal curve's mean height over an interval as wide as the precision, `offset` from its centre."""
    scale = 1 / deviation
    z, width = offset * scale, precision * scale
    if width < 1e-3 and z * z < 16:
        # For so narrow an interval, two terms of the series are as exact as the subtraction below, and far quicker.
        return math.exp(-0.5 * z * z) * (1 + width * width * (z * z - 1) * (1 / 24)) * scale * PEAK
    # As in Weka, this subtraction reaches 0 much sooner in the upper tail than in the lower.
    upper, lower = (offset + precision / 2) / deviation, (offset - precision / 2) / deviation
    return (math.erfc(-upper * math.sqrt(0.5)) - math.erfc(-lower * math.sqrt(0.5))) / 2 / precision
