"""Every scheme, with options and tables that suit it, for the contract tests."""

from saracura.schemes import Handles, Scheme
from support import random_table

# Options with which a scheme does its real work on the tables here, and quickly. The others are tested as they come.
SETTINGS = [
    "AdaBoostM1 -I 3",
    "AddExpression -E a1+1",
    "Apriori -C 0.5",
    "Bagging -I 3",
    'CVParameterSelection -P "L 1 2 2" -X 2 -W REPTree',
    "CostSensitiveClassifier -W NaiveBayes",
    "FPGrowth -C 0.5",
    "FilteredClassifier -F Standardize -W DecisionStump",
    "MultilayerPerceptron -N 5",
    "NominalToString -C 1",
    "RandomForest -I 3",
    "Remove -R 1",
    "Vote -B IBk -B DecisionStump",
]
# These reshape a table of one particular layout, and may refuse any other.
CHOOSY = {"NominalToString", "ReceiptsToBaskets", "StringToNominal", "Transpose"}
# Limits that a scheme has beyond its `handles`. The first nominal attribute of a random table has two labels.
MOST = {"FPGrowth": [("nominal", 1), ("classes", 2)]}

KINDS = [kind for kind in Scheme.available() if kind.__module__.startswith("saracura.")]
SET = {type(scheme): scheme for scheme in map(Scheme.parse, SETTINGS)}


def table(scheme, seed=0, **changes):
    """A table with every kind of value that the scheme claims."""
    can = scheme.handles
    options = {
        "rows": 30,
        "numeric": 2 * (Handles.NUMERIC in can),
        "nominal": 2 * (Handles.NOMINAL in can),
        "missing": 0.1 * (Handles.MISSING in can),
        "weighted": Handles.WEIGHTS in can,
        "classes": 0 if can & Handles.ANY_CLASS == Handles.NUMERIC_CLASS else 3,
    }
    options |= changes
    return random_table(seed, **options | {name: min(most, options[name]) for name, most in MOST.get(scheme.name, ())})


def class_sizes(scheme):
    """To a scheme that names no kind of class, the class is an attribute like any other."""
    unnamed = Handles.ANY_CLASS if Handles.NUMERIC in scheme.handles else Handles.NOMINAL_CLASS
    claimed = scheme.handles & Handles.ANY_CLASS or unnamed
    return [2, 3] * (Handles.NOMINAL_CLASS in claimed) + [0] * (Handles.NUMERIC_CLASS in claimed)
