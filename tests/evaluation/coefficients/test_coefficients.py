"""statsmodels.json has what statsmodels gives for clinics.csv: estimate, error, low, high and p of each term."""

import json
import math
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

import saracura
from saracura.data import Attribute, Dataset
from saracura.evaluation.residuals import find_residuals
from saracura.history import Document
from saracura.reports.coefficients import checked_model_text, coefficient_report, coefficient_table, coefficient_values
from saracura.runtime.errors import SaracuraError
from saracura.stats.student import f_p_value, t_critical, t_p_value

HERE = Path(__file__).parent
STATSMODELS = json.loads((HERE / "statsmodels.json").read_text("utf-8"))
KEYS = ("estimate", "error", "low", "high", "p")
PLAIN = "LinearRegression -S 1 -C"


def read_clinics(target, *more):
    data = saracura.read(HERE / "clinics.csv")
    return Dataset.build(*zip(*pick(data, "age", "job", "smoker", *more, target), strict=True))


def pick(data, *names):
    return [(data.attributes[data.index(name)], data.column(name)) for name in names]


def values_of(scheme, data, group=None):
    return coefficient_values(saracura.evaluate_on_training(scheme, data, group))


def by_term(values):
    return {line["term"]: line for line in values["coefficients"]}


def notes_of(values):
    return " ".join(values["regression"]["notes"])


def assert_agrees(lines, values, name):
    for term, expected in STATSMODELS[name]["terms"].items():
        assert [lines[term][key] for key in KEYS] == pytest.approx(expected, rel=1e-6, abs=0), term
    for key, expected in STATSMODELS[name]["fit"].items():
        assert values["regression"][key] == pytest.approx(expected, rel=1e-6, abs=0), key


@pytest.mark.parametrize("rows", ["", "groups", "count", "share"])
@pytest.mark.parametrize(("kind", "scheme", "target"), [("linear", PLAIN, "pressure"), ("logistic", "Logistic", "ill")])
def test_the_table_is_that_of_statsmodels(kind, scheme, target, rows):
    data = read_clinics(target, *["clinic"] * (rows == "groups"))
    if rows in ("count", "share"):
        data = data.with_weights(read_clinics(rows).target)
    values = values_of(scheme, data, "clinic" if rows == "groups" else None)
    assert len(values["coefficients"]) == 5
    assert_agrees(by_term(values), values, f"{kind} {rows}".strip())
    assert {"": "", "groups": "24 groups", "count": "count of rows", "share": "sampling"}[rows] in notes_of(values)
    assert rows or not notes_of(values)


def test_more_classes_are_each_against_the_last():
    values = values_of("Logistic", read_clinics("stage"))
    assert values["regression"]["reference_class"] == "c"
    assert_agrees({f"{line['label']} {line['term']}": line for line in values["coefficients"]}, values, "multinomial")


@pytest.mark.parametrize("labels", [("no", "yes"), ("yes", "no")])
def test_the_odds_ratio_is_the_cross_product_for_the_positive_label(labels):
    smoker, ill = (np.repeat(each, [67, 33, 40, 60]) ^ labels.index("no") for each in ([0, 0, 1, 1], [0, 1, 0, 1]))
    data = Dataset.build([Attribute.nominal("smoker", labels), Attribute.nominal("ill", labels)], [smoker, ill])
    line = by_term(values_of("Logistic", data))["smoker=yes"]
    assert (line["label"], line["reference"]) == ("yes", "no")
    assert line["odds_ratio"] == pytest.approx(67 * 60 / (33 * 40))
    assert line["error"] == pytest.approx(math.sqrt(1 / 67 + 1 / 33 + 1 / 40 + 1 / 60))


def test_a_separated_label_is_named_and_the_rest_is_estimated_without_its_rows():
    data = read_clinics("ill")
    job = np.where((np.arange(len(data)) < 30) & (data["ill"] == "no"), 0, data.column("job") + 1)
    data = data.replace_columns({1: (Attribute.nominal("job", ["none", "farm", "office", "shop"]), job)})
    result = saracura.evaluate_on_training("Logistic", data)
    lines = by_term(values := coefficient_values(result))
    assert_agrees(lines, values, "without the separated")
    assert [lines["job=none"][key] for key in (*KEYS, "odds_ratio", "problem")] == [*[None] * 6, "separation"]
    assert "no row with job = none has ill = yes" in coefficient_report(result)
    ratios = checked_model_text(result).split("Odds Ratios")[1]
    assert ["job=none", "separation"] in map(str.split, ratios.splitlines())


def test_attributes_that_separate_only_together_are_named():
    x = np.random.default_rng(1).normal(size=(200, 2))
    values = values_of("Logistic", Dataset.from_numpy(x, (x.sum(axis=1) > 0).astype(int), ["a", "b"]))
    assert {line["estimate"] for line in values["coefficients"]} == {None}
    assert "taken together, 'a', 'b'" in notes_of(values)


def test_one_separated_class_leaves_the_others_estimable():
    # R's glm on versicolor and virginica alone gives these, with the other sign.
    values = values_of("Logistic", saracura.read("iris"))
    setosa, versicolor = values["coefficients"][:5], values["coefficients"][5:]
    assert {line["problem"] for line in setosa} == {"separation"}
    assert [line["estimate"] for line in versicolor] == pytest.approx([42.638, 2.465, 6.681, -9.429, -18.286], abs=1e-3)


@pytest.mark.parametrize(
    ("scheme", "target"), [(PLAIN, "pressure"), ("LinearRegression", "pressure"), ("Logistic", "ill")]
)
def test_a_copy_in_other_units_is_named(scheme, target):
    data = read_clinics(target)
    values = values_of(scheme, data.insert_column(1, Attribute("months"), data["age"] * 12))
    note = values["regression"]["notes"][0]
    assert note.startswith("Collinearity")
    assert "'months'" in note
    assert "'age'" in note


def test_the_notes_say_what_the_p_values_do_not_know():
    data = read_clinics("ill")
    assert "dropped 'CHMIN'" in notes_of(values_of("LinearRegression", saracura.read("cpu")))
    ridged = values_of("Logistic -R 10", data)
    assert "ridge of 10 " in notes_of(ridged)
    assert_agrees(by_term(ridged), ridged, "logistic")
    holed = data.replace_columns({0: (data.attributes[0], np.where(np.arange(120) < 3, np.nan, data["age"]))})
    assert "'age' were filled in with means or modes, in 3 rows" in notes_of(values_of("Logistic", holed))
    assert "resampled" in notes_of(values_of("Logistic", Document(data).apply(saracura.Resample())))
    assert "resampled" in notes_of(values_of('FilteredClassifier -F "SpreadSubsample -M 1" -W Logistic', data))


@pytest.mark.parametrize(("scheme", "target"), [("LinearRegression", "duration"), ("Logistic", "class")])
def test_the_table_is_of_the_model_that_predicts_when_values_are_missing(scheme, target):
    names = ["duration", "working-hours", "pension", "vacation", "class"]
    result = saracura.evaluate_on_training(scheme, saracura.read("labor")[names].with_class(target))
    assert "differs" not in notes_of(coefficient_values(result))


@pytest.mark.parametrize("grouped", [False, True])
def test_intervals_cover_at_their_rate(grouped):
    random, groups, covered = np.random.default_rng(3), np.repeat(np.arange(40), 4), []
    for _ in range(200):
        x, noise = random.normal(size=(2, 160)) + grouped * random.normal(size=(2, 40))[:, groups]
        data = Dataset.build(map(Attribute, "gxy"), [groups if grouped else np.arange(160), x, 2 * x + noise])
        line = by_term(values_of(PLAIN, data, "g"))["x"]
        covered.append(line["low"] < 2 < line["high"])
    assert 0.91 <= np.mean(covered) <= 0.985


@pytest.mark.parametrize("scheme", [PLAIN, "LinearRegression -additional-stats", "Logistic"])
@pytest.mark.parametrize("rows", [1, 2, 4, 6])
def test_too_few_rows_give_no_error(scheme, rows):
    data = read_clinics("ill" if scheme == "Logistic" else "pressure").take(np.arange(rows))
    result = saracura.evaluate_on_training(scheme, data)
    json.dumps(coefficient_values(result), allow_nan=False)
    assert coefficient_report(result)
    assert checked_model_text(result)


def test_a_model_too_large_for_a_table_still_has_its_separation_named():
    result = saracura.evaluate_on_training("Logistic -M 5", saracura.read("soybean"))
    assert "no table of coefficients" in coefficient_report(result)
    assert "Separation: no row with date = april" in coefficient_report(result)
    assert "separation" in checked_model_text(result)


def test_other_models_have_no_table():
    result = saracura.evaluate_on_training("J48", read_clinics("ill"))
    assert (coefficient_values(result), coefficient_report(result)) == ({}, "")
    with pytest.raises(SaracuraError, match="Only LinearRegression and Logistic"):
        coefficient_table(result)


def test_additional_stats_are_wekas():
    model = saracura.train("LinearRegression -S 1 -additional-stats", saracura.read("weather.numeric").with_class(1))
    assert model.describe().split("52.6661\n\n")[1].splitlines() == [
        "Regression Analysis:",
        "",
        "Variable                   Coefficient     SE of Coef        t-Stat",
        "outlook=overcast,sunny         7.447          4.6097         1.6155",
        "outlook=sunny                 -1.3667         5.0767        -0.2692",
        "humidity                       0.1593         0.1931         0.8247",
        "windy=FALSE                    4.6102         3.8618         1.1938",
        "play=no                        2.7132         4.7664         0.5692",
        "const                         52.6661        15.1226         3.4826",
        "",
        "Degrees of freedom = 8",
        "R^2 value = 0.44",
        "Adjusted R^2 = 0.09001",
        "F-statistic = 1.2572",
    ]
    text = saracura.train("LinearRegression -R 50 -additional-stats", saracura.read("cpu")).describe()
    assert "const          -34.5818         8.3808        -4.1263\n" in text
    assert text.endswith("Adjusted R^2 = 0.84902\nF-statistic = 195.9475")


@pytest.mark.parametrize("freedom", [1, 2, 7, 120, 1e6])
def test_the_distributions_are_scipys(freedom):
    assert t_critical(0.95, freedom) == pytest.approx(stats.t.ppf(0.975, freedom), rel=1e-7)
    for t in (0, 0.3, 2, 25):
        assert t_p_value(t, freedom) == pytest.approx(2 * stats.t.sf(t, freedom), rel=1e-7, abs=0)
        assert f_p_value(t, 5, freedom) == pytest.approx(stats.f.sf(t, 5, freedom), rel=1e-7, abs=0)


@pytest.mark.parametrize("rows", [50, 5000])
def test_residuals_lie_at_their_normal_quantiles(rows):
    x, y = np.random.default_rng(1).normal(size=(2, rows))
    found = find_residuals(saracura.evaluate_on_training(PLAIN, Dataset.build(map(Attribute, "xy"), [x, y])))
    expected = y - np.polyval(np.polyfit(x, y, 1), x)
    assert found.residuals == pytest.approx(expected, abs=1e-8)
    assert found.quantiles == pytest.approx(stats.norm.ppf((stats.rankdata(expected)[found.ranked] - 0.5) / rows))
    assert [found.ranked[0], found.ranked[-1]] == [expected.argmin(), expected.argmax()]
