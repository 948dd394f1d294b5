"""The faces of chapter 6."""

import numpy as np
import pytest

import saracura
from saracura.images.faces import generate_faces


def pictures(**options):
    return generate_faces(**options).to_numpy()[0].reshape(-1, 7, 7)


def lit(picture):
    return {(row + 1, column + 1) for row, column in np.argwhere(picture).tolist()}


def test_the_two_drawings():
    happy, sad = pictures(count=2, shift=0)
    both = {(2, 3), (2, 5), (5, 3), (5, 4), (5, 5)}
    assert (lit(happy), lit(sad)) == (both | {(4, 2), (4, 6)}, both | {(6, 2), (6, 6)})


def test_each_change():
    def distinct(**options):
        return np.unique(pictures(count=1000, **options), axis=0)

    assert len(distinct(shift=1)) == 18
    assert len(distinct(shift=0, shift_x=1)) == 6 and not distinct(shift=0, shift_x=1)[:, [0, 6]].any()
    assert distinct(shift=2).sum(axis=(1, 2)).min() < 7
    happy = pictures(count=2, shift=0)[0]
    assert any((each == happy[::-1]).all() for each in distinct(shift=0, reflection="top-bottom"))
    for turns in range(4):
        assert any((each == np.rot90(happy, turns)).all() for each in distinct(shift=0, rotation=180))
    added = pictures(noise=5) - pictures()
    assert added.min() == 0 and added.sum(axis=(1, 2)).max() == 5
    assert (pictures(seed=4) == pictures(seed=4)).all() and (pictures(seed=4) != pictures(seed=5)).any()


@pytest.mark.parametrize(
    ("count", "shift", "noise", "low", "high"),
    [(100, 1, 0, 94, 100), (1000, 1, 0, 100, 100), (100, 2, 0, 55, 85), (1000, 2, 0, 90, 94.8), (100, 0, 5, 97, 100)],
)
def test_the_experiments_fall_in_the_ranges_of_weka_and_the_book(count, shift, noise, low, high):
    for seed in range(1, 5):
        result = saracura.cross_validate("SMO", generate_faces(count, shift, noise=noise, seed=seed))
        assert low <= 100 * result.figures()["correct"] / count <= high
