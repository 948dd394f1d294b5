"""Running every scheme on every table, again and again, here or on a cluster."""

import math
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from saracura.comparison.dask_cluster import ClusterError, on_cluster
from saracura.comparison.design import Design
from saracura.comparison.measures import Measure
from saracura.compute.jit import repeating
from saracura.compute.jobs import parallel_map, progress, report_partial
from saracura.data.tabulate import distinct_names
from saracura.evaluation.tester import Tester
from saracura.history.recipe import Recipe
from saracura.runtime.arrays import Floats
from saracura.runtime.errors import Fix, SaracuraError
from saracura.runtime.messages import Message, join_messages
from saracura.runtime.stored import stored
from saracura.schemes import Classifier


@stored("comparison.task")
class Task(NamedTuple):
    table: int
    scheme: int
    run: int


@stored("comparison.run")
@dataclass(frozen=True, eq=False)
class Run:
    """One scheme's results in one run, as (n_folds, 4): error, measure, training rows, test rows."""

    folds: Floats = field(default_factory=lambda: np.empty((0, 4)))
    failure: str = ""
    fix: Fix | None = None


@stored("comparison.experiment", version=2)
@dataclass(frozen=True, eq=False)
class Experiment:
    """The runs that have finished so far. The baseline, ZeroR, is the last of the `schemes`."""

    design: Design
    """What was asked for."""
    tables: tuple[str, ...]
    designs: tuple[Design, ...]
    """What that came to on each table."""
    is_nominal: tuple[bool, ...]
    schemes: tuple[Classifier, ...]
    runs: Mapping[Task, Run] = field(default_factory=dict)
    notes: tuple[str, ...] = ()

    @property
    def baseline(self) -> int:
        return len(self.schemes) - 1

    @property
    def titles(self) -> list[str]:
        """Each scheme's name, with its options where the name alone would not tell it from another."""
        tested = self.schemes[:-1]
        names = [scheme.name for scheme in tested]
        return distinct_names(
            [*(str(each) if names.count(each.name) > 1 else each.name for each in tested), Message("Baseline")]
        )

    def tasks(self) -> list[Task]:
        tasks = all_tasks(len(self.tables), len(self.schemes), self.design.runs)
        return [task for task in tasks if task.run <= self.designs[task.table].runs]

    def describe_design(self) -> str:
        return join_messages(list(dict.fromkeys(design.describe() for design in self.designs)), "; ")

    def measure(self, table: int) -> Measure:
        return self.designs[table].measure_for(self.is_nominal[table])

    def failure(self, table: int, scheme: int) -> str:
        return next((run.failure for run in self._of(table, scheme).values() if run.failure), "")

    def finished(self, table: int, *schemes: int) -> list[int]:
        """The runs that all these schemes have finished. A scheme that failed in any has none."""
        if any(self.failure(table, scheme) for scheme in schemes):
            return []
        return sorted(set.intersection(*(set(self._of(table, scheme)) for scheme in schemes)))

    def fold_results(self, table: int, scheme: int, runs: Sequence[int] | None = None) -> Floats:
        """A scheme's results on a table, as (n_runs, n_folds, 4), with the last axis as in `Run`."""
        runs = self.finished(table, scheme) if runs is None else runs
        return np.array([self.runs[Task(table, scheme, run)].folds for run in runs]) if runs else np.empty((0, 0, 4))

    def run_means(self, table: int, scheme: int, runs: Sequence[int] | None = None) -> Floats:
        """The measure in each run, as people read it. Folds in which it is undefined are left out."""
        values = self.fold_results(table, scheme, runs)[:, :, 1] * self.measure(table).scale
        with np.errstate(invalid="ignore"):
            means: Floats = np.nansum(values, axis=1) / np.isfinite(values).sum(axis=1)
        return means

    def _of(self, table: int, scheme: int) -> dict[int, Run]:
        tasks = (Task(table, scheme, run) for run in range(1, self.design.runs + 1))
        return {task.run: self.runs[task] for task in tasks if task in self.runs}


def all_tasks(tables: int, schemes: int, runs: int) -> list[Task]:
    """Every task, run by run, so that an experiment that is stopped early still has pairs."""
    return [Task(table, k, run) for table in range(tables) for run in range(1, runs + 1) for k in range(schemes)]


def run_experiment(experiment: Experiment, recipes: Sequence[Recipe], scheduler: str = "") -> Experiment:
    """Do the runs that the experiment lacks.

    It is reported as a partial result first, and then each task with its run.
    """
    report_partial(experiment)
    runs = dict(experiment.runs)
    tasks = [task for task in experiment.tasks() if task not in runs]
    if scheduler:
        designs, schemes, baseline = experiment.designs, experiment.schemes, experiment.baseline
        calls = {
            task: (task.table, schemes[task.scheme], task.scheme == baseline, designs[task.table], task.run)
            for task in tasks
        }
        results = on_cluster(scheduler, _run_alone, recipes, calls)
    else:
        results = _run_locally(experiment, recipes, tasks)
    try:
        with repeating(experiment.design.runs * experiment.design.folds):
            for done, (task, run) in enumerate(results, 1):
                runs[task] = run
                report_partial((task, run))
                progress(Message("Running"), done, len(tasks))
    except ClusterError as error:
        error.experiment = replace(experiment, runs=runs)
        raise
    return replace(experiment, runs=runs)


def _run_alone(recipe: Recipe, scheme: Classifier, is_baseline: bool, design: Design, run: int) -> Run:
    return _attempt(lambda: _make_tester(scheme, recipe, is_baseline), design, run, is_baseline)


def _make_tester(scheme: Classifier, recipe: Recipe, is_baseline: bool) -> Tester:
    # On balanced rows ZeroR may pick the rare class, and then anything beats it.
    return Tester(scheme, recipe.without_resampling() if is_baseline else recipe)


def _run_locally(experiment: Experiment, recipes: Sequence[Recipe], tasks: list[Task]) -> Iterator[tuple[Task, Run]]:
    # All the runs of a scheme on a table share one tester, so that nothing is sorted or converted twice.
    @lru_cache(len(experiment.schemes))
    def tester(table: int, scheme: int) -> Tester:
        return _make_tester(experiment.schemes[scheme], recipes[table], scheme == experiment.baseline)

    def run(task: Task) -> tuple[Task, Run]:
        design, is_baseline = experiment.designs[task.table], task.scheme == experiment.baseline
        return task, _attempt(lambda: tester(task.table, task.scheme), design, task.run, is_baseline)

    return parallel_map(run, tasks)


def _attempt(make_tester: Callable[[], Tester], design: Design, run: int, is_baseline: bool) -> Run:
    try:
        return _run(make_tester(), design, run, is_baseline)
    except SaracuraError as error:
        return Run(failure=error.message, fix=error.fix)
    except Exception as error:  # hours of other schemes' work must not be lost to it
        return Run(failure=Message("It failed unexpectedly: {error}", error=repr(error)))


def _run(tester: Tester, design: Design, run: int, is_baseline: bool) -> Run:
    is_nominal = tester.attribute.is_nominal
    measure = design.measure_for(is_nominal)
    if measure.needs == ("numeric" if is_nominal else "nominal"):
        raise SaracuraError(
            Message("{measure} needs a numeric class.", measure=measure.title)
            if is_nominal
            else Message("{measure} needs a nominal class.", measure=measure.title)
        )
    rows = []
    for split in design.splits(tester, run):
        start = time.perf_counter()
        fold = tester.run(split)
        seconds = time.perf_counter() - start
        scored = tester.scored([fold])
        value = seconds if design.measure == "time" else design.score(scored, is_baseline)
        rows.append((scored.error, value, len(split.train), len(split.test)))
    if design.positive is not None and len(rows) > 1 and all(math.isnan(row[1]) for row in rows):
        raise SaracuraError(
            Message(
                "{measure} needs both labels among a fold's test rows, and no fold has them. Ask for fewer folds, or "
                "for another measure.",
                measure=measure.title,
            )
        )
    return Run(np.array(rows))
