"""Typing in one row, and seeing at once what the model makes of it."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QFormLayout, QLineEdit, QWidget

from saracura.compute.jobs import Job
from saracura.data import Attribute, Dataset, Kind
from saracura.evaluation.result import Evaluation
from saracura.runtime.errors import SaracuraError
from saracura.runtime.locales import current_locale
from saracura.runtime.messages import Message, format_number, join_messages, tr
from saracura.runtime.numbers import format_exact, parse_number, rounded_numeral
from saracura.schemes.families.predictions import Predictions
from saracura_app import theme
from saracura_app.explorer.pages import Page
from saracura_app.plots.plot import Plot
from saracura_app.widgets.basics import STRETCH, ElidedLabel, Scrolled, clear, column, combo, label, row
from saracura_app.widgets.notice import Notice
from saracura_app.workspace.runner import Runner
from saracura_app.workspace.session import Session

# Qt makes about this many boxes in the time that it may keep the user waiting.
MAX_ATTRIBUTES = 100
MAX_LISTED_LABELS = 500
MAX_BARS = 20


class NewRowPage(Page[Evaluation]):
    title, order = Message("Try a row"), 70

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._runner = Runner(self)
        self.editors: dict[str, QComboBox | QLineEdit] = {}
        content = QWidget()
        self._form = QFormLayout(content)
        self._form.setContentsMargins(0, 0, 8, 0)
        self.answer, self._caption = ElidedLabel(role="metric"), ElidedLabel(role="muted")
        self.notice, self.plot = Notice(), Plot(tr("Probabilities"), zoom=False)
        left = column(
            label(tr("Type the values. What you leave empty counts as missing."), "muted", wrap=True),
            (Scrolled(content), 1),
        )
        row(
            (left, 2),
            (column(self._caption, self.answer, self.notice, (self.plot, 100), STRETCH), 3),
            parent=self,
            gap=16,
        )

    @classmethod
    def suits(cls, result: Evaluation) -> bool:
        return len(result.model.header.attributes) <= MAX_ATTRIBUTES

    def display(self, result: Evaluation) -> None:
        self._model, required = result.model, result.model.required_attributes()
        typed = {name: _text(editor) for name, editor in self.editors.items()}
        clear(self._form)
        self.editors = {}
        for attribute in (each for each in self._model.header.attributes if each.name in required):
            self.editors[attribute.name] = self._editor(attribute, typed.get(attribute.name))
            name = self.fontMetrics().elidedText(attribute.name, Qt.TextElideMode.ElideMiddle, 170)
            self._form.addRow(label(name), self.editors[attribute.name])
        self._caption.setText(tr("Predicted {name}", name=self._model.class_attribute.name))
        self.plot.setVisible(self._model.class_attribute.is_nominal)
        self._predict()

    def _editor(self, attribute: Attribute, text: str | None) -> QComboBox | QLineEdit:
        if attribute.is_nominal and len(attribute.labels) <= MAX_LISTED_LABELS:
            menu = combo(attribute.name, ["", *attribute.labels])
            menu.setCurrentText(text or "")
            menu.currentIndexChanged.connect(self._predict)
            return menu
        edit = QLineEdit(text or "", placeholderText="2024-12-31" if attribute.kind is Kind.DATE else "")
        edit.setAccessibleName(attribute.name)
        edit.textChanged.connect(self._predict)
        return edit

    def _predict(self) -> None:
        # Typed values are matched to the model's attributes like any other new row's.
        attributes = [Attribute(name, Kind.STRING) for name in self.editors]
        try:
            cells = [np.array([self._read(name)], object) for name in self.editors]
        except SaracuraError as error:
            self._runner.drop("row")
            self._refuse(error)
            return
        typed = Dataset.build(attributes, cells, weights=[1])
        self._runner.start(Job(self._model.predict, typed, filtered=False), self._show, self._refuse, key="row")

    def _read(self, name: str) -> str | None:
        """What was typed for an attribute. The worker knows no locale, so a number is written as in a file."""
        header, text = self._model.header, _text(self.editors[name])
        if text is None or header.attributes[header.index(name)].kind is not Kind.NUMERIC:
            return text
        try:
            return format_exact(parse_number(text, decimal=current_locale().decimal_mark))
        except SaracuraError as error:
            raise SaracuraError(join_messages([name, error], ": ")) from None

    def _refuse(self, error: SaracuraError) -> None:
        self.answer.setText("?")
        self.plot.reset()
        self.notice.say(error.message, "error")

    def _show(self, predictions: Predictions) -> None:
        attribute, value = predictions.attribute, predictions.predicted[0]
        self.notice.say(join_messages(predictions.notes))
        self.answer.setText(
            tr("Unclassified") if value is None else value if isinstance(value, str) else rounded_numeral(value, 4)
        )
        if attribute.is_nominal:
            shares, colours = predictions.scores[0], theme.class_colours(attribute)
            shown = np.sort(np.argsort(-shares, kind="stable")[:MAX_BARS])[::-1].tolist()
            self.plot.reset(tr("Probability"), Attribute.nominal(attribute.name, (attribute.labels[k] for k in shown)))
            self.plot.set_range((0, 1.15), (-0.6, len(shown) - 0.4))
            for place, k in enumerate(shown):
                self.plot.bars(0, shares[k], place - 0.3, place + 0.3, colours[k])
                self.plot.text(shares[k], place, format_number(shares[k], ".3f"), (0, 0.5))


def _text(editor: QComboBox | QLineEdit) -> str | None:
    text = editor.currentText() if isinstance(editor, QComboBox) else editor.text().strip()
    return None if text in ("", "?") else text
