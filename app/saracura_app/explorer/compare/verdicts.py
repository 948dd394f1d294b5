"""The answer, in words."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from saracura.reports import comparison as words
from saracura.runtime.messages import Message, numeral, tr
from saracura.runtime.numbers import format_fixed
from saracura_app.explorer.compare.exports import ask_folds, ask_report
from saracura_app.explorer.compare.table_page import OneTablePage
from saracura_app.widgets.basics import STRETCH, Scrolled, button, clear, column, label, panel, row
from saracura_app.widgets.tiles import Tiles
from saracura_app.workspace.session import Session

MAX_TILES = 6
MAX_SENTENCES = 66


class VerdictsPage(OneTablePage):
    title, order = Message("Verdicts"), 0

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._heading, self._tiles, self.baseline = label(role="heading"), Tiles(), label(wrap=True)
        self._method, content = label(role="muted", wrap=True), QWidget()
        self._sentences = column(parent=content, gap=4)
        folds = button(tr("Export the folds…"), lambda: ask_folds(self, session, self.comparison), "link")
        report = button(tr("Export a report…"), lambda: ask_report(self, session, self.comparison), "link")
        top = row(self.tables, self._heading, STRETCH, folds, report)
        scrolled = Scrolled(content)
        # Nothing in it takes the focus, and the keys must be able to scroll it.
        scrolled.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        scrolled.setAccessibleName(tr("Verdicts"))
        column(top, self._tiles, self.baseline, (scrolled, 1), self._method, parent=self, gap=6)

    def display_table(self, table: int) -> None:
        comparison, experiment = self.comparison, self.comparison.experiment
        measure = experiment.measure(table)
        means = {
            k: comparison.means[table, k].mean for k in range(experiment.baseline) if (table, k) in comparison.means
        }
        best = sorted(means, key=means.__getitem__, reverse=not measure.lower_is_better)[:MAX_TILES]
        if len(best) == len(means):
            self._heading.setText(tr("{measure}, the best first", measure=measure.title))
        else:
            self._heading.setText(tr("{measure}, the best {limit} first", measure=measure.title, limit=len(best)))
        unit = "%" * measure.is_share
        self._tiles.set_metrics(
            (numeral(format_fixed(means[k], measure.decimals) + unit), experiment.titles[k]) for k in best
        )
        self.baseline.setText(words.baseline_verdict(comparison, table))
        self._method.setText(tr("By the {method}", method=words.method(comparison)))
        clear(self._sentences)
        pairs = words.pairs_on(comparison, table)
        for pair in pairs[:MAX_SENTENCES]:
            finding, numbers = words.verdict(comparison, pair)
            lines = label(finding, "heading", wrap=True), label(numbers, "muted", wrap=True)
            self._sentences.addWidget(panel(*lines, role="tile" if pair.winner is None else "info", margin=7, gap=0))
        if len(pairs) > MAX_SENTENCES:
            self._sentences.addWidget(label(tr("The other pairs are under Figures."), "muted"))
        self._sentences.addStretch()
