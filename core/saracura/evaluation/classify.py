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
from saracura.compute.jit import repeating
from saracura.compute.jobs import parallel_map, progress
from saracura.data import MISSING, Dataset, Role
from saracura.data.matching import describe_unseen, find_attributes
from saracura.evaluation.cautions import list_cautions, role_notes
from saracura.evaluation.copies import CopyFinder, copies_note, count_copies
from saracura.evaluation.metrics import ScoredPredictions, compute_prior_of
from saracura.evaluation.modes import (
    CrossValidation,
    InTimeOrder,
    LeaveOneOut,
    Mode,
    PercentageSplit,
    SuppliedSet,
    TrainingSet,
)
from saracura.evaluation.preparing import with_row_order_as_time
from saracura.evaluation.result import Evaluation
from saracura.evaluation.splits import Split
from saracura.evaluation.tester import Fold, Source, Tester, as_recipe
from saracura.history.arguments import Table, as_dataset
from saracura.history.recipe import Recipe
from saracura.models.pipeline import make_pipeline
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message
from saracura.runtime.phrases import quote_names
from saracura.schemes import Classifier, Model
from saracura.schemes.families.predictions import Predictions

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


def in_time_order(scheme: Classifier | str, data: Source, folds: int = 10, group: str | None = None) -> Evaluation:
    """Test each of `folds` stretches of rows with a model of the earlier ones. With no time, the rows' order serves."""
    return evaluate(scheme, data, InTimeOrder(folds, group))


def evaluate_on(
    scheme: Classifier | str, data: Source, test: Table, group: str | None = None, filtered: bool | None = None
) -> Evaluation:
    """Train on `data` and test on other rows, matched by attribute name and label text.

    `filtered` says whether those have been through the filters of `data` already. None finds that out, or raises.
    """
    return evaluate(scheme, data, SuppliedSet(as_dataset(test), group=group, filtered=filtered))


def evaluate_on_training(scheme: Classifier | str, data: Source, group: str | None = None) -> Evaluation:
    """Test on the training rows themselves, which flatters the model."""
    return evaluate(scheme, data, TrainingSet(group))


def train(scheme: Classifier | str, data: Source, group: str | None = None) -> Model:
    """Fit on all the rows. The model of a Document takes new rows through the same steps."""
    recipe = as_recipe(data, group, scheme := Classifier.of(scheme))
    return make_pipeline(recipe.fitted_steps, scheme.fit(recipe.transformed))


def evaluate(scheme: Classifier | str, data: Source, mode: Mode) -> Evaluation:
    """Fit on all the rows, and test in the given mode."""
    recipe = as_recipe(data, mode.group, scheme := Classifier.of(scheme))
    if isinstance(mode, CrossValidation | PercentageSplit):
        result = _evaluate_on_splits(scheme, recipe.without_times(), mode)
    elif isinstance(mode, InTimeOrder):
        recipe = with_row_order_as_time(recipe)
        result = _evaluate_on_splits(scheme, recipe, mode)
    else:
        progress(Message("Building the model"))
        fitted, seconds = _time_fit(partial(scheme.fit, recipe.transformed))
        model = make_pipeline(recipe.fitted_steps, fitted)
        if isinstance(mode, SuppliedSet):
            result = _evaluate_on_new_rows(scheme, model, recipe, mode, seconds)
        else:
            progress(Message("Testing"))
            tested = make_pipeline(recipe.per_fold_steps, fitted)
            scored = _score(tested, recipe.split_source, tested.transform_rows(recipe.split_source), recipe)
            positions = np.arange(len(recipe.split_source))
            result = Evaluation(scheme, mode, model, recipe, recipe.split_source, positions, scored, seconds)
    return replace(result, notes=(*step_notes(recipe, mode), *result.notes, *list_cautions(result)))


def evaluate_on_file(
    result: Evaluation, path: Path, chosen: formats.ReadOptions, filtered: bool | None = None
) -> Evaluation:
    """Test a result's model, as it is, on the rows of a file."""
    reading = read_new_rows(path, result.model.header, chosen)
    mode = SuppliedSet(reading.data, str(path), reading.notes, result.mode.group, filtered)
    return _evaluate_on_new_rows(result.scheme, result.model, result.recipe, mode, result.seconds)


def read_new_rows(path: Path | str, header: Dataset, chosen: formats.ReadOptions) -> formats.Reading:
    """Read a file that goes with a training table. What it leaves open is settled as was `chosen` for that."""
    return formats.load(path, formats.ReadOptions(like=header, decimal=chosen.decimal, date_order=chosen.date_order))


def _evaluate_on_new_rows(
    scheme: Classifier, model: Model, recipe: Recipe, mode: SuppliedSet, seconds: float
) -> Evaluation:
    if not len(mode.data):
        raise SaracuraError(Message("The test set has no rows."))
    progress(Message("Testing"))
    tested, rows, notes = model.prepare_rows(mode.data, mode.filtered)
    prepared = tested.transform_rows(rows)
    _check_scorable(mode.data, prepared, tested.header)
    scored = _score(tested, rows, prepared, recipe)
    if unknown := int(scored.attribute.missing(scored.actual).sum()):
        notes.append(
            Message(
                "The class is unknown in {count:,} test row: predicted, but left out of the figures.",
                "The class is unknown in {count:,} test rows: predicted, but left out of the figures.",
                count=unknown,
            )
        )
    if prepared.attributes == recipe.transformed.attributes:
        notes += copies_note(count_copies(recipe.transformed, prepared))
    positions = np.arange(len(rows))
    return Evaluation(scheme, mode, model, recipe, mode.data, positions, scored, seconds, (*mode.notes, *notes))


def _check_scorable(given: Dataset, prepared: Dataset, header: Dataset) -> None:
    """Refuse a test set that has classes, if none of them is known from training."""
    name = prepared.class_attribute.name
    j = find_attributes(given, header)[header.positions[name]] if name in header.positions else MISSING
    if j != MISSING and not given.missing(j).all() and prepared.missing(prepared.class_position).all():
        raise SaracuraError(
            Message(
                "No test row can be scored. {reason} The training labels are {labels}.",
                reason=describe_unseen(name, given, j, ~given.missing(j)),
                labels=quote_names(list(prepared.class_attribute.labels)),
            )
        )


def _evaluate_on_splits(
    scheme: Classifier, recipe: Recipe, mode: CrossValidation | PercentageSplit | InTimeOrder
) -> Evaluation:
    progress(Message("Preparing"))
    tester = Tester(scheme, recipe)
    plan = mode.plan(recipe.split_source, tester.classes)
    copies = CopyFinder(recipe.split_source)

    def test(split: Split) -> tuple[Fold, int]:
        return tester.run(split), copies.count(split)

    # The model of all the rows is one more task beside the folds. A lone split can use every core by itself.
    tasks: Iterable[Any] = chain([partial(_time_fit, tester.fit_all)], (partial(test, split) for split in plan.splits))
    text = Message("Training and testing")
    is_tiny = len(recipe.split_source) * len(recipe.split_source.attributes) <= TINY_CELLS
    done = parallel_map(_call, tasks, text, plan.count + 1, is_tiny) if plan.count > 1 else map(_call, tasks)
    with repeating(plan.count + 1):
        (model, seconds), *tested = done
    folds = [fold for fold, _ in tested]
    positions = np.concatenate([fold.positions for fold in folds])
    if tester.attribute.missing(tester.actual[positions]).all():
        raise SaracuraError(
            Message(
                "No test row can be scored, as none of them has a value for '{attribute}'.",
                attribute=tester.attribute.name,
            )
        )
    notes = (*plan.notes, *copies_note(sum(count for _, count in tested)))
    model = make_pipeline(recipe.fitted_steps, model)
    return Evaluation(scheme, mode, model, recipe, recipe.split_source, positions, tester.scored(folds), seconds, notes)


def _score(model: Model, rows: Dataset, prepared: Dataset, recipe: Recipe) -> ScoredPredictions:
    """Test a model of the whole recipe on rows, which come out of its steps as `prepared`."""
    predictions = Predictions(model.class_attribute, model.scores_in_order(rows))
    prior, folds = compute_prior_of(recipe.without_resampling().transformed), np.zeros(len(rows), np.int64)
    return ScoredPredictions(predictions, prepared.target, rows.weights, folds, prior[None], recipe.as_shown)


def step_notes(recipe: Recipe, mode: Mode) -> list[str]:
    """What was done, or left undone, so that nothing leaks."""
    if recipe.may_leak:
        return [
            Message("Evaluated as shown: a step or an attribute may give the answers away, and flatter these figures.")
        ]
    notes = role_notes(recipe)
    group = mode.group or next(iter(recipe.transformed.names_with_role(Role.GROUP)), "")
    if group and isinstance(mode, TrainingSet | SuppliedSet | InTimeOrder):
        notes.append(Message("'{group}' says which rows belong together, so it was not learned from.", group=group))
    if not recipe.per_fold_steps or recipe.per_fold_steps[0].step.is_automatic or isinstance(mode, SuppliedSet):
        return notes
    first = recipe.per_fold_steps[0].step.describe()
    if isinstance(mode, TrainingSet):
        return [*notes, Message("The rows were tested as they stood before '{first}'.", first=first)]
    return [
        *notes,
        Message(
            "The steps from '{first}' on were fitted again on each training set, so that nothing leaks.", first=first
        ),
    ]


def _time_fit(fit: Callable[[], Model]) -> tuple[Model, float]:
    start = time.perf_counter()
    return fit(), time.perf_counter() - start


def _call(task: Callable[[], Any]) -> Any:
    return task()
