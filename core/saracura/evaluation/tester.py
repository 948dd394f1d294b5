"""Training and testing one scheme on splits of one table, with nothing leaking from test rows to training."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

import numpy as np

from saracura.data import MISSING, Attribute
from saracura.evaluation.groups import group_rows
from saracura.evaluation.metrics import ScoredPredictions, compute_prior, laplace_smooth
from saracura.evaluation.preparing import add_groups_and_times, check_has_inputs, count_words, suit_class
from saracura.evaluation.splits import Split
from saracura.history.arguments import Table, as_document
from saracura.history.recipe import Recipe, apply_transforms, fit_steps
from saracura.runtime.arrays import Floats, Ints
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message
from saracura.schemes import Classifier, Model, Scheme
from saracura.schemes.families.predictions import Predictions

MANY_ROWS = 20_000
Source: TypeAlias = Table | Recipe


class CannotReplay(SaracuraError):
    """The steps leak, and fitting them again in each fold cannot cure it. The rows can still be evaluated as shown."""


def as_recipe(source: Source, group: str | None = None, scheme: Scheme | None = None) -> Recipe:
    """Convert an argument to a recipe that obeys its table's roles, for a scheme if one is given.

    `group` names an attribute whose rows stay together. None goes by the roles, and "" asks for no groups.
    """
    if not isinstance(source, Recipe):
        source = as_document(source).recipe()
    recipe = add_groups_and_times(group_rows(suit_class(source, scheme), group), group != "")
    recipe = count_words(recipe)
    if not (recipe.as_shown or (scheme and scheme.name == "ZeroR")):
        check_has_inputs(recipe.transformed)
    return recipe


@dataclass(frozen=True, eq=False)
class Fold:
    """The predictions for one split's test rows."""

    positions: Ints
    scores: Floats
    prior: Floats


class Tester:
    """Trains and tests a scheme on splits, doing once the work that they share. Many threads may call `run`."""

    def __init__(self, scheme: Classifier, recipe: Recipe) -> None:
        scheme.check(recipe.transformed)
        if stuck := next((fitted.step for fitted in recipe.per_fold_steps if not fitted.step.replayable), None):
            raise CannotReplay(
                Message(
                    "'{step}' must be done again inside each fold, or the estimate would leak, but the later step "
                    "'{later}' cannot be. Undo it, or evaluate the rows as shown.",
                    step=recipe.per_fold_steps[0].step.describe(),
                    later=stuck.describe(),
                )
            )
        self.scheme, self.recipe = scheme, recipe
        self.attribute = recipe.transformed.class_attribute
        self.actual = apply_transforms(recipe.per_fold_steps, recipe.split_source).target
        self._train = None if recipe.per_fold_steps else scheme.trainer(recipe.split_source)

    @property
    def classes(self) -> Ints | None:
        """What folds are stratified by."""
        return self.actual if self.attribute.is_nominal else None

    def fit_all(self) -> Model:
        """The model of all the rows as shown."""
        return self._train(np.arange(len(self.actual))) if self._train else self.scheme.fit(self.recipe.transformed)

    def run(self, split: Split) -> Fold:
        base = self.recipe.split_source
        if self._train:
            return Fold(split.test, self._scores(self._train(split.train), split.test), self._prior(split))
        training, fitted_steps = fit_steps(
            (fitted.step for fitted in self.recipe.per_fold_steps), base.take(split.train)
        )
        test = apply_transforms(fitted_steps, base.take(split.test)).with_roles(training.roles)
        scores = self.scheme.fit(training).scores_in_order(test)
        return Fold(split.test, self._align_labels(scores, training.class_attribute), self._prior(split))

    def scored(self, folds: Sequence[Fold]) -> ScoredPredictions:
        """The folds' predictions, pooled."""
        positions = np.concatenate([fold.positions for fold in folds])
        return ScoredPredictions(
            Predictions(self.attribute, np.concatenate([fold.scores for fold in folds])),
            self.actual[positions],
            self.recipe.split_source.weights[positions],
            np.repeat(np.arange(len(folds)), [len(fold.positions) for fold in folds]),
            np.array([fold.prior for fold in folds]),
            self.recipe.as_shown,
        )

    def _scores(self, model: Model, rows: Ints) -> Floats:
        if len(rows) < MANY_ROWS or type(model).scores_in_order is not Model.scores_in_order:
            return model.scores_in_order(self.recipe.split_source.take(rows))
        # Where the order cannot matter, rows are fetched as they lie in memory.
        rising = np.argsort(rows)
        found = model.scores(self.recipe.split_source.take(rows[rising]))
        scores = np.empty(found.shape)
        scores[rising] = found
        return scores

    def _prior(self, split: Split) -> Floats:
        """What the training rows predict with no model, as they were before any balancing."""
        base = self.recipe.split_source
        if self.classes is None or base.is_weighted or len(split.train) + len(split.test) != len(base):
            return compute_prior(self.attribute, self.actual[split.train], base.weights[split.train])
        # Whole counts can be subtracted exactly, and the test rows are far fewer.
        return laplace_smooth(self._class_counts - self._counts(self.actual[split.test]))

    def _counts(self, classes: Ints) -> Ints:
        return np.bincount(classes - MISSING, minlength=len(self.attribute.labels) + 1)[1:]

    @cached_property
    def _class_counts(self) -> Ints:
        return self._counts(self.actual)

    def _align_labels(self, scores: Floats, theirs: Attribute) -> Floats:
        # A step that makes the class's labels may find only some of them in a fold.
        if theirs.labels == self.attribute.labels:
            return scores
        if not set(theirs.labels) <= set(self.attribute.labels):
            raise SaracuraError(
                Message(
                    "The labels of '{name}' come out differently in each fold. Convert the class before the step "
                    "'{step}'.",
                    name=theirs.name,
                    step=self.recipe.per_fold_steps[0].step.describe(),
                )
            )
        wider = np.zeros((*scores.shape[:-1], len(self.attribute.labels)))
        wider[..., [self.attribute.labels.index(label) for label in theirs.labels]] = scores
        return wider
