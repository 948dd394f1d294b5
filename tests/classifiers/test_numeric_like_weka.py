"""NaiveBayes, IBk, SMO and LinearRegression against what Weka 3.9.7 answered on awkward generated tables."""

import json
import re
from pathlib import Path

import numpy as np
import pytest

from saracura.compute.jit import compiling
from saracura.evaluation.classify import cross_validate, evaluate_on_training, train
from support import as_in_weka, list_metrics, sample, weka_results
from weka_tables import numeric_learner_table

ANSWERS = [json.loads(line) for line in (Path(__file__).parent / "numeric_weka.jsonl").read_text().splitlines()]


def comparable(text):
    """A model's text without the work that Weka counts, or the terms and signs that are nothing but rounding."""
    text = re.sub(r"Number of kernel evaluations.*\n\n|.* -?0 +\* .*\n", "", text)
    return re.sub(r"[-+] +-?0 +\n", "0\n", text).replace("-0 ", " 0 ").replace("-0\n", " 0\n").strip()


@pytest.mark.parametrize("weka", ANSWERS, ids=lambda weka: f"{weka['scheme']}-{weka['table']}")
def test_generated_tables(weka):
    data = numeric_learner_table(weka["table"], "correlation" in weka)
    with compiling(weka["table"] % 4 > 0):
        result = cross_validate(weka["scheme"], as_in_weka(data), weka["folds"], weka["seed"])
    ours = result.figures()
    if " -M" in weka["scheme"]:
        # Where a pair is separable, each program's logistic curve is as steep as its optimizer happens to leave it.
        assert ours["mae"] == pytest.approx(weka["mae"], abs=0.005)
        return
    for name in list_metrics(weka):
        np.testing.assert_allclose(ours[name], np.array(weka[name], float), rtol=1e-6, atol=1e-9, err_msg=name)
    if "model" in weka:
        assert comparable(result.model.describe()) == comparable(weka["model"])


@pytest.mark.parametrize(
    "weka",
    [
        each
        for each in weka_results("classify")
        if ".SMO" in each["scheme"] and "model" in each and each["total"] <= 500
    ],
    ids=lambda weka: f"{weka['scheme'].partition('functions.')[2]}-{weka['data']}",
)
def test_smo_prints_wekas_weights_for_small_samples(weka):
    assert comparable(train(weka["scheme"], sample(weka["data"])).describe()) == comparable(weka["model"])


@pytest.mark.parametrize("options", ["", "-optimum"])
def test_textbook_errors_on_the_petals(options):
    results = [evaluate_on_training(f"SMO -C {c} {options}", sample("iris.2D")) for c in (1, 2, 5, 30, 91)]
    assert [result.figures()["incorrect"] for result in results] == [6, 7, 6, 7, 6]


@pytest.mark.parametrize(("kernel", "errors"), [("PolyKernel", [6, 4, 4, 6, 5]), ("RBFKernel", [16, 11, 11, 11, 9])])
def test_textbook_errors_on_iris(kernel, errors):
    with compiling(True):
        results = [cross_validate(f"SMO -C {c} -K {kernel}", sample("iris")) for c in range(1, 6)]
    assert [result.figures()["incorrect"] for result in results] == errors
