"""Tables for tests: the samples, Weka's results on them, and seeded awkward data."""

import json
from functools import cache
from pathlib import Path

import numpy as np

import saracura
from saracura.data import MISSING, Attribute, Dataset
from saracura.history import Document
from saracura.schemes import Filter
from saracura_data import SAMPLES


@cache
def sample(name):
    return saracura.read(SAMPLES[name.removesuffix(".arff")].path)


def filtered(data, *filters):
    """A document of the table after these filters, given as option strings."""
    document = Document(data)
    for text in filters:
        document = document.apply(Filter.parse(text))
    return document


def weka_results(job):
    """What Weka answered on the samples, for one kind of job."""
    lines = (Path(__file__).parent / "weka" / "reference.jsonl").read_text("utf-8").splitlines()
    return [result for result in map(json.loads, lines) if result["job"] == job]


def random_table(seed, rows=60, numeric=3, nominal=2, classes=3, missing=0.0, weighted=False, decimals=1):
    """A table whose class depends on its inputs. No `classes` makes the class numeric; few `decimals` make ties."""
    random = np.random.default_rng(seed)
    signal = random.integers(classes or 4, size=rows)
    attributes, columns = [], []
    for j in range(numeric):
        attributes.append(Attribute(f"x{j}"))
        columns.append(np.round(random.normal(signal * random.uniform(-1, 1)), decimals))
    for j in range(nominal):
        size = 2 + j % 4
        attributes.append(Attribute.nominal(f"n{j}", "abcde"[:size]))
        columns.append(np.where(random.random(rows) < 0.5, signal % size, random.integers(size, size=rows)))
    for attribute, column in zip(attributes, columns, strict=True):
        column[random.random(rows) < missing] = MISSING if attribute.is_nominal else np.nan
    attributes.append(Attribute.nominal("class", (f"c{k}" for k in range(classes))) if classes else Attribute("class"))
    columns.append(signal if classes else np.round(random.normal(signal), 2))
    weights = random.choice([0.25, 0.5, 1, 2, 3.5], rows) if weighted else None
    return Dataset.build(attributes, columns, weights=weights, name=f"random{seed}")


def is_valid(value):
    """Whether an object would be accepted from a file."""
    try:
        value.validate()
    except ValueError:
        return False
    return True


def as_in_weka(data):
    """The table, to be evaluated with none of the safeguards that Weka lacks."""
    return Document(data).recipe(as_shown=True)


def list_metrics(answer):
    """The metrics in one of Weka's answers: everything but the question and the model's text. There must be some."""
    names = answer.keys() - {"job", "data", "table", "scheme", "test", "folds", "seed", "class", "model", "weka"}
    assert names
    return sorted(names)
