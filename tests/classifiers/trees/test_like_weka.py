"""Trees and rules against Weka's answers on seeded awkward tables: 3.9.7's, or 3.6.14's for Id3 and Prism."""

import json
import re
from pathlib import Path

import numpy as np
import pytest

from saracura.compute.jit import compiling
from saracura.evaluation.classify import cross_validate
from support import list_metrics
from weka_tables import tree_table

ANSWERS = [json.loads(line) for line in (Path(__file__).parent / "weka.jsonl").read_text("utf-8").splitlines()]


def agrees(weka):
    result = cross_validate(weka["scheme"], tree_table(**weka["table"]), 5, weka["table"]["seed"])
    texts = [result.model.describe().strip(), weka["model"].strip()]
    if result.scheme.name == "DecisionStump":
        # It prints means to their last bit, which depends on the order in which Weka's sort leaves equal values.
        texts = [re.sub(r"\d+\.\d{10,}", lambda number: str(round(float(number[0]), 9)), text) for text in texts]
    # Our forest lists its attributes, where Weka names its options.
    assert texts[0] == texts[1] or result.scheme.name == "RandomForest"
    ours = result.figures()
    for name in list_metrics(weka):
        np.testing.assert_allclose(ours[name], weka[name], rtol=1e-9, atol=1e-12, err_msg=name)


def title(weka):
    return f"{weka['scheme']}-{weka['table']['seed']}"


@pytest.mark.parametrize("weka", ANSWERS, ids=title)
def test_compiled(weka):
    with compiling(True):
        agrees(weka)


@pytest.mark.parametrize("weka", [weka for weka in ANSWERS if weka["table"]["rows"] <= 40], ids=title)
def test_uncompiled(weka):
    with compiling(False):
        agrees(weka)
