"""Project files: a table with its steps, and every tab's settings and results."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeAlias

from saracura.comparison.analysis import Comparison
from saracura.comparison.design import Design
from saracura.data import Document
from saracura.evaluation.anomalies import Anomalies
from saracura.evaluation.associate import RuleTable
from saracura.evaluation.clustering import Clustering
from saracura.evaluation.modes import Mode
from saracura.evaluation.result import Evaluation
from saracura.evaluation.select import Selection
from saracura.formats import Reading
from saracura.formats.archive import read_archive, refusing_flaws, write_archive
from saracura.schemes import Scheme

Result: TypeAlias = Evaluation | Comparison | RuleTable | Clustering | Anomalies | Selection
Setting: TypeAlias = bool | float | str | Scheme | Mode | tuple[str | Path | Scheme | Design, ...] | None


@dataclass(frozen=True, eq=False)
class KeptResult:
    """A line of a result list."""

    result: Result
    report: str
    title: str
    subtitle: str
    headline: str
    notes: tuple[str, ...]
    reading: Reading | None
    time: str


@dataclass(frozen=True, eq=False)
class TabState:
    settings: Mapping[str, Setting] = field(default_factory=dict)
    results: tuple[KeptResult, ...] = ()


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
    results = (kept.result for tab in project.tabs.values() for kept in tab.results)
    with refusing_flaws(path):
        # A result caches these but a file does not hold them, and a window's thread must not work them out.
        for result in results:
            if isinstance(result, Evaluation):
                _ = result.model_text, result.scored.summary
    return project
