"""Smola and Schölkopf (2004), "A tutorial on support vector regression"."""

from dataclasses import dataclass, field
from typing import Annotated, Any, ClassVar

import numpy as np

from saracura.classifiers.functions.svm.kernels.base import Kernel
from saracura.classifiers.functions.svm.kernels.poly_kernel import PolyKernel
from saracura.classifiers.functions.svm.kernels.rbf_kernel import RBFKernel
from saracura.classifiers.shared.encoding import Encoding, Scaling
from saracura.classifiers.shared.sklearn_support import min_and_range, pad_empty_matrix, silence_warnings, training_rows
from saracura.data import Dataset
from saracura.data.columns import mean, standard_deviation
from saracura.models.weights import WeightedModel, Weights
from saracura.runtime.arrays import Floats
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message
from saracura.runtime.stored import stored
from saracura.schemes import Classifier, Handles, Model, Option, Scheme
from saracura.text.layout import align_decimals

MAX_ROWS_IN_A_MATRIX = 8000
STEPS_PER_ROW = 10_000


@dataclass(frozen=True)
class RegSMOImproved(Scheme):
    """How closely SMOreg fits its training rows."""

    family = "optimizer"
    noun = Message("an optimizer")
    group = "optimizers"
    weka_fixed: ClassVar = {"-P": "1.0E-12"}
    weka_ignored: ClassVar = {"-V": False, "-W": True}

    tolerance: Annotated[
        float, Option("How near to the best function training must come.", flag="-T", low=1e-12, high=0.5)
    ] = 0.001
    epsilon: Annotated[float, Option("Errors in the scaled class up to this size cost nothing.", "-L", low=0)] = 0.001


@dataclass(frozen=True)
class SMOreg(Classifier):
    """A support vector machine that predicts a number: the flattest function that stays near the training rows.

    C is the price of an error, and the kernel decides what shapes the function can take. Missing values are filled in,
    labels become zeros and ones, and the class is scaled like the attributes.

    It seeks the same function as Weka, by scikit-learn's method. Both stop a little short of it, so the numbers are
    close to Weka's but not the same.
    """

    group = "functions"
    handles = Handles.ANY_INPUT | Handles.FINITE_ONLY | Handles.NUMERIC_CLASS

    c: Annotated[
        float,
        Option("Higher values fit the training rows more closely.", "-C", low=1e-12, high=1e12, label="Complexity (C)"),
    ] = 1.0
    scaling: Annotated[
        Scaling, Option("How the attributes and the class are brought to one scale.", flag="-N", words=("0", "1", "2"))
    ] = "normalize"
    optimizer: Annotated[RegSMOImproved, Option("How closely to fit.", "-I")] = field(default_factory=RegSMOImproved)
    kernel: Annotated[Kernel, Option("What shapes the function can take.", "-K")] = field(default_factory=PolyKernel)

    def _fit(self, data: Dataset) -> Model:
        from sklearn.svm import SVR

        encoding, x, y, weights = training_rows(data, self.scaling)
        x, (origin, unit) = pad_empty_matrix(x), self._scale_of(y, weights)
        options, inputs = self._library_kernel(x)
        machine = SVR(C=self.c, epsilon=self.optimizer.epsilon, tol=self.optimizer.tolerance, **options)
        advice = Message("Normalize the attributes, or lower C or the kernel's exponent.")
        try:
            with silence_warnings():
                machine.set_params(max_iter=min(2**31 - 1, STEPS_PER_ROW * max(len(x), 1000)))
                machine.fit(inputs, (y - origin) / unit, weights)
        except ValueError:
            raise SaracuraError(Message("SMOreg's numbers grew too large. {advice}", advice=advice)) from None
        if machine.fit_status_:
            raise SaracuraError(Message("SMOreg's weights would not settle. {advice}", advice=advice))
        vectors, coefficients = x[machine.support_], np.array(machine.dual_coef_[0])
        if self.kernel.is_linear:
            vectors, coefficients = (coefficients @ vectors)[None], np.ones(1)
        constant = float(machine.intercept_[0])
        return SMOregModel(data.header, encoding, self, vectors, coefficients, constant, origin, unit)

    def _scale_of(self, y: Floats, weights: Floats) -> tuple[float, float]:
        if self.scaling != "standardize":
            return min_and_range(y) if self.scaling == "normalize" else (0.0, 1.0)
        spread = standard_deviation(y, weights, centre := mean(y, weights))
        return float(centre), float(spread) if spread > 0 else 1.0

    def _library_kernel(self, x: Floats) -> tuple[dict[str, Any], Floats]:
        """The library's name for the kernel, with the rows. For a kernel that it lacks, it is given every value."""
        kernel = self.kernel
        if kernel.is_linear:
            return {"kernel": "linear"}, x
        if isinstance(kernel, RBFKernel):
            return {"kernel": "rbf", "gamma": kernel.gamma}, x
        if type(kernel) is PolyKernel and kernel.exponent.is_integer():
            return {"kernel": "poly", "degree": int(kernel.exponent), "gamma": 1, "coef0": int(kernel.lower_order)}, x
        if len(x) > MAX_ROWS_IN_A_MATRIX:
            raise SaracuraError(
                Message(
                    "With {kernel}, SMOreg takes up to {limit:,} rows, and there are {rows:,}. RBFKernel has no such "
                    "limit.",
                    kernel=kernel,
                    limit=MAX_ROWS_IN_A_MATRIX,
                    rows=len(x),
                )
            )
        return {"kernel": "precomputed"}, kernel.matrix(x, x)


@stored("model.smo_reg")
@dataclass(frozen=True, eq=False)
class SMOregModel(WeightedModel):
    encoding: Encoding
    scheme: SMOreg
    vectors: Floats
    """The support vectors, (n_vectors, n_features), or for a linear kernel the one row of weights."""
    coefficients: Floats
    constant: float
    origin: float
    unit: float

    def scores(self, data: Dataset) -> Floats:
        sums = self.scheme.kernel.weighted_sums(
            pad_empty_matrix(self.encoding.transform(data)), self.vectors, self.coefficients
        )
        return (self.origin + self.unit * (sums + self.constant))[:, None]

    def weights(self) -> Weights | None:
        names = self.encoding.names
        linear = Weights(Message("Weight of the scaled attribute"), names, self.vectors[:, : len(names)])
        return linear if self.scheme.kernel.is_linear else None

    def describe(self) -> str:
        if not (linear := self.weights()):
            kernel = self.scheme.kernel.describe()
            return f"SMOreg\n\nKernel used:\n  {kernel}\n\nNumber of support vectors: {len(self.vectors)}\n"
        scaled = "" if self.scheme.scaling == "none" else f"({self.scheme.scaling}d) "
        terms = [(weight, f" * {scaled}{name}") for weight, name in zip(linear.values[0], linear.names, strict=True)]
        lines = (
            f" {'-' if w < 0 else '+'} {align_decimals(abs(w), 12, 4)}{x}" for w, x in [*terms, (self.constant, "")]
        )
        return "SMOreg\n\nweights (not support vectors):\n" + "\n".join(lines) + "\n"
