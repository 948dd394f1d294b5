"""Objects of known geometry, and two real images."""

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage
from skimage import data as photographs

from saracura.images.features import Shapes
from saracura.images.measures import OF_OBJECTS

ROWS, COLUMNS = np.mgrid[:200, :260]


def disc(row, column, radius):
    return np.hypot(ROWS - row, COLUMNS - column) <= radius


def ellipse(major, minor, degrees):
    x, y, angle = COLUMNS - 130, 100 - ROWS, np.radians(degrees)
    along, across = x * np.cos(angle) + y * np.sin(angle), y * np.cos(angle) - x * np.sin(angle)
    return np.hypot(2 * along / major, 2 * across / minor) <= 1


def block(top, left, height, width):
    return (top <= ROWS) & (top + height > ROWS) & (left <= COLUMNS) & (left + width > COLUMNS)


def drawn(mask, body=30, ground=220):
    return Image.fromarray(np.where(mask, body, ground).astype(np.uint8))


def measured(image, markers=None, **options):
    rows, _ = Shapes(**options).measure(image, markers)
    return dict(zip(Shapes(**options).names(), rows.T, strict=True))


def assert_close(found, **expected):
    for name, (value, error) in expected.items():
        assert found[name] == pytest.approx([value], abs=error), name


@pytest.mark.parametrize("radius", [8, 25, 90])
def test_a_disc(radius):
    found = measured(drawn(disc(100.3, 130.4, radius)))
    assert tuple(found) == OF_OBJECTS and len(found) == 16
    area, rim = np.pi * radius**2, 2 * np.pi * radius
    assert_close(found, area=(area, radius), convex_area=(area, rim / 2), perimeter=(rim, 1 + rim / 100))
    assert_close(found, **dict.fromkeys(("major_axis", "minor_axis", "equivalent_diameter"), (2 * radius, 0.5)))
    assert_close(
        found, **dict.fromkeys(("solidity", "form_factor", "roundness", "aspect_ratio", "convexity"), (1, 0.04))
    )
    assert_close(found, extent=(np.pi / 4, 0.03))
    assert np.isnan(found["neighbour_distance"]).all()


@pytest.mark.parametrize("degrees", [0, 30, -60, 90])
def test_an_ellipse(degrees):
    found = measured(drawn(ellipse(150, 50, degrees)))
    ramanujan = np.pi * (3 * (75 + 25) - np.sqrt((3 * 75 + 25) * (75 + 3 * 25)))
    assert_close(found, major_axis=(150, 1), minor_axis=(50, 1), orientation=(degrees, 0.5), perimeter=(ramanujan, 4))
    assert_close(found, eccentricity=(8**0.5 / 3, 0.005), aspect_ratio=(3, 0.05), roundness=(1 / 3, 0.01))


def test_a_rectangle_and_a_corner():
    found = measured(drawn(block(20, 30, 40, 100)))
    assert_close(found, area=(4000, 0), perimeter=(280, 4), extent=(1, 0), solidity=(1, 0), convex_area=(4000, 0))
    # An L of three squares: its hull adds half of the fourth.
    image = drawn(block(20, 20, 80, 40) | block(60, 60, 40, 40) | block(140, 200, 30, 30))
    found = measured(image, ((80, 40), (150, 210)))
    assert found["area"].tolist() == [4800, 900]
    assert found["convex_area"] == pytest.approx([5600, 900], abs=60)
    assert found["convexity"] == pytest.approx([(240 + 40 * 2**0.5) / 320, 1], abs=0.01)
    assert found["solidity_2"] == pytest.approx([2, 0], abs=0.01)


def test_a_ring_keeps_its_hole():
    found = measured(drawn(disc(100, 130, 60) & ~disc(100, 130, 35)))
    assert_close(found, area=(np.pi * (60**2 - 35**2), 40), perimeter=(120 * np.pi, 5), solidity=(0.66, 0.01))


@pytest.mark.parametrize(("body", "ground"), [(30, 220), (220, 30), (120, 135)])
def test_touching_discs_are_parted(body, ground):
    discs = [(50, 50, 25), (50, 92, 22), (140, 60, 30), (140, 98, 12), (60, 190, 20), (60, 228, 20), (93, 209, 20)]
    image = drawn(np.any([disc(*each) for each in discs], axis=0), body, ground)
    diameters = np.sort(measured(image)["equivalent_diameter"])
    assert diameters == pytest.approx(sorted(2 * radius for *_, radius in discs), abs=1.2)
    assert measured(image, per="image")["components"] == [3]


@pytest.mark.parametrize("seed", range(4))
def test_noise_blur_and_uneven_light(seed):
    random = np.random.default_rng(seed)
    centres = [(row, column) for row in (35, 100, 165) for column in (35, 95, 160, 225)]
    radii = random.uniform(8, 24, 12)
    mask = np.any([disc(*centre, radius) for centre, radius in zip(centres, radii, strict=True)], axis=0)
    levels = 100 + 0.4 * COLUMNS - 70 * ndimage.gaussian_filter(mask * 1.0, 1) + random.normal(0, 10, mask.shape)
    image = Image.fromarray((levels if seed % 2 else 255 - levels).clip(0, 255).astype(np.uint8))
    assert np.sort(measured(image)["equivalent_diameter"]) == pytest.approx(np.sort(2 * radii), abs=1)


def test_objects_that_cover_most_of_the_image_and_its_edge():
    assert len(measured(drawn((ROWS % 40 < 36) & (COLUMNS % 52 < 48)))["area"]) == 25
    assert len(measured(drawn((ROWS % 40 < 36) & (COLUMNS % 52 < 48)), whole_only=True)["area"]) == 16


def test_an_image_that_is_empty_or_nearly_so():
    noise = np.random.default_rng(0).normal(150, 8, ROWS.shape)
    assert measured(Image.fromarray(noise.astype(np.uint8)), per="image")["components"] == [0]
    for contrast in (-50, 50):
        image = Image.fromarray((noise + contrast * disc(60, 70, 5)).astype(np.uint8))
        assert_close(measured(image), equivalent_diameter=(10, 1))


def test_objects_of_different_shades():
    levels = 240 - 220 * disc(50, 50, 30) - 150 * disc(50, 150, 30) - 70 * disc(140, 100, 30)
    assert measured(Image.fromarray(levels.astype(np.uint8)))["equivalent_diameter"] == pytest.approx([60] * 3, abs=0.3)


def test_neighbours_and_whole_images():
    image = drawn(block(90, 20, 20, 20) | block(90, 80, 20, 20) | block(90, 200, 20, 20))
    assert measured(image)["neighbour_distance"].tolist() == [60, 90, 120]
    assert_close(measured(image, per="image"), components=(3, 0), area=(1200, 0), convex_area=(200 * 20, 20))
    corner_to_corner = drawn(block(20, 20, 20, 20) | block(40, 40, 20, 20))
    assert measured(corner_to_corner, per="image")["components"] == [1]
    assert_close(measured(drawn(ROWS < 0), per="image"), components=(0, 0), area=(0, 0), convex_area=(0, 0))


def test_markers_split_merge_remove_and_add():
    pair, lone, faint = disc(50, 50, 25) | disc(50, 92, 25), block(120, 20, 40, 80), disc(140, 200, 20)
    image = Image.fromarray((220 - 190 * (pair | lone) - 20 * faint).astype(np.uint8))
    assert len(measured(image)["area"]) == 3
    assert measured(image, ((50, 50),))["area"].tolist() == [pair.sum()]
    assert measured(image, ((140, 30), (140, 89)))["area"].tolist() == [1600, 1600]
    assert measured(image, ((140, 200), (10, 250)))["area"].tolist() == [faint.sum()]


def test_real_images():
    coins = measured(Image.fromarray(photographs.coins()))
    # The photograph shows four rows of six.
    assert len(coins["area"]) == 24
    # The coin at the top left, in the brightest corner, is partly as dark as its ground.
    assert (coins["aspect_ratio"] < 1.2).sum() >= 23 and np.median(coins["form_factor"]) > 0.9
    assert 30 < coins["equivalent_diameter"].min() < coins["equivalent_diameter"].max() < 70
    assert_close(measured(Image.fromarray(photographs.cell())), aspect_ratio=(1, 0.05), solidity=(1, 0.02))


@pytest.mark.parametrize("shape", [(1, 1), (1, 40), (40, 1), (3, 3), (30, 30)])
def test_tiny_images_of_noise(shape):
    levels = np.random.default_rng(0).integers(256, size=shape, dtype=np.uint8)
    assert measured(Image.fromarray(levels), per="image", smallest=1)["area"] <= levels.size
