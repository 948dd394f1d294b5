import math

import numpy as np
import pytest

from saracura.runtime.errors import SaracuraError
from saracura.runtime.numbers import fixed, java_text, parse_number, rounded, rounded_all


@pytest.mark.parametrize(
    ("value", "text"), [(0.125, "0.13"), (2.675, "2.67"), (-0.001, "-0"), (3.0, "3"), (100.0, "100"), (math.nan, "?")]
)
def test_rounds_as_weka_prints(value, text):
    assert rounded(value, 2) == text
    assert rounded_all(np.array([1.5, value]), 2) == ["1.5", text]


def test_tables_round_the_shortest_decimal_form():
    assert fixed(1.0005, 3) == "1.001"


@pytest.mark.parametrize(("value", "text"), [(3, "3.0"), (1e7, "1.0E7"), (0.00012, "1.2E-4"), (0.001, "0.001")])
def test_prints_doubles_as_java_does(value, text):
    assert java_text(value) == text


def test_either_decimal_mark_is_read():
    assert parse_number("0,4") == parse_number(" 0.4 ") == 0.4


@pytest.mark.parametrize("text", ["", "nan", "inf", "1_0", "1,2,3", "ten"])
def test_other_text_is_refused(text):
    with pytest.raises(SaracuraError, match="not a number"):
        parse_number(text)
