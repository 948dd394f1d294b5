"""Happy and sad faces of 7 by 7 pixels (Quilici-Gonzalez and Zampirolli, 2014, chapter 6)."""

from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal

import numpy as np

from saracura.data import Attribute, Dataset
from saracura.data.pictures import pixel_names
from saracura.images.features import Settings
from saracura.runtime.arrays import Floats
from saracura.schemes.options import Option

SIDE = 7
_CENTRE = 4
_EYES_AND_MOUTH = [(2, 3), (2, 5), (5, 3), (5, 4), (5, 5)]
_DRAWINGS = {"happy": [*_EYES_AND_MOUTH, (4, 2), (4, 6)], "sad": [*_EYES_AND_MOUTH, (6, 2), (6, 6)]}
"""The lit pixels, as row and column from 1."""


@dataclass(frozen=True)
class Faces(Settings):
    """Copies of a happy and a sad face, each moved at random."""

    count: Annotated[int, Option("How many faces; every other one is sad.", low=2, high=200_000, label="Faces")] = 100
    shift_x: Annotated[int, Option("The most pixels to the left or right.", low=0, high=6, label="Shift across")] = 1
    shift_y: Annotated[int, Option("The most pixels up or down.", low=0, high=6, label="Shift up or down")] = 1
    rotation: Annotated[
        float, Option("The most degrees either way, about the centre.", low=0, high=180, label="Rotation, degrees")
    ] = 0
    reflection: Annotated[
        Literal["none", "left-right", "top-bottom", "both"],
        Option("Mirror half of the faces. Left to right, only a rotated face changes."),
    ] = "none"
    noise: Annotated[
        int, Option("How many pixels, picked at random, are turned on.", low=0, high=SIDE**2, label="Noise pixels")
    ] = 0
    seed: Annotated[int, Option("The same seed gives the same faces.", low=0)] = 1

    def generate(self) -> Dataset:
        # Each change has its own stream, so that adding noise leaves the shifts as they were.
        turns, mirrors, shifts, specks = np.random.default_rng(self.seed).spawn(4)
        classes = np.arange(self.count) % 2
        points = np.array(list(_DRAWINGS.values()), float)[classes] - _CENTRE
        points = _rotated(points, np.radians(turns.uniform(-self.rotation, self.rotation, (self.count, 1))))
        axes = np.array([self.reflection in (each, "both") for each in ("top-bottom", "left-right")])
        points *= np.where(axes & (mirrors.random((self.count, 1, 2)) < 0.5), -1, 1)
        limit = np.array([self.shift_y, self.shift_x])
        # The book's formula, under which the farthest shifts are half as likely as the others.
        points += np.round(2 * limit * shifts.random((self.count, 1, 2))) - limit
        pixel_positions = np.round(points).astype(int) + _CENTRE - 1
        is_inside = ((pixel_positions >= 0) & (pixel_positions < SIDE)).all(axis=2)
        pixels = np.zeros((SIDE**2, self.count))
        pixels[pixel_positions[is_inside] @ [SIDE, 1], np.nonzero(is_inside)[0]] = 1
        pixels[specks.random((self.count, SIDE**2)).argsort(axis=1)[:, : self.noise].T, np.arange(self.count)] = 1
        attributes = [*map(Attribute, pixel_names(SIDE, SIDE)), Attribute.nominal("class", _DRAWINGS)]
        return Dataset.build(attributes, [*pixels, classes], name="faces", comment=f"Generated: {self}")


def generate_faces(count: int = 100, shift: int = 1, **options: Any) -> Dataset:
    """A table of generated faces.

    `shift` is for both axes; the keywords are shift_x, shift_y, rotation, reflection, noise and seed.
    """
    return replace(Faces(count, shift, shift), **options).generate()


def _rotated(points: Floats, angles: Floats) -> Floats:
    rows, columns, cos, sin = points[..., 0], points[..., 1], np.cos(angles), np.sin(angles)
    return np.stack([rows * cos - columns * sin, rows * sin + columns * cos], axis=-1)
