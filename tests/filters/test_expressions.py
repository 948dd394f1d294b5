"""Formulas that once escaped with one of Python's own errors."""

import pytest

from saracura.filters.expressions import Formula
from saracura.runtime.errors import SaracuraError
from support import sample


@pytest.mark.parametrize(
    "pattern", ["(", "a{99999999999999999999}", "(?a)(?u)a", "(" * 5000 + ")" * 5000], ids=lambda text: text[:9]
)
def test_a_faulty_pattern_is_refused(pattern):
    with pytest.raises(SaracuraError, match="its pattern is faulty"):
        Formula(f"ifelse(class regexp '{pattern}', 1, 0)", sample("iris"))


@pytest.mark.parametrize("formula", ["[class", "[sepallengths", "[" * 10**6], ids=lambda text: text[:9])
def test_a_bracket_that_is_never_closed_names_no_attribute(formula):
    with pytest.raises(SaracuraError, match="is not one of the attributes"):
        Formula(formula, sample("iris"))
