"""weka.jsonl holds what Weka 3.9.7 answered. Attributes are given there by their positions, from 0."""

import json
from pathlib import Path

import numpy as np
import pytest

from saracura.compute.jit import compiling
from saracura.schemes import Filter
from saracura.schemes.families.selection import Evaluator, Search
from saracura.tasks.selection import select_attributes
from support import sample
from weka_tables import selection_table

ANSWERS = [json.loads(line) for line in Path(__file__).with_name("weka.jsonl").read_text("utf-8").splitlines()]


def answers(key):
    def name(answer):
        data = answer["data"] if isinstance(answer["data"], str) else answer["data"]["seed"]
        return f"{data} {answer.get('evaluator') or answer['filter']} {answer.get('search', '')}"

    return pytest.mark.parametrize("weka", [each for each in ANSWERS if key in each], ids=name)


def ours(weka):
    return select_attributes(weka["evaluator"], selection_table(weka["data"]), weka["search"], weka.get("folds"))


@answers("scores")
def test_rankings(weka):
    choice = ours(weka).search_result
    assert dict(zip(map(str, choice.ranking), choice.merits, strict=True)) == pytest.approx(weka["scores"], abs=1e-7)
    assert len(choice.selected) == weka["count"]


@answers("selected")
def test_subsets(weka):
    choice = ours(weka).search_result
    assert choice.selected.tolist() == weka["selected"]
    assert choice.merit == pytest.approx(weka["merit"], abs=5.1e-4)


@answers("counts")
def test_counts_over_folds(weka):
    assert ours(weka).fold_statistics.counts[:-1].tolist() == weka["counts"]


@answers("averages")
def test_averages_over_folds(weka):
    tally = ours(weka).fold_statistics
    for j, figures in weka["averages"].items():
        assert tally.merits[:, int(j)] == pytest.approx(figures[:2], abs=5.1e-4)
        assert tally.ranks[:, int(j)] == pytest.approx(figures[2:], abs=5.1e-3)


@answers("filter")
def test_filters(weka):
    filtered = Filter.parse(weka["filter"]).apply(selection_table(weka["data"]))
    rows, expected = filtered.by_attribute(range(len(filtered.attributes))).T[:2], np.array(weka["rows"], float)
    # A component may point either way.
    signs = np.where(rows[0] * expected[0] < 0, -1, 1) if "Principal" in weka["filter"] else 1
    np.testing.assert_allclose(rows * signs, expected, atol=1e-6)


def test_the_gains_of_the_textbook():
    data = sample("tempo")
    assert Evaluator.parse("InfoGainAttributeEval").scores(data).round(4).tolist() == [0.2467, 0.0292, 0.1518, 0.0481]


@pytest.mark.parametrize("name", ["GainRatioAttributeEval", "ReliefFAttributeEval -K 3"])
def test_compiled_and_uncompiled_agree(name):
    data, scores = selection_table({"seed": 4, "rows": 40, "missing": 0.05}), []
    for always in (True, False):
        with compiling(always):
            scores.append(Evaluator.parse(name).scores(data))
    np.testing.assert_allclose(*scores, rtol=1e-12)


@pytest.mark.parametrize(
    ("family", "line"),
    [
        (Evaluator, "ReliefFAttributeEval -M -1 -D 1 -K 10"),
        (Evaluator, "CfsSubsetEval -P 1 -E 1"),
        (Evaluator, "WrapperSubsetEval -B weka.classifiers.rules.ZeroR -F 5 -T 0.01 -R 1 -E DEFAULT --"),
        (Evaluator, "PrincipalComponents -R 0.95 -A 5"),
        (Search, "Ranker -T -1.7976931348623157E308 -N -1"),
        (Search, "BestFirst -D 1 -N 5"),
        (Search, "GreedyStepwise -T -1.7976931348623157E308 -N -1 -num-slots 1"),
        (Filter, "PrincipalComponents -R 0.95 -A 5 -M -1"),
        (Filter, 'AttributeSelection -E "weka.attributeSelection.CfsSubsetEval -P 1 -E 1" -S "BestFirst -D 1 -N 5"'),
    ],
)
def test_wekas_default_lines_paste(family, line):
    scheme = family.parse(f"weka.attributeSelection.{line}")
    assert scheme == type(scheme)()
