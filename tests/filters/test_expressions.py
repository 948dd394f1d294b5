"""Formulas that once escaped with one of Python's own errors."""

import pytest

from saracura.data import Attribute, Dataset
from saracura.filters.shared.expressions import Formula
from saracura.runtime.errors import SaracuraError
from support import sample


@pytest.mark.parametrize(
    "pattern", ["(", "a{99999999999999999999}", "(?a)(?u)a", "(" * 5000 + ")" * 5000], ids=lambda text: text[:9]
)
def test_a_faulty_pattern_is_refused(pattern):
    with pytest.raises(SaracuraError, match="The pattern is faulty"):
        Formula(f"ifelse(class regexp '{pattern}', 1, 0)", sample("iris"))


@pytest.mark.parametrize("formula", ["[class", "[sepallengths", "[" * 10**6], ids=lambda text: text[:9])
def test_a_bracket_that_is_never_closed_names_no_attribute(formula):
    with pytest.raises(SaracuraError, match="is not one of the attributes"):
        Formula(formula, sample("iris"))


def match_labels(pattern, labels):
    data = Dataset.build([Attribute.nominal("word", labels)], [range(len(labels))])
    return Formula(f"ifelse(word regexp '{pattern}', 1, 0)", data).values.tolist()


def test_a_repeat_inside_a_repeat_gets_its_answer():
    assert match_labels("(a+)+b", ["a" * 60, "aab"]) == [0, 1]


def test_a_pattern_that_would_run_for_ever_is_refused(monkeypatch):
    monkeypatch.setattr("saracura.runtime.patterns.SPARE_SECONDS", 0.05)
    with pytest.raises(SaracuraError, match="The pattern takes too long on the text 'aaa"):
        match_labels(r"(a|aa)+\1b", ["a" * 80 + "cb"])
