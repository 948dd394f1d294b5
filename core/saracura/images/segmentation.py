"""Outlining objects that may touch, by a watershed from markers (Meyer and Beucher, 1990)."""

from functools import cached_property

import numpy as np
from scipy import ndimage
from skimage.morphology import local_maxima, reconstruction
from skimage.segmentation import flood, watershed

from saracura.images.features import Markers
from saracura.images.foreground import AROUND, edge_of, find_foreground
from saracura.images.measures import objects_in
from saracura.runtime.arrays import Array, Ints

NECK = 0.9
"""Two bulges are two objects if the neck between them is narrower than this share of the lesser, less a pixel."""


class Segmenter:
    """Does the slow work on one image once, so that the outlines can follow a person's changes to the markers."""

    def __init__(self, grey: Array, objects: str = "automatic", smallest: int = 9, whole_only: bool = False) -> None:
        self.foreground = find_foreground(grey, objects, smallest)
        self._smallest, self._whole_only = smallest, whole_only
        self._depth = ndimage.distance_transform_edt(self.foreground.mask).astype(np.float32)
        self._basins = watershed(-self._depth, _peaks(self._depth), connectivity=2, mask=self.foreground.mask)

    @cached_property
    def markers(self) -> Markers:
        """The automatic markers, each at the pixel nearest to its object's centre."""
        found = []
        for _, (left, top, *_), mask in objects_in(self._basins):
            pixels = np.argwhere(mask)
            row, column = pixels[((pixels - pixels.mean(axis=0)) ** 2).sum(axis=1).argmin()].tolist()
            found.append((top + row, left + column))
        return tuple(found)

    def labels(self, markers: Markers | None = None) -> Ints:
        """Each pixel's object, numbered from 1 in the order of the markers; 0 is the ground."""
        labels: Ints = self._basins if markers is None else self._from(markers)
        return np.where(np.isin(labels, edge_of(labels)), 0, labels) if self._whole_only else labels

    def _from(self, markers: Markers) -> Ints:
        height, width = self._basins.shape
        members: dict[int, list[int]] = {}
        for number, (row, column) in enumerate(markers, 1):
            if 0 <= row < height and 0 <= column < width:
                members.setdefault(int(self._basins[row, column]), []).append(number)
        outside, points = members.pop(0, []), np.array([(0, 0), *markers])
        labels = np.zeros_like(self._basins)
        boxes = ndimage.find_objects(self._basins)
        for basin, numbers in members.items():
            # A marker off the peak would be flooded at once, so those of one basin share it by nearness.
            box = boxes[basin - 1]
            pixels = np.argwhere(self._basins[box] == basin) + np.array([box[0].start, box[1].start])
            nearest = np.argmin([((pixels - points[number]) ** 2).sum(axis=1) for number in numbers], axis=0)
            labels[tuple(pixels.T)] = np.array(numbers)[nearest]
        if len(members) < len(self.markers):
            # A basin that has lost its marker goes to the objects that it touches, if any.
            bare = self.foreground.mask & (labels == 0)
            near = self.foreground.mask & ndimage.binary_dilation(bare, AROUND)
            labels[bare] = watershed(-self._depth, labels * near, connectivity=2, mask=near)[bare]
        for number in outside:
            self._grow(labels, markers[number - 1], number)
        return labels  # type: ignore[no-any-return]

    def _grow(self, labels: Ints, point: tuple[int, int], number: int) -> None:
        """Outline an object that is too faint for the threshold: whatever stands out at least half as much as
        its marker.
        """
        height = self.foreground.height
        free = (height > height[point] / 2) & (labels == 0) & ~self.foreground.mask
        if free[point] and height[point] > height.max() / 20:
            region = flood(free, point)
            if self._smallest <= region.sum() < region.size / 4:
                labels[region] = number


def _peaks(depth: Array) -> Ints:
    """Numbers the deepest pixels of each bulge. Reconstruction (Vincent, 1993) levels the slight ones."""
    peaks = np.zeros(depth.shape, np.int32)
    if not depth.any():
        return peaks
    levelled = reconstruction(np.maximum(NECK * depth - 1, depth / 10), depth)
    tops, _ = ndimage.label(local_maxima(levelled) & (depth > 0), AROUND)
    for number, box in enumerate(ndimage.find_objects(tops), 1):
        inside = np.where(tops[box] == number, depth[box], 0)
        peaks[box][inside == inside.max()] = number
    return peaks
