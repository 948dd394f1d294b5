import json

import numpy as np
import pytest

import saracura
from saracura_app.cli.dispatch import run

# In another order, with a name for each row, and without the class or the attribute that the model removes.
NEW_ROWS = "petalwidth;name;petallength;sepalwidth\n0,2;Ana;1,4;3,5\n2,3;Bia;5,9;3\n;Caio;4,3;2,9\n"
SPECIES = ["Iris-setosa", "Iris-virginica", "Iris-versicolor"]


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "new.csv").write_text(NEW_ROWS)
    filters = ["-f", "Remove -R 1", "-f", "Normalize", "-f", "supervised.Discretize"]
    assert run(["classify", "iris", *filters, "-s", "NaiveBayes", "--training-set", "--save-model", "iris.model"]) == 0
    capsys.readouterr()


def answer(capsys, *words):
    assert run([*words, "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_a_model_saved_after_filters_labels_a_raw_csv(capsys):
    values = answer(capsys, "predict", "iris.model", "new.csv")
    assert values["predicted"] == SPECIES
    np.testing.assert_allclose(np.sum(values["probabilities"], axis=1), 1)
    assert "correct" not in values


def test_out_holds_the_rows_with_their_predictions(capsys):
    assert run(["predict", "iris.model", "new.csv", "--out", "labelled.arff"]) == 0
    assert capsys.readouterr().out == "Wrote 3 labelled rows to labelled.arff.\n"
    table = saracura.read("labelled.arff")
    assert list(table.positions)[:6] == [*NEW_ROWS.split()[0].split(";"), "Predicted", "P(Iris-setosa)"]
    assert [(table.text(i, 1), table.text(i, 4)) for i in range(3)] == list(
        zip(["Ana", "Bia", "Caio"], SPECIES, strict=True)
    )


@pytest.mark.parametrize(("data", "scheme"), [("iris", "J48"), ("cpu", "LinearRegression")])
def test_the_figures_are_those_of_classify_when_the_class_is_known(capsys, data, scheme):
    trained = answer(capsys, "classify", data, "-s", scheme, "--training-set", "--predictions", "--save-model", "m")
    again = answer(capsys, "predict", "m", data)
    assert {"scheme", "predicted", "probabilities", "rmse", "total"} <= again.keys()
    assert all(again[name] == trained[name] for name in again.keys() - {"notes", "labels"})


def test_codes_are_read_as_in_training_and_unseen_labels_are_counted(capsys, tmp_path):
    (tmp_path / "old.csv").write_text("code,answer\n007,yes\n7,no\nx,no\n007,yes\n")
    (tmp_path / "new.csv").write_text("code\n007\n7\n8\n")
    answer(capsys, "classify", "old.csv", "-s", "OneR", "--training-set", "--save-model", "m")
    values = answer(capsys, "predict", "m", "new.csv")
    assert values["predicted"][:2] == ["yes", "no"]
    assert "1 value not seen in training" in values["notes"][0]


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        (["iris.model", "vote"], "lack 3 attributes of the model"),
        (["new.csv", "iris"], "'new.csv' is not a Saracura model file"),
        (["iris.model", "new.csv", "--out", "./new.csv"], "would replace new.csv"),
    ],
)
def test_bad_input_is_explained(capsys, tmp_path, words, reason):
    assert run(["predict", *words]) == 1
    assert reason in capsys.readouterr().err
    assert (tmp_path / "new.csv").read_text() == NEW_ROWS


@pytest.mark.parametrize(
    ("training", "new", "flags", "predicted"),
    [
        ("d,y\n3/1/2023,a\n3/25/2023,a\n5/2/2023,b\n5/20/2023,b\n", "d\n5/3/2023\n", [], ["b"]),
        ("d,y\n3/1/2023,a\n3/25/2023,a\n5/2/2023,b\n", "d\n5/3/2023\n", ["--date-order=dmy"], ["a"]),
        ("x;z;y\n1.250;0.5;a\n900;0.5;b\n", "x;z\n1.250;1\n", [], ["a"]),
        ("x;z;y\n1.250;0.5;a\n900;0.5;b\n", "x;z\n1,250;0,5\n", [], ["a"]),
        ("400,410,y\n0.1,0.9,a\n0.9,0.1,b\n", "410,400\n1,0\n0,1\n", [], ["a", "b"]),
    ],
)
def test_new_rows_are_read_as_the_training_file_was(capsys, tmp_path, training, new, flags, predicted):
    (tmp_path / "training.csv").write_text(training)
    (tmp_path / "new.csv").write_text(new)
    answer(capsys, "classify", "training.csv", "-s", "Logistic", "--training-set", "--save-model", "m")
    assert answer(capsys, "predict", "m", "new.csv", *flags)["predicted"] == predicted
