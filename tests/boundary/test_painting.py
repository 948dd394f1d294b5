"""The picture against the model's own predictions."""

import colorsys
from dataclasses import dataclass, replace

import numpy as np
import pytest
from scipy import ndimage
from scipy.spatial import ConvexHull

from saracura.boundary import edits
from saracura.boundary.fitting import estimate
from saracura.boundary.grid import Grid
from saracura.boundary.outlines import convex_hull
from saracura.boundary.painting import Scene, fit, paint, scores_at
from saracura.boundary.picture import SHADES, Palette
from saracura.boundary.plane import Plane, Viewport
from saracura.boundary.presets import PRESETS, blank_canvas, preset
from saracura.compute.jobs import Job, Partial
from saracura.data import Attribute, Dataset, Kind
from saracura.evaluation.classify import cross_validate
from saracura.history import Document
from saracura.runtime.errors import SaracuraError
from saracura.schemes import Classifier, Filter, Handles, Model
from support import random_table, sample

RBF = 'SMO -C 10 -K "RBFKernel -G 10"'
PRIMARIES = Palette(((255, 0, 0), (0, 255, 0), (0, 0, 255)), (255, 255, 255), (0, 0, 0))


def scene_of(scheme, data, size=(200, 170), plane=None, **options):
    plane = plane or Plane.of(data)
    scheme = Classifier.parse(scheme) if isinstance(scheme, str) else scheme
    return Scene(scheme, data, plane, Viewport(*plane.home(data), *size), **options)


def centres(view):
    x = np.linspace(*view.x, 2 * view.width + 1)[1::2]
    y = np.linspace(*view.y, 2 * view.height + 1)[1::2][::-1]
    return [each.ravel() for each in np.meshgrid(x, y)]


def predictions(scene):
    """Of a model that was fitted apart from the picture's, at every pixel."""
    data, plane, (x, y) = scene.data, scene.plane, centres(scene.view)
    values = {plane.x: x, plane.y: y} | {name: np.full(len(x), value) for name, value in plane.held.items()}
    model = scene.scheme.fit(data.select(sorted([*map(data.index, values), data.class_index])))
    rows = Dataset.build([data.attributes[data.index(name)] for name in values], values.values()).with_class(None)
    return model.predict(rows)


def labels_of(scene):
    return predictions(scene).values.reshape(scene.view.height, -1)


def channels(picture):
    return picture.to_argb(PRIMARIES)[..., None] >> np.array([16, 8, 0]) & 255


def for_two_numbers(kind):
    if Handles.NUMERIC in kind.handles:
        return kind()
    return Classifier.parse(f"FilteredClassifier -F Discretize -W {kind.name}")


@pytest.mark.parametrize(
    "kind", [each for each in Classifier.available() if Handles.NOMINAL_CLASS in each.handles], ids=lambda k: k.name
)
def test_the_colour_at_a_pixel_is_that_of_the_prediction(kind):
    scene = scene_of(for_two_numbers(kind), preset("Blobs", 60), (150, 121))
    expected = labels_of(scene)
    near_boundary = ndimage.maximum_filter(expected, 3) != ndimage.minimum_filter(expected, 3)
    for full_step, tolerated in ((16, 0.005), (1, 0)):
        picture = paint(scene, full_step).picture
        colours = channels(picture)
        seen = np.where(np.ptp(colours, axis=2) > 0, colours.argmax(axis=2), -1)
        assert np.mean(picture.labels != expected) <= tolerated
        assert np.mean((seen != expected)[~near_boundary]) <= tolerated
    assert np.array_equal(picture.line, np.flatnonzero(near_boundary))


@pytest.mark.parametrize("scheme", ["SMO", RBF, "J48 -M 1 -U", "IBk", "NaiveBayes"])
@pytest.mark.parametrize("name", PRESETS)
def test_refining_misses_next_to_nothing(scheme, name):
    scene = scene_of(scheme, preset(name), (300, 300))
    assert np.mean(paint(scene).picture.labels != labels_of(scene)) < 1e-4


def test_an_island_smaller_than_the_grid_is_found_by_its_point():
    ring = 5.13 + 5.21j + 0.1 * np.exp(2j * np.pi * np.arange(8) / 8)
    places = np.array([0, 10 + 10j, *ring, 5.13 + 5.21j])
    scene = scene_of(
        "IBk", Dataset.build(blank_canvas().attributes, (places.real, places.imag, [0] * 10 + [1])), (400, 400)
    )
    expected = labels_of(scene)
    assert expected.any() and not expected[::16, ::16].any()
    assert np.array_equal(paint(scene).picture.labels, expected)


@pytest.mark.parametrize("slope", [0, 0.37, 1, -3])
def test_a_strip_is_followed_from_one_seed_with_few_questions(slope):
    def strip(lines, columns):
        asked.append(len(lines))
        return np.abs(lines - 203 - slope * (columns - 205)) < 1.2 * np.hypot(1, slope), np.ones(len(lines))

    asked = []
    grid = Grid(strip, 400, 400, 16)
    while grid.step > 1:
        grid.refine(False, (np.array([203]), np.array([205]), np.array([1])))
    assert sum(asked) < 400 * 400 / 5
    assert np.array_equal(grid.labels, strip(*np.indices((400, 400)))[0])


def test_the_shade_follows_the_lead_in_probability_and_never_changes_the_hue():
    scene = scene_of("SMO -M", preset("Blobs"), margins=False)
    picture, scores = paint(scene).picture, np.sort(predictions(scene).scores)
    error = np.abs(picture.codes.ravel() % SHADES / SHADES - (scores[:, -1] - scores[:, -2]))
    assert error.mean() < 0.02
    off_line = np.delete(channels(picture).reshape(-1, 3), picture.line, axis=0)
    assert {round(3 * colorsys.rgb_to_hsv(*each)[0], 6) for each in np.unique(off_line, axis=0)} == {0, 1, 2}


def test_margins_lie_where_the_decision_value_is_one():
    scene = scene_of(RBF, preset("Moons"), (600, 600))
    painting, model = paint(scene), scene.scheme.fit(scene.data)
    x, y = painting.picture.margins
    values = model.decision_values(Dataset.build(blank_canvas().attributes, (x, y, np.zeros(len(x)))))[:, 0]
    assert values.min() < 0 < values.max()
    assert np.abs(np.abs(values) - 1).max() < 0.08
    assert np.array_equal(painting.marks.support + 1, model.support_rows())


def test_a_class_without_points_does_not_hide_the_margins():
    data = preset("Moons")
    more = edits.new_class(data, "C").fit_transform(data).data
    before, after = (paint(scene_of("SMO", each)).picture for each in (data, more))
    assert len(before.margins[0]) and np.allclose(before.margins, after.margins)


@dataclass(frozen=True, eq=False)
class RightHalfModel(Model):
    def scores(self, data):
        return np.outer(data.column(0) > 5, [1.0, 0.0])

    def describe(self):
        return ""


@dataclass(frozen=True)
class _RightHalf(Classifier):
    def _fit(self, data):
        return RightHalfModel(data.header)


def test_unclassified_ground_is_hatched_in_grey():
    data = preset("Moons")
    painting = paint(scene_of(_RightHalf(), data))
    left = channels(painting.picture)[:, :80]
    assert not np.ptp(left, axis=2).any() and len(np.unique(left)) == 2
    assert painting.marks.unclassified == (data.column(0) <= 5).sum()
    assert len(painting.marks.wrong) == ((data.column(0) > 5) & (data.target == 1)).sum()


@pytest.mark.parametrize("scheme", ["SMO", "J48", "IBk", "NaiveBayes"])
def test_a_slice_holds_the_other_attributes_and_takes_missing_values(scheme):
    data = random_table(3, missing=0.1)
    plane = Plane.of(data, "x2", "x0").hold_others(data)
    assert plane.held["x1"] == pytest.approx(np.nanmean(data.column(1)))
    scene = scene_of(scheme, data, (90, 70), replace(plane, held={**plane.held, "x1": -1.0, "n0": 1}))
    assert np.array_equal(paint(scene, 1).picture.labels, labels_of(scene))
    x, y = centres(scene.view)
    assert scores_at(scene, x[999], y[999]) == pytest.approx(predictions(scene).scores[999])


@pytest.mark.parametrize("scheme", ["SMO", RBF, "J48", "IBk", "NaiveBayes"])
@pytest.mark.parametrize(
    "columns",
    [
        ([1], [1], [1]),
        ([1, 2, 3], [3, 1, 2], [1, 1, 1]),
        ([2] * 4, [7] * 4, [0, 1, 1, 1]),
        ([np.nan] * 2, [1, 2], [0, 1]),
    ],
    ids=["one point", "one class", "identical points", "no x"],
)
def test_degenerate_points_get_their_picture(scheme, columns):
    scene = scene_of(scheme, Dataset.build(blank_canvas().attributes, columns), (40, 33), hulls=True)
    assert np.array_equal(paint(scene).picture.labels, labels_of(scene))


@pytest.mark.parametrize(
    ("name", "axes", "reason"),
    [
        ("weather.nominal", (), "two numeric attributes"),
        ("cpu", (), "needs a nominal class"),
        ("iris", ("class",), "cannot be an axis"),
        ("iris", ("petalwidth", "petalwidth"), "two different"),
        ("iris", ("petal",), "no attribute named"),
    ],
)
def test_a_table_that_cannot_be_pictured_gets_a_reason(name, axes, reason):
    with pytest.raises(SaracuraError, match=reason):
        Plane.of(sample(name), *axes)


def test_a_glimpse_comes_first_and_is_coarse():
    heard = []
    painting = Job(paint, scene_of("J48", preset("XOR")), glimpse=True).run(heard.append)
    first = next(each.value.picture for each in heard if isinstance(each, Partial))
    assert first.is_coarse and not painting.picture.is_coarse
    assert np.mean(first.labels == painting.picture.labels) > 0.7


def test_only_a_new_lesson_is_fitted_again():
    scene = scene_of("J48", preset("XOR"))
    zoomed = scene_of("J48", scene.data, (50, 50)).after(scene)
    assert fit(scene) is fit(zoomed)
    for other in (scene_of("J48 -M 9", scene.data), scene_of("J48", preset("XOR", seed=2))):
        assert fit(scene) is not fit(other.after(scene))


def test_hulls_agree_with_qhull():
    x, y = np.random.default_rng(0).normal(size=(2, 300))
    assert set(convex_hull(x, y)[0]) == set(x[ConvexHull(np.c_[x, y]).vertices])


def test_the_estimate_does_not_leak_after_a_filter_that_repeats_rows():
    random = np.random.default_rng(0)
    noise = Dataset.build(blank_canvas().attributes, (*random.random((2, 100)), random.integers(2, size=100)))
    origin, scheme, plane = (
        Document(noise).apply(Filter.parse("Resample -Z 400")),
        Classifier.parse("IBk"),
        Plane("x", "y"),
    )
    assert cross_validate(scheme, origin.data).figures()["incorrect"] < 40
    assert estimate(scheme, origin.data, plane, origin).error > 0.35
    with pytest.raises(SaracuraError, match="no fair estimate"):
        estimate(scheme, edits.move_point(origin.data, plane, 0, edits.Pointer(2, 2, 1, 1)), plane, origin)


def test_a_new_point_keeps_the_table_whole():
    data = random_table(0, weighted=True).insert_column(0, Attribute("name", Kind.STRING), ["a"] * 60)
    plane = Plane.of(data, "x1", "x0")
    spot = edits.Pointer(1.23456, 70.98765, 0.02, 0.5)
    flat, sliced = (edits.add_point(data, each, *spot.around(), 2) for each in (plane, plane.hold_others(data)))
    assert [flat.text(60, j) for j in range(7)] == [None, "71", "1.23", None, None, None, "c2"]
    assert sliced.column(3)[60] == pytest.approx(data.column(3).mean())
    assert np.array_equal(flat.weights, [*data.weights, 1]) and flat.row_numbers[60] == 61
