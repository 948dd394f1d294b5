"""Points to start from: shapes that each tell some classifiers apart."""

from collections.abc import Callable
from string import ascii_uppercase

import numpy as np

from saracura.data import Attribute, Dataset
from saracura.runtime.arrays import Array, Ints
from saracura.runtime.messages import Message

Shape = Callable[[Ints, Array, Array], Array]
"""A function that gives points as complex numbers within about 1 of 0, from each one's class, a share and some
noise.
"""


def _blobs(kind: Ints, _: Array, noise: Array) -> Array:
    centres: Array = np.array([-0.5 - 0.3j, 0.5 - 0.3j, 0.5j])[kind]
    return centres + 0.21 * noise


def _moons(kind: Ints, share: Array, noise: Array) -> Array:
    return (0.5 - kind) * (1.3 * np.exp(1j * np.pi * share) - 0.65 - 0.3j) + 0.08 * noise


def _circles(kind: Ints, share: Array, noise: Array) -> Array:
    rings: Array = (0.85 - 0.5 * kind) * np.exp(2j * np.pi * share)
    return rings + 0.07 * noise


def _xor(kind: Ints, share: Array, noise: Array) -> Array:
    return np.where(share < 0.5, 1, -1) * (0.5 + 0.5j) * 1j**kind + 0.19 * noise


def _spirals(kind: Ints, share: Array, noise: Array) -> Array:
    reach = np.sqrt(0.02 + 0.98 * share)
    return (1 - 2 * kind) * reach * np.exp(3.2j * np.pi * reach) + 0.03 * noise


DEFAULT_PRESET = Message("Blobs")
PRESETS: dict[str, tuple[Shape, int]] = {
    DEFAULT_PRESET: (_blobs, 3),
    Message("Moons"): (_moons, 2),
    Message("Circles"): (_circles, 2),
    Message("XOR"): (_xor, 2),
    Message("Spirals"): (_spirals, 2),
}


def preset(name: str, count: int = 150, seed: int = 1) -> Dataset:
    """One of the PRESETS, on a canvas from about 0 to 10."""
    shape, classes = PRESETS[name]
    kind, rank = np.divmod(np.arange(count) * classes, max(count, 1))
    noise = np.random.default_rng(seed).normal(size=(count, 2)) @ np.array([1, 1j])
    points = np.round(4.5 * shape(kind, rank / max(count, 1), noise) + 5 + 5j, 2)
    attributes = Attribute("x"), Attribute("y"), Attribute.nominal("class", ascii_uppercase[:classes])
    return Dataset.build(attributes, (points.real, points.imag, kind), name=name.lower())


def blank_canvas() -> Dataset:
    """A canvas with two classes and no points."""
    return Dataset.build(preset("Moons", 0).attributes, ([], [], []), name="points")
