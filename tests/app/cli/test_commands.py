import json
import os
import shlex
import subprocess
import sys
from argparse import Namespace
from dataclasses import replace

import numpy as np
import pytest

import saracura
from saracura import formats
from saracura.association.rule_table import mine_table
from saracura.comparison.dask_cluster import ClusterError
from saracura.evaluation.classify import evaluate
from saracura.evaluation.modes import CrossValidation, LeaveOneOut, PercentageSplit, SuppliedSet, TrainingSet
from saracura.history import Document
from saracura.history.edits.attributes import DeleteAttributes, MoveAttribute
from saracura.reports.scripts import as_command, as_python
from saracura.schemes import Filter
from saracura_app.cli.common import show
from saracura_app.main import main
from support import sample

SUPPLIED = SuppliedSet(saracura.read("weather.numeric"), "weather.numeric")


@pytest.fixture
def answer(capsys):
    def run(line):
        assert main([*shlex.split(line), "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return run


@pytest.mark.parametrize(
    ("flags", "confusion"),
    [
        ("--training-set", [[3, 2], [2, 7]]),
        ("--split 66", [[0, 2], [1, 2]]),
        ("", [[3, 2], [7, 2]]),
        ("--leave-one-out", [[3, 2], [7, 2]]),
        ("--test tempo", [[3, 2], [2, 7]]),
    ],
)
def test_classify_gives_the_textbooks_matrices(answer, flags, confusion):
    assert answer(f"classify tempo -s OneR {flags}")["confusion"] == confusion


def test_classify_applies_filters_and_takes_another_class(answer):
    assert answer("classify iris -f 'Remove -R 1-2' -s J48 --training-set")["incorrect"] == 3
    assert answer("classify tempo --class Vento -s ZeroR")["labels"] == list(
        saracura.read("tempo").attributes[3].labels
    )


def test_schemes_describes_the_options(answer):
    assert "J48" in [scheme["name"] for scheme in answer("schemes")["schemes"]]
    assert {"flag": "-C", "default": 0.25}.items() <= answer("schemes J48")["options"][0].items()


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("classify nowhere.arff -s J48", "no such file"),
        ("classify empty.csv -s J48", "empty"),
        ("classify broken.arff -s J48", "Line 4"),
        ("classify iris -s J49", "Did you mean J48"),
        ("classify iris -s 'J48 -Y'", "-Y"),
        ("classify tempo -s J48 --cv 15", "more folds"),
        ("classify cpu -s J48", "needs a nominal class"),
        ("classify iris -s J48 --class colour", "no attribute named 'colour'"),
        ("classify iris -s J48 --class none", "needs a class"),
        ("classify iris -s J48 --test tempo", "lack"),
        ("compare cpu -s J48", "needs a nominal class"),
        ("compare iris -s J48 --runs 0", "repetitions"),
        ("classify iris -s Normalize", "Normalize is a filter"),
        ("predict ~nobody_here/iris.model iris", "Cannot open"),
        # An output that cannot be written is refused before the data is even read.
        ("classify broken.arff -s J48 --save-model absent/iris.model", "its folder does not exist"),
        ("compare broken.arff -s J48 --report .", "it is a folder"),
        ("compare broken.arff -s J48 --out folds.doc", "its name must end in"),
        ("predict absent.model iris --out labelled.doc", "its name must end in"),
        ("compare iris -s J48 --out same.md --report same.md", "different names"),
        ("classify broken.arff -s J48 --save-model=~/broken.arff", "would replace"),
    ],
)
def test_bad_input_exits_with_one_message(line, cause, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "empty.csv").touch()
    (tmp_path / "broken.arff").write_text("@relation r\n@attribute x numeric\n@data\nabc\n")
    assert main(shlex.split(line)) == 1
    printed = capsys.readouterr()
    assert cause.lower() in printed.err.lower()
    assert not printed.out
    assert sorted(each.name for each in tmp_path.iterdir()) == ["broken.arff", "empty.csv"]


@pytest.mark.parametrize(
    "line", ["classify iris -s J48 --cv 5 --training-set", "classify iris -s J48 -s OneR", "cluster iris -s EM -s EM"]
)
def test_bad_usage_exits_with_2(line):
    with pytest.raises(SystemExit, match="2"):
        main(line.split())


@pytest.mark.parametrize("flags", ["--keep-order", "--training-set --raw"])
def test_a_flag_that_does_nothing_says_so(flags, capsys):
    assert main(f"classify iris -s ZeroR {flags}".split()) == 0
    assert "was ignored" in capsys.readouterr().err


def check_copies(result, reading, answer):
    assert answer(as_command(result, reading).removeprefix("saracura "))["mae"] == result.figures()["mae"]
    names = {}
    exec(as_python(result, reading), names)
    assert names["result"].figures()["mae"] == result.figures()["mae"]


@pytest.mark.parametrize(
    "mode", [CrossValidation(5, 3), PercentageSplit(50.5, 2, keep_order=True), LeaveOneOut(), TrainingSet(), SUPPLIED]
)
@pytest.mark.parametrize("as_shown", [False, True])
def test_a_copied_command_and_copied_python_give_the_result_again(mode, as_shown, answer):
    reading = formats.load("weather.numeric")
    document = Document(reading.data).apply(saracura.SetClass("windy")).apply(Filter.parse("Resample -S 3"))
    document = document.apply(DeleteAttributes(("humidity",))).apply(MoveAttribute("play", 0))
    result = evaluate("IBk -K 2", document.recipe(as_shown), mode)
    check_copies(result, reading, answer)


@pytest.mark.parametrize("as_shown", [False, True])
def test_a_copy_leaves_serial_numbers_to_the_evaluation(as_shown, answer, tmp_path):
    saracura.write(sample("iris").insert_column(0, saracura.Attribute("Id"), range(1, 151)), tmp_path / "numbered.arff")
    reading = formats.load(tmp_path / "numbered.arff")
    result = evaluate("OneR", Document(reading.data).recipe(as_shown), CrossValidation())
    assert result.model.describe().startswith("Id") == as_shown
    check_copies(result, reading, answer)


def test_a_copy_takes_a_class_that_a_filter_made(answer):
    reading = formats.load("iris")
    document = Document(reading.data).apply(Filter.parse("AddExpression -E a1*a2 -N '-area <b>'"))
    result = evaluate("IBk", document.apply(saracura.SetClass("-area <b>")), CrossValidation())
    check_copies(result, reading, answer)


@pytest.mark.parametrize("receipts", [False, True])
def test_copies_of_an_associate_result_give_its_rules_again(receipts, answer, tmp_path):
    bought = [f"T{basket},{item}" for basket in range(30) for item in ("tea", "jam", "egg")[: 2 + basket % 2]]
    (tmp_path / "receipts.csv").write_text("\n".join(["receipt,item", *bought]))
    reading = formats.load(tmp_path / "receipts.csv" if receipts else "iris")
    document = Document(reading.data)
    if not receipts:
        document = document.apply(DeleteAttributes(("sepalwidth",))).apply(Filter.parse("Discretize -B 3"))
    result = mine_table(
        saracura.Apriori.parse("Apriori -N 7 -C 0.3 -M 0.01"), document.data, document.recipe().fitted_steps
    )
    rules = [result.rules[rule] for rule in range(7)]
    command = as_command(result, reading)
    assert ("--as-table" in command) == receipts
    assert answer(command.removeprefix("saracura "))["rules"] == rules
    names = {}
    exec(as_python(result, reading), names)
    assert str(names["result"]) == str(result.rules)
    with pytest.raises(saracura.SaracuraError, match="does not record the steps"):
        as_command(replace(result, fitted_steps=None), reading)


def test_json_has_null_for_what_is_not_a_number(capsys):
    show(Namespace(json=True), str, lambda: {"many": np.array([[2.0, np.nan], [-np.inf, 0.5]]), "one": np.nan})
    assert capsys.readouterr().out == '{"many": [[2, null], [null, 0.5]], "one": null}\n'


def test_a_small_command_loads_no_heavy_library():
    script = (
        "import sys; from saracura_app.main import main; main(['classify', 'iris', '-s', 'J48']); print(*sys.modules)"
    )
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert not {"PySide6", "numba", "polars", "scipy", "sklearn"} & set(loaded)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_with_no_display_the_window_says_so():
    unset = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM", "XDG_RUNTIME_DIR", "XDG_SESSION_TYPE")
    environment = {name: value for name, value in os.environ.items() if name not in unset}
    done = subprocess.run([sys.executable, "-m", "saracura_app.main"], capture_output=True, text=True, env=environment)
    assert done.returncode == 1
    assert "no display" in done.stderr


def test_compare_prints_the_finished_runs_when_its_cluster_fails(monkeypatch, capsys):
    def lose_the_cluster(address, function, recipes, calls):
        for key, (table, *rest) in list(calls.items())[:3]:
            yield key, function(recipes[table], *rest)
        raise ClusterError("The cluster has no workers.")

    monkeypatch.setattr("saracura.comparison.experiment.on_cluster", lose_the_cluster)
    assert main(["compare", "iris", "-s", "OneR", "--runs", "3", "--scheduler", "tcp://127.0.0.1:1"]) == 1
    printed = capsys.readouterr()
    assert "OneR" in printed.out and "no workers" in printed.err
