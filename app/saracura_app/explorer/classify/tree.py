"""Visualize tree: the picture, the rows at a node, and the tree read as rules."""

from PySide6.QtWidgets import QStackedWidget

from saracura.compute.jobs import Job
from saracura.data import Dataset
from saracura.evaluation.result import Evaluation
from saracura.models.pipeline import final_model
from saracura.models.trees.rules import path_text, rules_text, size_text
from saracura.models.trees.tree import TreeModel
from saracura.reports.trees import rows_at
from saracura.runtime.messages import Message, tr
from saracura_app.explorer.pages import Page
from saracura_app.plots.tree.view import TreeView
from saracura_app.widgets.basics import ElidedLabel, button, column, combo, row, splitter
from saracura_app.widgets.tables.rows import RowsTable
from saracura_app.widgets.text_view import TextView
from saracura_app.workspace.runner import Runner
from saracura_app.workspace.session import Session

FORMS = (Message("Top down"), Message("Left to right"), Message("Rules by leaf"), Message("Rules by class"))
HINT = Message("Click a node to list its rows. Drag to move, and scroll to zoom.")


class TreePage(Page[Evaluation]):
    title, order = Message("Tree"), 10

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._runner = Runner(self, process=False)
        self.form = combo(tr("How the tree is shown"), FORMS)
        self.form.setMinimumContentsLength(12)
        self.summary = ElidedLabel()
        self.view, self.rows, self.rules = TreeView(tr("Tree"), HINT), RowsTable(), TextView(tr("Rules"))
        self.rows.tools.addWidget(button(tr("Close"), lambda: self.view.canvas.pick(None), "link"))
        self._stack = QStackedWidget()
        self._stack.addWidget(splitter(self.view, self.rows, sizes=(340, 170), vertical=True))
        self._stack.addWidget(self.rules)
        column(row(self.form, (self.summary, 1), self.view.tools, gap=12), (self._stack, 1), parent=self, gap=2)
        self.form.currentIndexChanged.connect(self._show_form)
        self.view.canvas.picked.connect(self._list_rows)

    @classmethod
    def suits(cls, result: Evaluation) -> bool:
        return isinstance(final_model(result.model), TreeModel)

    def display(self, result: Evaluation) -> None:
        model = final_model(result.model)
        assert isinstance(model, TreeModel)
        self._result, self._model = result, model
        self.summary.setText(size_text(model))
        self.view.show_tree(model)
        self._list_rows(self.view.canvas.chosen)
        self._show_form()

    def _show_form(self) -> None:
        form = self.form.currentIndex()
        self._stack.setCurrentIndex(form // 2)
        self.view.tools.setVisible(form < 2)
        if form < 2:
            if self.view.canvas.sideways != bool(form):
                self.view.canvas.set_sideways(bool(form))
        else:
            self.rules.set_text("")
            self._runner.start(Job(rules_text, self._model, by_class=form == 3), self.rules.set_text, key="rules")

    def _list_rows(self, node: int | None) -> None:
        def show(rows: Dataset) -> None:
            self.rows.show_rows(rows, heading=path_text(self._model, node or 0))
            self.rows.show()

        if node is None:
            self._runner.drop("rows")
            self.rows.hide()
        else:
            self._runner.start(Job(rows_at, self._result, node), show, key="rows")
