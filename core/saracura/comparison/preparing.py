"""Suiting a design to each table: its roles, its time order and any rare class."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from saracura.comparison.design import AUTOMATIC, Design
from saracura.comparison.measures import MEASURES
from saracura.data import Dataset
from saracura.data.columns import label_weights
from saracura.data.positive import find_positive, find_rare_label
from saracura.evaluation.classify import step_notes
from saracura.evaluation.modes import CrossValidation, InTimeOrder, group_notes
from saracura.evaluation.preparing import with_row_order_as_time
from saracura.evaluation.tester import Source, as_recipe
from saracura.history.arguments import as_document
from saracura.history.recipe import Recipe
from saracura.runtime.messages import Message
from saracura.schemes import Classifier, Handles

# Any guess scores 50% by it, even in a small fold, and Classify leads with it too.
MEASURE_FOR_RARE = "balanced-accuracy"


class Prepared(NamedTuple):
    recipe: Recipe
    design: Design
    """The design for this table, with nothing left to decide."""
    notes: list[str]


def find_strictest(schemes: Sequence[Classifier]) -> Classifier:
    """The scheme that decides whether a class of two numbers is nominal: one that needs labels, else numbers."""
    order = {Handles.NOMINAL_CLASS: 0, Handles.NUMERIC_CLASS: 1}

    def strictness(scheme: Classifier) -> tuple[int, bool]:
        kinds = scheme.handles & Handles.ANY_CLASS
        return order.get(kinds, 2 if kinds & Handles.NUMERIC_CLASS else 0), scheme.name == "ZeroR"

    return min(schemes, key=strictness)


def prepare(source: Source, design: Design, schemes: Sequence[Classifier]) -> Prepared:
    """A table's recipe and design, and notes on what was decided."""
    if not isinstance(source, Recipe):
        source = as_document(source).recipe(design.as_shown)
    recipe = as_recipe(source, design.group, find_strictest(schemes))
    recipe, design, split_notes = _choose_splits(recipe, replace(design, as_shown=recipe.as_shown))
    # Balancing hides a rare class, but the test rows are not balanced.
    design, measure_notes = _choose_measure(recipe.without_resampling().transformed, design)
    return Prepared(recipe, design, [*measure_notes, *step_notes(recipe, CrossValidation()), *split_notes])


def _choose_splits(recipe: Recipe, design: Design) -> Prepared:
    is_series = recipe.split_source.times is not None and not design.as_shown
    is_open = design.in_time_order is None and design.percent is None
    if design.in_time_order or (is_series and is_open):
        recipe = with_row_order_as_time(recipe)
        plan = InTimeOrder(design.folds).plan(recipe.split_source, None)
        return Prepared(recipe, replace(design, runs=1, folds=plan.count, in_time_order=True), list(plan.notes))
    notes = list(group_notes(recipe.split_source, design.group))
    if is_series:
        notes.append(
            Message(
                "The rows are a series, and this test learned from later rows than it predicted, which flatters a "
                "forecast. Test in time order instead."
            )
        )
    return Prepared(recipe.without_times(), replace(design, in_time_order=False), notes)


def _choose_measure(data: Dataset, design: Design) -> tuple[Design, list[str]]:
    rare, name, notes = None if design.as_shown else find_rare_label(data), design.measure, []
    if name == AUTOMATIC:
        name = "cost" if design.costs else "error" if rare is None else MEASURE_FOR_RARE
        if name == MEASURE_FOR_RARE and rare is not None:
            notes.append(_explain_rare(data, rare))
    if name == "cost" and not design.costs:
        notes.append(Message("No cost matrix was given, so every mistake costs 1."))
    positive = find_positive(data) if MEASURES[name].of_label else None
    # These two are Weka's averages over the labels, unless the average would drown a rare one.
    if positive is None or (name in ("f", "roc") and rare is None):
        return replace(design, measure=name, positive=None), notes
    return replace(design, measure=name, positive=data.class_attribute.labels[positive]), notes


def _explain_rare(data: Dataset, rare: int) -> str:
    weights, labels = label_weights(data, data.class_position), data.class_attribute.labels
    return Message(
        "'{rare}' is rare: always answering '{common}' errs on only {share:.1%} of the rows, so the schemes are "
        "judged by balanced accuracy and not by error.",
        rare=labels[rare],
        common=labels[1 - rare],
        share=float(weights[rare] / weights.sum()),
    )
