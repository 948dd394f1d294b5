"""A result at a glance: its figures, its confusion matrix, its model and each class's accuracy."""

from typing import Any

import numpy as np
from PySide6.QtWidgets import QStackedWidget

from saracura.evaluation.result import Evaluation
from saracura.evaluation.tables import by_class, confusion_table
from saracura.reports.classification import key_figures
from saracura_app.explorer.classify.predictions import PredictionsTable
from saracura_app.explorer.pages import Page
from saracura_app.session import Session
from saracura_app.widgets.basics import button, column, label, splitter
from saracura_app.widgets.table import Table
from saracura_app.widgets.table_model import Look, Role, class_swatches, count_shading
from saracura_app.widgets.text_view import TextView
from saracura_app.widgets.tiles import Tiles


class SummaryPage(Page[Evaluation]):
    title, order = "Summary", 0

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.tiles, self.model = Tiles(), TextView("Model")
        self.model.tools.insertWidget(0, label("Model", "heading"))
        self.matrix, self.classes = Table("Confusion matrix"), Table("Accuracy by class")
        self.matrix.view.setSelectionBehavior(self.matrix.view.SelectionBehavior.SelectItems)
        self.matrix.view.setAlternatingRowColors(False)
        self.matrix.clicked.connect(self.list_cell)
        self.rows = PredictionsTable()
        self._beside = QStackedWidget()
        self._beside.addWidget(self.model)
        self._beside.addWidget(self.rows)
        self.rows.tools.addWidget(button("Close", self._close_rows, "link"))
        self._parts = splitter(splitter(self.matrix, self._beside, sizes=(420, 480)), self.classes, vertical=True)
        self._parts.setStretchFactor(0, 1)
        column(self.tiles, (self._parts, 1), parent=self, gap=6)

    def display(self, result: Evaluation) -> None:
        self._result, scored = result, result.scored
        self.tiles.set_figures(key_figures(scored))
        self.model.set_text(result.model_text.strip("\n"))
        self._close_rows()
        has_classes = scored.attribute.is_nominal and scored.summary["total"] > 0
        self.matrix.setVisible(has_classes)
        self.classes.setVisible(has_classes)
        if not has_classes:
            return
        swatch, shade = class_swatches(scored.attribute), count_shading(scored.confusion)

        def decorate(row: int, j: int, role: int) -> Any:
            if j == 0:
                return swatch(row, j, role)
            return "Click to list these rows" if role == Role.ToolTipRole else shade(row, j - 1, role)

        size = len(scored.attribute.labels)
        self.matrix.view.verticalHeader().setDefaultSectionSize(int(np.clip(150 // size, 24, 52)))
        self.matrix.set_table(confusion_table(scored), Look(decorate=decorate, centred=True))
        table = by_class(scored)
        self.classes.set_table(table, Look(dict.fromkeys(table.positions, 3), decorate=swatch))
        self._parts.setSizes([1000, 62 + 24 * min(size + 1, 5)])

    def list_cell(self, actual: int, column: int) -> None:
        if column:
            scored, labels = self._result.scored, self._result.scored.attribute.labels
            heading = f"{labels[actual]} classified as {labels[column - 1]}"
            self.rows.show_predictions(self._result, scored.in_cell(actual, column - 1), heading)
            self._beside.setCurrentWidget(self.rows)

    def _close_rows(self) -> None:
        self._beside.setCurrentWidget(self.model)
        self.matrix.view.selectionModel().clear()
