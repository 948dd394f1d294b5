"""From an experiment's runs to its verdicts."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

import numpy as np

from saracura import formats
from saracura.comparison.design import AUTOMATIC, Design
from saracura.comparison.estimates import estimate_mean
from saracura.comparison.experiment import Experiment, Run, Task, run_experiment
from saracura.comparison.grid import check_base, make_grid
from saracura.comparison.preparing import Prepared, prepare
from saracura.comparison.ranking import Ranking, rank
from saracura.comparison.significance import Estimate, corrected_t, holm, holm_levels
from saracura.data import Dataset
from saracura.data.tabulate import distinct_names
from saracura.evaluation.tester import Source
from saracura.history import Document
from saracura.history.recipe import Recipe
from saracura.runtime.display import Reportable
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message
from saracura.runtime.stored import stored
from saracura.schemes import Classifier


@stored("comparison.pair")
@dataclass(frozen=True)
class Pair:
    """Two schemes on one table. The estimate is of a − b, in the measure as people read it.

    Its interval is adjusted as `p_holm` is, so it holds 0 exactly when there is no winner.
    """

    table: int
    a: int
    b: int
    estimate: Estimate
    p_holm: float
    winner: int | None


@stored("result.comparison", version=2)
@dataclass(frozen=True, eq=False)
class Comparison(Reportable):
    experiment: Experiment
    means: Mapping[tuple[int, int], Estimate]
    """By table and scheme, with corrected intervals. A scheme with no finished run has none."""
    pairs: tuple[Pair, ...]
    against_baseline: tuple[Pair, ...]
    ranking: Ranking | None
    has_adjusted_intervals: bool = True
    """False only for a result from the file of an earlier release."""

    def grid(self, base: int | None = None, deviations: bool = False) -> Dataset:
        """The Experimenter's grid of tables by schemes, with v and * against the scheme whose index is `base`."""
        return make_grid(self.experiment, base).to_table(deviations)


def compare(
    schemes: Iterable[Classifier | str] | Classifier | str,
    data: Source | Path | Sequence[Source | Path],
    runs: int = 10,
    folds: int | None = None,
    percent: float | None = None,
    measure: str = AUTOMATIC,
    level: float = 0.05,
    group: str | None = None,
    scheduler: str = "",
    *,
    costs: str = "",
    in_time_order: bool | None = None,
    base: int = 0,
    as_shown: bool = False,
) -> Comparison:
    """Test the schemes on shared folds of one table or several, and say for each pair which is better.

    There are 10 folds, in time order for a table that has a time. Giving `folds` or `percent` asks for random splits.
    The measure is error, balanced accuracy for a rare class, or cost if there are `costs`, like "[0 1; 5 0]".
    """
    schemes = [schemes] if isinstance(schemes, str) or not isinstance(schemes, Iterable) else schemes
    sources = data if isinstance(data, Sequence) and not isinstance(data, str) else [data]
    if in_time_order is None and folds is not None:
        in_time_order = False
    folds = 10 if folds is None else folds
    design = Design(runs, folds, percent, measure, level, group, costs.strip(), in_time_order, base, as_shown)
    return run_comparison(schemes, sources, design, {}, scheduler)


def run_comparison(
    schemes: Iterable[Classifier | str],
    sources: Sequence[Source | Path],
    design: Design,
    finished: Mapping[Task, Run],
    scheduler: str = "",
) -> Comparison:
    """`compare`, without doing again the runs that are `finished`."""
    classifiers = tuple(map(Classifier.of, (*schemes, "ZeroR")))
    if len(classifiers) < 2 or not sources:
        raise SaracuraError(Message("A comparison needs at least one scheme and one table."))
    check_base(design.base or 0, len(classifiers))
    tables = [_prepare(source, design, classifiers, len(sources) > 1) for source in sources]
    recipes, designs = [each.recipe for each in tables], tuple(each.design for each in tables)
    names = tuple(distinct_names(recipe.transformed.name for recipe in recipes))
    is_nominal = tuple(recipe.transformed.class_attribute.is_nominal for recipe in recipes)
    notes = tuple(
        _about(name, note) if len(tables) > 1 else note
        for name, each in zip(names, tables, strict=True)
        for note in dict.fromkeys(each.notes)
    )
    experiment = Experiment(design, names, designs, is_nominal, classifiers, finished, notes)
    experiment = run_experiment(experiment, recipes, scheduler)
    tested = [run for task, run in experiment.runs.items() if task.scheme != experiment.baseline]
    if all(run.failure for run in tested):
        raise SaracuraError(tested[0].failure, tested[0].fix)
    return analyse(experiment)


def _prepare(source: Source | Path, design: Design, schemes: Sequence[Classifier], is_one_of_many: bool) -> Prepared:
    notes: Sequence[str] = ()
    if isinstance(source, Path):
        reading, is_arff = formats.load(source), ".arff" in source.name.lower()
        source, notes = reading.data, reading.notes
        if source.class_index is not None and not is_arff:
            last = Message("The last attribute, '{name}', was taken for the class.", name=source.class_attribute.name)
            notes = (last, *notes)
    try:
        prepared = prepare(source, design, schemes)
    except SaracuraError as error:
        if is_one_of_many and (name := _name_of(source)):
            raise SaracuraError(_about(name, error.message)) from error
        raise
    return prepared._replace(notes=[*notes, *prepared.notes])


def _name_of(source: Source) -> str:
    data = source.transformed if isinstance(source, Recipe) else source.data if isinstance(source, Document) else source
    return data.name if isinstance(data, Dataset) else ""


def _about(name: str, note: str) -> str:
    return Message("{source}: {note}", source=name, note=note)


def analyse(experiment: Experiment) -> Comparison:
    """The verdicts of whatever runs have finished."""
    tables, tested = range(len(experiment.tables)), range(experiment.baseline)
    means = {
        (table, scheme): estimate
        for table in tables
        for scheme in range(len(experiment.schemes))
        if (estimate := estimate_mean(experiment, table, scheme)).count
    }
    pairs = [pair for table in tables for pair in _test_pairs(experiment, table, combinations(tested, 2))]
    baseline = [pair for table in tables for pair in _test_pairs(experiment, table, ((a, len(tested)) for a in tested))]
    losses = [
        [means[table, scheme].mean * (1 if experiment.measure(table).lower_is_better else -1) for scheme in tested]
        for table in tables
        if all((table, scheme) in means for scheme in tested)
    ]
    ranking = rank(np.array(losses), experiment.design.level) if len(losses) > 1 and len(tested) > 1 else None
    return Comparison(experiment, means, tuple(pairs), tuple(baseline), ranking)


def classical_estimate(experiment: Experiment, table: int, scheme: int, level: float) -> Estimate:
    """A scheme's mean with Student's interval, as if its runs were independent."""
    return corrected_t(experiment.run_means(table, scheme), 0, level).clip(*experiment.measure(table).bounds)


def _test_pairs(experiment: Experiment, table: int, couples: Iterable[tuple[int, int]]) -> list[Pair]:
    """Test a family of pairs together."""
    found = {(a, b): each.p for a, b in couples if (each := estimate_mean(experiment, table, a, b)).count}
    level, p_values, pairs = experiment.design.level, list(found.values()), []
    for (a, b), p, own_level in zip(found, holm(p_values), holm_levels(p_values, level), strict=True):
        estimate = estimate_mean(experiment, table, a, b, level=own_level).agree_with(p <= level)
        better = a if (estimate.mean < 0) == experiment.measure(table).lower_is_better else b
        pairs.append(Pair(table, a, b, estimate, p, better if p <= level else None))
    return pairs
