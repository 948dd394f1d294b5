"""The prediction for each test row."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

from numpy.typing import ArrayLike
from PySide6.QtGui import QColor

from saracura.compute.jobs import Job
from saracura.data import Attribute, Dataset
from saracura.evaluation.result import Evaluation
from saracura.evaluation.tables import ACTUAL, prediction_columns
from saracura.runtime.arrays import Bools, Ints
from saracura.runtime.messages import Message, tr
from saracura.schemes.families.predictions import PREDICTED
from saracura_app import theme
from saracura_app.explorer.pages import Page
from saracura_app.widgets.basics import check_box, column
from saracura_app.widgets.tables.rows import MANY_CELLS, RowsTable
from saracura_app.widgets.tables.table_model import Look, Role
from saracura_app.workspace.session import Session

Listed = tuple[Ints, Sequence[tuple[Attribute, ArrayLike]], Bools | None]


def _list_predictions(result: Evaluation, chosen: Ints | None) -> Listed:
    """The rows' positions, the columns of their predictions, and which of those are wrong."""
    listed, scored = result.in_row_order(chosen), result.scored
    wrong = scored.wrong()[listed] if scored.attribute.is_nominal else None
    return result.positions[listed], prediction_columns(scored, listed), wrong


def prediction_decimals(columns: Iterable[tuple[Attribute, object]]) -> dict[str, int]:
    """Errors and probabilities have three decimals. The actual and predicted values keep all of theirs."""
    return {attribute.name: 3 for attribute, _ in columns if attribute.name not in (ACTUAL, PREDICTED)}


class PredictionsTable(RowsTable):
    def __init__(self) -> None:
        super().__init__(tr("Predictions"))

    def show_predictions(self, result: Evaluation, chosen: Ints | None = None, heading: str = "") -> None:
        """List these of the result's predictions, or all, in the order of the rows."""
        job, show = Job(_list_predictions, result, chosen), partial(self._show_listed, result, heading)
        self.runner.drop("rows")
        if result.predictions.scores.size <= MANY_CELLS // 10:
            show(job.run())
        else:
            self.heading.setText(tr("Listing the rows…"))
            self.set_table(Dataset.build([], []))
            self.runner.start(job, show, key="rows")

    def _show_listed(self, result: Evaluation, heading: str, found: Listed) -> None:
        positions, columns, wrong = found

        def decorate(row: int, j: int, role: int) -> Any:
            is_marked = wrong is not None and wrong[row] and self.model.table.attributes[j].name == PREDICTED
            return QColor(theme.current().error) if role == Role.ForegroundRole and is_marked else None

        look = Look(prediction_decimals(columns), decorate=decorate)
        self.show_rows(result.rows, positions, heading, columns, look)


class PredictionsPage(Page[Evaluation]):
    title, order = Message("Predictions"), 40

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.table = PredictionsTable()
        self.only_errors = check_box(tr("Only the errors"), toggled=self._fill)
        self.table.tools.insertWidget(1, self.only_errors)
        column(self.table, parent=self)

    def display(self, result: Evaluation) -> None:
        self._result = result
        self.only_errors.setVisible(result.scored.attribute.is_nominal)
        self._fill()

    def _fill(self) -> None:
        scored = self._result.scored
        only_errors = self.only_errors.isChecked() and scored.attribute.is_nominal
        self.table.show_predictions(self._result, scored.wrong().nonzero()[0] if only_errors else None)
