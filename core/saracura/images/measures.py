"""The size and form of outlined objects, in pixels. docs/images.md gives the formulas."""

from collections.abc import Iterator

import numpy as np
from scipy import ndimage
from scipy.spatial import ConvexHull
from skimage.measure import find_contours

from saracura.data.pictures import Box
from saracura.images.foreground import AROUND
from saracura.runtime.arrays import Bools, Floats, Ints

OF_OBJECTS = (
    "area", "perimeter", "neighbour_distance", "major_axis", "minor_axis", "orientation", "convex_area", "eccentricity",
    "equivalent_diameter", "extent", "solidity", "form_factor", "roundness", "aspect_ratio", "convexity", "solidity_2",
)  # fmt: skip
OF_IMAGES = ("components", "area", "convex_area")


def measure_objects(labels: Ints) -> tuple[Floats, list[Box]]:
    """The measures of `OF_OBJECTS`, as (n_objects, n_measures), and each object's box."""
    numbers, boxes, masks = zip(*objects_in(labels), strict=True)
    area, major, minor, orientation = np.array([_ellipse(mask) for mask in masks]).T
    perimeter, hull_perimeter, hollows = np.array([_rim(mask) for mask in masks]).T
    centres, pairs = neighbour_graph(labels)
    lengths = np.linalg.norm(centres[pairs[:, 0]] - centres[pairs[:, 1]], axis=1)
    totals, counts = (np.bincount(pairs.ravel(), weights, len(centres)) for weights in (lengths.repeat(2), None))
    measures = {
        "area": area,
        "perimeter": perimeter,
        "neighbour_distance": (totals / np.where(counts, counts, np.nan))[list(numbers)],
        "major_axis": major,
        "minor_axis": minor,
        "orientation": orientation,
        "convex_area": area + hollows,
        "eccentricity": np.sqrt(1 - (minor / major) ** 2),
        "equivalent_diameter": np.sqrt(4 * area / np.pi),
        "extent": area / [mask.size for mask in masks],
        "solidity": area / (area + hollows),
        "form_factor": 4 * np.pi * area / perimeter**2,
        "roundness": 4 * area / (np.pi * major**2),
        "aspect_ratio": major / minor,
        "convexity": hull_perimeter / perimeter,
        "solidity_2": hollows / (hollows.mean() or 1),
    }
    return np.stack([measures[name] for name in OF_OBJECTS], axis=1).round(4), list(boxes)


def measure_image(labels: Ints) -> Floats:
    """The measures of `OF_IMAGES`. Objects that touch are one component, and one hull goes round them all."""
    mask = labels > 0
    area = int(mask.sum())
    return np.array([ndimage.label(mask, AROUND)[1], area, area + _rim(mask)[2] if area else 0], float)


def objects_in(labels: Ints) -> Iterator[tuple[int, Box, Bools]]:
    """Each object's number, its box, and its pixels inside that."""
    for number, box in enumerate(ndimage.find_objects(labels), 1):
        if box:
            yield number, (box[1].start, box[0].start, box[1].stop, box[0].stop), labels[box] == number


def neighbour_graph(labels: Ints) -> tuple[Floats, Ints]:
    """The centroid of each number, and the pairs of objects that meet when all of them grow to fill the ground."""
    points = np.nonzero(labels)
    owners = labels[points]
    areas = np.maximum(np.bincount(owners, minlength=1), 1)
    centres = np.stack([np.bincount(owners, axis, 1) / areas for axis in points], axis=1)
    if not len(owners):
        return centres, np.empty((0, 2), np.int64)
    zones = labels[tuple(ndimage.distance_transform_edt(labels == 0, return_distances=False, return_indices=True))]
    sides = ((zones[1:], zones[:-1]), (zones[:, 1:], zones[:, :-1]))
    meetings = np.concatenate([np.stack([one[one != other], other[one != other]], axis=1) for one, other in sides])
    return centres, np.unique(np.sort(meetings, axis=1), axis=0)


def outlines(mask: Bools) -> list[Floats]:
    """Closed lines of (row, column) round the pixels and their holes, with the pixels' staircase smoothed away."""
    lines = find_contours(np.pad(mask, 1), 0.5, fully_connected="high", positive_orientation="high")
    # Smoothing would shrink the smallest objects to a point.
    return [(ndimage.gaussian_filter1d(line[:-1], min(1.2, len(line) / 40), axis=0, mode="wrap") - 1) for line in lines]


def _ellipse(mask: Bools) -> tuple[float, float, float, float]:
    """The area, and the axes and angle of the ellipse with the same second moments. A pixel is a unit square."""
    rows, columns = np.nonzero(mask)
    x, y = columns - columns.mean(), rows.mean() - rows
    xx, yy, xy = (x * x).mean() + 1 / 12, (y * y).mean() + 1 / 12, (x * y).mean()
    spread = np.hypot(xx - yy, 2 * xy)
    angle = np.degrees(np.arctan2(2 * round(xy, 9) + 0.0, round(xx - yy, 9) + 0.0)) / 2
    return len(rows), np.sqrt(8 * (xx + yy + spread)), np.sqrt(8 * (xx + yy - spread)), angle


def _rim(mask: Bools) -> tuple[float, float, float]:
    """The length of the outer outline and of its hull, and the area that the hull adds."""
    lines = outlines(mask)
    perimeter = enclosed = 0.0
    for line in lines:
        after = np.roll(line, -1, axis=0)
        signed = (line[:, 0] * after[:, 1] - line[:, 1] * after[:, 0]).sum() / 2
        enclosed += signed
        # The line round a hole runs the other way.
        perimeter += np.linalg.norm(after - line, axis=1).sum() if signed > 0 else 0
    hull = ConvexHull(np.concatenate(lines))
    return perimeter, hull.area, max(round(hull.volume - enclosed, 1), 0)
