"""Changing a reading, in the preview and on the command line."""

from pathlib import Path

from saracura import formats
from saracura.formats import ReadOptions
from saracura_app.cli import dispatch
from saracura_app.shell.import_preview import ImportPreview

DATES = Path(__file__).parent / "judgement" / "ambiguous_dates.csv"


def choose(box, text):
    box.setCurrentText(text)
    box.activated.emit(box.currentIndex())


def test_the_preview_follows_its_settings(desktop, qtbot):
    preview = ImportPreview(formats.load(DATES))
    qtbot.addWidget(preview)
    assert "day first" in preview.notice.text
    choose(preview.boxes["date_order"], "Month first")
    choose(preview.columns, "count")
    choose(preview.kinds, "Nominal")
    qtbot.waitUntil(lambda: preview.table.model.table.attributes[1].is_nominal)
    assert preview.table.model.table.text(0, 0) == "2023-03-04"
    assert preview.options() == ReadOptions(date_order="mdy", types={"count": "nominal"})
    choose(preview.boxes["header_row"], "Row 9")
    qtbot.waitUntil(lambda: "Row 9 is empty" in preview.notice.text)


def test_convert_tells_its_choices_and_takes_flags(tmp_path, capsys):
    out = tmp_path / "out.arff"
    assert dispatch.run(["convert", str(DATES), str(out)]) == 0
    assert "day first" in capsys.readouterr().err
    flags = ReadOptions(date_order="mdy", separator=",", header_row=1, types={"count": "nominal"}).flags()
    assert dispatch.run(["convert", str(DATES), str(out), *flags]) == 0
    assert capsys.readouterr().err == ""
    assert out.read_text().endswith("@attribute count {5,8}\n\n@data\n2023-03-04,5\n2023-05-06,8\n")


def test_a_large_file_is_previewed_in_another_process(desktop, qtbot, tmp_path):
    (tmp_path / "large.csv").write_text("day,count\n" + "03/04/2023,5\n" * 20_000)
    preview = ImportPreview(formats.load(tmp_path / "large.csv"))
    qtbot.addWidget(preview)
    choose(preview.boxes["date_order"], "Month first")
    qtbot.waitUntil(lambda: preview.table.model.table.text(0, 0) == "2023-03-04", timeout=60_000)
    preview.accept()
    assert preview.options() == ReadOptions(date_order="mdy")
