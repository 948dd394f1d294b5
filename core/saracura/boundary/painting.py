"""The jobs behind a Boundary Visualizer: painting a scene, and reading it at one point."""

import time
from dataclasses import dataclass, field, replace
from uuid import UUID, uuid4

import numpy as np

from saracura.boundary.fitting import AT_MARGIN, FittedPlane, TrainingOutcome
from saracura.boundary.grid import SURE, Grid, Seeds
from saracura.boundary.outlines import convex_hull, dashed_contour
from saracura.boundary.picture import Picture
from saracura.boundary.plane import Plane, Viewport
from saracura.compute.jobs import progress, report_partial
from saracura.data import Dataset
from saracura.runtime.arrays import Array, Floats, Ints
from saracura.runtime.messages import Message
from saracura.schemes import Classifier

# The pixels between nodes: in the first grid, in the finest that is asked about in full, and under the margins.
FIRST_STEP, FULL_STEP, MARGIN_STEP = 32, 16, 4
MAX_SEEDS = 5000
BATCH_ROWS, BATCH_CELLS = 8192, 1 << 21
SECONDS_UNSEEN, SECONDS_TO_EXPORT = 0.03, 3.0


@dataclass(frozen=True, eq=False)
class Scene:
    """All that a picture depends on."""

    scheme: Classifier
    data: Dataset
    plane: Plane
    view: Viewport
    margins: bool = True
    hulls: bool = False
    model_key: UUID = field(default_factory=uuid4)
    """Scenes with one key have one model, which is fitted once."""

    def after(self, last: "Scene | None") -> "Scene":
        """The scene, sharing the last one's model if only the view or the slice has changed."""
        if last and last.data is self.data and last._lesson == self._lesson:
            return replace(self, model_key=last.model_key)
        return self

    @property
    def _lesson(self) -> object:
        return self.scheme, {self.plane.x, self.plane.y, *self.plane.held}


@dataclass(frozen=True)
class Painting:
    picture: Picture
    marks: TrainingOutcome | None = None
    """None while the picture is a first glimpse."""
    hulls: tuple[tuple[Floats, Floats], ...] = ()
    seconds_per_pixel: float = 0
    """How long the model took for each pixel that it was asked about."""

    def affordable_step(self, seconds: float) -> int:
        """The finest `full_step` for this view that would take no longer."""
        cost = self.picture.codes.size * self.seconds_per_pixel
        return next((step for step in (1, 2, 4, 8) if cost <= seconds * step * step), FULL_STEP)


def paint(scene: Scene, full_step: int = FULL_STEP, glimpse: bool = False) -> Painting:
    """Paint a scene, reporting coarse pictures as partial results if that is slow, and at once if a `glimpse` is
    wanted.

    Every `full_step`-th pixel is asked about, so only an island that is smaller and holds no point can be missed.
    """
    shown = time.perf_counter()
    fitted, view = fit(scene), scene.view
    asker = _PixelClassifier(scene, fitted)
    grid = Grid(asker, view.height, view.width, FIRST_STEP * _power_of_two(view.scale))
    seeds: Seeds = (np.empty(0, np.intp),) * 3
    marks, margins = None, None
    while grid.step > 1:
        if glimpse or (full_step == FULL_STEP and time.perf_counter() - shown > SECONDS_UNSEEN):
            report_partial(Painting(Picture.of(view, grid), marks))
            glimpse, shown = False, time.perf_counter()
        everywhere = grid.step > full_step * _power_of_two(view.scale if full_step == FULL_STEP else 1)
        if not everywhere and not marks:
            marks, seeds = fitted.marks, _seeds(scene, fitted, asker)
        grid.refine(everywhere, seeds)
        if asker.by_margin and grid.step == MARGIN_STEP * _power_of_two(view.scale):
            rows, columns = dashed_contour(grid.confidence, AT_MARGIN * SURE - 0.5)
            margins = view.coordinates(rows * grid.step, columns * grid.step)
    picture = Picture.of(view, grid)
    picture = replace(picture, margins=margins) if margins else picture
    return Painting(picture, fitted.marks, _hulls(scene) if scene.hulls else (), asker.seconds / asker.count)


def paint_finely(scene: Scene) -> Painting:
    """Paint a scene for an export: with every pixel asked about, or as many as a few seconds allow."""
    painting = paint(scene)
    step = painting.affordable_step(SECONDS_TO_EXPORT)
    return paint(scene, step) if step < FULL_STEP else painting


def scores_at(scene: Scene, x: float, y: float) -> Floats:
    """Each label's probability at one point."""
    model = fit(scene).model
    scores: Floats = model.scores(scene.plane.rows_at(model.header, np.array([x]), np.array([y])))[0]
    return scores


class _PixelClassifier:
    """Asks the model about pixels, in batches between which the job can be abandoned."""

    def __init__(self, scene: Scene, fitted: FittedPlane) -> None:
        self._scene, self._fitted = scene, fitted
        self.by_margin = scene.margins and fitted.has_margins
        self.seconds, self.count = 0.0, 0

    def __call__(self, pixel_rows: Array, columns: Array) -> tuple[Array, Floats]:
        start, header = time.process_time(), self._fitted.model.header
        x, y = self._scene.view.coordinates(pixel_rows, columns)
        size, parts = max(1, min(BATCH_ROWS, BATCH_CELLS // len(header.attributes))), []
        for first in range(0, len(x), size):
            progress(Message("Painting"), first, len(x))
            rows = self._scene.plane.rows_at(header, x[first : first + size], y[first : first + size])
            parts.append(self._fitted.classify(rows, self.by_margin))
        self.seconds += time.process_time() - start
        self.count += len(x)
        labels, confidence = map(np.concatenate, zip(*parts, strict=True))
        return labels, confidence


_last_fit: dict[UUID, FittedPlane] = {}


def fit(scene: Scene) -> FittedPlane:
    """The scene's model. The last one is kept, for zooming, slicing and hovering."""
    if scene.model_key not in _last_fit:
        _last_fit.clear()
        progress(Message("Fitting"))
        _last_fit[scene.model_key] = FittedPlane.of(scene.scheme, scene.data, scene.plane)
    return _last_fit[scene.model_key]


def _seeds(scene: Scene, fitted: FittedPlane, ask: _PixelClassifier) -> Seeds:
    """The pixels under the training points. An island of one class nearly always holds such a point."""
    view = scene.view
    pixel_rows, columns = np.rint(view.pixels(*scene.plane.coordinates(scene.data)))
    rows: Ints = np.flatnonzero(
        (pixel_rows >= 0) & (pixel_rows < view.height) & (columns >= 0) & (columns < view.width)
    )
    rows = rows[:: 1 + len(rows) // (MAX_SEEDS + 1)]
    pixel_rows, columns = pixel_rows[rows].astype(np.intp), columns[rows].astype(np.intp)
    return (
        pixel_rows,
        columns,
        ask(pixel_rows, columns)[0] if scene.plane.held and len(rows) else fitted.predicted[rows],
    )


def _hulls(scene: Scene) -> tuple[tuple[Floats, Floats], ...]:
    x, y = scene.plane.coordinates(scene.data)
    members = (scene.data.target == label for label in range(len(scene.data.class_attribute.labels)))
    return tuple(convex_hull(x[each], y[each]) for each in members)


def _power_of_two(scale: int) -> int:
    return 1 << (scale.bit_length() - 1)
