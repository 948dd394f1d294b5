"""The sizes at which the core turns to code for large tables, lowered so that a table of a few rows gets there.

A new threshold or block size joins with a line in THRESHOLDS.
"""

import ast
import inspect
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from typing import NamedTuple

import pytest

from saracura.compute.jit import compiling


class Threshold(NamedTuple):
    module: str
    name: str
    value: int
    witness: str | None
    """A scheme that runs other code once the threshold is lowered, or None if it only narrows an array."""


THRESHOLDS = [
    Threshold("association.mining.baskets", "FEW_LABELS", 1, "Apriori -C 0.5"),
    Threshold("association.mining.rules", "FEW_STEPS", 0, "Apriori -C 0.5"),
    Threshold("association.mining.search", "FEW_ITEMS", 1, "Apriori -C 0.5"),
    Threshold("association.mining.sets", "FEW_STEPS", 0, "Apriori -C 0.5"),
    Threshold("classifiers.bayes.naive_bayes", "FEW_ROWS", 0, "NaiveBayes"),
    Threshold("classifiers.bayes.posteriors", "CACHE_SLOTS", 16, "NaiveBayes"),
    Threshold("classifiers.bayes.precision", "BLOCK_CELLS", 1, "NaiveBayes"),
    Threshold("classifiers.functions.linear_regression", "FRESH_SOLUTIONS", 2, "LinearRegression"),
    Threshold("classifiers.functions.smo", "MANY_ROWS", 0, "SMO"),
    Threshold("classifiers.functions.svm.dual", "FIRST_WORKING_SET", 8, "SMO -K RBFKernel"),
    Threshold("classifiers.functions.svm.kernels.base", "TILE_BYTES", 256, "SMO -K RBFKernel"),
    Threshold("classifiers.functions.svm.kernels.base", "WORTH_THREADS", 0, "SMO -K RBFKernel"),
    Threshold("classifiers.functions.svm.model", "BLOCK_CELLS", 20, "SMO -K RBFKernel"),
    Threshold("classifiers.functions.svm.weka_smo", "MAX_ROWS", 0, "SMO"),
    Threshold("classifiers.lazy.ibk", "MANY_ROWS", 0, "IBk"),
    Threshold("classifiers.rules.part", "CELLS_PER_CALL", 0, "PART"),
    Threshold("classifiers.shared.c45.training", "WORTH_THREADS", 0, "J48"),
    Threshold("classifiers.shared.grower.training", "WORTH_THREADS", 0, "RandomForest -I 3"),
    Threshold("classifiers.trees.random_forest", "MANY_CELLS", 0, "RandomForest -I 3"),
    Threshold("compute.jobs", "MANY_CELLS", 0, "SimpleKMeans"),
    Threshold("compute.sorting", "BATCH", 3, "Apriori -C 0.5"),
    Threshold("data.blocks", "BLOCK_CELLS", 0, "Normalize"),
    Threshold("data.blocks", "WORTH_THREADS", 0, "Normalize"),
    Threshold("data.sparse", "WORTH_THREADS", 0, "Randomize"),
    Threshold("distance.bounds", "BLOCK_CELLS", 0, "IBk"),
    Threshold("distance.bounds", "LABEL_FEATURES", 2, None),
    Threshold("distance.bounds", "RUNS", 0, "IBk"),
    Threshold("distance.bounds", "WIDE", 0, "IBk"),
    Threshold("distance.bounds", "WORTH_THREADS", 0, "IBk"),
    Threshold("distance.k_nearest", "PIECE", 13, "LOF"),
    Threshold("distance.kd_tree", "LEAF_ROWS", 3, "IBk"),
    Threshold("distance.neighbours", "BATCH_CELLS", 300, "IBk"),
    Threshold("distance.neighbours", "MIN_TREE_QUERIES", 0, "IBk"),
    Threshold("distance.neighbours", "SPARE_CAPACITY", 0, "IBk"),
    Threshold("distance.scan", "ROWS", 7, "SimpleKMeans"),
    Threshold("evaluation.classify", "TINY_CELLS", 0, "ZeroR"),
    Threshold("evaluation.copies", "PIECE", 13, "ZeroR"),
    Threshold("evaluation.tester", "MANY_ROWS", 0, "ZeroR"),
    Threshold("filters.unsupervised.attribute.nominal_to_binary", "MANY_CELLS", 0, "NominalToBinary"),
    # The lone indicator of an attribute with two labels is never made sparse.
    Threshold("filters.unsupervised.attribute.nominal_to_binary", "MANY_LABELS", 2, "NominalToBinary"),
    Threshold("models.trees.scoring", "BLOCK_CELLS", 0, "J48"),
    Threshold("models.trees.scoring", "MIN_ROWS", 11, "J48"),
    Threshold("models.trees.tree", "BATCH_ROWS", 4, "J48"),
    Threshold("outliers.isolation_forest", "PIECE", 13, "IsolationForest -I 3"),
    Threshold("outliers.lof", "PIECE_CELLS", 0, "LOF"),
    Threshold("selection.evaluators.relief_f_attribute_eval", "SLOTS_PER_TASK", 200, "ReliefFAttributeEval"),
    Threshold("selection.shared.pearson", "FEW_LABELS", 0, "CorrelationAttributeEval"),
]


@cache
def names_in_kernels(module):
    functions = (node for node in ast.parse(inspect.getsource(module)).body if isinstance(node, ast.FunctionDef))
    kernels = [each for each in functions if {"kernel", "inner_kernel"} & set(map(ast.unparse, each.decorator_list))]
    return {node.id for each in kernels for node in ast.walk(each) if isinstance(node, ast.Name)}


@contextmanager
def lowered(thresholds=THRESHOLDS, compiled=False):
    """Lower the thresholds within the block, and run every kernel uncompiled or every kernel compiled."""
    # Importing first keeps a module from copying another's lowered value for good.
    modules = [import_module(f"saracura.{each.module}") for each in thresholds]
    with pytest.MonkeyPatch.context() as patch, compiling(compiled):
        for module, each in zip(modules, thresholds, strict=True):
            # numba builds a global's value into the code, and the lowered one would stay in the user's cache.
            if not (compiled and each.name in names_in_kernels(module)):
                patch.setattr(module, each.name, each.value)
        yield
