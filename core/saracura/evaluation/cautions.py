"""Things about a table that make a result mean something other than it seems."""

from collections.abc import Iterator

import numpy as np

from saracura.data import Dataset, Role
from saracura.evaluation.modes import CrossValidation, PercentageSplit, SuppliedSet
from saracura.evaluation.preparing import CountWords
from saracura.evaluation.result import Evaluation
from saracura.history.recipe import Recipe
from saracura.history.role_steps import SuitClass
from saracura.runtime.messages import Message
from saracura.runtime.phrases import quote_names


def found_role_notes(data: Dataset) -> list[str]:
    """Which attributes Saracura has kept from a scheme. A split says by itself what it did about groups and time."""
    barred = (Role.ID, Role.IGNORED)
    found = {
        name: each.reason for name, each in data.roles.assigned.items() if each.reason and data.role(name) in barred
    }
    if len(found) < 2:
        return list(found.values())
    return [Message("Left out, as they name rows or give the class away: {names}.", names=quote_names(list(found)))]


def role_notes(recipe: Recipe) -> list[str]:
    """Where roles make a result depart from Weka's."""
    notes = found_role_notes(recipe.transformed)
    for step in (fitted.step for fitted in recipe.fitted_steps):
        if isinstance(step, SuitClass) and step.retyped[0].is_nominal:
            notes.append(Message("'{name}' has just two values, so they were predicted as labels.", name=step.name))
        if isinstance(step, CountWords):
            notes.append(Message("The words of '{name}' were counted, and learned from.", name=step.name))
    return notes


def list_cautions(result: Evaluation) -> Iterator[str]:
    training, scored, mode = result.training, result.scored, result.mode
    is_shuffled = isinstance(mode, CrossValidation) or (isinstance(mode, PercentageSplit) and not mode.keep_order)
    if is_shuffled and (names := training.names_with_role(Role.TIME)):
        yield Message(
            "The rows are a series in '{name}', and this test learned from later rows than it predicted, which "
            "flatters a forecast. Test in time order instead.",
            name=names[0],
        )
    if not scored.attribute.is_nominal:
        return
    if scored.summary["ignored"] and scored.summary["total"]:
        yield (
            Message("As in Weka, rows with no class count against every class in the ROC and PRC areas.")
            if scored.curves_as_in_weka
            else Message("Rows with no class were left out of the ROC and PRC areas, where Weka counts them.")
        )
    if result.recipe.per_fold_steps and not isinstance(result.mode, SuppliedSet):
        removed = int((~np.isin(scored.actual, np.append(training.target, -1))).sum())
        if removed:
            first = result.recipe.per_fold_steps[0].step.describe()
            yield Message(
                "{count:,} test row is of a class that a later step removed from training. To leave it out of "
                "the test too, remove it before '{first}'.",
                "{count:,} test rows are of a class that a later step removed from training. To leave them out "
                "of the test too, remove them before '{first}'.",
                count=removed,
                first=first,
            )
