import shutil
from pathlib import Path

import numpy as np

from clicks import PATIENCE, cells, key_of, labels, press, start
from saracura.history.edits.rows import DeleteRows
from saracura.schemes import Filter
from saracura_app.explorer.tabs import TITLES
from saracura_app.explorer.window import Explorer
from saracura_app.widgets import files
from saracura_app.workspace import recovery

FIRST_FORMAT = Path(__file__).parents[2] / "storage" / "format_1" / "iris.saracura"
SCHEMES = {"Classify": "J48 -C 0.3", "Cluster": "HierarchicalClusterer -N 3", "Anomalies": "LOF"}


def work_in_every_tab(qtbot, window):
    """Iris's petals, with a step to redo."""
    session = window.session
    session.apply_now(Filter.parse("Remove -R 1,2"))
    for title, scheme in SCHEMES.items():
        window.tab(title).editor.enter(scheme)
        start(qtbot, window.tab(title))
    start(qtbot, window.tab("Select attributes"))
    window.tab("Compare").options.runs.enter("2")
    start(qtbot, window.tab("Compare"))
    session.apply_now(Filter.parse("Discretize -B 3"))
    start(qtbot, window.tab("Associate"))
    session.undo()
    session.apply_now(DeleteRows(np.array([0])))
    session.undo()
    window.tab("Visualize").jitter.setValue(4)
    window.tab("Classify").options.folds.enter("5")


def check_everything_is_back(qtbot, window):
    assert [attribute.name for attribute in window.session.data.attributes] == ["petallength", "petalwidth", "class"]
    assert window.tabs.current == "classify"
    tab = window.tab("Classify")
    assert (tab.editor.line.text(), tab.options.folds.value) == ("J48 -C 0.3 -M 2", 5)
    qtbot.waitUntil(lambda: "144 of 150" in labels(tab.view))
    assert len(cells(tab.view.page("Predictions").table, "Predicted")) == 150
    assert window.tab("Compare").options.runs.value == 2
    assert window.tab("Visualize").jitter.value() == 4
    for title in TITLES.values():
        tab = window.tab(title)
        if title not in ("Preprocess", "Visualize"):
            assert len(tab.results.entries) == 1
            assert all(not tab.view.page(page).grab().isNull() for page in tab.view.titles)
    window.session.redo()
    assert len(window.session.data) == 149
    window.session.set_document(window.session.document.at(0))
    assert len(window.session.data.attributes) == 5


def test_a_project_brings_everything_back(explorer, qtbot, tmp_path, monkeypatch):
    window = explorer("iris")
    work_in_every_tab(qtbot, window)
    monkeypatch.setattr(files, "ask", lambda _, question, answers: key_of(answers, "Save project"))
    monkeypatch.setattr(files, "ask_save", lambda *_: tmp_path / "work.saracura")
    assert window.close()
    again = explorer(tmp_path / "work.saracura")
    assert again.windowTitle() == "work.saracura — Saracura"
    assert not again.projects.has_new_results
    check_everything_is_back(qtbot, again)


def test_a_project_of_the_first_format_still_opens_over_other_work(explorer, qtbot):
    window = explorer("tempo")
    for title in TITLES.values():
        window.tab(title)
    check_everything_is_back(qtbot, explorer(FIRST_FORMAT))


def test_a_damaged_project_is_refused_and_costs_nothing(explorer, qtbot, tmp_path):
    (tmp_path / "cut.saracura").write_bytes(FIRST_FORMAT.read_bytes()[:2000])
    window = explorer("tempo")
    window.session.open(tmp_path / "cut.saracura")
    qtbot.waitUntil(lambda: "damaged" in window.bars.error.text, timeout=PATIENCE)
    assert len(window.session.data) == 14


def test_unsaved_work_is_offered_after_a_crash_but_not_while_its_window_lives(explorer, qtbot, monkeypatch):
    monkeypatch.setattr(recovery, "MILLISECONDS_OF_REST", 1)
    window = explorer("iris")
    window.session.apply_now(Filter.parse("Remove -R 1"))
    qtbot.waitUntil(lambda: any(recovery.home().glob(f"*/{recovery.COPY}")), timeout=PATIENCE)
    assert recovery.find_recovery_folders() == []
    # A crash leaves the folder behind, with no living process to hold its lock.
    (folder,) = recovery.home().iterdir()
    shutil.copytree(folder, folder.with_name("crashed"), ignore=shutil.ignore_patterns(recovery.LOCK))
    window.may_close = lambda: True
    window.close()
    assert not folder.exists()

    after = Explorer()
    after.show()
    qtbot.waitUntil(lambda: "Unsaved work on iris" in after.projects.offer.text)
    qtbot.wait(10)
    with qtbot.waitSignal(after.session.opened, timeout=PATIENCE):
        press(after.projects.offer, "Restore it")
    assert len(after.session.data.attributes) == 4
    assert after.session.is_modified and after.session.document.can_undo
