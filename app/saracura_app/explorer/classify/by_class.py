"""Each class's own metrics and, where there are more than accuracy, the measures with their intervals."""

from saracura.evaluation.metrics import PER_CLASS
from saracura.evaluation.result import Evaluation
from saracura.evaluation.tables import by_class
from saracura.runtime.messages import Message, tr
from saracura_app.explorer.classify.measures import MeasuresTable
from saracura_app.explorer.pages import Page
from saracura_app.widgets.basics import column
from saracura_app.widgets.tables.table import Table
from saracura_app.widgets.tables.table_model import Look, class_swatches
from saracura_app.workspace.session import Session

HELP = {
    "tp_rate": Message("Sensitivity: the share of the class's rows that were predicted as the class."),
    "fp_rate": Message("The share of the other rows that were wrongly predicted as the class."),
    "precision": Message("The share of the predictions of the class that were right."),
    "recall": Message("Another name for the TP rate."),
    "f_measure": Message("The harmonic mean of precision and recall."),
    "mcc": Message("Matthews's correlation between being the class and being predicted as it, from -1 to 1."),
    "roc_area": Message(
        "The chance that a row of the class gets a higher probability than another row. Guessing gives 0.5."
    ),
    "prc_area": Message("Precision averaged over all thresholds."),
    "specificity": Message("The share of the other rows that were not predicted as the class."),
}


class ByClassPage(Page[Evaluation]):
    title, order = Message("By class"), 5

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.table = Table(tr("Accuracy by class"))
        self.measures = MeasuresTable()
        self._parts = column((self.table, 1), (self.measures, 1), parent=self)

    @classmethod
    def suits(cls, result: Evaluation) -> bool:
        return result.scored.has_classes

    def display(self, result: Evaluation) -> None:
        swatches = class_swatches(result.scored.attribute)
        help: dict[str, str] = {PER_CLASS[name]: text for name, text in HELP.items()}
        self.table.set_table(by_class(result.scored), Look(dict.fromkeys(help, 3), decorate=swatches, help=help))
        self.measures.setVisible(len(result.estimates) > 1)
        self.measures.show_result(result)
        for k, lines in enumerate((len(result.scored.attribute.labels) + 1, len(result.estimates))):
            self._parts.setStretch(k, min(lines, 12) + 3)
