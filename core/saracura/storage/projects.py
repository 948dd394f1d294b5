"""Project files: a table with its steps, and every tab's settings and results."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeAlias

from saracura.association.rule_table import RuleTable
from saracura.comparison.analysis import Comparison
from saracura.comparison.design import Design
from saracura.data import Dataset
from saracura.evaluation.modes import Mode
from saracura.evaluation.result import Evaluation
from saracura.formats import Reading
from saracura.history import Document
from saracura.history.recipe import FittedStep
from saracura.reports.any_result import report
from saracura.runtime.stored import require, stored
from saracura.schemes import Scheme
from saracura.storage.archive import read_archive, treat_errors_as_damage, write_archive
from saracura.storage.models import exercise_model
from saracura.tasks.anomalies import Anomalies
from saracura.tasks.clustering import Clustering
from saracura.tasks.selection import Selection

Result: TypeAlias = Evaluation | Comparison | RuleTable | Clustering | Anomalies | Selection
Setting: TypeAlias = bool | float | str | Scheme | Mode | tuple[str | Path | Scheme | Design, ...] | None


@stored("project.result")
@dataclass(frozen=True, eq=False)
class ResultEntry:
    """An entry of a result list."""

    result: Result
    report: str
    title: str
    subtitle: str
    headline: str
    notes: tuple[str, ...]
    reading: Reading | None
    time: str


@stored("project.tab", version=2)
@dataclass(frozen=True, eq=False)
class TabState:
    settings: Mapping[str, Setting] = field(default_factory=dict)
    results: tuple[ResultEntry, ...] = ()


@stored("project")
@dataclass(frozen=True, eq=False)
class Project:
    document: Document
    reading: Reading | None = None
    """The file that the table came from, and how it was read. Nothing depends on that file any more."""
    tabs: Mapping[str, TabState] = field(default_factory=dict)
    """By the name of each tab's folder."""
    current_tab: str = ""
    colours: Mapping[str, str] = field(default_factory=dict)
    """Colours that the user chose, by class label."""


def save_project(project: Project, path: Path) -> None:
    write_archive(path, "project", project)


def load_project(path: Path) -> Project:
    project = read_archive(path, "project", Project)
    with treat_errors_as_damage(path):
        exercise_project(project)
    return project


def exercise_project(project: Project) -> None:
    """Use every part of a project once, so that parts which do not agree fail now and not under the user's hands.

    This also fills the results' caches, which no file holds and a window's thread must not work out.
    """
    document = project.document
    require(0 <= document.cursor <= len(document.history))
    for cursor in (*range(document.cursor - 1, -1, -1), *range(1, len(document.history) + 1)):
        document = document.at(cursor)
        document.data.validate()
    for index, (step, change) in enumerate(document.history):
        step.describe()
        document.effect(index)
        FittedStep(step, change.before, change.transform).validate()
    for result in (kept.result for tab in project.tabs.values() for kept in tab.results):
        if isinstance(result, RuleTable):
            list(result.rules.scheme.report_lines(result.rules, 10))
        else:
            report(result)
        if isinstance(result, Evaluation):
            exercise_model(result.model)
            result.in_row_order()
        elif isinstance(result, Clustering):
            result.model.assign(_take_few(result.data))
        elif isinstance(result, Anomalies):
            result.model.score_samples(_take_few(result.data))


def _take_few(data: Dataset) -> Dataset:
    return data.take(range(min(len(data), 50)))
