"""Test sets and rows to label pass through a model's steps exactly once."""

import json
from pathlib import Path

import numpy as np
import pytest

import saracura
from saracura.data import Attribute, Dataset
from saracura.history import Document
from saracura.history.edits.attributes import RenameAttribute
from saracura.runtime.errors import AmbiguousRows, SaracuraError
from saracura.schemes import Filter
from saracura_app.cli.dispatch import run
from support import filtered, sample

STUDIES = Path(__file__).parent / "studies"
# Weka's J48 gets this many of iris's own rows right, with or without the sepals, on any scale.
RIGHT = 147


def count_right(model, rows, **keywords):
    actual = [rows.text(i, rows.index("class")) for i in range(len(rows))]
    return sum(a == b for a, b in zip(model.predict(rows, **keywords).predicted, actual, strict=True))


@pytest.mark.parametrize("rescaling", ["Normalize", "Standardize", "Normalize -S 2 -T -1"])
@pytest.mark.parametrize("done", range(3))
def test_rows_join_where_they_stand(rescaling, done):
    document = filtered(sample("iris"), "Remove -R 1,2", rescaling)
    rows = document.at(done).data
    result = saracura.evaluate_on("J48", document, rows)
    assert result.figures()["correct"] == count_right(result.model, rows) == RIGHT
    assert ("not filtered again" in " ".join(result.notes)) == (done == 2)


@pytest.mark.parametrize(
    "steps",
    [
        ["Normalize", "Standardize"],
        ["Normalize", "Discretize"],
        ["Standardize", "PrincipalComponents"],
        ["AddExpression -E a3*a4", "Remove -R 3", "Normalize", "ReplaceMissingValues"],
    ],
)
def test_every_table_on_the_way_gets_the_same_predictions(steps):
    document = filtered(sample("iris"), *steps)
    model, expected = saracura.train("IBk -K 5", document), saracura.IBk(k=5).fit(document.data).predict(document.data)
    for done in range(len(steps) + 1):
        assert model.predict(document.at(done).data).predicted == expected.predicted


@pytest.mark.parametrize("name", ["cpu", "diabetes", "glass", "ionosphere", "labor", "segment-test"])
@pytest.mark.parametrize("rescaling", ["Normalize", "Standardize"])
def test_a_few_raw_rows_are_never_taken_for_filtered(name, rescaling):
    data = sample(name)
    model = saracura.train("IBk", filtered(data.take(range(0, len(data), 2)), rescaling))
    for start in range(1, 40, 4):
        rows = data.take(range(start, start + 10, 2))
        np.testing.assert_array_equal(model.predict(rows).scores, model.scores(rows))


def percentages():
    values = np.linspace(0, 100, 60)
    return Dataset.build([Attribute("x"), Attribute.nominal("class", "ab")], [values, values > 50])


def test_values_that_fit_both_scales_stop_with_a_question_that_a_keyword_answers():
    document = filtered(percentages(), "Normalize")
    model, rows = saracura.train("J48", document), document.data.take([5, 40, 55])
    for attempt in (lambda: model.predict(rows), lambda: saracura.evaluate_on("J48", document, rows)):
        with pytest.raises(AmbiguousRows, match="Normalize"):
            attempt()
    assert model.predict(rows, filtered=True).predicted == ["a", "b", "b"]
    assert model.predict(rows, filtered=False).predicted == ["a", "a", "a"]


def test_raw_values_under_a_name_given_after_the_rescaling_are_not_passed_as_filtered():
    document = filtered(sample("iris"), "Normalize").apply(RenameAttribute("petalwidth", "other"))
    with pytest.raises(AmbiguousRows):
        saracura.train("J48", document).predict(RenameAttribute("petalwidth", "other").apply(sample("iris")))


def test_the_commands_agree_and_take_the_flags(tmp_path, monkeypatch, capsys):
    def correct(*words):
        capsys.readouterr()
        assert run([*words, "--json"]) == 0
        return json.loads(capsys.readouterr().out)["correct"]

    monkeypatch.chdir(tmp_path)
    steps = ["iris", "-f", "Remove -R 1,2", "-f", "Normalize", "-s", "J48"]
    saracura.write(Filter.parse("Remove -R 1,2").apply(sample("iris")), "petals.csv")
    saracura.write(filtered(sample("iris"), "Remove -R 1,2", "Normalize").data.take([149]), "one.csv")
    assert correct("classify", *steps, "--test", "petals.csv", "--save-model", "m") == RIGHT
    assert correct("predict", "m", "petals.csv") == RIGHT
    for command in (["predict", "m", "one.csv"], ["classify", *steps, "--test", "one.csv"]):
        assert run(command) == 1
        assert "--raw or --filtered" in capsys.readouterr().err
        assert (correct(*command, "--filtered"), correct(*command, "--raw")) == (1, 0)


def test_labels_that_end_in_a_full_stop_are_scored():
    training = saracura.read(STUDIES / "income.data")
    result = saracura.evaluate_on("J48", training, saracura.read(STUDIES / "income.test", like=training))
    assert result.figures()["total"] == 20
    assert "'high.' as 'high'" in " ".join(result.notes)


def relabelled(*labels):
    iris = sample("iris")
    return iris.replace_columns({4: (Attribute.nominal("class", labels), iris.target)})


def test_labels_match_whatever_their_case_and_spaces():
    rows = relabelled("IRIS-SETOSA.", " Iris - versicolor", "iris-virginica .")
    assert saracura.evaluate_on("J48", sample("iris"), rows).figures()["correct"] == RIGHT


def test_a_test_set_with_none_of_the_training_labels_is_refused():
    with pytest.raises(SaracuraError, match=r"No test row can be scored.*'a', 'b', 'c'.*'Iris-setosa'"):
        saracura.evaluate_on("J48", Document(sample("iris")), relabelled("a", "b", "c"))


def test_a_split_whose_test_rows_have_no_class_is_refused():
    iris = sample("iris")
    data = iris.replace_columns({4: (iris.class_attribute, np.where(np.arange(150) < 90, iris.target, -1))})
    with pytest.raises(SaracuraError, match="No test row can be scored"):
        saracura.percentage_split("J48", data, keep_order=True)
