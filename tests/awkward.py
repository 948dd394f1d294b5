"""Awkward tables and awkward things to type, which schemes and windows alike must take or refuse."""

from functools import cache

import numpy as np

from saracura.data import Attribute, Dataset, Kind
from support import random_table, sample

NAMES = ["<b>x</b>", "=1+1", "a'b\"c", "a&b"]
TYPED = [*NAMES, "", "0", "1", "2", "3", "0,4", "-1", "1e308", "?", "2024-02-30"]


@cache
def awkward_tables():
    plain, values = random_table(0, rows=30), np.arange(30)
    kinds = [Kind.NUMERIC, Kind.STRING, Kind.DATE]
    hostile = [*map(Attribute, NAMES[1:], kinds), Attribute.nominal(NAMES[0], NAMES)]
    many = Attribute.nominal("many", map(str, range(1000))), values * 33
    return {
        "no rows": plain.take([]),
        "one row": plain.take([0]),
        "one class": plain.take(plain.target == 0),
        "only the class": plain.select([plain.class_index]),
        "all missing": random_table(1, rows=20, missing=1),
        "numeric class": random_table(2, rows=30, classes=0, missing=0.2, weighted=True),
        "huge and tiny": plain.replace_columns(
            {0: (Attribute("huge"), (values - 9) * 1e300), 1: (Attribute("tiny"), values * 1e-300)}
        ),
        "many labels": plain.replace_columns({4: many}),
        "many classes": plain.replace_columns({5: many}),
        "odd names": Dataset.build(hostile, [values, np.resize(NAMES, 30).astype(object), values * 1e10, values % 4]),
        "nominal": sample("tempo"),
        "flat": sample("iris.2D"),
    }
