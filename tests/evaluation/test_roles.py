"""Studies on which a learner that takes every column for a measurement misleads."""

import json
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import saracura
from saracura import Document, SetClass, set_role
from saracura.data import Attribute, Dataset, Role
from saracura.data.positive import find_positive
from saracura.evaluation.inner import inner_splits
from saracura.evaluation.splits import time_splits
from saracura.evaluation.tester import as_recipe
from saracura.history.edits.attributes import DeleteAttributes, RenameAttribute
from saracura.history.edits.rows import SortRows
from saracura.history.role_steps import choose_class
from saracura.models.weights import find_weights
from saracura.runtime.errors import SaracuraError
from saracura_app.main import main
from saracura_data import SAMPLES
from support import filtered

STUDIES = Path(__file__).parent / "studies"
RANDOM = np.random.default_rng(0)
NOISE, COINS = RANDOM.normal(size=(2, 120)), RANDOM.choice(["a", "b"], 120)
SHUFFLED = RANDOM.permutation(120)


def study(name):
    with warnings.catch_warnings(action="ignore"):
        return saracura.read(name if name in SAMPLES else STUDIES / f"{name}.csv")


def inputs(result):
    return [result.training.attributes[j].name for j in result.training.inputs]


def role_of(name, values, last=COINS):
    frame = pd.DataFrame({name: values, "u": NOISE[0][: len(values)], "y": last[: len(values)]})
    return Document(frame).settled.role(name)


@pytest.fixture
def command(capsys):
    def run(name, file, *words):
        assert main([name, file if file in SAMPLES else str(STUDIES / f"{file}.csv"), *words, "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return run


@pytest.mark.parametrize(
    "name",
    [
        "Id",
        "CustomerID",
        "customerid",
        "Código",
        "Número",
        "Matrícula",
        "nº",
        "id_venda",
        "Unnamed: 0",
        "Case No.",
        "CPF",
    ],
)
def test_a_name_like_an_identifier_that_hardly_repeats(name):
    assert role_of(name, 3 * SHUFFLED + 1000) is Role.ID
    assert role_of(name, NOISE[1]) is Role.INPUT


@pytest.mark.parametrize(
    "name", ["patient_id", "Subject", "paciente", "Nº do prontuário", "idAluno", "cod_cliente", "ID"]
)
def test_a_subjects_identifier_that_repeats(name):
    assert role_of(name, SHUFFLED // 4) is Role.GROUP


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("dose", np.arange(1, 121)),
        ("quantia", np.arange(1, 31)),
        ("year", np.arange(1901, 2021)),
        ("Ano", np.arange(1901, 2021)),
        ("income", 1000 + 37 * SHUFFLED),
        ("price index", 100 + SHUFFLED),
        ("número de filhos", SHUFFLED % 7),
        ("patients", SHUFFLED // 4),
        ("patient_age", 20 + SHUFFLED // 4),
        ("student", SHUFFLED % 2),
        ("subject", np.array(["maths", "art", "history", "music", "physics", "latin"])[SHUFFLED % 6]),
        ("birth", np.datetime64("2000-01-01") + 11 * SHUFFLED),
    ],
)
def test_measurements_stay_inputs(name, values):
    assert role_of(name, values) is Role.INPUT


def test_a_counter_of_any_other_name_and_a_code_with_nearly_a_label_a_row():
    assert role_of("ficha técnica", np.arange(1, 121)) is Role.ID
    assert role_of("bilhete", pd.Categorical([f"B{k}" for k in SHUFFLED % 100])) is Role.ID


@pytest.mark.parametrize("frequency", ["D", "MS", "B", "h"])
def test_dates_at_regular_steps_are_a_series(frequency):
    dates = pd.date_range("2001-01-01", periods=120, freq=frequency)
    assert role_of("quando", dates) is role_of("when", dates[::-1]) is Role.TIME


@pytest.mark.parametrize("name", [name for name, each in SAMPLES.items() if each.suffix == ".arff"])
def test_the_textbooks_tables_have_no_roles(name):
    assert not Document(study(name)).settled.roles.assigned


def test_titanic_learns_from_no_id_or_ticket(command):
    found = command("classify", "titanic", "--class", "Survived", "-s", "RandomForest -I 10")
    assert found["inputs"] == ["Pclass", "Sex", "Age", "SibSp", "Parch", "Fare", "Embarked"]
    assert found["labels"] == ["0", "1"]


def test_only_sex_matters_beside_a_ticket_code():
    weights = find_weights(saracura.train("RandomForest", study("ticket")))
    assert weights.names == ("noise", "sex") and weights.values[0, 1] > 0.9


@pytest.mark.parametrize(
    "steps",
    [
        [],
        ["Remove -R 1"],
        [DeleteAttributes(("patient_id",)), SortRows("x1")],
        [RenameAttribute("patient_id", "who"), "Standardize"],
        ["NumericToNominal -R 1", "NominalToBinary -R 1"],
        ["Resample", "Remove -R 1"],
        ["PrincipalComponents"],
    ],
    ids=str,
)
def test_a_patients_rows_stay_together_whatever_becomes_of_the_identifier(steps):
    document = Document(study("visits"))
    for step in steps:
        document = document.apply(step)
    result = saracura.cross_validate("IBk", document)
    patients = study("visits")["patient_id"][result.rows.row_numbers[result.positions] - 1]
    assert all(len(set(result.scored.folds[patients == each])) == 1 for each in set(patients))
    assert result.accuracy < 0.7


def test_as_shown_sets_aside_the_roles_that_were_found_but_not_those_chosen():
    document = Document(study("visits")).apply(set_role("x1", "ignored"))
    result = saracura.cross_validate("J48", document.recipe(as_shown=True))
    assert inputs(result) == ["patient_id", "x2"] and result.accuracy > 0.9 and result.recipe.may_leak


def test_a_discretised_id_is_still_an_id_and_so_is_a_formula_of_it():
    document = filtered(study("cluster_id"), "Discretize -R 1", "Normalize")
    assert document.settled.role("CustomerID") is Role.ID
    assert filtered(study("cluster_id"), "AddExpression -E a1*2 -N twice").data.role("twice") is Role.ID


@pytest.mark.parametrize("before", [[], ["Resample"], ["AddExpression -E price/area -N rate"]], ids=str)
def test_the_log_of_the_price_makes_the_price_unusable(before):
    document = filtered(study("price"), *before, "AddExpression -E log(price) -N logp").apply(SetClass("logp"))
    result = saracura.cross_validate("LinearRegression", document)
    assert inputs(result) == ["area"] and result.figures()["correlation"] < 0.5
    assert document.settled.role("price") is Role.IGNORED
    assert "price" in inputs(saracura.cross_validate("LinearRegression", document.apply(set_role("price", "input"))))


def test_an_input_made_from_the_class_is_left_out_until_the_class_changes():
    document = filtered(study("price"), "AddExpression -E sqrt(price) -N root")
    assert inputs(saracura.cross_validate("IBk", document)) == ["area"]
    assert inputs(saracura.cross_validate("IBk", document.apply(SetClass("area")))) == ["price", "root"]


def test_clusters_may_be_explained_by_what_they_were_made_from():
    document = filtered(study("iris").select(range(4)).with_class(None), "AddCluster").apply(SetClass("cluster"))
    assert len(inputs(saracura.cross_validate("J48", document))) == 4


def test_a_column_that_matches_the_class_label_for_label():
    assert role_of("alta", np.where(COINS == "a", "sim", "não")) is Role.IGNORED
    assert role_of("code2", (COINS == "a") * 1) is Role.IGNORED
    assert role_of("alta", np.where(COINS == "a", "sim", "não")[:14]) is Role.INPUT


def test_a_run_with_no_input_left_is_an_error():
    document = Document(study("price")).apply(set_role("area", "ignored"))
    with pytest.raises(SaracuraError, match="No attribute is left to predict 'price'"):
        saracura.cross_validate("LinearRegression", document)


def test_clusters_follow_spending_and_not_the_customers_numbers(command):
    first, second = command("cluster", "cluster_id")["centres"]
    assert first.keys() == {"age", "spend"} and abs(first["spend"] - second["spend"]) > 40
    assert command("cluster", "cluster_id", "--class", "spend")["centres"][0].keys() == {"age"}


def test_a_lone_text_is_learned_from_and_new_words_do_no_harm(tmp_path):
    result = saracura.cross_validate("NaiveBayes", study("text").with_class("label"))
    assert result.accuracy == 1 and "text: lunch" in inputs(result)
    saracura.save_model(result.model, tmp_path / "text.model")
    new = pd.DataFrame({"text": ["See you at LUNCH today, Zé", None]})
    assert saracura.load_model(tmp_path / "text.model").predict(new).predicted[0] == "ham"


def test_a_series_is_tested_on_later_rows(command):
    # A random walk strays by the root of the steps taken, and a forest stays where it last saw the walk.
    walk = study("walk")["y"]
    errors = np.concatenate([walk[test] - walk[train[-1]] for train, test in time_splits(np.arange(300.0), 10)])
    found = command("classify", "walk", "-s", "RandomForest -I 20")
    assert found["rmse"] == pytest.approx(np.sqrt(np.mean(errors**2)), rel=0.15)
    assert command("classify", "walk", "-s", "RandomForest -I 20", "--as-shown")["rmse"] < 1.2
    assert "Test in time order" in " ".join(saracura.cross_validate("IBk", study("walk")).notes)


def test_time_order_goes_by_the_dates_even_once_they_are_removed():
    document = filtered(study("walk"), "AddExpression -E date/1e9 -N t", "Randomize", "Remove -R 1")
    result = saracura.in_time_order("IBk", document)
    assert (np.diff(result.rows.row_numbers[result.positions]) == 1).all()
    assert all(
        result.training.times[train].max() < result.training.times[test].min()
        for train, test in inner_splits(result.training, 3, 1)
    )


def test_a_rolling_origin_never_parts_the_rows_of_one_time():
    times = np.array([3, 1, 1, np.nan, 2, 2, 2, 3, 4])
    splits = [(sorted(train), sorted(test)) for train, test in time_splits(times, 2)]
    assert splits == [([1, 2, 3], [4, 5, 6]), ([1, 2, 3, 4, 5, 6], [0, 7, 8])]
    with pytest.raises(SaracuraError, match="same time"):
        time_splits(np.ones(5), 2)


def test_two_values_are_labels_unless_the_scheme_only_predicts_numbers(command):
    assert command("classify", "odds", "-s", "RandomForest -I 5")["labels"] == ["0", "1"]
    assert command("classify", "odds", "-s", "J48", "-f", "ClassBalancer")["labels"] == ["0", "1"]
    for words in (["-s", "LinearRegression"], ["-s", "IBk", "--as-shown"], ["-s", "IBk", "--type", "ill=numeric"]):
        assert "correlation" in command("classify", "odds", *words)
    assert saracura.select_attributes("InfoGainAttributeEval", study("odds")).selected == ["smoker"]


def test_a_class_of_two_values_is_numeric_again_once_another_is_chosen():
    document = Document(study("odds"))
    for name in ("ill", "smoker"):
        document = document.apply(choose_class(document.data, name))
        assert [each.name for each in document.data.attributes if each.is_nominal] == [name]
    assert saracura.train("LinearRegression", document).class_attribute.is_numeric
    np.testing.assert_array_equal(document.data["ill"], document.at(0).data["ill"])


@pytest.mark.parametrize(
    ("labels", "positive"),
    [
        (("Sim", "Não"), "Sim"),
        (("0", "1"), "1"),
        (("FALSE", "TRUE"), "TRUE"),
        (("1", "2"), "1"),
        (("ham", "spam"), "ham"),
    ],
)
def test_the_positive_label_is_the_event_or_else_the_rarer(labels, positive):
    data = Dataset.build([Attribute.nominal("y", labels)], [[0, 1, 1]])
    assert labels[find_positive(data)] == positive
    other = labels[1 - labels.index(positive)]
    assert labels[find_positive(Document(data).apply(saracura.SetPositive("y", other)).data)] == other


def test_roles_are_undone_and_kept_in_models(tmp_path):
    document = Document(study("iris")).apply(set_role("petalwidth", "ignored"))
    assert document.undo().data.role("petalwidth") is Role.INPUT
    assert document.undo().redo().data.role("petalwidth") is Role.IGNORED
    saracura.save_model(saracura.train("NaiveBayes", document), tmp_path / "iris.model")
    without = study("iris").select([0, 1, 2, 4])
    expected = saracura.train("NaiveBayes", without).predict(without).scores
    for rows in (without, study("iris")):
        np.testing.assert_array_equal(saracura.load_model(tmp_path / "iris.model").predict(rows).scores, expected)


@pytest.mark.parametrize("scheme", [each for each in saracura.Classifier.available() if each.name != "ZeroR"])
def test_no_classifier_reads_an_attribute_that_is_left_out(scheme):
    from contract_tables import SET, table

    learner = SET.get(scheme) or scheme()
    data = table(learner)
    extra = data.insert_column(len(data.attributes), Attribute("answer"), data.numbers(data.class_position))
    document = Document(extra).apply(set_role("answer", "ignored"))
    np.testing.assert_array_equal(
        *(saracura.cross_validate(learner, each, 2).predictions.scores for each in (data, document))
    )


def test_the_other_tasks_obey_roles(command):
    rules = command("associate", "weather.nominal", "--role", "outlook=ignored")
    assert "outlook" not in json.dumps(rules["rules"]) and rules["rules"]
    assert (
        "petalwidth"
        not in command("select", "iris", "-s", "InfoGainAttributeEval", "--role", "petalwidth=id")["scores"]
    )
    assert as_recipe(study("titanic").with_class("Survived")).transformed.role("Ticket") is Role.ID


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--role", "sepallength"], "NAME=ROLE"),
        (["--role", "sepallength=key"], "no role 'key'"),
        (["--role", "nothing=id"], "no attribute named 'nothing'"),
        (["--role", "sepallength=text"], "no words"),
        (["--positive", "yes"], "does not have two labels"),
    ],
)
def test_bad_roles_are_refused(flags, message, capsys):
    assert main(["classify", "iris", "-s", "J48", *flags]) == 1
    assert message in capsys.readouterr().err
