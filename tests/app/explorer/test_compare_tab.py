from PySide6.QtTest import QTest

from clicks import LEFT, PATIENCE, start
from saracura.schemes import Classifier
from saracura_data import SAMPLES


def test_work_is_kept_after_stop_and_on_adding_a_scheme(explorer, qtbot):
    tab = explorer("iris").tab("Compare")
    tab.options.runs.enter("1000")
    tab.start()
    qtbot.waitUntil(lambda: len(tab._kept) >= 6, timeout=PATIENCE)
    QTest.mouseClick(tab.run_bar.stop_button, LEFT)
    qtbot.waitUntil(lambda: len(tab.results.entries) == 1, timeout=PATIENCE)
    assert "of 3,000 runs have finished" in tab.view.notes.text

    tab.options.runs.enter("2")
    tab.options.measure.setCurrentText("Seconds")
    first = start(qtbot, tab).experiment
    tab.schemes.set_schemes([Classifier.parse("OneR"), *tab.schemes.schemes])
    tab.options.set_paths([SAMPLES["tempo"].path])
    second = start(qtbot, tab).experiment
    # Times never repeat, so equal ones were not measured again.
    assert second.fold_results(0, 1).tolist() == first.fold_results(0, 0).tolist()
    assert "Friedman" in tab.view.page("Over all tables").verdict.text()
