"""The lines in a picture: the boundary, the margins and the convex hulls."""

import numpy as np

from saracura.boundary.grid import borders
from saracura.runtime.arrays import Array, Floats, Ints

DASH = 2
HALF_WIDTH = 0.8
_BELL = np.array([2, 4, 6, 7, 6, 4, 2], np.float32) / 31


def boundary_ink(labels: Array, scale: int) -> tuple[Ints, Array]:
    """The pixels of the boundary line, and how much of each it covers.

    The more of a pixel's surroundings have another label, the nearer it is to the true boundary. That smooths the
    staircase of pixels.
    """
    near = borders(labels)
    for _ in range(scale - 1):
        near |= borders(near)
    pixels = np.flatnonzero(near)
    reach = len(_BELL) // 2 * scale
    padded, taps = np.pad(labels, reach, "edge"), np.arange(len(_BELL)) * scale
    offsets = (taps[:, None] * padded.shape[1] + taps).ravel()
    around = padded.take(offsets[:, None] + (pixels + pixels // labels.shape[1] * 2 * reach))
    foreign = np.einsum("i,ij->j", np.outer(_BELL, _BELL).ravel(), around != labels.take(pixels))
    distances = (0.5 - foreign) / _BELL.max()
    return pixels, np.clip((HALF_WIDTH - distances) * scale + 0.5, 0, 1)


def dashed_contour(values: Array, level: float) -> tuple[Floats, Floats]:
    """Dashes along the curve where a grid passes a level, by marching squares: rows and columns, two for each dash."""
    above = values > level
    count = above[:-1, :-1].view(np.int8) + above[:-1, 1:] + above[1:, :-1] + above[1:, 1:]
    cells = np.array(np.divmod(np.flatnonzero(count & 3), max(count.shape[1], 1)))
    starts = cells[:, :, None] + np.array([[0, 0, 1, 1], [0, 1, 1, 0]])[:, None]
    ends = np.roll(starts, 1, axis=2)
    here, there = values[tuple(starts)] - level, values[tuple(ends)] - level
    crossed = (here > 0) != (there > 0)
    share = here[crossed] / (here - there)[crossed]
    dashes = (starts[:, crossed] + share * (ends - starts)[:, crossed]).reshape(2, -1, 2)
    # Gaps are counted along the axis that the curve follows more closely.
    lengths, middles = np.abs(dashes[..., 1] - dashes[..., 0]), dashes.mean(axis=2)
    drawn = np.where(lengths[0] > lengths[1], middles[0], middles[1]) // DASH % 2 == 0
    return dashes[0, drawn].ravel(), dashes[1, drawn].ravel()


def convex_hull(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """The corners in order, with the first again at the end, by Eddy's quickhull (1977)."""

    def corners(start: int, end: int, rows: Ints) -> list[int]:
        heights = (x[end] - x[start]) * (y[rows] - y[start]) - (y[end] - y[start]) * (x[rows] - x[start])
        if not (heights > 0).any():
            return [start]
        peak, outside = int(rows[heights.argmax()]), rows[heights > 0]
        outside = outside[outside != peak]
        return corners(start, peak, outside) + corners(peak, end, outside)

    rows = np.flatnonzero(np.isfinite(x) & np.isfinite(y))
    if not len(rows):
        return x[rows], y[rows]
    indices = x[rows] + 1j * y[rows]
    first, last = int(rows[indices.argmin()]), int(rows[indices.argmax()])
    path = [*corners(first, last, rows), *corners(last, first, rows), first]
    return x[path], y[path]
