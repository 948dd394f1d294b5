"""A model that is saved from the window remembers how its training file was read."""

import saracura
from saracura.schemes import Filter
from saracura_app.explorer.classify.saved_model import ModelDialog, ask_save_model
from saracura_app.widgets import files


def test_new_dates_are_read_in_the_order_of_the_training_file(explorer, qtbot, tmp_path, monkeypatch):
    (tmp_path / "us.csv").write_text("day,y\n3/1/2023,a\n3/25/2023,a\n5/2/2023,b\n5/20/2023,b\n")
    (tmp_path / "new.csv").write_text("day\n5/3/2023\n")
    tab = explorer(tmp_path / "us.csv").tab("Classify")
    monkeypatch.setattr(files, "ask_save", lambda *_: tmp_path / "us.model")
    tab.session.apply_now(Filter.parse("Normalize"))
    ask_save_model(tab, saracura.evaluate_on_training("J48 -M 1", tab.session.document))
    qtbot.waitUntil(lambda: not tab.runner.is_busy, timeout=60_000)
    dialog = ModelDialog(tab.session, tmp_path / "us.model", tab)
    qtbot.waitUntil(lambda: not dialog.runner.is_busy, timeout=60_000)
    dialog.label_file(tmp_path / "new.csv")
    qtbot.waitUntil(lambda: not dialog.runner.is_busy, timeout=60_000)
    shown = dialog.table.model
    assert shown.text(0, shown.table.index("Predicted")) == "b"
