"""A result at a glance: its headline, its main figures, its confusion matrix and its model."""

from typing import Any

import numpy as np
from PySide6.QtWidgets import QStackedWidget

from saracura.compute.jobs import Job
from saracura.evaluation.coefficients.table import find_regression
from saracura.evaluation.headline import TITLES, format_figure, format_interval
from saracura.evaluation.metrics import ScoredPredictions
from saracura.evaluation.result import Evaluation
from saracura.evaluation.tables import confusion_table
from saracura.reports.classification import CORRELATION, KAPPA, MAE, RMSE, key_metrics
from saracura.reports.coefficients import checked_model_text
from saracura.reports.headline import describe_positive
from saracura.runtime.messages import Message, join_messages, tr
from saracura.runtime.numbers import rounded_numeral
from saracura_app.explorer.classify.measures import HELP as MEASURES
from saracura_app.explorer.classify.predictions import PredictionsTable
from saracura_app.explorer.pages import Page
from saracura_app.widgets.basics import button, column, label, splitter
from saracura_app.widgets.notice import Notice
from saracura_app.widgets.tables.table import Table
from saracura_app.widgets.tables.table_model import Look, Role, class_swatches, count_shading
from saracura_app.widgets.text_view import TextView
from saracura_app.widgets.tiles import Tiles
from saracura_app.workspace.runner import Runner
from saracura_app.workspace.session import Session

OF_POSITIVE = ("sensitivity", "specificity", "precision", "roc_area")
HELP: dict[str, str] = {
    KAPPA: Message("Agreement with the actual classes beyond chance: 1 is perfect, and 0 is no better than chance."),
    CORRELATION: Message("How closely the predictions rise and fall with the actual values, from -1 to 1."),
    **{TITLES[name]: text for name, text in MEASURES.items()},
}


class SummaryPage(Page[Evaluation]):
    title, order = Message("Summary"), 0

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._runner = Runner(self, process=False)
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
        self.headline, self.details = Notice(), label(role="muted", wrap=True)
        column(self.headline, self.tiles, self.details, (self._halves, 1), parent=self, gap=6)

    def display(self, result: Evaluation) -> None:
        self._result, scored = result, result.scored
        self.headline.say(result.headline.text, "warning" if result.headline.is_poor else "info")
        self._show_figures(result)
        self._show_model(result)
        self._close_rows()
        self.matrix.setVisible(scored.has_classes)
        if scored.has_classes:
            self._show_matrix(scored)

    def _show_model(self, result: Evaluation) -> None:
        def show(text: str) -> None:
            if result is self._result:
                self.model.set_text(text.strip("\n"))

        if result.scored.attribute.is_nominal and find_regression(result):
            # Finding the odds ratios that cannot be estimated takes a pass over the rows.
            show("")
            self._runner.start(Job(checked_model_text, result), show, key="model")
        else:
            show(result.model_text)

    def _show_figures(self, result: Evaluation) -> None:
        """Tiles for the figures that matter most, and Weka's other figures in one line under them."""
        measure, others = result.headline.measure, key_metrics(result.scored)
        if not measure:
            tiles: list[tuple[str, ...]] = [others.pop()]
        elif not result.scored.attribute.is_nominal:
            tiles = [_make_tile(result, "rmse"), _make_tile(result, "mae"), others.pop(0)]
            others = [each for each in others if each[1] not in (MAE, RMSE)]
        elif result.positive is None:
            tiles = [*(_make_tile(result, name) for name in dict.fromkeys((measure, "accuracy"))), others.pop(1)]
        else:
            tiles = [_make_tile(result, name) for name in (measure, *OF_POSITIVE)]
        self.tiles.set_metrics(tiles, HELP)
        pairs = [Message("{name}: {value}", name=name, value=value) for value, name in others]
        self.details.setText(join_messages([describe_positive(result), join_messages(pairs, "; ")]))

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


def _make_tile(result: Evaluation, name: str) -> tuple[str, ...]:
    """A figure, its caption, its interval and, for a share of rows, their count."""
    found, scored, k = result.estimates[name], result.scored, result.positive
    counts = {"accuracy": (scored.summary["correct"], scored.summary["total"])} if name == "accuracy" else {}
    if k is not None:
        matrix, sizes = scored.confusion, scored.class_sizes
        counts["sensitivity"], counts["specificity"] = ((matrix[i, i], sizes[i]) for i in (k, 1 - k))
        counts["precision"] = matrix[k, k], matrix[:, k].sum()
    lines = [format_figure(name, found.value), TITLES[name], format_interval(name, found)]
    if name in counts:
        part, total = (rounded_numeral(count, 2) for count in counts[name])
        lines.append(Message("{part} of {total}", part=part, total=total))
    if name == "accuracy" and (count := round(scored.summary["unclassified"], 2)):
        lines[-1] = join_messages(
            [lines[-1], Message("{count:,} unclassified", "{count:,} unclassified", count=count)], ", "
        )
    return tuple(filter(None, lines))
