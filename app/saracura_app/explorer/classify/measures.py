"""Every measure of a result, with its interval and its baseline."""

from saracura.evaluation.result import Evaluation
from saracura.reports.headline import BASELINE, describe_positive, estimates_table
from saracura.runtime.messages import Message, tr
from saracura_app.widgets.basics import tip
from saracura_app.widgets.tables.table import Table
from saracura_app.widgets.tables.table_model import Look, Role

HELP = {
    "accuracy": Message("The share of the test rows that were classified correctly."),
    "balanced_accuracy": Message("The share of each label's rows that were found, averaged over the labels."),
    "sensitivity": Message("The share of the positive rows that were found."),
    "specificity": Message("The share of the other rows that were recognised as such."),
    "precision": Message("The share of the rows called positive that are so."),
    "roc_area": Message("The chance that a positive row gets a higher probability than another row."),
    "f_measure": Message("The harmonic mean of precision and recall."),
    "mcc": Message("Matthews's correlation between being the class and being predicted as it, from -1 to 1."),
    "prc_area": Message("Precision averaged over all thresholds."),
    "average_cost": Message("What a prediction costs on average, by the cost matrix."),
    "rmse": Message("The root of the mean squared error, in which large errors count for more."),
    "mae": Message("How far a prediction is from the truth, on average. For labels, it is their probabilities."),
    "relative_error": Message("The RMS error against that of ignoring the attributes. Below 100% is better."),
}


class MeasuresTable(Table):
    def __init__(self) -> None:
        super().__init__(tr("Measures"))

    def show_result(self, result: Evaluation) -> None:
        table, names = estimates_table(result), list(result.estimates)

        def explain(row: int, j: int, role: int) -> str | None:
            return tip(HELP[names[row]]) if role == Role.ToolTipRole else None

        help: dict[str, str] = {BASELINE: Message("What guessing scores, with no look at the attributes.")}
        self.set_table(table, Look(dict.fromkeys(table.positions, 3), decorate=explain, help=help))
        self.heading.setText(describe_positive(result) or tr("Measures"))
