"""Trees and rules against Weka's answers on seeded awkward tables: 3.9.7's, or 3.6.14's for Id3 and Prism."""

import json
import re
from pathlib import Path

import numpy as np
import pytest

from saracura.compute.jit import compiling
from saracura.data import MISSING, Attribute
from saracura.evaluation.classify import cross_validate
from support import list_metrics, random_table

ANSWERS = [json.loads(line) for line in (Path(__file__).parent / "weka.jsonl").read_text("utf-8").splitlines()]


def awkward_table(seed, labels=0, empty_class=False, unlabelled=0.0, **shape):
    data, random = random_table(seed, **shape), np.random.default_rng(seed)
    # Weka prints whichever of 0 and -0 its sort leaves last.
    data = data.replace_columns(
        {j: (each, data.column(j) + 0.0) for j, each in enumerate(data.attributes) if each.is_numeric}
    )
    if labels:
        column = np.where(random.random(len(data)) < 0.6, data.target * 2, random.integers(labels - 1, size=len(data)))
        data = data.insert_column(0, Attribute.nominal("many", (f"v{k}" for k in range(labels))), column)
    attribute, target = data.class_attribute, data.target
    if empty_class:
        attribute, target = Attribute.nominal("class", ("none", *attribute.labels)), target + 1
    target = np.where(random.random(len(data)) < unlabelled, MISSING if attribute.is_nominal else np.nan, target)
    return data.replace_columns({data.class_index: (attribute, target)})


def agrees(weka):
    result = cross_validate(weka["scheme"], awkward_table(**weka["table"]), 5, weka["table"]["seed"])
    texts = [result.model.describe().strip(), weka["model"].strip()]
    if result.scheme.name == "DecisionStump":
        # It prints means to their last bit, which depends on the order in which Weka's sort leaves equal values.
        texts = [re.sub(r"\d+\.\d{10,}", lambda number: str(round(float(number[0]), 9)), text) for text in texts]
    assert texts[0] == texts[1]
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
