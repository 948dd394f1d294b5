"""The figures and marks are those of Weka 3.9's Experimenter, with PairedCorrectedTTester on 10 × 10 folds."""

import json

import pytest

import saracura
from saracura.runtime.errors import SaracuraError
from saracura_app.main import main
from support import sample

SCHEMES, TABLES = ["J48", "NaiveBayes", "OneR"], ["iris", "diabetes", "glass", "vote"]


def lines(grid):
    return [list(line[1:]) for line in grid.to_frame().rows()]


@pytest.fixture(scope="module")
def by_accuracy():
    return saracura.compare(SCHEMES, list(map(sample, TABLES)), measure="accuracy")


def test_the_grid_is_wekas(by_accuracy):
    assert lines(by_accuracy.grid(deviations=True)) == [
        ["94.73 (5.30)", "95.53 (5.02)", "92.53 (5.47)", "33.33 (0.00) *"],
        ["74.49 (5.27)", "75.75 (5.32)", "71.52 (5.02)", "65.11 (0.34) *"],
        ["67.58 (9.30)", "49.45 (9.50) *", "57.40 (9.43) *", "35.51 (2.15) *"],
        ["96.57 (2.56)", "90.02 (3.91) *", "95.63 (2.76)", "61.38 (0.81) *"],
        ["–", "(0/2/2)", "(0/3/1)", "(0/0/4)"],
    ]
    assert "49.45 (9.50) *" in saracura.report(by_accuracy)


def test_another_base_stands_first(by_accuracy):
    assert lines(by_accuracy.grid(base=1)) == [
        ["95.53", "94.73", "92.53 *", "33.33 *"],
        ["75.75", "74.49", "71.52 *", "65.11 *"],
        ["49.45", "67.58 v", "57.40 v", "35.51 *"],
        ["90.02", "96.57 v", "95.63 v", "61.38 *"],
        ["–", "(2/2/0)", "(2/0/2)", "(0/0/4)"],
    ]
    with pytest.raises(SaracuraError, match="base must be"):
        by_accuracy.grid(base=4)


def test_a_higher_error_is_marked_v_and_is_a_loss(capsys, tmp_path):
    schemes = [word for each in SCHEMES for word in ("-s", each)]
    assert main(["compare", *TABLES, *schemes, "--json", "--grid", str(tmp_path / "grid.csv")]) == 0
    answer = json.loads(capsys.readouterr().out)
    assert [each["mark"] for each in answer["results"][6:]] == [None, "v", "v", None, "v", ""]
    assert answer["grid"]["records"] == [None, [0, 2, 2], [0, 3, 1], [0, 0, 4]]
    assert (tmp_path / "grid.csv").read_text("utf-8-sig").replace('"', "").splitlines()[3:] == [
        "Glass,32.42,50.55 v,42.60 v,64.49 v",
        "vote,3.43,9.98 v,4.37,38.62 v",
        "(v/ /*),–,(2/2/0),(1/3/0),(4/0/0)",
        "Wins/ties/losses,–,(0/2/2),(0/3/1),(0/0/4)",
    ]


def test_a_failure_is_no_tie_and_unlike_measures_are_named():
    found = lines(saracura.compare(["IBk", "J48"], [sample("iris"), sample("cpu")], runs=2).grid())
    assert [line[0] for line in found[:2]] == ["Error (%)", "RMS error"]
    assert (found[1][2], found[-1][2]) == ("failed", "(0/1/0)")
