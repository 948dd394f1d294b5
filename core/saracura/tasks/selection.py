"""Selecting attributes, on all the rows and, to see how steady the choice is, on each training fold."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from saracura.compute.jobs import parallel_map, progress
from saracura.data import Dataset
from saracura.evaluation.cautions import found_role_notes
from saracura.evaluation.modes import CrossValidation
from saracura.evaluation.preparing import with_suitable_class
from saracura.history.arguments import Table, as_dataset
from saracura.runtime.arrays import Floats, Ints
from saracura.runtime.display import Reportable
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message
from saracura.runtime.stored import stored
from saracura.schemes import Filter, option_strings
from saracura.schemes.families.selection import ComponentEvaluator, Evaluator, Search, SearchResult


@stored("selection.folds")
@dataclass(frozen=True, eq=False)
class FoldStatistics:
    """What the folds chose. The last axis of each array runs over the table's attributes."""

    mode: CrossValidation
    folds: int
    counts: Ints
    """In how many folds each attribute was selected."""
    merits: Floats
    ranks: Floats
    """(2, n_attributes) means and deviations, as `merits` is. NaN where nothing was ranked."""


@stored("result.selection")
@dataclass(frozen=True, eq=False)
class Selection(Reportable):
    evaluator: Evaluator
    search: Search
    data: Dataset
    search_result: SearchResult
    """What was chosen on all the rows."""
    fold_statistics: FoldStatistics | None = None
    notes: tuple[str, ...] = ()

    @property
    def selected(self) -> list[str]:
        """The names of the chosen attributes, best first if they were ranked. The class is not among them."""
        return self.names(self.search_result.selected)

    @property
    def scores(self) -> dict[str, float]:
        """The ranking, best first; empty if the search makes none."""
        return dict(zip(self.names(self.search_result.ranking), self.search_result.merits.tolist(), strict=False))

    @property
    def is_ranked(self) -> bool:
        return len(self.search_result.ranking) > 0

    def names(self, positions: Ints) -> list[str]:
        projection, attributes = self.search_result.projection, self.data.attributes
        return [projection.names[j] if projection else attributes[j].name for j in positions.tolist()]

    def as_filter(self, count: int | None = None) -> Filter:
        """The step that selects in this way. Of a ranking, it keeps the best `count` if that is given."""
        if isinstance(self.evaluator, ComponentEvaluator):
            return self.evaluator.as_filter(count or len(self.search_result.selected))
        changes = {"count": count, "threshold": None} if count and self.is_ranked else {}
        search = replace(self.search, **changes)
        return Filter.parse(option_strings.join(["AttributeSelection", "-E", str(self.evaluator), "-S", str(search)]))


def select_attributes(
    evaluator: Evaluator | Filter | str,
    data: Table,
    search: Search | str | None = None,
    folds: int | None = None,
    seed: int = 1,
) -> Selection:
    """Rank or choose attributes. `evaluator` may also be a whole AttributeSelection filter."""
    mode = None if folds is None else CrossValidation(folds, seed)
    return select(*resolve_method(evaluator, search), as_dataset(data), mode)


def resolve_method(scheme: Evaluator | Filter | str, search: Search | str | None = None) -> tuple[Evaluator, Search]:
    """The evaluator and the search that are meant. With no search named, it is the evaluator's natural one."""
    text = str(scheme)
    if any(name.lower().endswith("attributeselection") for name in option_strings.split(text)[:1]):
        options = vars(Filter.parse(text))
        evaluator, usual = options["evaluator"], options["search"]
    else:
        evaluator = scheme if isinstance(scheme, Evaluator) else Evaluator.parse(text)
        usual = evaluator.default_search
    search = search or usual
    return evaluator, search if isinstance(search, Search) else Search.parse(search)


def check(evaluator: Evaluator, search: Search, data: Dataset, mode: CrossValidation | None) -> None:
    search.check_with(evaluator, with_suitable_class(data, evaluator))
    if mode and isinstance(evaluator, ComponentEvaluator):
        raise SaracuraError(
            Message(
                "{evaluator} cannot be counted over folds, because each would have its own.", evaluator=evaluator.name
            )
        )


def select(evaluator: Evaluator, search: Search, data: Dataset, mode: CrossValidation | None = None) -> Selection:
    check(evaluator, search, data, mode)
    data = with_suitable_class(data, evaluator)
    tally, notes = _select_in_folds(evaluator, search, data, mode) if mode else (None, ())
    progress(Message("Selecting attributes"))
    choice = search.choose(evaluator, data)
    notes = tuple(
        filter(None, (evaluator.caution(choice), *found_role_notes(data), *evaluator.list_departures(data), *notes))
    )
    return Selection(evaluator, search, data, choice, tally, notes)


def _select_in_folds(
    evaluator: Evaluator, search: Search, data: Dataset, mode: CrossValidation
) -> tuple[FoldStatistics, tuple[str, ...]]:
    plan = mode.plan(data, data.target if data.class_attribute.is_nominal else None)
    text, width = Message("Selecting in each fold"), len(data.attributes)
    choices = parallel_map(
        lambda split: search.choose(evaluator, data.take(split.train)), plan.splits, text, plan.count
    )
    counts, (merits, ranks) = np.zeros(width, np.int64), np.full((2, plan.count, width), np.nan)
    for fold, choice in enumerate(choices):
        counts[choice.selected] += 1
        merits[fold, choice.ranking] = choice.merits[: len(choice.ranking)]
        ranks[fold, choice.ranking] = np.arange(1, len(choice.ranking) + 1)
    merits, ranks = (np.array([each.mean(axis=0), each.std(axis=0)]) for each in (merits, ranks))
    return FoldStatistics(mode, plan.count, counts, merits, ranks), plan.notes


def exercises() -> Iterator[Callable[[], object]]:
    """Small jobs that reach every kernel of attribute selection."""
    data = Dataset.from_numpy(np.random.default_rng(0).normal(size=(20, 3)), np.arange(20) % 2)
    return (partial(select_attributes, name, data) for name in ("InfoGainAttributeEval", "ReliefFAttributeEval"))
