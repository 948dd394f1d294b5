"""The report of whatever result a Python program has in hand."""

from collections.abc import Callable
from typing import Any

from saracura.comparison.analysis import Comparison
from saracura.evaluation.anomalies import Anomalies
from saracura.evaluation.clustering import Clustering
from saracura.evaluation.result import Evaluation
from saracura.evaluation.select import Selection
from saracura.reports import anomalies, classification, clustering, comparison, selection

_REPORTS: dict[type, Callable[[Any], str]] = {
    Evaluation: classification.report,
    Comparison: comparison.comparison_report,
    Clustering: clustering.report,
    Anomalies: anomalies.report,
    Selection: selection.report,
}


def report(result: object) -> str:
    """The text that the command line prints. Models and rules describe themselves."""
    return _REPORTS.get(type(result), str)(result)
