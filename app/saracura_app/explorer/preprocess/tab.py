"""The Preprocess tab: filters and steps on the left, the attributes in the middle, their statistics on the right."""

from PySide6.QtWidgets import QFrame, QStackedWidget

from saracura.runtime.messages import join_messages, tr
from saracura.runtime.numbers import rounded_numeral
from saracura.runtime.phrases import count_attributes, count_rows
from saracura_app import theme
from saracura_app.explorer.preprocess.attributes import AttributePanel
from saracura_app.explorer.preprocess.detail import Detail
from saracura_app.explorer.preprocess.filter_panel import FilterPanel
from saracura_app.explorer.preprocess.gallery import Gallery
from saracura_app.explorer.preprocess.step_list import StepList
from saracura_app.explorer.tab import Tab
from saracura_app.widgets.basics import MARGIN, ElidedLabel, button, card, column, panel, row, splitter, tab_bar
from saracura_app.widgets.class_question import ClassQuestion
from saracura_app.widgets.finding_list import FindingList
from saracura_app.widgets.forms.class_menu import ClassMenu
from saracura_app.workspace.session import Session


class PreprocessTab(Tab):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._is_new = True
        self.relation, self.facts = ElidedLabel(role="subtitle"), ElidedLabel(role="muted")
        self.class_menu = ClassMenu(session)
        self.filter, self.steps, self.attributes = FilterPanel(session), StepList(session), AttributePanel(session)
        self.question, self.findings = ClassQuestion(session), FindingList(session)
        self.detail, self.gallery = Detail(), Gallery()
        self.pages, self._stack = tab_bar(tr("Views of the attributes")), QStackedWidget()
        self._lay_out()
        self.controls = {"filter": self.filter.editor, "page": self.pages}
        self.pages.currentChanged.connect(self._show_page)
        self.attributes.list.current_changed.connect(self._show_page)
        self.gallery.picked.connect(self._look_at)
        theme.events.changed.connect(self._show_page)
        session.opened.connect(self._opened)

    def refresh(self) -> None:
        data = self.session.data
        self.relation.setText(data.name)
        facts: list[str] = [count_rows(len(data)), count_attributes(len(data.attributes))]
        if data.is_weighted:
            facts.append(tr("total weight {weight}", weight=rounded_numeral(data.weights.sum(), 2)))
        self.facts.setText(join_messages(facts, "  ·  "))
        self.filter.review()
        self.steps.refresh()
        self.attributes.list.show_data(data, afresh=self._is_new)
        self._is_new = False

    def edit(self) -> None:
        from saracura_app.viewer.dialog import EditDialog

        dialog = EditDialog(self.session.document, self)
        if dialog.exec():
            self.session.set_document(dialog.document)
        dialog.deleteLater()

    def _lay_out(self) -> None:
        pages = ("attribute", tr("Selected attribute"), self.detail), ("histograms", tr("All histograms"), self.gallery)
        for key, title, page in pages:
            self.pages.setTabData(self.pages.addTab(title), key)
            self._stack.addWidget(page)
        self.class_menu.setFixedWidth(300)
        top = row(
            button(
                tr("Open file…"), self.session.ask_open, help=tr("Open a table: ARFF, CSV, a spreadsheet or Parquet")
            ),
            button(tr("Save…"), self.session.save_as, help=tr("Save the table as it stands now")),
            button(tr("Edit…"), self.edit, help=tr("See and change the cells")),
            _gap(),
            self.relation,
            (self.facts, 1),
            self.class_menu,
        )
        left = card((self.filter, 0), (self.steps, 1), gap=MARGIN)
        left.setMinimumWidth(290)
        table = splitter(card(self.attributes), card(self.pages, (self._stack, 1)), sizes=(330, 580))
        table.setStretchFactor(1, 1)
        # The check stands beside the filters and not above them, so that Apply stays where it is.
        halves = splitter(left, panel(self.question, self.findings, (table, 1), gap=4), sizes=(290, 920))
        halves.setStretchFactor(1, 1)
        column(top, (halves, 1), parent=self, margin=MARGIN - 2, gap=MARGIN - 2)

    def _opened(self) -> None:
        self._is_new = True

    def _show_page(self) -> None:
        self._stack.setCurrentIndex(self.pages.currentIndex())
        attributes = self.attributes.list
        page = self.detail if self._stack.currentWidget() is self.detail else self.gallery
        page.show_attribute(attributes.model.table, attributes.current)

    def _look_at(self, j: int) -> None:
        self.attributes.list.go_to(j)
        self.pages.setCurrentIndex(0)


def _gap() -> QFrame:
    gap = QFrame()
    gap.setFixedWidth(MARGIN)
    return gap
