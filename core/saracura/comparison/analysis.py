"""From an experiment's runs to its verdicts."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

import numpy as np

from saracura import formats
from saracura.comparison.design import Design
from saracura.comparison.experiment import Experiment, Run, Task, run_experiment
from saracura.comparison.ranking import Ranking, rank
from saracura.comparison.significance import Estimate, corrected_t, holm
from saracura.data.tabulate import distinct_names
from saracura.evaluation.classify import step_notes
from saracura.evaluation.modes import CrossValidation, group_notes
from saracura.evaluation.tester import Source, as_recipe
from saracura.runtime.display import Reportable
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message
from saracura.runtime.stored import stored
from saracura.schemes import Classifier


@stored("comparison.pair")
@dataclass(frozen=True)
class Pair:
    """Two schemes on one table. The estimate is of a − b, in the measure as people read it."""

    table: int
    a: int
    b: int
    estimate: Estimate
    p_holm: float
    winner: int | None


@stored("result.comparison")
@dataclass(frozen=True, eq=False)
class Comparison(Reportable):
    experiment: Experiment
    means: Mapping[tuple[int, int], Estimate]
    """By table and scheme, with corrected intervals. A scheme with no finished run has none."""
    pairs: tuple[Pair, ...]
    against_baseline: tuple[Pair, ...]
    ranking: Ranking | None


def compare(
    schemes: Iterable[Classifier | str] | Classifier | str,
    data: Source | Sequence[Source],
    runs: int = 10,
    folds: int = 10,
    percent: float | None = None,
    measure: str = "error",
    level: float = 0.05,
    group: str | None = None,
    scheduler: str = "",
) -> Comparison:
    """Test the schemes on shared folds of one table or several, and say for each pair which is better."""
    schemes = [schemes] if isinstance(schemes, str) or not isinstance(schemes, Iterable) else schemes
    sources = data if isinstance(data, Sequence) and not isinstance(data, str) else [data]
    return run_comparison(schemes, sources, Design(runs, folds, percent, measure, level, group), {}, scheduler)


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
    notes: list[str] = []
    recipes = []
    for source in sources:
        if isinstance(source, Path):
            reading = formats.load(source)
            notes += [Message("{source}: {note}", source=source.name, note=note) for note in reading.notes]
            source = reading.data
        recipe = as_recipe(source, design.group)
        recipes.append(recipe)
        notes += [*step_notes(recipe, CrossValidation()), *group_notes(recipe.split_source, design.group)]
    shown = [recipe.transformed for recipe in recipes]
    names = tuple(distinct_names(data.name for data in shown))
    is_nominal = tuple(data.class_attribute.is_nominal for data in shown)
    experiment = Experiment(design, names, is_nominal, classifiers, finished, tuple(dict.fromkeys(notes)))
    experiment = run_experiment(experiment, recipes, scheduler)
    tested = [run for task, run in experiment.runs.items() if task.scheme != experiment.baseline]
    if all(run.failure for run in tested):
        raise SaracuraError(tested[0].failure, tested[0].fix)
    return analyse(experiment)


def analyse(experiment: Experiment) -> Comparison:
    """The verdicts of whatever runs have finished."""
    tables, tested = range(len(experiment.tables)), range(experiment.baseline)
    means = {
        (table, scheme): estimate
        for table in tables
        for scheme in range(len(experiment.schemes))
        if (estimate := _estimate(experiment, table, scheme)).count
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


def _estimate(experiment: Experiment, table: int, *schemes: int) -> Estimate:
    """Estimate one scheme's mean measure, or the difference between two schemes."""
    runs = experiment.finished(table, *schemes)
    first, *other = (experiment.fold_results(table, scheme, runs).reshape(-1, 4) for scheme in schemes)
    values = first[:, 1] - (other[0][:, 1] if other else 0)
    test_share = first[:, 3].sum() / max(first[:, 2].sum(), 1)
    measure = experiment.measure(table)
    lowest, highest = measure.bounds
    estimate = corrected_t(values * measure.scale, test_share, experiment.design.level)
    return estimate.clip(lowest - highest, highest - lowest) if other else estimate.clip(lowest, highest)


def _test_pairs(experiment: Experiment, table: int, couples: Iterable[tuple[int, int]]) -> list[Pair]:
    """Test a family of pairs together."""
    estimates = {(a, b): found for a, b in couples if (found := _estimate(experiment, table, a, b)).count}
    pairs = []
    for ((a, b), estimate), p in zip(estimates.items(), holm([each.p for each in estimates.values()]), strict=True):
        better = a if (estimate.mean < 0) == experiment.measure(table).lower_is_better else b
        pairs.append(Pair(table, a, b, estimate, p, better if p <= experiment.design.level else None))
    return pairs
