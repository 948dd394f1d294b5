"""Training a classifier and testing it, in each of the test modes."""

import time
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from saracura import formats
from saracura.data import Dataset
from saracura.data.given import table_of
from saracura.data.recipe import Recipe
from saracura.data.serial_numbers import NameRowsBy
from saracura.evaluation.cautions import cautions
from saracura.evaluation.copies import CopyFinder, copies_between, copies_note
from saracura.evaluation.metrics import Scored, prior_of
from saracura.evaluation.modes import CrossValidation, LeaveOneOut, Mode, PercentageSplit, SuppliedSet, TrainingSet
from saracura.evaluation.result import Evaluation
from saracura.evaluation.splits import Split
from saracura.evaluation.tester import Fold, Source, Tester, recipe_of
from saracura.runtime.arrays import Floats
from saracura.runtime.errors import SaracuraError
from saracura.runtime.jobs import parallel_map, progress
from saracura.runtime.kernels import repeating
from saracura.runtime.numbers import counted
from saracura.schemes import Classifier, Filter, Model
from saracura.schemes.pipeline import Pipeline, behind
from saracura.schemes.predictions import Predictions

FEWEST_TO_JUDGE = 5
TINY_CELLS = 1000


def cross_validate(
    scheme: Classifier | str, data: Source, folds: int = 10, seed: int = 1, group: str | None = None
) -> Evaluation:
    """Test each of `folds` parts of the rows with a model of all the others."""
    return evaluate(scheme, data, CrossValidation(folds, seed, group))


def leave_one_out(scheme: Classifier | str, data: Source, seed: int = 1, group: str | None = None) -> Evaluation:
    """Test each row, or each group, with a model of all the others."""
    return evaluate(scheme, data, LeaveOneOut(seed=seed, group=group))


def percentage_split(
    scheme: Classifier | str,
    data: Source,
    percent: float = 66,
    seed: int = 1,
    group: str | None = None,
    keep_order: bool = False,
) -> Evaluation:
    """Train on `percent` of the shuffled rows, and test on the rest."""
    return evaluate(scheme, data, PercentageSplit(percent, seed, group, keep_order))


def evaluate_on(scheme: Classifier | str, data: Source, test: Dataset) -> Evaluation:
    """Train on `data` and test on other rows, matched by attribute name and label text."""
    return evaluate(scheme, data, SuppliedSet(table_of(test)))


def evaluate_on_training(scheme: Classifier | str, data: Source) -> Evaluation:
    """Test on the training rows themselves, which flatters the model."""
    return evaluate(scheme, data, TrainingSet())


def train(scheme: Classifier | str, data: Source) -> Model:
    """Fit on all the rows. The model of a Document takes new rows through the same steps."""
    recipe = recipe_of(data)
    return behind(recipe.stages, Classifier.of(scheme).fit(recipe.shown))


def evaluate(scheme: Classifier | str, data: Source, mode: Mode) -> Evaluation:
    """Fit on all the rows, and test in the given mode."""
    scheme, recipe = Classifier.of(scheme), recipe_of(data)
    if isinstance(mode, CrossValidation | PercentageSplit):
        result = _on_splits(scheme, recipe, mode)
    else:
        progress("Building the model")
        fitted, seconds = _timed(partial(scheme.fit, recipe.shown))
        model = behind(recipe.stages, fitted)
        if isinstance(mode, SuppliedSet):
            result = _on_new_rows(scheme, model, recipe, mode, seconds)
        else:
            progress("Testing")
            scored = _score(behind(recipe.late, fitted), recipe.base, prior_of(recipe.shown))
            positions = np.arange(len(recipe.base))
            result = Evaluation(scheme, mode, model, recipe, recipe.base, positions, scored, seconds)
    return replace(result, notes=(*step_notes(recipe, mode), *result.notes, *cautions(result)))


def evaluate_on_file(result: Evaluation, path: Path, chosen: formats.ReadOptions) -> Evaluation:
    """Test a result's model, as it is, on the rows of a file."""
    reading = read_new_rows(path, result.model.header, chosen)
    mode = SuppliedSet(reading.data, str(path), reading.notes)
    return _on_new_rows(result.scheme, result.model, result.recipe, mode, result.seconds)


def read_new_rows(path: Path | str, header: Dataset, chosen: formats.ReadOptions) -> formats.Reading:
    """Read a file that goes with a training table. What it leaves open is settled as was `chosen` for that."""
    return formats.load(path, formats.ReadOptions(like=header, decimal=chosen.decimal, date_order=chosen.date_order))


def _on_new_rows(scheme: Classifier, model: Model, recipe: Recipe, mode: SuppliedSet, seconds: float) -> Evaluation:
    if not len(mode.data):
        raise SaracuraError("The test set has no rows.")
    progress("Testing")
    facing = model.facing(mode.data)
    rows, notes = facing.matched(mode.data)
    prepared = facing.prepared(rows)
    if type(facing) is Pipeline and _is_filtered_already(rows, prepared, recipe.shown):
        facing = facing.model
        rows, notes = facing.matched(mode.data)
        prepared = facing.prepared(rows)
        notes.append("The test rows are on the scale of the filtered table already, so they were not filtered again.")
    scored = _score(facing, rows, prior_of(recipe.shown))
    stages = facing.stages if type(facing) is Pipeline else ()
    if filters := [stage.step.name for stage in stages if isinstance(stage.step, Filter) and stage.transform]:
        notes.append(
            f"The test rows went through {', '.join(filters)} too, so their file must not be filtered already."
        )
    if unknown := int(scored.attribute.missing(scored.actual).sum()):
        notes.append(f"The class is unknown in {counted(unknown, 'test row')}: predicted, but left out of the figures.")
    if prepared.attributes == recipe.shown.attributes:
        notes += copies_note(copies_between(recipe.shown, prepared))
    positions = np.arange(len(rows))
    return Evaluation(scheme, mode, model, recipe, mode.data, positions, scored, seconds, (*mode.notes, *notes))


def _is_filtered_already(given: Dataset, filtered: Dataset, training: Dataset) -> bool:
    """Weka's users rescale a test file by hand. A second time would throw its values out of range."""

    def within(data: Dataset, j: int) -> float:
        values, known = data.column(j), training.column(j)
        return float(np.mean((values >= np.fmin.reduce(known)) & (values <= np.fmax.reduce(known))))

    if len(given) < FEWEST_TO_JUDGE or given.attributes != training.attributes:
        return False
    changed = [j for j in given.inputs if given.attributes[j].is_numeric and given.stored[j] is not filtered.stored[j]]
    gains = np.array([within(given, j) - within(filtered, j) for j in changed[:200]])
    return bool((gains > 0.5).any() and gains.min() > -0.1 and gains.mean() > 0.25)


def _on_splits(scheme: Classifier, recipe: Recipe, mode: CrossValidation | PercentageSplit) -> Evaluation:
    progress("Preparing")
    tester = Tester(scheme, recipe)
    plan = mode.plan(recipe.base, tester.classes)
    copies = CopyFinder(recipe.base)

    def test(split: Split) -> tuple[Fold, int]:
        return tester.run(split), copies.count(split)

    # The model of all the rows is one more task beside the folds. A lone split can use every core by itself.
    tasks: Iterable[Any] = chain([partial(_timed, tester.fit_all)], (partial(test, split) for split in plan.splits))
    text, is_tiny = "Training and testing", len(recipe.base) * len(recipe.base.attributes) <= TINY_CELLS
    done = parallel_map(_call, tasks, text, plan.count + 1, is_tiny) if plan.count > 1 else map(_call, tasks)
    with repeating(plan.count + 1):
        (model, seconds), *tested = done
    folds = [fold for fold, _ in tested]
    positions = np.concatenate([fold.positions for fold in folds])
    notes = (*plan.notes, *copies_note(sum(count for _, count in tested)))
    model = behind(recipe.stages, model)
    return Evaluation(scheme, mode, model, recipe, recipe.base, positions, tester.scored(folds), seconds, notes)


def _score(model: Model, rows: Dataset, prior: Floats) -> Scored:
    predictions = Predictions(model.class_attribute, model.scores_in_order(rows))
    return Scored(predictions, model.prepared(rows).target, rows.weights, np.zeros(len(rows), np.int64), prior[None])


def step_notes(recipe: Recipe, mode: Mode) -> list[str]:
    if recipe.leaky:
        return ["Evaluated as shown: a step or a serial number may give the answers away, and flatter these figures."]
    notes = [
        f"'{name}' numbers the rows in class order, which gives the class away, so it was not learned from."
        for stage in recipe.early
        if isinstance(stage.step, NameRowsBy)
        for name in stage.step.names
    ]
    if not recipe.late or isinstance(mode, SuppliedSet):
        return notes
    first = recipe.late[0].step.describe()
    if isinstance(mode, TrainingSet):
        return [*notes, f"The rows were tested as they stood before '{first}'."]
    return [*notes, f"The steps from '{first}' on were fitted again on each training set, so that nothing leaks."]


def _timed(fit: Callable[[], Model]) -> tuple[Model, float]:
    start = time.perf_counter()
    return fit(), time.perf_counter() - start


def _call(task: Callable[[], Any]) -> Any:
    return task()
