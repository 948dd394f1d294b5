"""The Python API in a newcomer's hands."""

import pytest

import saracura
from saracura_app.main import main
from support import sample


def test_a_table_reports_as_info_does(capsys):
    main(["info", "iris"])
    assert saracura.report(saracura.Document(sample("iris"))) + "\n" == capsys.readouterr().out


def test_a_name_with_a_line_break_keeps_to_its_line():
    data = saracura.Dataset.from_numpy([[1.0]], names=["body\nmass"])
    assert "body mass" in saracura.report(data).splitlines()[-1]


def test_what_is_no_table_is_told_how_to_become_one():
    with pytest.raises(saracura.SaracuraError, match=r"type str\. Make one with saracura\.read"):
        saracura.cross_validate("J48", "iris")
