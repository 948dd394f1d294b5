import re

import numpy as np
import pytest

import saracura
from saracura.data import Attribute, Dataset, Kind
from saracura.reports.coefficients import coefficient_values

DAYS = np.arange(30)
WHEN = (np.datetime64("2024-03-01") + DAYS).astype("datetime64[ms]").astype(float)
DATE = Attribute("when", Kind.DATE)
LATE = Dataset.build([DATE, Attribute.nominal("late", ["no", "yes"])], [WHEN, DAYS >= 15])
SALES = Dataset.build([DATE, Attribute("sales")], [WHEN, 10 + 2.5 * DAYS])


@pytest.mark.parametrize(
    ("scheme", "text"),
    [
        ("J48", "when <= 2024-03-15: no"),
        ("PART", "when <= 2024-03-15: no"),
        ("OneR", "< 2024-03-15 12:00:00\t-> no"),
        ("DecisionStump", "when <= 2024-03-15 12:00:00 : no"),
        ("RandomTree", "when < 2024-03-15 12:00:00 : no"),
        ("NaiveBayes", " 2024-03-23\n  std. dev., days"),
    ],
)
def test_a_model_writes_dates(scheme, text):
    found = saracura.train(scheme, LATE).describe()
    assert text in found
    assert not re.search(r"(?<![.\d])\d{8}|E1\d", found)


def test_a_date_is_predicted_as_a_date():
    data = SALES.with_class("when")
    assert saracura.train("ZeroR", data).describe().endswith("2024-03-15 12:00:00")
    assert ": 2024-03-08\n" in saracura.train("DecisionStump", data).describe()
    assert "0.4    * sales" in saracura.train("LinearRegression", data).describe()


def test_a_slope_is_per_day():
    result = saracura.evaluate_on_training("LinearRegression", SALES)
    assert "2.5    * when (days since 1970)" in result.model_text
    slope = coefficient_values(result)["coefficients"][1]
    assert (slope["term"], slope["estimate"]) == ("when (per day)", pytest.approx(2.5))


def test_ranges_of_days_are_labelled_with_the_days_that_they_hold():
    data = saracura.Discretize(bins=3).fit_transform(LATE).data
    labels = ["'(-inf to 2024-03-10]'", "'(2024-03-10 to 2024-03-20]'", "'(2024-03-20 to inf)'"]
    assert data["when"].tolist() == np.repeat(labels, 10).tolist()


def test_ranges_within_a_day_have_distinct_labels():
    labels = saracura.Discretize(bins=4).fit_transform(LATE.take([0, 1])).data.attributes[0].labels
    assert labels[1] == "'(2024-03-01 06:00:00 to 2024-03-01 12:00:00]'"
