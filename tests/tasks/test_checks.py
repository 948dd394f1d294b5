"""The check of the data finds what was planted in a table, and nothing in a clean one."""

import numpy as np
import pytest

import saracura
from saracura import formats
from saracura.history import Document
from saracura.history.role_steps import choose_class, set_role
from saracura.runtime.errors import SaracuraError
from saracura.tasks.checks import check
from saracura.tasks.checks.classes import declares_class, suggest_classes
from saracura_data import SAMPLES

ROWS = 200
RANDOM = np.random.default_rng(0)
ILL = RANDOM.choice(["yes", "no"], ROWS)
AGE, WEIGHT = RANDOM.integers(18, 70, ROWS), RANDOM.normal(70, 9, ROWS).round(2)
FIRST = np.arange(ROWS)
# The segment tables do have copies, and they and ionosphere have a constant attribute.
FOUND_IN_SAMPLES = {
    "ionosphere": ["constant"],
    "segment-challenge": ["duplicates", "constant"],
    "segment-test": ["duplicates", "constant"],
    "titanic": ["reading", "id"],
}


def read(**columns):
    columns = {"weight": WEIGHT, **columns}
    columns.setdefault("ill", ILL)
    lines = [columns, *zip(*columns.values(), strict=True)]
    return formats.load_text("\n".join("\t".join(map(str, line)) for line in lines))


def topics(reading):
    return [finding.topic for finding in check(reading.data, reading)]


def fix(reading, topic):
    """The document after the fix of the one finding, which must then be gone."""
    assert topics(reading) == [topic]
    document = Document(reading.data).apply(check(reading.data)[0].remedies[0].step)
    assert check(document, reading) == ()
    return document


def cycle(*values):
    return np.resize(np.array(values, object), ROWS)


@pytest.mark.parametrize("name", SAMPLES)
def test_samples_are_not_nagged(name):
    assert topics(formats.load(name)) == FOUND_IN_SAMPLES.get(name, [])


@pytest.mark.parametrize(
    "column",
    [
        np.where((ILL == "yes") ^ (FIRST < 3), "ward", "home"),
        np.where((ILL == "yes") ^ (FIRST < 2), 50, 0) + np.random.default_rng(1).normal(20, 3, ROWS),
        np.where((ILL == "yes") ^ (FIRST < 2), (WEIGHT * 3).round(1).astype(str), ""),
    ],
    ids=["labels", "numbers", "blanks"],
)
def test_an_attribute_that_nearly_gives_the_class_away(column):
    assert fix(read(after=column), "giveaway").data.role("after") == "ignored"


def test_a_number_that_nearly_gives_a_numeric_class_away():
    assert fix(read(age=AGE, ill=(WEIGHT * 2.2).round()), "giveaway").data.role("weight") == "ignored"


def test_an_input_that_the_user_chose_is_left_alone():
    data = read(after=np.where((ILL == "yes") ^ (FIRST < 3), "ward", "home")).data
    assert check(Document(data).apply(set_role("after", "input"))) == ()


@pytest.mark.parametrize("code", [-999, -1, 99, 9999])
def test_missing_value_codes(code):
    assert fix(read(idade=np.where(FIRST < 7, code, AGE)), "missing_codes").data.missing(1).sum() == 7


@pytest.mark.parametrize("column", [cycle(-1, 0, 1), cycle(*range(100)), cycle(*range(1, 10)), cycle(-9, -7, -3, 4)])
def test_the_end_of_a_scale_is_no_code(column):
    assert topics(read(score=column)) == []


def test_new_rows_lose_the_code_too():
    reading = read(age=np.where(FIRST < 7, -999, AGE))
    transform = check(reading.data)[0].remedies[0].step.fit_transform(reading.data).transform
    assert transform.apply(reading.data.take([0, 10])).missing(1).tolist() == [True, False]


def test_a_label_for_missing_is_told_once():
    document = fix(read(smoker=cycle("NA", "never", "daily", "daily")), "missing_codes")
    assert document.data["smoker"][:3].tolist() == [None, "never", "daily"]


@pytest.mark.parametrize(
    ("wrong", "right"),
    [("Femael", "Female"), ("Femle", "Female"), ("FEMALE", "Female"), ("Nao", "Não"), ("São  Paulo", "São Paulo")],
)
def test_misspelt_labels(wrong, right):
    column = np.where(FIRST < 3, wrong, cycle(right, "other"))
    assert (fix(read(answer=column), "misspelt").data["answer"] == np.where(FIRST < 3, right, column)).all()


@pytest.mark.parametrize(
    "pair",
    [("AA", "Aa"), ("A+", "A-"), ("Iran", "Iraq"), ("stage III", "stage II"), ("male", "female"), ("<5 y", ">5 y")],
)
def test_labels_that_only_look_alike(pair):
    assert topics(read(answer=np.where(FIRST < 3, *pair))) == []


@pytest.mark.parametrize("name", ["region", "zip_code", "estado civil", "tipo_imovel"])
def test_numbers_that_are_codes(name):
    assert fix(read(**{name: cycle(3, 1, 7, 12)}), "codes").data.attributes[1].labels == ("1", "3", "7", "12")


@pytest.mark.parametrize("name", ["children", "city_population", "filhos"])
def test_counts_are_no_codes(name):
    assert topics(read(**{name: cycle(3, 1, 7, 12)})) == []


def test_constant_and_empty_columns():
    assert "site" not in fix(read(site=cycle("north")), "constant").data
    assert "lab" not in fix(read(lab=np.where(FIRST < 20, AGE.astype(str), "")), "empty").data


def test_duplicate_rows():
    rows = np.r_[:180, :20]
    assert len(fix(read(weight=WEIGHT[rows], age=AGE[rows], ill=ILL[rows]), "duplicates").data) == 180
    numbered = read(id=FIRST + 1, weight=WEIGHT[rows], age=AGE[rows], ill=ILL[rows]).data
    assert check(numbered)[0].remedies[0].step.fit_transform(numbered).data["id"].tolist() == list(range(1, 181))


def test_rows_that_resampling_repeats_are_not_duplicates():
    assert check(Document(saracura.read("diabetes")).apply("supervised.instance.Resample")) == ()


def test_a_rare_class_of_zeros_and_ones():
    data = fix(read(ill=(FIRST < 10).astype(int)), "rare_class").data
    assert data.weights[:10].sum() == pytest.approx(100)


def test_a_found_role_is_reversed():
    assert fix(read(patient_id=FIRST // 4), "group").data.role("patient_id") == "input"


def test_free_text_is_offered_its_role():
    words = ["dor", "febre", "tosse", "leve", "forte", "desde", "ontem", "hoje"]
    notes = [" ".join(each) for each in np.random.default_rng(1).choice(words, (ROWS, 7))]
    assert fix(read(queixa=notes), "free_text").data.role("queixa") == "text"


def test_findings_of_one_kind_share_a_line_and_the_worst_comes_first():
    coded = np.where(FIRST < 7, -999, AGE)
    codes, constant = check(read(site=cycle(1), a=coded, b=coded[::-1]).data)
    assert (codes.names, len(codes.remedies), constant.names) == (("a", "b"), 3, ("site",))


@pytest.mark.parametrize(("name", "likeliest"), [("titanic", "Survived"), ("penguins", "species")])
def test_the_likeliest_class(name, likeliest):
    reading = formats.load(name)
    assert not declares_class(reading) and suggest_classes(reading.data)[0] == likeliest
    chosen = Document(reading.data).apply(choose_class(reading.data, likeliest))
    assert not any(finding.topic.is_warning for finding in check(chosen))


def test_arff_declares_its_class():
    assert declares_class(formats.load("iris"))


def test_replace_value_renames_a_label_and_refuses_a_word_among_numbers():
    document = Document(saracura.read("weather.numeric"))
    assert document.apply("ReplaceValue -F sunny -T clear").data.attributes[0].labels == ("clear", "overcast", "rainy")
    assert document.apply("ReplaceValue -R humidity -F 85 -T 1").data["humidity"][:2].tolist() == [1, 90]
    with pytest.raises(SaracuraError, match="holds numbers"):
        document.apply("ReplaceValue -F 85 -T hot")
