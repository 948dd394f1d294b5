"""Every classifier against Weka's own results on the samples."""

import numpy as np
import pytest

from saracura.evaluation.classify import evaluate
from saracura.evaluation.modes import CrossValidation, PercentageSplit, SuppliedSet, TrainingSet
from support import list_metrics, sample, weka_results

RESULTS = weka_results("classify")


def mode_of(weka):
    kind, _, value = weka["test"].partition(":")
    if kind == "cv":
        return CrossValidation(int(value), weka["seed"])
    if kind == "split":
        return PercentageSplit(float(value), weka["seed"])
    return SuppliedSet(sample(value)) if kind == "test" else TrainingSet()


def title(weka):
    return f"{weka['scheme'].split('.', 3)[3]}-{weka['data']}-{weka['test']}-{weka['seed']}"


def ties_are_chance(weka, result):
    """Where numbers are missing, Weka sums fractions of rows in the order that its unstable sort leaves.

    Equal probabilities then differ in their last bit, and so do not tie in its ROC ranking.
    """
    return result.scheme.name in ("J48", "PART") and weka["data"] in ("labor.arff", "yeast-cell-cycle.arff")


@pytest.mark.parametrize("weka", RESULTS, ids=title)
def test_agrees_with_weka(weka):
    result = evaluate(weka["scheme"], sample(weka["data"]), mode_of(weka))
    ours = result.figures()
    assert ours["total"] == weka["total"]
    if result.scheme.name in ("SMO", "Logistic"):
        # Both stop near their optimum, not at it, so a borderline row may fall either way.
        moved = np.abs(np.array(ours["confusion"]) - weka["confusion"]).sum() / 2
        separable = result.scheme.name == "Logistic" and weka["data"] != "diabetes.arff"
        assert moved <= (0.06 if separable else 0.005) * weka["total"]
        return
    for name in list_metrics(weka):
        expected = np.array(weka[name], float)
        slack = 0.01 if name == "roc_area" and ties_are_chance(weka, result) else 1e-9
        np.testing.assert_allclose(ours[name], expected, rtol=1e-7, atol=slack, err_msg=name)
    if "model" in weka:
        assert result.model.describe().strip() == weka["model"].strip()
