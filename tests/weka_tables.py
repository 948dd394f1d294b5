"""The generated tables on which Weka was asked, for the tests and for scripts/weka_answers.py."""

import numpy as np

from saracura.data import MISSING, Attribute, Dataset
from support import random_table, sample

WRAPPER_TABLES = {
    "two classes": (10, 2, False),
    "three classes, weighted": (11, 3, True),
    "numeric class": (12, 0, False),
}


def numeric_learner_table(seed, numeric_class):
    """A table with some of: missing values, missing classes, weights, ties, odd columns and an empty class."""
    random = np.random.default_rng([seed, 1])
    data = random_table(
        seed,
        rows=(rows := int(random.choice([20, 45, 90]))),
        numeric=int(random.integers(1, 5)),
        nominal=int(random.integers(4)),
        classes=0 if numeric_class else int(random.integers(2, 5)),
        missing=random.choice([0, 0.05, 0.3]),
        weighted=random.random() < 0.4,
        decimals=int(random.choice([0, 1, 3])),
    )
    for name, column in {
        "constant": np.full(rows, 3.0),
        "blank": np.full(rows, np.nan),
        "once": np.eye(rows)[0],
    }.items():
        if random.random() < 0.25:
            data = data.insert_column(0, Attribute(name), column)
    attribute, target = data.class_attribute, data.target.copy()
    if attribute.is_nominal and random.random() < 0.3:
        attribute, target = Attribute.nominal("class", ["none", *attribute.labels]), target + 1
    if random.random() < 0.4:
        target[random.random(rows) < 0.1] = attribute.missing_value
    return data.replace_columns({data.class_position: (attribute, target)})


def tree_table(seed, labels=0, empty_class=False, unlabelled=0.0, **shape):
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


def wrapper_table(name):
    seed, classes, weighted = WRAPPER_TABLES[name]
    data = random_table(seed, rows=80, classes=classes, missing=0.08, weighted=weighted)
    target = data.target.copy()
    target[3::29] = data.class_attribute.missing_value
    return data.replace_columns({data.class_index: (data.class_attribute, target)})


def selection_table(spec):
    """A sample by its name, or a seeded table by its arguments. `unlabelled` blanks the class of every so many rows."""
    if isinstance(spec, str):
        return sample(spec)
    data = random_table(**{key: value for key, value in spec.items() if key != "unlabelled"})
    if "unlabelled" not in spec:
        return data
    classes = data.target.copy()
    classes[:: spec["unlabelled"]] = data.class_attribute.missing_value
    return data.replace_columns({data.class_index: (data.class_attribute, classes)})


def association_table(job):
    """The table that an answer spells out: a digit or ? for each cell."""
    attributes = [Attribute.nominal(name, (f"v{k}" for k in range(size))) for name, size in job["labels"].items()]
    columns = [np.array([-1 if cell == "?" else int(cell) for cell in column]) for column in job["columns"]]
    return Dataset.build(attributes, columns)
