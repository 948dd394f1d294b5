"""Each filter against what Weka 3.9.7 made of the same table."""

import json
from functools import cache
from pathlib import Path

import numpy as np
import pytest

import saracura
from saracura.compute.jit import compiling
from saracura.schemes import Filter

HERE = Path(__file__).parent
ANSWERS = [json.loads(line) for line in (HERE / "weka.jsonl").read_text().splitlines()]


@cache
def table(name):
    return saracura.read(HERE / f"{name}.arff")


def title(answer):
    return f"{answer['data']}: {answer['filter'].removeprefix('weka.filters.')}"


def assert_agrees(answer):
    result = Filter.parse(answer["filter"]).apply(table(answer["data"]))
    assert [(each.name, each.kind, list(each.labels)) for each in result.attributes] == [
        (each["name"], each["type"], each.get("labels", [])) for each in answer["attributes"]
    ]
    for j, expected in enumerate(answer["columns"]):
        if result.attributes[j].is_string:
            assert result.column(j).tolist() == expected
        else:
            np.testing.assert_allclose(result.numbers(j), np.array(expected, float), rtol=1e-10, atol=1e-12)
    np.testing.assert_allclose(result.weights, answer["weights"], rtol=1e-12)


@pytest.mark.parametrize("answer", ANSWERS, ids=title)
def test_gives_wekas_table(answer):
    with compiling(False):
        assert_agrees(answer)


@pytest.mark.parametrize("answer", [each for each in ANSWERS if "Discretize" in each["filter"]], ids=title)
def test_compiled_cut_searches_give_wekas_table(answer):
    with compiling(True):
        assert_agrees(answer)


@pytest.mark.parametrize(
    "line",
    [
        "unsupervised.attribute.Discretize -B 10 -M -1.0 -R first-last -precision 6",
        "unsupervised.attribute.Normalize -S 1.0 -T 0.0",
        "unsupervised.attribute.NominalToBinary -R first-last",
        "unsupervised.attribute.RemoveUseless -M 99.0",
        "unsupervised.attribute.StringToNominal -R last",
        "unsupervised.attribute.NominalToString -C last",
        "unsupervised.attribute.AddID -C first -N ID",
        "unsupervised.instance.Randomize -S 42",
        "unsupervised.instance.Resample -S 1 -Z 100.0",
        "unsupervised.instance.RemovePercentage -P 50.0",
        "unsupervised.instance.RemoveWithValues -S 0.0 -C last -L first-last",
        "supervised.attribute.Discretize -R first-last -precision 6",
        "supervised.instance.Resample -B 0.0 -S 1 -Z 100.0",
        "supervised.instance.SpreadSubsample -M 0.0 -X 0.0 -S 1",
        "supervised.instance.ClassBalancer -num-intervals 10",
    ],
)
def test_wekas_default_line_is_our_default(line):
    scheme = Filter.parse(f"weka.filters.{line}")
    assert scheme == type(scheme)()
    assert line.startswith(scheme.group.replace(" ", "."))
