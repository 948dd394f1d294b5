"""Telling objects from their background, with no setting: Otsu's threshold (1979), under light that may be uneven."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from saracura.runtime.arrays import Array, Bools

AROUND = np.ones((3, 3), bool)
"""A pixel's eight neighbours."""
TWO_SIDES = 0.68
"""The minimum `_separation` of an image that has two sides. Normal noise alone has 0.64."""
CRACK = 7
"""A gap narrower than this many pixels may be a crack in an object."""


@dataclass(frozen=True, eq=False)
class Foreground:
    mask: Bools
    height: Array
    """How far each pixel stands out from the ground, towards the objects' side."""
    is_dark: bool


def find_foreground(grey: Array, objects: str, smallest: int) -> Foreground:
    levels = _denoise(grey)
    flat = levels - _surface(levels, np.ones(grey.shape, bool))
    # Where the light matters more than the objects, only the flattened image has two clear sides.
    start = max(levels, flat, key=_separation)
    if np.ptp(flat) < 1e-3 or _separation(start) < TWO_SIDES:
        is_dark = objects == "dark" if objects != "automatic" else bool((flat**3).sum() <= 0)
        height = -flat if is_dark else flat
        threshold = _above_noise(height)
    else:
        light = start > otsu(start)
        is_dark = objects == "dark" if objects != "automatic" else _background_score(light) >= _background_score(~light)
        height, threshold = _level(-levels, ~light) if is_dark else _level(levels, light)
    mask = height > threshold
    if mask.all() or not mask.any():
        return Foreground(np.zeros_like(mask), height, is_dark)
    mask = _without_specks(_fill_holes(mask, height, threshold), height, threshold, smallest)
    return Foreground(mask | _faint(mask, height, threshold, smallest), height, is_dark)


def _level(levels: Array, mask: Bools) -> tuple[Array, float]:
    """The height above the ground, and its threshold. Each of the two is found from the other, in turn."""
    for _ in range(3):
        height = levels - _surface(levels, ~mask)
        threshold = otsu(height)
        mask = height > threshold
    return height, threshold


def _above_noise(height: Array) -> float:
    """A threshold for an image so empty that Otsu's would only halve its noise."""
    floor = max(5 * _noise(height), 1e-3)
    beyond = height[height > floor]
    return max(floor, float(np.percentile(beyond, 95)) / 2) if len(beyond) else floor


def _noise(ground: Array) -> float:
    """A standard deviation that a few objects do not disturb."""
    return 1.48 * float(np.median(np.abs(ground.ravel()[:: 1 + ground.size // 100_000])))


def otsu(levels: Array) -> float:
    """Halfway between the means of Otsu's two sides, which stays mid-way when no pixel has a level in between."""
    from skimage.filters import threshold_otsu

    counts, edges = np.histogram(levels.astype(float), 256)
    centres = (edges[:-1] + edges[1:]) / 2
    if np.count_nonzero(counts) < 2:
        return float(levels.max())
    low = centres <= threshold_otsu(hist=(counts, centres))
    return float(sum(np.average(centres[side], weights=counts[side]) for side in (low, ~low)) / 2)


def _separation(levels: Array) -> float:
    """The share of the variance that lies between the two sides."""
    sample = levels.ravel()[:: 1 + levels.size // 250_000]
    high = sample > otsu(sample)
    if not high.any() or high.all():
        return 0
    return float(high.mean() * (1 - high.mean()) * (sample[high].mean() - sample[~high].mean()) ** 2 / sample.var())


def _denoise(grey: Array) -> Array:
    """An image blurred as much as its noise needs, so a clean drawing keeps its corners."""
    steps = np.abs(np.diff(grey[:: 1 + len(grey) // 200]))
    noise = np.median(steps) if steps.size else 0
    blurred: Array = ndimage.gaussian_filter(grey, min(0.7 + 2 * noise / grey.std(), 1.5)) if noise else grey
    return blurred


def _surface(levels: Array, where: Bools) -> Array:
    """The quadratic surface that best fits the marked pixels."""
    down, across = (np.linspace(-1, 1, size, dtype=np.float32) for size in levels.shape)
    step = 1 + int(levels.size**0.5) // 150
    rows, columns = (each * step for each in np.nonzero(where[::step, ::step]))
    y, x = down[rows], across[columns]
    terms = np.stack([np.ones_like(x), x, x * x, y, y * y, x * y], axis=1).astype(float)
    a, b, c, d, e, f = np.linalg.lstsq(terms, levels[rows, columns], rcond=1e-3)[0].astype(np.float32)
    surface: Array = (a + b * across + c * across**2) + (d * down + e * down**2)[:, None] + np.outer(f * down, across)
    return surface


def _background_score(side: Bools) -> float:
    """How like a background a mask is: one reaches across the frame, is mostly one piece, and holds much of the
    edge.
    """
    pieces, count = ndimage.label(side, AROUND)
    if not count:
        return 0
    areas = np.bincount(pieces.ravel())[1:]
    reach = max(pieces[box].size for box in ndimage.find_objects(pieces)) / side.size
    return float(4 * reach + areas.max() / areas.sum() + edge_of(side).mean())


def edge_of(image: Array) -> Array:
    return np.concatenate([image[0], image[-1], image[:, 0], image[:, -1]])


def _fill_holes(mask: Bools, height: Array, threshold: float) -> Bools:
    """The mask with those cracks and holes filled that are only an object's own shading, well above the background."""
    near = ndimage.maximum_filter(ndimage.label(mask, AROUND)[0], CRACK)
    # A crack has one piece on both sides. A wall between two pieces must stay.
    is_inside = (near > 0) & (ndimage.minimum_filter(near, CRACK) == ndimage.maximum_filter(near, CRACK))
    mask = mask | (is_inside & (height > threshold / 2))
    holes, count = ndimage.label(~mask)
    is_ground = np.bincount(holes[height < threshold / 3], minlength=count + 1) > 2
    is_ground[edge_of(holes)] = True
    filled: Bools = mask | ~is_ground[holes]
    return filled


def _without_specks(mask: Bools, height: Array, threshold: float, smallest: int) -> Bools:
    """The mask without specks: objects that are too small, or small beside the others and barely past the threshold."""
    pieces, count = ndimage.label(mask, AROUND)
    areas = np.bincount(pieces.ravel(), minlength=count + 1)
    is_strong = np.bincount(pieces[height > 1.5 * threshold], minlength=count + 1) > 0
    is_kept = (areas >= smallest) & (is_strong | (areas > np.average(areas[1:], weights=areas[1:]) / 10))
    kept: Bools = mask & is_kept[pieces]
    return kept


def _faint(mask: Bools, height: Array, threshold: float, smallest: int) -> Bools:
    """Objects that one threshold misses because others stand out more, but that are far above the ground's noise."""
    if mask.all() or not mask.any():
        return np.zeros_like(mask)
    pieces, count = ndimage.label(height > max(threshold / 3, 6 * _noise(height[~mask])), AROUND)
    typical = mask.sum() / ndimage.label(mask, AROUND)[1]
    is_faint = np.bincount(pieces.ravel(), minlength=count + 1) >= max(smallest, typical / 10)
    is_faint[[0, *np.unique(pieces[mask]), *edge_of(pieces)]] = False
    faint: Bools = is_faint[pieces]
    return faint
