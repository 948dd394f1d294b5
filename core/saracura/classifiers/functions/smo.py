"""Support vector machines (Cortes and Vapnik, 1995), one for each pair of classes.

A small pair is trained by `svm.weka_smo`, which takes Weka's very steps, and any other by `svm.dual`.
"""

import math
from dataclasses import dataclass, field
from functools import cache
from itertools import combinations
from typing import Annotated, ClassVar

import numpy as np

from saracura.classifiers.functions.svm.calibration import fit_sigmoid
from saracura.classifiers.functions.svm.dual import solve
from saracura.classifiers.functions.svm.kernels.base import Kernel
from saracura.classifiers.functions.svm.kernels.poly_kernel import PolyKernel
from saracura.classifiers.functions.svm.model import BinarySVM, SMOModel
from saracura.classifiers.functions.svm.weka_smo import solve_like_weka
from saracura.classifiers.shared.encoding import Scaling, encode
from saracura.compute.blas import one_blas_thread
from saracura.compute.java_random import JavaRandom
from saracura.compute.jobs import parallel_map
from saracura.data import Dataset
from saracura.evaluation.inner import inner_splits
from saracura.evaluation.splits import Split
from saracura.runtime.arrays import Floats, Ints
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message
from saracura.schemes import Classifier, Handles, Model, Option

MANY_ROWS = 2000
MAX_CLASSES = 300


@dataclass(frozen=True)
class SMO(Classifier):
    """A support vector machine: the boundary that leaves the widest margin between two classes.

    The rows on or inside the margin are its support vectors, and the others have no say. C is the price of a row on
    the wrong side of its margin, and the kernel decides what shapes the boundary can take. With more than two classes,
    a machine for each pair casts a vote, and it takes up to 300 classes. First, missing values are filled in and labels
    become zeros and ones.

    On up to 500 rows a pair, training takes Weka's own steps. Beyond that, or where those are slow, it goes to the best
    boundary by a quicker path, so weights can differ slightly from Weka's and a borderline row can change sides.
    However many rows there are, training one machine takes at most about 300 MB beyond a few copies of the table.
    """

    group = "functions"
    handles = Handles.ANY_INPUT | Handles.FINITE_ONLY | Handles.NOMINAL_CLASS
    weka_fixed: ClassVar = {"-P": "1.0E-12", "-calibrator": "Logistic -R 1.0E-8 -M -1 -num-decimal-places 4"}

    c: Annotated[
        float,
        Option(
            "The price of a row inside the margin. Higher values fit the training rows more closely.",
            flag="-C",
            low=1e-12,
            high=1e12,
            label="Complexity (C)",
            slider=(0.01, 10_000),
            logarithmic=True,
        ),
    ] = 1.0
    kernel: Annotated[Kernel, Option("What shapes the boundary can take.", flag="-K")] = field(
        default_factory=PolyKernel
    )
    scaling: Annotated[
        Scaling, Option("How the attributes are brought to one scale.", flag="-N", words=("0", "1", "2"))
    ] = "normalize"
    calibrate: Annotated[
        bool, Option("Give graded probabilities in place of shares of the votes.", flag="-M", label="Probabilities")
    ] = False
    calibration_folds: Annotated[
        int, Option("Fit the probabilities to this many held-out folds; -1 uses the training rows.", flag="-V", low=-1)
    ] = -1
    seed: Annotated[int, Option("Decides the order of the rows, and the calibration folds.", flag="-W")] = 1
    tolerance: Annotated[
        float, Option("How near to the best boundary training must come.", flag="-L", low=1e-12, high=0.5)
    ] = 0.001
    optimum: Annotated[
        bool,
        Option(
            "Train to the best boundary even on small tables, where Weka's steps sometimes stop short of it.",
            flag="-optimum",
            label="Always reach the optimum",
        ),
    ] = False

    def check(self, data: Dataset) -> None:
        super().check(data)
        if (classes := len(data.class_attribute.labels)) > MAX_CLASSES:
            raise SaracuraError(
                Message(
                    "SMO trains a machine for each pair of classes, so it takes up to {limit}, and the {classes:,} "
                    "labels of '{class_attribute}' make {pairs:,} pairs. Try IBk or NaiveBayes.",
                    limit=MAX_CLASSES,
                    classes=classes,
                    class_attribute=data.class_attribute.name,
                    pairs=math.comb(classes, 2),
                )
            )

    def _fit(self, data: Dataset) -> Model:
        data = data.take(data.weights > 0) if data.weights.any() and not data.weights.all() else data
        encoding, x = encode(data, self.scaling)
        members = [np.flatnonzero(data.target == label) for label in range(len(data.class_attribute.labels))]
        random, classes = JavaRandom(self.seed), data.select([data.class_position])

        def rows_of(pair: tuple[int, int]) -> tuple[Ints, int]:
            rows = np.concatenate([members[label] for label in pair])
            # Weka shuffles each pair's rows, and the generator carries on from pair to pair.
            return random.shuffle(rows) if len(rows) > 1 else rows, pair[1]

        @cache
        def one_sided(count: int, sign: float) -> BinarySVM:
            return self._machine(np.zeros((count, 1)), np.full(count, sign), np.ones(count), np.arange(count), None)

        def train(task: tuple[Ints, int]) -> BinarySVM:
            rows, later = task
            signs = np.where(data.target[rows] == later, 1.0, -1.0)
            # Labels that no row has make many pairs with only one class, or none. All that matters there is the count.
            if not len(rows) or (abs(signs.sum()) == len(rows) and not data.is_weighted):
                return one_sided(len(rows), signs.max(initial=-1))
            return self._machine(x.T.take(rows, axis=1).T, signs, data.weights[rows], rows, classes)

        threaded = len(data) > MANY_ROWS and len(members) > 2
        machines = (parallel_map if threaded else map)(train, map(rows_of, combinations(range(len(members)), 2)))
        return SMOModel.of(data, encoding, x, self.scaling, self.kernel, list(machines), self.calibrate)

    def _machine(self, x: Floats, signs: Floats, weights: Floats, rows: Ints, classes: Dataset | None) -> BinarySVM:
        """Train on these `rows` of a table. Calibration folds are cut from `classes`, which has only its class."""
        support, coefficients, constant = self._solve(x, signs, weights)
        curve = (0.0, 0.0)
        if self.calibrate and weights.any():
            if classes is not None and (folds := min(self.calibration_folds, len(x))) > 1:
                splits = inner_splits(classes.take(rows), folds, self.seed)
                outputs = self._held_out_outputs(x, signs, weights, splits)
            else:
                outputs = self.kernel.weighted_sums(x, x[support], coefficients) + constant
            # In time order, the earliest rows are never held out.
            tested = ~np.isnan(outputs)
            curve = fit_sigmoid(outputs[tested], (1 - signs[tested]) / 2, weights[tested])
        return BinarySVM(rows[support], coefficients, constant, float(weights.sum()), *curve)

    def _solve(self, x: Floats, signs: Floats, weights: Floats) -> tuple[Ints, Floats, float]:
        problem = self.kernel, x, signs, self.c * weights, self.tolerance
        with np.errstate(all="ignore"), one_blas_thread(len(x) ** 2):
            beta, constant = (None if self.optimum else solve_like_weka(*problem)) or solve(*problem)
        support = np.flatnonzero(beta)
        return support, beta[support], constant

    def _held_out_outputs(self, x: Floats, signs: Floats, weights: Floats, splits: list[Split]) -> Floats:
        outputs = np.full(len(x), np.nan)
        for train, test in splits:
            support, coefficients, constant = self._solve(x[train], signs[train], weights[train])
            outputs[test] = self.kernel.weighted_sums(x[test], x[train[support]], coefficients) + constant
        return outputs
