"""Show the working: how a tree chose its tests and was pruned, and how OneR chose its attribute."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget, QWidget

from saracura.compute.jobs import Job
from saracura.data import Dataset
from saracura.evaluation.result import Evaluation
from saracura.models.one_attribute import OneAttributeLearner
from saracura.models.pipeline import final_model
from saracura.models.trees.learner import TreeLearner
from saracura.models.trees.rules import path_text, size_text
from saracura.models.trees.tree import TreeModel
from saracura.models.trees.working import NodeWorking, grow_from_root, node_working
from saracura.reports.trees import DECIMALS, HELP, candidate_sums, candidate_table, error_table, node_sums, verdict_on
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message, tr, translate
from saracura_app.explorer.pages import Page
from saracura_app.plots.tree.view import TreeView
from saracura_app.widgets.basics import STRETCH, ElidedLabel, check_box, column, combo, label, row, splitter
from saracura_app.widgets.notice import Notice
from saracura_app.widgets.tables.table import Table
from saracura_app.widgets.tables.table_model import Look
from saracura_app.workspace.runner import Runner
from saracura_app.workspace.session import Session

TESTS, PRUNING, ROOT = range(3)
TOPICS = {
    TESTS: Message("How a test is chosen"),
    PRUNING: Message("Before and after pruning"),
    ROOT: Message("From another root"),
}
MAX_TESTS = 6


class Gains(QWidget):
    """The tree, and what each attribute would gain at the node that is picked in it."""

    def __init__(self, runner: Runner) -> None:
        super().__init__()
        self._runner = runner
        self.view, self.table = TreeView(tr("Tree"), tr("Click a node, then a test in the table.")), Table(tr("Gains"))
        self.entropy, self.sums, self.verdict = ElidedLabel(), ElidedLabel(), ElidedLabel(role="muted")
        self.table.tools.setStretch(0, 0)
        self.table.tools.insertWidget(1, self.verdict, 1)
        self.table.tools.insertSpacing(1, 12)
        column((self.view, 1), self.table, self.entropy, self.sums, parent=self, gap=2)
        self.view.canvas.picked.connect(self._work)
        self.table.clicked.connect(lambda line, _: self.sums.setText(candidate_sums(self._working, line)))

    def display(self, scheme: TreeLearner, model: TreeModel, data: Dataset) -> None:
        self._scheme, self._model, self._data = scheme, model, data
        self.view.show_tree(model)
        self.view.canvas.pick(self.view.canvas.chosen or 0)

    def _work(self, node: int | None) -> None:
        if node is None:
            self.view.canvas.pick(0)
            return
        self.table.heading.setText(tr("Working it out…"))
        self.table.set_table(Dataset.build([], []))
        for line in (self.entropy, self.sums, self.verdict):
            line.setText("")
        self._runner.start(Job(node_working, self._scheme, self._model, self._data, node), self._tabulate, key="gains")

    def _tabulate(self, working: NodeWorking) -> None:
        self._runner.start(Job(candidate_table, working), partial(self._show, working), key="gains")

    def _show(self, working: NodeWorking, table: Dataset) -> None:
        self._working = working
        self.table.heading.setText(path_text(self._model, working.node))
        self.table.set_table(table, Look(DECIMALS, help=HELP))
        self.table.fit_height(MAX_TESTS)
        self.entropy.setText(node_sums(working))
        self.verdict.setText(verdict_on(working, self._scheme, self._model))
        if working.candidates:
            self.table.view.selectRow(next((i for i, each in enumerate(working.candidates) if each.split.wins), 0))


class GrownTree(QWidget):
    """A tree that is grown for the occasion, under a heading."""

    grown = Signal()

    def __init__(self, runner: Runner, key: str) -> None:
        super().__init__()
        self._runner, self._key = runner, key
        self.heading, self.summary = ElidedLabel(role="heading"), ElidedLabel(role="muted")
        self.notice, self.view = Notice(), TreeView(tr("Tree"))
        column(row((self.heading, 1), self.view.tools), self.summary, self.notice, (self.view, 1), parent=self, gap=0)

    def grow(self, heading: str, scheme: TreeLearner, data: Dataset, root: int | None, pruned: bool) -> None:
        self.heading.setText(heading)
        self.summary.setText(tr("Growing…"))
        self.notice.hide()
        self.view.show_tree(None)
        self._runner.start(Job(grow_from_root, scheme, data, root, pruned), self._show, self._refuse, key=self._key)

    def _show(self, model: TreeModel) -> None:
        self.summary.setText(size_text(model))
        self.view.show_tree(model)
        self.view.canvas.unfold_all()
        self.grown.emit()

    def _refuse(self, error: SaracuraError) -> None:
        self.summary.setText("")
        self.notice.say(error.message, "warning")


class TreeWorkingPage(Page[Evaluation]):
    title, order = Message("Working"), 20

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        runner, self.notice = Runner(self), Notice()
        runner.failed.connect(lambda error: self.notice.say(error.message, "error"))
        self.topic, self.root = combo(tr("What to work out"), chosen=self._fill), combo(tr("Root"), chosen=self._fill)
        self.topic.setMinimumContentsLength(max(len(translate(each)) for each in TOPICS.values()) - 3)
        self.root.setMinimumContentsLength(14)
        self.pruned = check_box(tr("Prune both"), toggled=self._fill)
        self.gains, self.left, self.right = Gains(runner), GrownTree(runner, "left"), GrownTree(runner, "right")
        self._stack = QStackedWidget()
        self._stack.addWidget(self.gains)
        self._pair = splitter(self.left, self.right, sizes=(400, 400))
        self._stack.addWidget(self._pair)
        self.right.grown.connect(self._share_room)
        controls = row(self.topic, self.root, self.pruned, STRETCH, self.gains.view.tools, gap=12)
        column(controls, self.notice, (self._stack, 1), parent=self, gap=4)

    @classmethod
    def suits(cls, result: Evaluation) -> bool:
        is_tree = isinstance(result.scheme, TreeLearner) and isinstance(final_model(result.model), TreeModel)
        return is_tree and result.training.class_attribute.is_nominal and bool(result.training.inputs)

    def display(self, result: Evaluation) -> None:
        scheme, model, data = result.scheme, final_model(result.model), result.training
        assert isinstance(scheme, TreeLearner) and isinstance(model, TreeModel)
        self._scheme, self._model, self._data = scheme, model, data
        topic, root = self.topic.currentData(), self.root.currentText()
        self.topic.clear()
        for each in (TESTS, PRUNING, ROOT) if scheme.prunes else (TESTS, ROOT):
            self.topic.addItem(translate(TOPICS[each]), each)
        self.topic.setCurrentIndex(max(self.topic.findData(topic), 0))
        self.root.clear()
        self.root.addItems([data.attributes[j].name for j in data.inputs])
        self.root.setCurrentIndex(int(data.inputs[0] == model.tree.attribute[0] and len(data.inputs) > 1))
        self.root.setCurrentText(root)
        self._fill()

    def _fill(self) -> None:
        topic, scheme, data = self.topic.currentData(), self._scheme, self._data
        self.notice.hide()
        self.root.setVisible(topic == ROOT)
        self.pruned.setVisible(topic == ROOT and scheme.prunes)
        self.gains.view.tools.setVisible(topic == TESTS)
        self._stack.setCurrentIndex(int(topic != TESTS))
        if topic == TESTS:
            self.gains.display(scheme, self._model, data)
        elif topic == PRUNING:
            self.left.grow(tr("As grown"), scheme, data, None, False)
            self.right.grow(tr("Pruned"), scheme, data, None, True)
        else:
            root, pruned = data.inputs[self.root.currentIndex()], self.pruned.isChecked()
            self.left.grow(tr("{scheme}'s own root", scheme=scheme.name), scheme, data, None, pruned)
            self.right.grow(tr("From {name}", name=self.root.currentText()), scheme, data, root, pruned)

    def _share_room(self) -> None:
        """The wider tree gets more of the room, so that the two come out at about one scale."""
        left, right = self.left.view.canvas.picture, self.right.view.canvas.picture
        if left and right:
            share = min(max(left.bounds.width() / (left.bounds.width() + right.bounds.width()), 0.35), 0.65)
            self._pair.setSizes([round(10_000 * share), round(10_000 * (1 - share))])


class RuleWorkingPage(Page[Evaluation]):
    title, order = Message("Working"), 20

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._runner, self.notice = Runner(self), Notice()
        self._runner.failed.connect(lambda error: self.notice.say(str(error), "error"))
        self.table, self.verdict = Table(tr("Errors of each attribute alone")), label(wrap=True)
        column(self.notice, (self.table, 1), self.verdict, parent=self)

    @classmethod
    def suits(cls, result: Evaluation) -> bool:
        return isinstance(result.scheme, OneAttributeLearner) and bool(result.training.inputs)

    def display(self, result: Evaluation) -> None:
        assert isinstance(result.scheme, OneAttributeLearner)
        self.notice.hide()
        self._show((Dataset.build([], []), tr("Working it out…")))
        self._runner.start(Job(error_table, result.scheme, result.training), self._show, key="errors")

    def _show(self, working: tuple[Dataset, str]) -> None:
        self.table.set_table(working[0], Look(centred=True))
        self.verdict.setText(working[1])
