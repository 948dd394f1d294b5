"""The machines that SMO trained: their votes, their probabilities and their text."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from saracura.classifiers.functions.svm.calibration import couple, sigmoid
from saracura.classifiers.functions.svm.kernels.base import Kernel
from saracura.classifiers.shared.encoding import Encoding, Scaling
from saracura.data import Dataset
from saracura.models.margins import LinearWeights, MarginModel
from saracura.runtime.arrays import Floats, Ints
from saracura.runtime.numbers import format_rounded
from saracura.runtime.stored import require, stored
from saracura.text.layout import align_decimals

BLOCK_CELLS = 1 << 22
MAX_PRINTED_VALUES = 200_000
# An output that would be 0 but for rounding goes to the earlier class, as an exact 0 does.
ROUNDING = 1e-10


@stored("binary_svm")
@dataclass(frozen=True, eq=False)
class BinarySVM:
    """A machine for two classes.

    Its output is the coefficients times the kernel at its support vectors, plus the bias.
    """

    support: Ints
    coefficients: Floats
    bias: float
    weight: float
    """The weight of the machine's training rows. With none, it has no vote."""
    slope: float
    intercept: float
    """With the slope, this turns the output into the log odds of the earlier class."""


@stored("model.smo")
@dataclass(frozen=True, eq=False)
class SMOModel(MarginModel):
    encoding: Encoding
    scaling: Scaling
    kernel: Kernel
    vectors: Floats
    """The support vectors of all the machines or, for a linear kernel, a row of weights for each machine."""
    row_numbers: Ints
    """The row numbers of the support vectors. A machine's `support` holds indices into these."""
    machines: tuple[BinarySVM, ...]
    calibrated: bool

    @classmethod
    def of(
        cls,
        data: Dataset,
        encoding: Encoding,
        x: Floats,
        scaling: Scaling,
        kernel: Kernel,
        machines: list[BinarySVM],
        calibrated: bool,
    ) -> "SMOModel":
        """The model of machines whose `support` holds positions in the training matrix `x`."""
        used = np.zeros(len(x), bool)
        for machine in machines:
            used[machine.support] = True
        if kernel.is_linear:
            weights = [machine.coefficients @ x[machine.support] for machine in machines]
            vectors = np.array(weights).reshape(len(machines), x.shape[1])
        else:
            vectors = x[used]
        indices = used.cumsum() - 1
        kept = tuple(replace(machine, support=indices[machine.support]) for machine in machines)
        return cls(data.header, encoding, scaling, kernel, vectors, data.row_numbers[used], kept, calibrated)

    def validate(self) -> None:
        require(len(self.machines) == math.comb(len(self.class_attribute.labels), 2))

    def scores(self, data: Dataset) -> Floats:
        x, size = self.encoding.transform(data), max(1, BLOCK_CELLS // max(1, len(self.machines)))
        scores = np.empty((len(x), len(self.class_attribute.labels)))
        for top in range(0, len(x), size):
            scores[top : top + size] = self.scores_from(self._outputs(x[top : top + size]).T)
        return scores

    def scores_from(self, decision_values: Floats) -> Floats:
        classes = len(self.class_attribute.labels)
        if not any(machine.weight for machine in self.machines):
            return np.full((len(decision_values), classes), 1 / classes)
        return self._probabilities(decision_values.T) if self.calibrated else self._votes(decision_values.T)

    def decision_values(self, data: Dataset) -> Floats:
        return self._outputs(self.encoding.transform(data)).T

    def support_rows(self, pair: int | None = None) -> Ints:
        return np.sort(self.row_numbers if pair is None else self.row_numbers[self.machines[pair].support])

    def linear_weights(self) -> LinearWeights | None:
        return LinearWeights(self.encoding.names, self.vectors, self._each("bias")) if self.kernel.is_linear else None

    def _each(self, field: str) -> Floats:
        return np.array([getattr(machine, field) for machine in self.machines], np.float64)

    def _outputs(self, x: Floats) -> Floats:
        """The decision values, as (n_machines, n_rows)."""
        if self.kernel.is_linear:
            outputs = self.vectors @ x.T
        elif len(self.machines) * len(self.vectors) <= BLOCK_CELLS:
            outputs = self.kernel.weighted_sums(x, self.vectors, self._coefficients).T.copy()
        else:
            sums = self.kernel.weighted_sums
            outputs = np.array([sums(x, self.vectors[each.support], each.coefficients) for each in self.machines])
        outputs += self._each("bias")[:, None]
        return outputs

    @cached_property
    def _coefficients(self) -> Floats:
        coefficients = np.zeros((len(self.vectors), len(self.machines)))
        for column, machine in zip(coefficients.T, self.machines, strict=True):
            column[machine.support] = machine.coefficients
        return coefficients

    def _votes(self, outputs: Floats) -> Floats:
        votes = np.zeros((len(self.class_attribute.labels), outputs.shape[1]), np.int32)
        voting = self._each("weight") > 0
        for (earlier, later), wins, has_vote in zip(self.pairs, outputs > ROUNDING, voting, strict=True):
            if has_vote:
                votes[later] += wins
                votes[earlier] += ~wins
        shares: Floats = (votes / voting.sum()).T
        return shares

    def _probabilities(self, outputs: Floats) -> Floats:
        logits = outputs.T * self._each("slope") + self._each("intercept")
        if len(self.machines) == 1:
            return sigmoid(logits * [1, -1])
        return couple(sigmoid(logits), np.array(self.pairs), self._each("weight"), len(self.class_attribute.labels))

    def describe(self) -> str:
        lines = ["SMO", "", "Kernel used:", f"  {self.kernel.describe()}", ""]
        labels = self.class_attribute.labels
        listed = sum(len(each.support) for each in self.machines) * self.vectors.shape[1] <= MAX_PRINTED_VALUES
        for pair, ((earlier, later), machine) in enumerate(zip(self.pairs, self.machines, strict=True)):
            lines += [f"Classifier for classes: {labels[earlier]}, {labels[later]}", ""]
            if not machine.weight:
                lines += ["BinarySMO: No model built yet.", "", ""]
                continue
            lines += ["BinarySMO", ""]
            if self.kernel.is_linear:
                lines += self._weight_lines(pair)
            else:
                lines += self._vector_lines(machine) if listed else ["   [too many support vectors to list]"]
            lines += [f" {'-' if machine.bias < 0 else '+'} {align_decimals(abs(machine.bias), 12, 4)}", ""]
            if not self.kernel.is_linear:
                lines += [f"Number of support vectors: {len(machine.support)}", ""]
            if self.calibrated:
                lines += ["Calibration model fit to the output:", f"Log odds of {labels[earlier]} ="]
                lines += [
                    f"   {align_decimals(machine.slope, 12, 4)} * output",
                    f" + {align_decimals(machine.intercept, 12, 4)}",
                    "",
                ]
        return "\n".join(lines)

    def _weight_lines(self, pair: int) -> Iterator[str]:
        yield from ("Machine linear: showing attribute weights, not support vectors.", "")
        scaled = {"normalize": "(normalized) ", "standardize": "(standardized) ", "none": ""}[self.scaling]
        weights = self.vectors[pair]
        for index, j in enumerate(np.flatnonzero(weights)):
            yield f" {'+' if index else ' '} {align_decimals(weights[j], 12, 4)} * {scaled}{self.encoding.names[j]}"

    def _vector_lines(self, machine: BinarySVM) -> Iterator[str]:
        for index, (i, coefficient) in enumerate(zip(machine.support, machine.coefficients, strict=True)):
            values = "".join(f"{format_rounded(value, 6)} " for value in self.vectors[i].tolist())
            sign = " - " if coefficient < 0 else " + " if index else ""
            yield f"{sign}{align_decimals(abs(coefficient), 12, 4)} * <{values}> * X]"
