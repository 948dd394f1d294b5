"""Iris is in class order, so its row numbers give the class away. Without them, Weka's J48 gets 144 of 150 right."""

import numpy as np
import pytest

import saracura
from saracura.data import Attribute
from saracura.history import Document
from saracura.schemes import Filter
from support import sample

NUMBERS = np.arange(1.0, 151)


def numbered(name="Id", values=NUMBERS, *filters):
    document = Document(sample("iris").insert_column(0, Attribute(name), values))
    for text in filters:
        document = document.apply(Filter.parse(text))
    return document


def correct(source):
    return saracura.cross_validate("J48", source).figures()["correct"]


@pytest.mark.parametrize(
    "name", ["Id", "ID", "patientID", "Id number", "S.No", "#", "Unnamed: 0", "row_number", "Case", "Código", "planta"]
)
def test_it_is_not_learned_from(name):
    result = saracura.cross_validate("J48", numbered(name).data)
    assert result.figures()["correct"] == 144
    assert f"'{name}' numbers the rows" in result.notes[0]


@pytest.mark.parametrize("filters", [["Normalize"], ["Randomize"], ["supervised.Discretize"], ["AttributeSelection"]])
def test_steps_work_as_they_would_without_it(filters):
    plain = Document(sample("iris")).apply(Filter.parse(*filters))
    assert correct(numbered("Id", NUMBERS, *filters)) == correct(plain)


def test_later_steps_still_find_attributes_by_their_places():
    result = saracura.cross_validate("J48", numbered("Id", NUMBERS * 7, "ClassBalancer", "Remove -R 2,3"))
    assert [result.training.attributes[j].name for j in result.training.inputs] == ["petallength", "petalwidth"]


def test_as_shown_it_is_learned_from_and_the_result_is_marked():
    result = saracura.cross_validate("J48", numbered().recipe(as_shown=True))
    assert "Id <= 100" in result.model_text
    assert "as shown" in result.notes[0]


def test_a_saved_model_takes_rows_with_or_without_it(tmp_path):
    data = numbered().data
    saracura.save_model(saracura.train("J48", data), tmp_path / "m.model")
    model = saracura.load_model(tmp_path / "m.model")
    for rows in (data, sample("iris"), numbered("Id", NUMBERS[::-1]).data):
        assert (model.predict(rows).values == data.target).sum() == 147


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("dose", NUMBERS),
        ("Id", np.random.default_rng(0).permutation(NUMBERS)),
        ("shop id", NUMBERS // 10),
        ("NO", np.sort(np.random.default_rng(0).random(150))),
    ],
)
def test_other_attributes_stay_inputs(name, values):
    result = saracura.cross_validate("J48", numbered(name, values))
    assert 0 in result.training.inputs


def test_it_is_known_after_steps_that_hide_it():
    assert correct(numbered("Id", NUMBERS, "Discretize -R 1")) == 144
    with pytest.raises(saracura.SaracuraError, match="is made from 'Id'"):
        correct(numbered("Id", NUMBERS, "PrincipalComponents"))


def test_it_gives_a_numeric_class_away_too():
    assert 0 not in saracura.cross_validate("IBk", numbered().data.with_class("petallength")).training.inputs
