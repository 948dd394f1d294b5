import json

import pytest

from saracura_app.cli.dispatch import run


def test_describes_each_attribute(capsys):
    assert run(["info", "iris"]) == 0
    lines = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    assert "Instances: 150" in lines
    assert "1 sepallength numeric 0 35 9 4.3 to 7.9, mean 5.843, deviation 0.828" in lines
    assert "5 class nominal 0 3 0 Iris-setosa (50), Iris-versicolor (50), Iris-virginica (50)" in lines


def test_json_describes_the_filtered_table(capsys):
    assert run(["info", "labor", "--json", "-f", "Remove -R duration,class -V", "--class", "none"]) == 0
    figures = json.loads(capsys.readouterr().out)
    duration, target = figures["attributes"]
    assert (figures["rows"], figures["class"]) == (57, None)
    assert (duration["missing"], duration["mean"]) == (1, pytest.approx(2.161, abs=5e-4))
    assert (target["labels"], target["counts"]) == (["bad", "good"], [20, 37])
