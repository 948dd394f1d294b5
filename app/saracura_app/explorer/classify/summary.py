"""A result at a glance: its metrics, its confusion matrix and its model."""

from typing import Any

import numpy as np
from PySide6.QtWidgets import QStackedWidget

from saracura.evaluation.metrics import ScoredPredictions
from saracura.evaluation.result import Evaluation
from saracura.evaluation.tables import confusion_table
from saracura.reports.classification import CORRELATION, KAPPA, MAE, RAE, RMSE, RRSE, key_metrics
from saracura.runtime.messages import Message, tr
from saracura_app.explorer.classify.predictions import PredictionsTable
from saracura_app.explorer.pages import Page
from saracura_app.widgets.basics import button, column, label, splitter
from saracura_app.widgets.tables.table import Table
from saracura_app.widgets.tables.table_model import Look, Role, class_swatches, count_shading
from saracura_app.widgets.text_view import TextView
from saracura_app.widgets.tiles import Tiles
from saracura_app.workspace.session import Session

HELP: dict[str, str] = {
    KAPPA: Message("Agreement with the actual classes beyond chance: 1 is perfect, and 0 is no better than chance."),
    CORRELATION: Message("How closely the predictions rise and fall with the actual values, from -1 to 1."),
    MAE: Message("How far a prediction is from the truth, on average. For labels, it is their probabilities."),
    RMSE: Message("The root of the mean squared error, in which large errors count for more."),
    RAE: Message("The mean absolute error against that of ignoring the attributes. Below 100% is better."),
    RRSE: Message("The RMS error against that of ignoring the attributes. Below 100% is better."),
}


class SummaryPage(Page[Evaluation]):
    title, order = Message("Summary"), 0

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.tiles, self.model = Tiles(), TextView(tr("Model"))
        self.model.tools.insertWidget(0, label(tr("Model"), "heading"))
        self.matrix = Table(tr("Confusion matrix"))
        self.matrix.heading.setText(tr("Confusion matrix: predicted across"))
        self.matrix.view.setSelectionBehavior(self.matrix.view.SelectionBehavior.SelectItems)
        self.matrix.view.setAlternatingRowColors(False)
        self.matrix.view.setProperty("role", "matrix")
        self.matrix.clicked.connect(self.list_cell)
        self.rows = PredictionsTable()
        self._beside = QStackedWidget()
        self._beside.addWidget(self.model)
        self._beside.addWidget(self.rows)
        self.rows.tools.addWidget(button(tr("Close"), self._close_rows, "link"))
        self._halves = splitter(self.matrix, self._beside, sizes=(420, 480))
        column(self.tiles, (self._halves, 1), parent=self, gap=6)

    def display(self, result: Evaluation) -> None:
        self._result, scored = result, result.scored
        self.tiles.set_metrics(key_metrics(scored), HELP)
        self.model.set_text(result.model_text.strip("\n"))
        self._close_rows()
        self.matrix.setVisible(scored.has_classes)
        if scored.has_classes:
            self._show_matrix(scored)

    def _show_matrix(self, scored: ScoredPredictions) -> None:
        swatch, shade = class_swatches(scored.attribute), count_shading(scored.confusion)

        def decorate(row: int, j: int, role: int) -> Any:
            if j == 0:
                return swatch(row, j, role)
            return tr("Click to list these rows") if role == Role.ToolTipRole else shade(row, j - 1, role)

        labels = scored.attribute.labels
        self.matrix.view.verticalHeader().setDefaultSectionSize(int(np.clip(260 // len(labels), 24, 60)))
        # Long labels give way to letters in the header, as in Weka.
        lettered = sum(len(label) + 3 for label in labels) > 50
        self.matrix.set_table(confusion_table(scored, lettered), Look(decorate=decorate, centred=True))
        room = self.window().width() * 2 // 3
        share = int(np.clip(self.matrix.wanted_width(), 0.42 * room, 0.66 * room))
        self._halves.setSizes([share, room - share])

    def list_cell(self, actual: int, column: int) -> None:
        if column:
            scored, labels = self._result.scored, self._result.scored.attribute.labels
            heading = tr("{actual} classified as {predicted}", actual=labels[actual], predicted=labels[column - 1])
            self.rows.show_predictions(self._result, scored.in_cell(actual, column - 1), heading)
            self._beside.setCurrentWidget(self.rows)

    def _close_rows(self) -> None:
        self._beside.setCurrentWidget(self.model)
        self.matrix.view.selectionModel().clear()
