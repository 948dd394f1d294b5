"""Extreme settings and values end soon, with a result or with a reason."""

import numpy as np
import pytest

import saracura
from awkward import awkward_tables
from saracura.data import Attribute, Dataset
from saracura.reports.selection import attribute_table
from saracura.runtime.errors import SaracuraError
from saracura.schemes import Filter
from support import random_table, sample


@pytest.mark.parametrize(
    ("text", "rows", "width", "reason"),
    [
        ("Resample -Z 1e308", 30, 2, "at most 10,000%"),
        ("Resample -Z 1e6", 30, 2, "at most 10,000%"),
        ("Discretize -B 100000", 30, 101, "10,100,000 bins in all"),
        ("Discretize -B 100000 -D", 30, 11, "1,099,989 attributes"),
        ("Discretize -B 100000 -O", 5000, 1, "at most 1,000 bins"),
        ('AttributeSelection -S "BestFirst -D 2 -N 1000000"', 30, 2, "at most 1,000 steps"),
        ('AttributeSelection -E "WrapperSubsetEval -B J48" -S "GreedyStepwise -B"', 30, 501, "at most 500 attributes"),
    ],
)
def test_absurd_work_is_refused(text, rows, width, reason):
    with pytest.raises(SaracuraError, match=reason):
        Filter.parse(text).fit(random_table(0, rows, width, 0))


def test_the_best_number_of_bins_is_sought_only_among_those_that_rows_can_fill():
    iris = sample("iris").select([0])
    assert len(Filter.parse("Discretize -B 100000 -O").apply(iris.with_class(None)).attributes[0].labels) <= 75


def test_labels_part_cuts_that_are_tiny_beside_huge_ones():
    data = Dataset.build([Attribute("x")], [np.append(np.arange(5) * 1e-300, np.arange(1, 6) * 1e300)]).with_class(None)
    cut = Filter.parse("Discretize -F").apply(data)
    assert cut.column(0).tolist() == list(range(10)) and len(set(cut.attributes[0].labels)) == 10


def test_a_wrapper_around_zero_r_tries_one_subset(monkeypatch):
    from saracura.selection.evaluators import wrapper_subset_eval

    testers, real = [], wrapper_subset_eval.Tester
    monkeypatch.setattr(wrapper_subset_eval, "Tester", lambda *given: testers.append(given) or real(*given))
    assert saracura.select_attributes("WrapperSubsetEval", random_table(0, 30, 150, 0)).selected == []
    assert len(testers) == 1


def test_labels_that_no_row_has_change_no_merit():
    data = awkward_tables()["many labels"]
    few = data.replace_columns({4: (Attribute.nominal("many", map(str, range(30))), np.arange(30))})
    very_many = Attribute.nominal("many", map(str, range(100_000))), np.arange(30) * 3000
    one, other = (
        saracura.select_attributes("CfsSubsetEval", each) for each in (few, data.replace_columns({4: very_many}))
    )
    assert "many" in one.selected and (one.selected, one.search_result.merit) == (
        other.selected,
        other.search_result.merit,
    )


def test_a_table_of_more_components_than_attributes():
    result = saracura.select_attributes("PrincipalComponents", awkward_tables()["many labels"])
    assert len(attribute_table(result)) == len(result.selected) > len(result.data.attributes)
