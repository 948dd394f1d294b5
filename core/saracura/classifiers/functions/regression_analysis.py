"""What Weka's LinearRegression prints with -additional-stats."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from saracura.runtime.arrays import Floats
from saracura.runtime.numbers import format_rounded
from saracura.runtime.stored import stored
from saracura.text.layout import align_decimals


@stored("regression_analysis")
class RegressionAnalysis(NamedTuple):
    errors: Floats
    """The standard error of each coefficient and, last, of the constant."""
    rows: int
    r_squared: float


@np.errstate(all="ignore")
def analyse_regression(
    products: Floats, means: Floats, squared_error: float, total_squares: float, rows: int
) -> RegressionAnalysis:
    """`products` are the sums of products of the centred inputs, and `total_squares` is that of the class."""
    units = np.sqrt(products.diagonal())
    inverse = np.linalg.pinv(products / np.outer(units, units), hermitian=True) / np.outer(units, units)
    variances = np.append(inverse.diagonal(), 1 / rows + means @ inverse @ means)
    errors = np.sqrt(variances * np.divide(squared_error, rows - len(variances)))
    return RegressionAnalysis(errors, rows, float(1 - np.divide(squared_error, total_squares)))


@np.errstate(all="ignore")
def format_analysis(analysis: RegressionAnalysis, names: Sequence[str], coefficients: Floats, errors: Floats) -> str:
    """The constant is the last of the coefficients and errors, and has no name."""
    freedom, r_squared = analysis.rows - len(errors), np.float64(analysis.r_squared)
    adjusted = f = math.nan
    if len(names) and freedom > 0:
        adjusted = 1 - (1 - r_squared) * (analysis.rows - 1) / freedom
        f = r_squared / len(names) / ((1 - r_squared) / freedom)
    width = max(map(len, ["Variable", *names]))
    lines = [
        name.ljust(width) + "".join(f"   {align_decimals(value, 12, 4)}" for value in values)
        for name, *values in zip([*names, "const"], coefficients, errors, coefficients / errors, strict=True)
    ]

    def format_figure(value: float, decimals: int) -> str:
        return "NaN" if math.isnan(value) else format_rounded(value, decimals)

    return "\n".join(
        [
            "Regression Analysis:\n",
            f"{'Variable':<{width}}     Coefficient     SE of Coef        t-Stat",
            *lines,
            f"\nDegrees of freedom = {freedom}",
            f"R^2 value = {format_figure(r_squared, 4)}",
            f"Adjusted R^2 = {format_figure(adjusted, 5)}",
            f"F-statistic = {format_figure(f, 4)}",
        ]
    )
