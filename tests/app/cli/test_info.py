import json
import shlex

import pytest

from saracura_app.cli.dispatch import run


def test_describes_each_attribute(capsys):
    assert run(["info", "iris"]) == 0
    lines = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    assert "Instances: 150" in lines
    assert "1 sepallength numeric input 0 35 9 4.3 to 7.9, mean 5.843, deviation 0.828" in lines
    assert "5 class nominal class 0 3 0 Iris-setosa (50), Iris-versicolor (50), Iris-virginica (50)" in lines


def test_json_describes_the_filtered_table(capsys):
    assert run(["info", "labor", "--json", "-f", "Remove -R duration,class -V", "--class", "none"]) == 0
    figures = json.loads(capsys.readouterr().out)
    duration, target = figures["attributes"]
    assert (figures["rows"], figures["class"]) == (57, None)
    assert (duration["missing"], duration["mean"]) == (1, pytest.approx(2.161, abs=5e-4))
    assert (target["labels"], target["counts"]) == (["bad", "good"], [20, 37])


def test_a_clean_table_gets_no_check(capsys):
    assert run(["info", "iris"]) == 0
    assert "Data check" not in capsys.readouterr().out


def test_titanic_is_told_its_likely_class_and_its_roles(capsys):
    assert run(["info", "titanic"]) == 0
    assert "--class Survived" in capsys.readouterr().out
    assert run(["info", "titanic", "--class", "Survived", "--json"]) == 0
    figures = json.loads(capsys.readouterr().out)
    roles = {each["name"]: each["role"] for each in figures["attributes"]}
    assert [roles[name] for name in ("PassengerId", "Survived", "Age")] == ["id", "class", "input"]
    assert figures["likely_classes"] == []


def test_the_printed_flags_fix_what_was_found(capsys, tmp_path):
    towns = ["sao paulo" if k == 3 else "São Paulo" if k % 2 else "Rio" for k in range(40)]
    rows = [f"{-999 if k % 9 == 0 else 20 + k},{town},1,{k % 3 == 0}" for k, town in enumerate(towns)]
    (path := tmp_path / "untidy.csv").write_text("\n".join(["age in years,town,a-b,ill", *rows]), "utf-8")
    assert run(["info", str(path)]) == 0
    lines = capsys.readouterr().out.partition("=== Data check ===")[2].splitlines()
    flags = [word for line in lines if line.startswith("    ") for word in shlex.split(line.partition(": ")[2])]
    assert flags.count("-f") == 3
    assert run(["info", str(path), "--json", *flags]) == 0
    figures = json.loads(capsys.readouterr().out)
    age, town, _ = figures["attributes"]
    assert (figures["findings"], age["missing"], town["counts"]) == ([], 5, [20, 20])
