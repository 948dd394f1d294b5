"""The engine against brute force, and its limits."""

from collections import Counter
from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from saracura.association.associator import Associator, TooManyResults
from saracura.association.mining import rules as rule_finder
from saracura.association.mining import sets as set_finder
from saracura.association.rule_table import RuleTable, associate
from saracura.compute import sorting
from saracura.compute.jit import compiling
from saracura.compute.jobs import Job
from saracura.compute.sorting import lexical_order
from saracura.data import Attribute, Dataset
from saracura.data.baskets import basket_table
from support import random_table, sample

# Thresholds that no ratio of small counts can equal, so that exact fractions can judge.
METRICS = [
    ("0.6001", lambda a, b, t, n: Fraction(t, a)),
    ("1.1001", lambda a, b, t, n: Fraction(t * n, a * b)),
    ("0.01001", lambda a, b, t, n: Fraction(t * n - a * b, n * n)),
    ("0.9001", lambda a, b, t, n: Fraction(a * (n - b), n * (a - t + 1))),
]


def brute_force(baskets, need, metric):
    def subsets(items):
        return (frozenset(part) for size in range(1, len(items) + 1) for part in combinations(items, size))

    least, measure = METRICS[metric]
    counts = {part: n for part, n in Counter(part for each in baskets for part in subsets(each)).items() if n >= need}
    splits = ((left, whole - left, t) for whole, t in counts.items() for left in subsets(whole) if left != whole)
    return counts, {
        (left, right): (counts[left], counts[right], t)
        for left, right, t in splits
        if measure(counts[left], counts[right], t, len(baskets)) >= Fraction(least)
    }


def compare(data, baskets, need, metric):
    found = associate(f"Apriori -N 1000000 -T {metric} -C {METRICS[metric][0]} -M {need / len(data)} -D 1", data)
    counts, expected = brute_force(baskets, need, metric)
    levels = (zip(*found.sets.level(size + 1), strict=True) for size in range(len(found.sets.level_sizes)))
    assert {frozenset(found.items[i].text for i in line): n for level in levels for line, n in level} == counts
    listed = [(frozenset(rule["premise"]), frozenset(rule["consequent"])) for rule in found]
    numbers = [(rule["premise_count"], rule["consequent_count"], rule["count"]) for rule in found]
    assert len(listed) == len(expected)
    assert dict(zip(listed, numbers, strict=True)) == expected
    return found, listed, expected


@pytest.mark.parametrize("compiled", [False, True])
@given(
    rows=st.lists(st.tuples(*[st.sampled_from([0, 0, 0, 1, -1])] * 5), min_size=1, max_size=70),
    need=st.integers(1, 5),
    metric=st.integers(0, 3),
)
def test_tables_agree_with_brute_force(compiled, rows, need, metric):
    data = Dataset.build([Attribute.nominal(name, "01") for name in "abcde"], np.array(rows).T)
    baskets = [[f"{name}={value}" for name, value in zip("abcde", row, strict=True) if value >= 0] for row in rows]
    with compiling(compiled):
        found, listed, expected = compare(data, baskets, min(need, len(rows)), metric)
        hidden = RuleTable.of(found).is_redundant
    confidence = {rule: Fraction(t, a) for rule, (a, _, t) in expected.items()}
    for (left, right), is_hidden in list(zip(listed, hidden, strict=True))[::7]:
        shorter = (frozenset(part) for size in range(1, len(left)) for part in combinations(left, size))
        assert is_hidden == any(confidence.get((part, right), -1) >= confidence[left, right] for part in shorter)


@pytest.mark.parametrize(("compiled", "in_pieces"), [(False, False), (True, False), (True, True)])
def test_sparse_baskets_agree_with_brute_force(compiled, in_pieces, monkeypatch):
    if in_pieces:
        monkeypatch.setattr(set_finder, "FEW_STEPS", 0)
        monkeypatch.setattr(rule_finder, "FEW_STEPS", 0)
    random = np.random.default_rng(1)
    owners, items = random.integers(1500, size=3500), (random.random(3500) ** 3 * 300).astype(int)
    baskets = [{f"i{item}=y" for item in items[owners == basket]} for basket in range(1500)]
    with compiling(compiled):
        found, _, _ = compare(basket_table(1500, owners, items, [f"i{k}" for k in range(300)]), baskets, 2, 1)
    assert len(found.sets.level_sizes) >= 3


@pytest.mark.parametrize("size", [0, 1, 50, 300_000])
def test_lexical_order_is_numpys(size):
    random = np.random.default_rng(0)
    first, lines = random.integers(-3, 3, size), random.choice([-1, 0, 30_000], (size, 7)).astype(np.int16)
    assert np.array_equal(lexical_order(first, lines), np.lexsort([*lines.T[::-1], first]))


def test_too_many_sets_are_refused_with_advice():
    never_bought = Dataset.build([Attribute.nominal(f"a{j}", "yn") for j in range(60)], np.ones((60, 10)))
    with compiling(True), pytest.raises(TooManyResults, match=r"20,000,000 frequent sets.*Ignore absent items"):
        associate("Apriori", never_bought)


def test_the_advice_names_a_support_that_works(monkeypatch):
    monkeypatch.setattr(set_finder, "MAX_SETS", 5000)
    monkeypatch.setattr(set_finder, "FEW_STEPS", 0)
    with compiling(True):
        with pytest.raises(TooManyResults, match=r"raise the lowest support \(-M\) towards 0.25 or"):
            associate("Apriori -N 10000000", sample("vote"))
        assert len(associate("Apriori -N 10000000 -M 0.25", sample("vote")))


def test_the_best_rules_are_found_even_when_all_do_not_fit(monkeypatch):
    data, scheme = random_table(0, rows=300, numeric=0, nominal=6), "Apriori -N 5 -T 1 -C 1 -M 0.03 -D 1"
    with compiling(True):
        whole = associate(scheme, data)
        monkeypatch.setattr(rule_finder, "MAX_RULES", 200)
        cramped = associate(scheme, data)
        with pytest.raises(TooManyResults, match="more than 200 rules"):
            associate(scheme.replace("-N 5", "-N 500"), data)
    assert (whole.search.is_counted, cramped.search.is_counted) == (True, False)
    assert list(cramped) == list(whole)


def test_long_work_reports_progress(monkeypatch):
    monkeypatch.setattr(set_finder, "FEW_STEPS", 0)
    heard = []
    Job(associate, "Apriori", sample("vote")).run(heard.append)
    assert any(0 < message.done < message.total for message in heard)


def test_rules_are_indexed_alike_in_any_batches(monkeypatch):
    rules = Associator.parse("Apriori -N 400 -C 0.5").fit(sample("tempo"))
    whole = RuleTable.of(rules)
    monkeypatch.setattr(sorting, "BATCH", 7)
    batched = RuleTable.of(rules)
    assert 0 < whole.is_redundant.sum() < len(rules)
    for name in ("premises", "consequents", "sides", "is_redundant"):
        np.testing.assert_array_equal(getattr(batched, name), getattr(whole, name))


def test_a_support_of_more_rows_than_any_table_has_finds_nothing():
    assert not len(Associator.parse("FPGrowth -M 1.7e308 -U 1.7e308").fit(sample("vote")))
