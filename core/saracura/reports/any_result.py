"""The report of whatever result a Python program has in hand."""

from collections.abc import Callable
from typing import Any

from saracura.comparison.analysis import Comparison
from saracura.data import Dataset, Document
from saracura.data.given import table_of
from saracura.data.summary import summarize_all
from saracura.evaluation.anomalies import Anomalies
from saracura.evaluation.clustering import Clustering, Elbow
from saracura.evaluation.result import Evaluation
from saracura.evaluation.select import Selection
from saracura.reports import anomalies, classification, clustering, comparison, selection
from saracura.reports.data import data_report


def _table_report(data: Dataset | Document) -> str:
    return data_report(table := table_of(data), summarize_all(table))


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
