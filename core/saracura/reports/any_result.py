"""The report of whatever result a Python program has in hand."""

from collections.abc import Callable
from typing import Any

from saracura.comparison.analysis import Comparison
from saracura.data import Dataset
from saracura.evaluation.result import Evaluation
from saracura.history import Document
from saracura.history.arguments import Table, as_dataset
from saracura.reports import anomalies, classification, clustering, comparison, selection
from saracura.reports.data import data_report
from saracura.stats.summary import summarize_all
from saracura.tasks.anomalies import Anomalies
from saracura.tasks.clustering import Clustering, Elbow
from saracura.tasks.selection import Selection


def _table_report(data: Table) -> str:
    return data_report(table := as_dataset(data), summarize_all(table))


_REPORTS: dict[type, Callable[[Any], str]] = {
    Dataset: _table_report,
    Document: _table_report,
    Evaluation: classification.report,
    Comparison: comparison.comparison_report,
    Clustering: clustering.report,
    Elbow: clustering.elbow_report,
    Anomalies: anomalies.report,
    Selection: selection.report,
}


def report(result: object) -> str:
    """The text that the command line prints. Models and rules describe themselves."""
    return _REPORTS.get(type(result), str)(result)
