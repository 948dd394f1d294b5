"""The Tree and Working pages of the Classify tab."""

from itertools import combinations

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QImage

from clicks import LEFT, choose, settle
from saracura.classifiers.trees.j48 import J48
from saracura.data import Attribute
from saracura.evaluation.classify import cross_validate
from saracura.schemes import Classifier
from saracura_app.explorer.classify.tree import TreePage
from saracura_app.explorer.classify.working import RuleWorkingPage, TreeWorkingPage
from saracura_app.plots.tree.picture import MAX_NODES, TreePicture
from saracura_app.workspace.runner import Runner
from support import random_table, sample


@pytest.fixture
def page(desktop, qtbot):
    opened = []

    def open_page(kind, scheme, data):
        result = cross_validate(scheme, sample(data) if isinstance(data, str) else data, 2)
        assert kind.suits(result)
        opened.append(widget := kind(None))
        qtbot.addWidget(widget)
        widget.resize(880, 520)
        widget.show()
        widget.display(result)
        settle(qtbot, widget)
        return widget

    yield open_page
    for runner in (runner for widget in opened for runner in widget.findChildren(Runner)):
        runner.close()


def click(qtbot, canvas, point):
    qtbot.mouseClick(canvas.viewport(), LEFT, pos=canvas.mapFromScene(point))


@pytest.mark.parametrize("sideways", [False, True])
def test_nothing_overlaps_at_a_hundred_leaves(desktop, sideways):
    picture = TreePicture(J48().fit(sample("credit-g")), set(range(140)), sideways)
    shapes = [shape for box in picture.boxes.values() for shape in (box.card, box.pill) if not shape.isEmpty()]
    assert len(shapes) == 140 + 139
    assert not any(one.intersects(other) for one, other in combinations(shapes, 2))
    assert all(picture.bounds.contains(shape) for shape in shapes)


def test_a_huge_tree_is_drawn_in_part(desktop):
    model = J48(unpruned=True, min_leaf_size=1).fit(random_table(0, rows=9000, numeric=0, nominal=12))
    picture = TreePicture(model, set(range(len(model.tree))))
    assert picture.is_cut_short
    assert len(picture.boxes) <= MAX_NODES < len(model.tree)


def test_a_click_lists_the_rows_of_a_node(page, qtbot):
    tree = page(TreePage, "J48", "iris")
    canvas = tree.view.canvas
    click(qtbot, canvas, canvas.picture.boxes[1].card.center())
    settle(qtbot, tree)
    assert tree.rows.heading.text() == "petalwidth ≤ 0.6: 50 rows"
    assert tree.rows.model.table.column(0).tolist() == list(range(1, 51))
    qtbot.mouseClick(canvas.viewport(), LEFT, pos=QPoint(2, 2))
    assert tree.rows.isHidden()


def test_folding_zooming_and_the_keyboard(page, qtbot):
    view = page(TreePage, "J48", "credit-g").view
    canvas = view.canvas
    assert view.caption.text().endswith("of 140 nodes shown")
    qtbot.mouseClick(view.fold_button, LEFT)
    assert len(canvas.picture.boxes) == 140
    whole = canvas.transform().m11()
    qtbot.keyClick(canvas, Qt.Key.Key_Plus)
    assert canvas.transform().m11() > whole
    click(qtbot, canvas, canvas.picture.boxes[0].knob)
    assert list(canvas.picture.boxes) == [0]
    for key in (Qt.Key.Key_Down, Qt.Key.Key_Down, Qt.Key.Key_Right, Qt.Key.Key_0):
        qtbot.keyClick(canvas, key)
    assert (canvas.chosen, len(canvas.picture.boxes)) == (2, 140)
    assert canvas.viewport().rect().contains(canvas.mapFromScene(canvas.picture.bounds).boundingRect())


def test_export_keeps_the_users_text(page, tmp_path):
    data = sample("tempo")
    data = data.replace_columns({0: (Attribute.nominal("<b>a&b</b>", data.attributes[0].labels), data.column(0))})
    view = page(TreePage, "Id3", data).view
    for suffix in ("png", "svg", "pdf"):
        view.export(tmp_path / f"tree.{suffix}").run()
    assert QImage(str(tmp_path / "tree.png")).width() >= 2 * view.canvas.picture.bounds.width()
    assert "&lt;b&gt;a&amp;b&lt;/b&gt;" in (tmp_path / "tree.svg").read_text("utf-8")
    assert (tmp_path / "tree.pdf").read_bytes().startswith(b"%PDF")


def test_a_numeric_class_is_drawn_and_read_as_rules(page, qtbot):
    tree = page(TreePage, "DecisionStump", "cpu")
    assert [box.title for box in tree.view.canvas.picture.boxes.values()] == ["MMAX", "88.9268", "961.25", "105.622"]
    choose(tree.form, "Rules by leaf")
    settle(qtbot, tree)
    assert tree.rules.text.splitlines()[1] == "If MMAX > 48000 then class = 961.25  (4 rows)"


def test_a_tree_before_and_after_pruning(page, qtbot):
    working = page(TreeWorkingPage, "J48", "labor")
    choose(working.topic, "Before and after pruning")
    settle(qtbot, working)
    assert working.left.summary.text().startswith("13 leaves, 22 nodes")
    assert working.right.summary.text().startswith("3 leaves, 5 nodes")


def test_other_models_have_no_such_pages():
    result = cross_validate(Classifier.parse("ZeroR"), sample("tempo"))
    assert not any(kind.suits(result) for kind in (TreePage, TreeWorkingPage, RuleWorkingPage))
