"""The viewer, worked with keys and the mouse."""

import shutil

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import saracura
from clicks import key_of
from saracura.data import Attribute, Dataset, Kind
from saracura.history import Document
from saracura_app.explorer.window import Explorer
from saracura_app.shell.window import Window
from saracura_app.viewer.dialog import EditDialog
from saracura_app.viewer.form import Form
from saracura_app.viewer.labels import LabelsDialog
from saracura_app.viewer.window import open_viewer
from saracura_app.widgets import files
from saracura_data import SAMPLES
from support import random_table, sample

LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
SHIFT, CONTROL = Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.ControlModifier


class Hands:
    """Sends keys to whatever has the focus, and clicks to what is under the mouse."""

    def __init__(self, window, qtbot):
        self.window, self.qtbot = window, qtbot
        self.focus(window)

    sheet = property(lambda self: self.window.sheet)
    grid = property(lambda self: self.sheet.grid)
    data = property(lambda self: self.sheet.session.data)

    def focus(self, window):
        window.activateWindow()
        self.qtbot.waitUntil(window.isActiveWindow)

    def settle(self):
        self.qtbot.waitUntil(lambda: not (self.sheet and self.sheet.runner.is_busy))

    def press(self, *keys):
        for key in keys:
            QTest.keySequence(QApplication.focusWidget(), key)
            self.settle()

    def type(self, text):
        for letter in text:
            key = {"\n": Qt.Key.Key_Return, "\t": Qt.Key.Key_Tab}.get(letter, letter)
            QTest.keyClick(QApplication.focusWidget(), key)
        self.settle()

    def click(self, row, j, keys=PLAIN, twice=False):
        point = self.grid.visualRect(self.grid.cells.index(row, j)).center()
        QTest.mouseClick(self.grid.viewport(), LEFT, keys, point)
        if twice:
            QTest.mouseDClick(self.grid.viewport(), LEFT, keys, point)

    def click_header(self, j, keys=PLAIN):
        QTest.mouseClick(self.grid.columns.viewport(), LEFT, keys, QPoint(self.grid.columnViewportPosition(j) + 20, 9))
        self.settle()

    def click_row(self, row, keys=PLAIN):
        QTest.mouseClick(self.grid.rows.viewport(), LEFT, keys, QPoint(9, self.grid.rowViewportPosition(row) + 9))

    def command(self, name):
        self.window.commands.actions[name].trigger()
        self.settle()

    def form(self, kind=Form):
        form = next(each for each in self.window.findChildren(kind) if each.isVisible())
        self.focus(form)
        return form

    def answer(self, text, back=None):
        """Type into the open form, which must then close."""
        form = self.form()
        self.type(text)
        assert not form.isVisible(), form.problem.text
        self.focus(back or self.window)

    def column(self, j):
        return [self.data.text(i, j) for i in range(len(self.data))]

    def row(self, i):
        return [self.data.text(i, j) for j in range(len(self.data.attributes))]

    def shown(self, j):
        return [self.grid.cells.index(i, j).data() for i in range(len(self.data))]


@pytest.fixture
def edit(desktop, qtbot):
    dialogs = []

    def open_on(data):
        dialogs.append(EditDialog(Document(sample(data) if isinstance(data, str) else data)))
        dialogs[-1].show()
        return Hands(dialogs[-1], qtbot)

    yield open_on
    for dialog in dialogs:
        dialog.hide()
        dialog.deleteLater()


@pytest.fixture
def view(desktop, qtbot):
    def open_on(*paths):
        window = open_viewer(paths)
        qtbot.waitUntil(lambda: not window.runner.is_busy, timeout=30_000)
        return Hands(window, qtbot)

    return open_on


@pytest.fixture
def asked(monkeypatch):
    """The questions that were put. Each gets the answer in `asked.answer`."""

    class Questions(list):
        answer = None

    questions = Questions()
    monkeypatch.setattr(
        files, "ask", lambda _, question, answers: questions.append(question) or key_of(answers, questions.answer)
    )
    return questions


def test_the_textbooks_walk_sorts_changes_cells_and_saves_under_a_new_name(view, qtbot, tmp_path, monkeypatch):
    original = shutil.copy(SAMPLES["tempo"].path, tmp_path)
    hands = view(original)
    hands.click_header(0)
    assert hands.shown(0) == ["Ensolarado"] * 5 + ["Nublado"] * 4 + ["Chuvoso"] * 5
    assert hands.window.tabs.tabText(0) == "tempo.arff"
    # The third sunny day is the file's eighth row.
    hands.click(2, 1, twice=True)
    choices = hands.grid.editor.choices
    QTest.mouseClick(choices.viewport(), LEFT, PLAIN, choices.visualRect(choices.model().index(2)).center())
    hands.click(2, 4)
    hands.type("s\n")
    assert hands.window.windowTitle().startswith("tempo.arff*")
    monkeypatch.setattr(files, "ask_save", lambda *_: tmp_path / "novo.arff")
    with qtbot.waitSignal(hands.sheet.session.saved, timeout=30_000):
        hands.press("Ctrl+Shift+S")
    expected = SAMPLES["tempo"].path.read_text("utf-8").split("@data")[1].split()
    expected[7] = "Ensolarado,Baixa,Alta,Falso,Sim"
    assert (tmp_path / "novo.arff").read_text("utf-8").split("@data")[1].replace("'", "").split() == expected
    assert (tmp_path / "tempo.arff").read_bytes() == SAMPLES["tempo"].path.read_bytes()
    assert hands.window.tabs.tabText(0) == "novo.arff"
    hands.press("Ctrl+Z")
    assert hands.window.tabs.tabText(0) == "novo.arff*"
    hands.press("Ctrl+Y")
    assert hands.window.tabs.tabText(0) == "novo.arff"


def test_edit_in_preprocess_removes_the_sepals_and_j48_finds_the_textbooks_tree(explorer, qtbot):
    def remove_sepals():
        dialog = window.findChild(EditDialog)
        try:
            hands = Hands(dialog, qtbot)
            hands.click_header(0, CONTROL)
            hands.click_header(1, SHIFT)
            hands.command("delete")
        finally:
            QTest.mouseClick(dialog.ok_button, LEFT)

    window = explorer(sample("iris"))
    QTimer.singleShot(0, remove_sepals)
    window.tab("Preprocess").edit()
    assert list(window.session.data.positions) == ["petallength", "petalwidth", "class"]
    result = saracura.evaluate_on_training("J48", window.session.document)
    assert "Number of Leaves  : \t5" in result.model.describe()
    assert (result.model.scores(sample("iris")).argmax(1) != sample("iris").target).sum() == 3


def test_typing_over_cells_moves_like_a_spreadsheet(edit):
    hands = edit("iris")
    hands.click(0, 1)
    hands.type("0,4\t1e-3\t?\n7\n")
    assert hands.row(0) == ["5.1", "0.4", "0.001", None, "Iris-setosa"]
    assert (hands.data.text(1, 1), hands.grid.cursor_at) == ("7", (2, 1))
    hands.type("9")
    hands.press("Esc", "F2", "Return", "Ctrl+Z")
    assert (hands.window.document.cursor, hands.grid.cursor_at) == (3, (1, 1))
    hands.press("Ctrl+Down", "Ctrl+Right")
    assert hands.grid.cursor_at == (149, 4)


def test_a_bad_entry_stays_in_its_cell_with_the_reason(edit):
    hands = edit("iris")
    hands.type("5x\n")
    hands.click(5, 2)
    QTest.mouseClick(hands.window.ok_button, LEFT)
    assert (hands.grid.editor.reason, hands.grid.cursor_at) == ("'5x' is not a number.", (0, 0))
    assert hands.window.isVisible() and not hands.window.document.can_undo
    hands.press("Backspace", "Return")
    assert hands.data.text(0, 0) == "5"


def test_a_new_label_takes_a_second_enter_and_one_undo(edit):
    hands = edit("tempo")
    hands.type("Neve\n")
    assert "'Neve' is not a label of 'Dia'" in hands.grid.editor.reason
    hands.type("\n")
    assert (hands.data.text(0, 0), hands.data.attributes[0].labels[3:]) == ("Neve", ("Neve",))
    hands.press("F2", "Down", "Return")
    assert hands.data.text(1, 0) == "Nublado"
    hands.press("Ctrl+Z", "Ctrl+Z")
    assert hands.data is sample("tempo")


def test_a_new_table_is_built_from_the_keyboard_and_sent_to_the_explorer(view):
    hands = view()
    hands.press("Ctrl+N")
    for keys in ("who\tS\n", "born\tD\n", "plays\tNo\tyes, no\n"):
        hands.press("Ctrl+I")
        hands.answer(keys)
    hands.press("Ctrl+Left")
    hands.type("<b>Ana</b>\t31/12/2001\ty\n=1+1\t2002-03-04 05:06\tn\n")
    assert [hands.row(0), hands.row(1)] == [["<b>Ana</b>", "2001-12-31", "yes"], ["=1+1", "2002-03-04 05:06:00", "no"]]
    hands.press("Ctrl+E")
    sent = next(each for each in Window.open_windows if isinstance(each, Explorer)).session.data
    assert (len(sent), sent.class_attribute.name) == (2, "plays")


def test_rows_of_a_sorted_view_are_the_ones_deleted_and_weighted(edit):
    hands = edit(Dataset.build([Attribute("x")], [[30, 10, 40, 20]]))
    hands.click_header(0)
    hands.click_header(0)
    hands.click_row(0)
    hands.click_row(2, CONTROL)
    hands.press("Ctrl+-")
    assert (hands.column(0), hands.shown(0)) == (["30", "10"], ["30", "10"])
    hands.press("Ctrl+Z")
    hands.click(3, 0)
    hands.command("weigh")
    hands.answer("2,5\n")
    hands.type("99\n5\n")
    assert (hands.shown(0), hands.data.weights.tolist()) == (["40", "30", "20", "99", "5"], [1, 2.5, 1, 1, 1])
    hands.click_header(0)
    assert hands.shown(0) == hands.column(0) == ["30", "99", "40", "20", "5"]
    hands.command("reorder_up")
    hands.click(1, 0)
    hands.press("Ctrl+Return")
    assert hands.column(0) == ["5", "20", None, "30", "40", "99"]


def test_blocks_are_copied_pasted_filled_and_cleared(edit):
    hands = edit("weather.numeric")
    hands.click(0, 0)
    hands.click(1, 1, SHIFT)
    hands.press("Ctrl+C")
    assert QApplication.clipboard().text() == "sunny\t85\nsunny\t80\n"
    hands.click(13, 0)
    hands.press("Ctrl+V")
    assert [hands.row(13)[:3], hands.row(14)[:3]] == [["sunny", "85", "91"], ["sunny", "80", None]]
    hands.click(0, 2)
    hands.press("Shift+Down", "Shift+Down", "Ctrl+D")
    assert hands.column(2)[:4] == ["85", "85", "85", "96"]
    hands.click(0, 0)
    hands.click(1, 1, CONTROL)
    hands.press("Del")
    assert [hands.row(0)[:2], hands.row(1)[:2]] == [[None, "85"], ["sunny", None]]
    QApplication.clipboard().setText("1\nwarm\n")
    hands.click(0, 1)
    hands.press("Ctrl+V")
    assert "'warm'" in hands.sheet.bars.error.text and hands.data.text(0, 1) == "85"


def test_replacing_every_n_with_a_gap_makes_the_textbooks_baskets(edit):
    hands = edit("cestas-yn")
    expected = [[None if text == "n" else text for text in hands.row(i)] for i in range(len(hands.data))]
    hands.press("Ctrl+H")
    hands.answer("n\t?\tAll\n")
    assert [hands.row(i) for i in range(len(hands.data))] == expected


def test_attributes_are_renamed_retyped_and_made_the_class(edit, asked):
    hands = edit(Dataset.build([Attribute("size", Kind.STRING), Attribute("y")], [["1,5", "big", None], [1, 2, 3]]))
    hands.press("Shift+F2")
    form = hands.form()
    hands.type("y\n")
    assert "named 'y' already" in form.problem.text
    hands.answer("z\n")
    hands.command("numeric")
    assert "'big'" in asked[0] and hands.data.attributes[0] == Attribute("yz", Kind.STRING)
    asked.answer = "Make them missing"
    hands.command("numeric")
    hands.command("class")
    assert (hands.data.class_index, hands.column(1)) == (1, ["1.5", None, None])


def test_headers_select_by_dragging_resize_at_their_edges_and_have_a_menu(edit):
    def drag(start, stop):
        QTest.mouseMove(header, QPoint(start, 9))
        QTest.mousePress(header, LEFT, PLAIN, QPoint(start, 9))
        QTest.mouseMove(header, QPoint(stop, 9))
        QTest.mouseRelease(header, LEFT, PLAIN, QPoint(stop, 9))

    hands = edit("iris")
    header, left = hands.grid.columns.viewport(), hands.grid.columnViewportPosition
    drag(left(1) + 20, left(3) + 20)
    edge = left(1)
    drag(edge - 1, edge + 39)
    assert (hands.grid.selected_columns(), left(1), hands.grid.view.sorted_by) == ([1, 2, 3], edge + 40, None)
    point = QPoint(left(2) + 20, 9)
    QApplication.sendEvent(header, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, point, header.mapToGlobal(point)))
    menu = QApplication.activePopupWidget()
    assert hands.grid.attribute.name == "petallength"
    QTest.mouseClick(menu, LEFT, PLAIN, menu.actionGeometry(hands.window.commands.actions["delete"]).center())
    hands.settle()
    assert list(hands.data.positions) == ["sepallength", "class"]


def test_labels_are_merged_and_renamed(edit):
    hands = edit("tempo")
    hands.press("Ctrl+L")
    dialog = hands.form(LabelsDialog)
    table = dialog.table.view
    for row, keys in ((1, PLAIN), (2, CONTROL)):
        QTest.mouseClick(table.viewport(), LEFT, keys, table.visualRect(table.model().index(row, 0)).center())
    QTest.mouseClick(dialog.merge_button, LEFT)
    hands.answer("Fechado\n", dialog)
    table.selectRow(0)
    QTest.mouseClick(dialog.rename_button, LEFT)
    hands.answer("Sol\n", dialog)
    assert (hands.data.attributes[0].labels, np.bincount(hands.data.column(0)).tolist()) == (("Sol", "Fechado"), [5, 9])


def test_find_goes_through_the_matches_and_to_attributes(edit, qtbot):
    hands = edit("tempo")
    outcome = hands.sheet.find_bar.outcome
    hands.press("Ctrl+F")
    for keys, text, cell in (("nubl", "1 of 4", (2, 0)), ("\n", "2 of 4", (6, 0))):
        hands.type(keys)
        qtbot.waitUntil(lambda text=text, cell=cell: (outcome.text(), hands.grid.cursor_at) == (text, cell))
    hands.press("Esc", "Ctrl+G")
    hands.type("vento")
    assert hands.grid.cursor_at == (6, 3) and hands.window.isVisible()


def test_closing_and_saving_over_a_changed_file_ask_first(view, asked, tmp_path, qtbot):
    path = tmp_path / "a&b.arff"
    shutil.copy(SAMPLES["iris"].path, path)
    hands = view("tempo", tmp_path / "absent.arff", path)
    assert [hands.window.tabs.tabText(i) for i in range(2)] == ["tempo.arff", "a&&b.arff"]
    assert "absent.arff" in hands.window.problem.text
    hands.type("8")
    assert not hands.window.close() and asked == ["Save the changes to a&b.arff?"]
    path.write_text("someone else's work")
    hands.press("Ctrl+S")
    assert "changed on disk" in asked[1] and path.read_text() == "someone else's work"
    asked.answer = "Replace"
    with qtbot.waitSignal(hands.sheet.session.saved, timeout=30_000):
        hands.press("Ctrl+S")
    hands.press("Ctrl+W")
    assert (saracura.read(path).text(0, 0), len(hands.window.sheets), len(asked)) == ("8", 1, 3)


def test_cancelling_the_dialog_asks_about_the_edits(edit, asked):
    hands = edit("iris")
    hands.type("1\n")
    hands.press("Esc")
    hands.window.close()
    assert len(asked) == 1 and hands.window.isVisible()
    asked.answer = "Discard"
    hands.window.close()
    assert not hands.window.isVisible() and not hands.window.result()


@pytest.mark.parametrize(("rows", "width"), [(200_000, 3), (20, 5_000)])
def test_painting_and_selecting_touch_only_the_cells_in_sight(edit, monkeypatch, rows, width):
    hands, calls = edit(random_table(0, rows, numeric=width, nominal=0)), []
    for owner, name in ((Attribute, "text"), (type(hands.grid.cells), "flags"), (type(hands.grid.cells), "data")):
        original = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *each, original=original: calls.append(1) or original(*each))
    for keys in ("Ctrl+End", "Ctrl+Space", "Shift+Space", "Ctrl+A"):
        hands.press(keys)
        hands.window.grab()
    assert 0 < len(calls) < 5_000
    assert (len(hands.grid.selected_rows()), len(hands.grid.selected_columns())) == (rows, width + 1)


def test_tab_leaves_the_cells_at_the_end_of_a_row(edit):
    hands = edit("tempo")
    hands.press("Ctrl+Right", "Tab")
    assert QApplication.focusWidget().text() == "OK"
