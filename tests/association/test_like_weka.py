"""Weka's text, letter for letter: on the samples, and on generated tables with all kinds of options."""

import json
import os
from pathlib import Path

import pytest

import saracura
from saracura.association.associator import Associator
from saracura.runtime.errors import SaracuraError
from support import sample, weka_results
from weka_tables import association_table

GENERATED = [json.loads(line) for line in Path(__file__).with_name("weka.jsonl").read_text("utf-8").splitlines()]


def table(name):
    if name != "supermarket.arff":
        return sample(name)
    if not (path := os.environ.get("SARACURA_SUPERMARKET")):
        pytest.skip("SARACURA_SUPERMARKET does not name Weka's supermarket.arff")
    return saracura.read(path)


@pytest.mark.parametrize("job", weka_results("associate"), ids=lambda job: f"{job['data']} {job['scheme'][18:]}")
def test_samples(job):
    assert saracura.associate(job["scheme"], table(job["data"])).describe() == job["model"]


@pytest.mark.parametrize("job", GENERATED, ids=lambda job: job["scheme"])
def test_generated_tables(job):
    assert saracura.associate(job["scheme"], association_table(job)).describe() == job["model"]


def test_class_rules_are_listed_where_weka_hides_them():
    rules = saracura.associate("Apriori -A -M 0.4 -C 0.8", sample("weather.nominal"))
    assert "1. humidity=normal 7 ==> play=yes 6    conf:(0.86)" in rules.describe()


def test_class_rules_follow_the_chosen_class():
    rules = saracura.associate("Apriori -A -C 0.5", sample("weather.nominal").with_class("outlook"))
    assert {rule["consequent"][0].partition("=")[0] for rule in rules} == {"outlook"}


@pytest.mark.parametrize(("options", "rows"), [("C", 2), ("A,F", 1), ("C,F -use-or", 4)])
def test_fp_growth_uses_only_the_chosen_rows(options, rows):
    assert len(saracura.associate(f"FPGrowth -transactions {options} -P 1", sample("cestas")).data) == rows


@pytest.mark.parametrize(
    ("scheme", "name", "words"),
    [
        ("Apriori -S 0.05", "vote", "only at Weka's default"),
        ("Apriori -C 90", "vote", "at most 1"),
        ("FPGrowth -C 90", "vote", "at most 1"),
        ("Apriori -A -T 1", "vote", "ranked by confidence"),
        ("Apriori -A -c 30", "vote", "no attribute 30"),
        ("FPGrowth", "weather.nominal", "'outlook' has 3"),
        ("FPGrowth -rules beer", "vote", "no attribute 'beer'"),
    ],
)
def test_refusals_name_the_cause(scheme, name, words):
    with pytest.raises(SaracuraError, match=words):
        Associator.parse(scheme).fit(sample(name))
