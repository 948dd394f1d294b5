"""Hotelling, "Analysis of a complex of statistical variables into principal components" (1933)."""

from dataclasses import dataclass

import numpy as np

from saracura.runtime.arrays import Floats
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message
from saracura.runtime.stored import stored

# The work needs a square matrix whose side is the number of rows or of columns, whichever is less.
MAX_SIDE = 6000
# A variance this far below the largest is only rounding.
NEGLIGIBLE = 1e-12


@stored("principal_components")
@dataclass(frozen=True, eq=False)
class Components:
    """The directions in which the points vary, widest first. There is none for a direction with no variance."""

    centre: Floats
    axes: Floats
    """Unit vectors, as (n_components, n_features)."""
    variances: Floats

    @property
    def explained_variance_ratio(self) -> Floats:
        """How much of the whole variance each component explains."""
        return self.variances / (self.variances.sum() or 1)

    def project(self, points: Floats, count: int | None = None) -> Floats:
        """The points' coordinates on the first `count` components."""
        return (points - self.centre) @ self.axes[:count].T


def fit_components(points: Floats, weights: Floats | None = None) -> Components:
    """Find the principal components of finite points, (n_rows, n_features)."""
    rows, columns = points.shape
    check_size(rows, columns)
    weights = np.ones(rows) if weights is None else weights
    total = float(weights.sum())
    if not (total > 0 and columns):
        return Components(np.zeros(columns), np.empty((0, columns)), np.empty(0))
    # Measured from one of the points, a constant column is exactly zero.
    spread = points - (origin := points[weights.argmax()])
    spread -= (offset := weights @ spread / total)
    spread *= np.sqrt(weights / (total - 1 if total > 1 else total))[:, None]
    if rows < columns:
        # The matrix of rows against rows has the same eigenvalues, and is the smaller.
        variances, vectors = _eigen(spread @ spread.T)
        axes = vectors @ spread / np.sqrt(variances)[:, None]
    else:
        variances, axes = _eigen(spread.T @ spread)
    # An axis may point either way. Its largest part is made positive, so that every machine agrees.
    largest = axes[np.arange(len(axes)), np.abs(axes).round(9).argmax(axis=1)]
    return Components(origin + offset, axes * np.sign(largest)[:, None], variances)


def check_size(rows: int, columns: int) -> None:
    if min(rows, columns) > MAX_SIDE:
        raise SaracuraError(
            Message(
                "Principal components can be found for at most {limit:,} rows or {limit:,} attributes, and there "
                "are {rows:,} and {columns:,}. Take a sample of the rows, or select attributes first.",
                limit=MAX_SIDE,
                rows=rows,
                columns=columns,
            )
        )


def _eigen(matrix: Floats) -> tuple[Floats, Floats]:
    if not np.isfinite(matrix).all():
        raise SaracuraError(Message("The values are too large for principal components. Rescale the attributes first."))
    values, vectors = np.linalg.eigh(matrix)
    kept = np.flatnonzero(values > NEGLIGIBLE * values[-1])[::-1]
    return values[kept], vectors.T[kept]
