"""Saved models, the chart of attributes and the cost matrix, in the Classify tab."""

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QLabel

import saracura
from clicks import press
from saracura.schemes import Filter
from saracura_app.explorer.classify.saved_model import ModelDialog, ask_load_model, ask_save_model
from saracura_app.explorer.classify.weights import WeightsPage
from saracura_app.widgets import files
from saracura_app.widgets.forms.editors import matrix
from support import random_table, sample


def idle(qtbot, runner):
    qtbot.waitUntil(lambda: not runner.is_busy, timeout=60_000)


def cells(table, name):
    j = table.model.table.index(name)
    return [table.model.text(i, j) for i in range(table.model.rowCount())]


def test_a_model_is_saved_loaded_and_labels_rows(explorer, qtbot, tmp_path, monkeypatch):
    tab, path = explorer(sample("iris")).tab("Classify"), tmp_path / "iris.model"
    monkeypatch.setattr(files, "ask_save", lambda *_: path)
    monkeypatch.setattr(files, "ask_open", lambda *_: path)
    tab.session.apply_now(Filter.parse("Normalize"))
    ask_save_model(tab, saracura.evaluate_on_training("J48", tab.session.document))
    tab.session.finish_saving()
    ask_load_model(tab)
    dialog = tab.findChild(ModelDialog)
    idle(qtbot, dialog.runner)
    assert "Normalize" in dialog.text.text
    assert "J48 pruned tree" in dialog.text.text

    # The open data is normalized already, and must not be normalized twice.
    dialog.open_button.click()
    idle(qtbot, dialog.runner)
    assert dialog.tiles.findChild(QLabel).text() == "147 of 150"
    assert "before Normalize" in dialog.notice.text

    path = tmp_path / "new.csv"
    path.write_text("petalwidth,petallength,sepalwidth,sepallength\n0.2,1.4,3.5,5.1\n2.3,5.9,3,6.8\n")
    dialog.file_button.click()
    idle(qtbot, dialog.runner)
    assert cells(dialog.table, "Predicted") == ["Iris-setosa", "Iris-virginica"]
    assert dialog.tiles.isHidden()

    path.write_text("height,width\n1,2\n")
    dialog.file_button.click()
    idle(qtbot, dialog.runner)
    assert "lack 4 attributes" in dialog.notice.text
    assert dialog.bar.count() == 1

    refused = ModelDialog(tab.session, path, tab)
    idle(qtbot, refused.runner)
    assert refused.notice.text == "'new.csv' is not a Saracura model file."
    assert not refused.open_button.isEnabled()


def test_the_chart_ranks_the_attributes_and_says_when_it_is_cut_short(desktop):
    page = WeightsPage(None)
    page.display(saracura.evaluate_on_training("RandomForest -I 20", sample("iris")))
    assert set(page.plot.axes["left"].attribute.labels[-2:]) == {"petallength", "petalwidth"}
    assert page.sides.isHidden()

    page.display(saracura.evaluate_on_training("SMO", random_table(0, numeric=30, nominal=0)))
    assert [page.sides.menu.itemText(i) for i in range(3)] == ["c1 against c0", "c2 against c0", "c2 against c1"]
    assert [key.text for key in page.plot.legend.keys] == ["for c0", "for c1"]
    assert page.caption.text() == "The 20 that count most, of 30"
    page.as_table.click()
    assert len(cells(page.table, "Attribute")) == 30


@pytest.mark.parametrize("scheme", ["J48", "SMO -K RBFKernel"])
def test_models_without_weights_have_no_chart(scheme):
    assert not WeightsPage.suits(saracura.evaluate_on_training(scheme, sample("iris")))


def test_the_cost_matrix_is_filled_in_cell_by_cell(desktop):
    allowed = []

    def fill_in():
        dialog = QApplication.activeModalWidget()
        for text in ("much", "2,5"):
            dialog.cells[1][0].enter(text)
            allowed.append(dialog.ok.isEnabled())
        dialog.ok.click()

    QTimer.singleShot(0, fill_in)
    assert matrix.edit("[0 3; 1 0]", sample("vote"), None, None) == "[0 3; 2.5 0]"
    assert allowed == [False, True]


def test_the_cost_matrix_follows_the_class(desktop):
    assert matrix.MatrixDialog("[0 3; 1 0]", ("a", "b", "c")).text == "[0 1 1; 1 0 1; 1 1 0]"
    assert "nominal class" in matrix.MatrixDialog("", ()).notice.text


def test_rows_that_may_be_filtered_already_get_a_question_with_its_answers(explorer, qtbot, tmp_path):
    tab, path = explorer(sample("iris")).tab("Classify"), tmp_path / "one.arff"
    tab.session.apply_now(Filter.parse("Normalize"))
    saracura.write(tab.session.data.take([149]), path)
    tab.editor.enter("J48")
    tab.options.supply(path)
    idle(qtbot, tab.session.runner)
    tab.start()
    idle(qtbot, tab.runner)
    assert "may or may not have been through Normalize" in tab.notice.text
    press(tab.notice, "The rows are filtered already")
    idle(qtbot, tab.runner)
    (entry,) = tab.results.entries
    assert entry.result.predictions.predicted == ["Iris-virginica"]

    saracura.save_model(entry.result.model, tmp_path / "m")
    dialog = ModelDialog(tab.session, tmp_path / "m", tab)
    dialog.show()
    idle(qtbot, dialog.runner)
    dialog.label_file(path)
    for answer, label in (("The rows are filtered already", "Iris-virginica"), ("The rows are raw", "Iris-versicolor")):
        idle(qtbot, dialog.runner)
        press(dialog.notice, answer)
        idle(qtbot, dialog.runner)
        assert cells(dialog.table, "Predicted") == [label]
