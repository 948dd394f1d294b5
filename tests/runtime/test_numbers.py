import math

import numpy as np
import pytest

from saracura.runtime.errors import SaracuraError
from saracura.runtime.numbers import format_all_rounded, format_fixed, format_like_java, format_rounded, parse_number
from saracura.schemes import Classifier
from support import sample


@pytest.mark.parametrize(
    ("value", "text"), [(0.125, "0.13"), (2.675, "2.67"), (-0.001, "-0"), (3.0, "3"), (100.0, "100"), (math.nan, "?")]
)
def test_rounds_as_weka_prints(value, text):
    assert format_rounded(value, 2) == text
    assert format_all_rounded(np.array([1.5, value]), 2) == ["1.5", text]


def test_tables_round_the_shortest_decimal_form():
    assert format_fixed(1.0005, 3) == "1.001"


@pytest.mark.parametrize(("value", "text"), [(3, "3.0"), (1e7, "1.0E7"), (0.00012, "1.2E-4"), (0.001, "0.001")])
def test_prints_doubles_as_java_does(value, text):
    assert format_like_java(value) == text


def test_either_decimal_mark_is_read():
    assert parse_number("0,4") == parse_number(" 0.4 ") == 0.4


@pytest.mark.parametrize("text", ["", "nan", "inf", "1_0", "1,2,3", "ten"])
def test_other_text_is_refused(text):
    with pytest.raises(SaracuraError, match="not a number"):
        parse_number(text)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1,000,000", 1e6),
        ("1.000.000", 1e6),
        ("1,234.5", 1234.5),
        ("-1.234,5", -1234.5),
        ("0,125", 0.125),
        ("1.125", 1.125),
    ],
)
def test_marks_between_thousands_are_read_where_they_can_be_nothing_else(text, value):
    assert parse_number(text) == value


@pytest.mark.parametrize(
    ("text", "readings"),
    [
        ("RandomForest -I 1,000", "1000 or 1"),
        ("RandomForest -I 1.000", "1000 or 1"),
        ("SMO -C 10,000", "10000 or 10"),
        ('SMO -K "RBFKernel -G 1,250"', "1250 or 1.25"),
        ('CVParameterSelection -P "C 1 1,000 5" -W SMO', "1000 or 1"),
        ('CostSensitiveClassifier -cost-matrix "[0 1,000; 1 0]"', "1000 or 1"),
    ],
)
def test_an_option_that_could_be_one_or_a_thousand_is_refused(text, readings):
    with pytest.raises(SaracuraError, match=f"could mean {readings}"):
        Classifier.parse(text).check(sample("vote"))
