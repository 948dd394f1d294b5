"""Add model and project files to the tests, which every later release must open: python scripts/keep_files.py

A new classifier is found by itself. For any other new stored class, first add a line to MODELS or to one of the
projects. A file that exists is never written again, because it stands for those that users already have.
"""

import json
import os
import sys
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import numpy as np
import polars as pl

import saracura
from saracura import formats
from saracura.association.associator import Associator
from saracura.association.rule_table import mine_table
from saracura.data import Attribute, Dataset, Kind, SparseColumn
from saracura.editing.retype import Retype
from saracura.evaluation.modes import PercentageSplit
from saracura.history import Applied, Document
from saracura.history.edits.attributes import (
    AddLabels,
    DeleteAttributes,
    InsertAttributes,
    MergeLabels,
    MoveAttribute,
    RenameAttribute,
    RenameLabel,
    SetProperties,
)
from saracura.history.edits.base import CompoundEdit, Gesture
from saracura.history.edits.cells import Fill, Replace, SetCells, SetWeights
from saracura.history.edits.rows import DeleteRows, InsertRows, SortRows
from saracura.history.role_steps import SetPositive, choose_class, set_role
from saracura.history.steps import SetClass
from saracura.runtime.messages import Message, join_messages, numeral
from saracura.runtime.phrases import count_rows
from saracura.schemes import Handles
from saracura.storage import schema
from saracura.storage.archive import VERSION
from saracura.storage.models import save_model
from saracura.storage.projects import Project, ResultEntry, TabState, save_project

TESTS = Path(__file__).parent.parent / "tests"
FOLDER = TESTS / "storage" / f"format_{VERSION}"
sys.path.append(str(TESTS))

from kept import read_answers  # noqa: E402
from support import random_table  # noqa: E402

NOMINAL = ("ReplaceMissingValues", "Discretize -B 3")
NUMERIC_CLASS = (SetClass("x0"),)
EDITS = (
    RenameAttribute("x0", "length"),
    DeleteAttributes(("x1",)),
    MoveAttribute("x2", 0),
    RenameLabel("n0", "a", "first"),
    MergeLabels("n1", ("a", "b"), "ab"),
)
# Each file's name, its classifier, and the steps before that.
MODELS = {
    "zero_r": ("ZeroR",),
    "one_r": ("OneR",),
    "j48": ("J48",),
    "part": ("PART",),
    "decision_stump": ("DecisionStump",),
    "id3": ("Id3", *NOMINAL),
    "prism": ("Prism", *NOMINAL),
    "naive_bayes": ("NaiveBayes",),
    "ibk": ("IBk -K 3",),
    "smo": ("SMO",),
    "smo_rbf": ("SMO -M -K RBFKernel",),
    "linear_regression": ("LinearRegression", *NUMERIC_CLASS),
    "logistic": ("Logistic",),
    "perceptron": ("Perceptron",),
    "multilayer_perceptron": ("MultilayerPerceptron -N 20",),
    "random_forest": ("RandomForest -I 2",),
    "rep_tree": ("REPTree -P", *NUMERIC_CLASS),
    "rep_tree_pruned": ("REPTree",),
    "random_tree": ("RandomTree -depth 3",),
    "smo_reg": ("SMOreg -K Puk", *NUMERIC_CLASS),
    "bagging": ("Bagging -I 2 -W OneR",),
    "ada_boost_m1": ("AdaBoostM1 -I 2 -W NaiveBayes",),
    "vote": ("Vote -B OneR -B NaiveBayes",),
    "cost_sensitive": ('CostSensitiveClassifier -M -cost-matrix "[0 1 1; 5 0 1; 1 2 0]" -W NaiveBayes',),
    "cv_parameter_selection": ('CVParameterSelection -P "B 2 6 2" -W OneR',),
    "filtered": ("FilteredClassifier",),
    "filters": ("NaiveBayes", "AddExpression -E a1*a2", "Remove -R 1", "Standardize", "NominalToBinary", "Resample"),
    "more_filters": ("NaiveBayes", "AddID", "NumericToNominal -R 2", "NominalToString -C 5", "StringToNominal -R 5"),
    "roles": ("NaiveBayes", set_role("x0", "id"), SetPositive("n0", "b")),
    "replaced": ("NaiveBayes", "ReplaceValue -R 1 -F 0.1"),
    "analysed_regression": ("LinearRegression -additional-stats", *NUMERIC_CLASS),
    "retyped": ("NaiveBayes", Retype("n0", Kind.STRING)),
    "pasted": ("OneR", CompoundEdit("Paste", (AddLabels((("n0", ("z",)),)), InsertAttributes(0, (Attribute("new"),))))),
    "edits": ("NaiveBayes", *EDITS),
    "components": ("IBk", "Normalize", "PrincipalComponents"),
    "appended": ("NaiveBayes", 'AddCluster -W "SimpleKMeans -N 2"', "FlagOutliers -W IsolationForest"),
    "ordered_labels": ("LinearRegression -S 1", *NUMERIC_CLASS, "supervised.NominalToBinary"),
    "selected": ("J48 -B", "AttributeSelection", "RemoveWithValues -C last -L 1 -H"),
    "typed_numbers": ('CVParameterSelection -P "C 0,5 1,5 2" -X 2 -W SMO',),
    "typed_costs": ('CostSensitiveClassifier -cost-matrix "[0 1,25 1; 5 0 1; 1 2 0]" -W ZeroR',),
}


def apply_all(data, *steps):
    document = Document(data)
    for step in steps:
        document = document.apply(saracura.Filter.parse(step) if isinstance(step, str) else step)
    return document


def list_results(*results):
    notes = ("A note.",)
    return TabState(
        {}, tuple(ResultEntry(each, "Text", "Title", "About", "1%", notes, None, "09:30") for each in results)
    )


def make_edits():
    """Every edit by hand on a table with a sparse column, the last two of them undone."""
    data = random_table(2, rows=12, missing=0.1)
    data = data.replace_columns(
        {2: (data.attributes[2], SparseColumn(12, np.array([1, 7], np.int32), np.array([2.5, -1])))}
    )
    document = apply_all(
        data,
        SetCells(np.array([0, 3]), ("x0",), (np.array([7.0, 8.0]),)),
        SetWeights(np.array([2]), 3.0),
        InsertRows(4, 2),
        DeleteRows(np.array([1, 8])),
        SortRows("x0", descending=True),
        Replace(("x0",), (7.0,), (9.0,)),
        Fill(("x1",), (0.5,)),
        SetProperties("renamed", "A comment"),
        "Normalize",
        Retype("n1", Kind.STRING),
    )
    document = document.apply(Gesture("Draw"), Applied(document.data.take(range(9))))
    return Project(document.apply(RenameAttribute("x0", "length")).undo().undo())


def make_evaluations():
    data, path = random_table(3, rows=30, missing=0.05), FOLDER / "rows.arff"
    document, reading = apply_all(data, "Standardize", "ClassBalancer"), formats.load(path)
    numbered = data.take(np.argsort(data.target, kind="stable")).insert_column(0, Attribute("id"), np.arange(30))
    results = list_results(
        saracura.cross_validate("OneR", data, folds=3, group="n1"),
        saracura.cross_validate("NaiveBayes", document.recipe(as_shown=True), folds=3),
        saracura.leave_one_out("IBk", document),
        saracura.percentage_split("PART", numbered),
        saracura.evaluate_on("J48", document, reading.data),
        saracura.evaluate_on_training("LinearRegression", data.with_class("x0")),
    )
    compared = list_results(saracura.compare(["OneR", "J48", "Prism"], [data, numbered], runs=2, folds=2))
    ranked = list_results(saracura.compare(["OneR", "J48"], [data, numbered], runs=2, percent=66))
    tabs = {"classify": results, "compare": replace(compared, results=compared.results + ranked.results)}
    return Project(document, replace(reading, path=Path("rows.arff")), tabs, "compare", {"c0": "#112233"})


def make_other_results():
    data = random_table(4, rows=30, missing=0.05)
    labels = random_table(5, rows=30, numeric=0, nominal=3)
    baskets = Dataset.build(
        [Attribute.nominal(name, "ny") for name in "abcd"], np.random.default_rng(6).random((4, 30)) < 0.7
    )
    clusterers = "SimpleKMeans -N 3", "EM -N 2", "DBSCAN -E 0.6 -M 3", "HierarchicalClusterer -N 3"
    miners = ("Apriori -C 0.5 -I", labels), ("Apriori -A -C 0.5 -I", labels), ("FPGrowth -C 0.5", baskets)
    tabs = {
        "cluster": list_results(*(saracura.cluster(each, data) for each in clusterers)),
        "anomalies": list_results(
            *(saracura.find_outliers(each, data) for each in ("LOF", "IsolationForest -I 3", "InterquartileRange"))
        ),
        "associate": list_results(*(mine_table(Associator.parse(scheme), table, ()) for scheme, table in miners)),
        "select": list_results(
            saracura.select_attributes("InfoGainAttributeEval", data, folds=3),
            saracura.select_attributes("CfsSubsetEval", data),
            saracura.select_attributes("PrincipalComponents", data),
        ),
    }
    return Project(Document(data), tabs=tabs)


def make_roles():
    """Results with every step that an evaluation adds by itself, and those that judge a rare class."""
    data = random_table(0, rows=60, classes=0)
    columns = {name: data[name] for name in ("x0", "x1")} | {"patient": np.arange(60) // 3}
    columns |= {"remark": [f"word{k % 7} and word{k % 5}" for k in range(60)], "ill": np.arange(60) % 6 // 5}
    document = (
        Document(pl.DataFrame(columns)).apply("AddExpression -E ill*2 -N twice").apply(set_role("remark", "text"))
    )
    timed = document.apply(choose_class(document.data, "ill")).apply(set_role("x1", "time"))
    schemes = "NaiveBayes", 'CVParameterSelection -P "M 2 4 2" -X 2 -W J48'
    results = [saracura.cross_validate(each, document, 2).with_costs("[0 1; 5 0]") for each in schemes]
    results.append(saracura.in_time_order("J48", timed, 2))
    comparison = saracura.compare(["J48", "NaiveBayes"], document, runs=2, folds=2)
    return Project(timed, tabs={"classify": list_results(*results), "compare": list_results(comparison)})


def make_messages():
    """Notes and a step's name as messages: with a plural, with a number, and one inside another."""
    document = apply_all(random_table(8, rows=6), CompoundEdit(DeleteRows(np.arange(2)).describe(), EDITS[:1]))
    result = saracura.cross_validate("ZeroR", document, folds=2)
    notes = (join_messages([count_rows(1200), numeral("0.25"), Message("{share:.1%}", share=0.5)]),)
    entry = ResultEntry(result, "Text", "Title", result.mode.describe(), "1%", notes, None, "09:30")
    return Project(document, tabs={"classify": TabState({}, (entry,))})


def make_settings():
    """What a window keeps of every tab, with its pages and menus off their defaults."""
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    from saracura_app.explorer.tabs import TITLES
    from saracura_app.explorer.window import open_explorer
    from saracura_app.shell import application

    app = application.start()
    window = open_explorer()
    window.session.open_data(random_table(7, rows=12))
    while not window.session.is_open:
        app.processEvents()
    for title in TITLES.values():
        window.tab(title)
    window.tab("Preprocess").pages.setCurrentIndex(1)
    window.tab("Classify").options.radios[PercentageSplit].setChecked(True)
    visualize = window.tab("Visualize")
    visualize.bar.setCurrentIndex(1)
    visualize.scatter.open(2, 1)
    visualize.bar.setCurrentIndex(2)
    visualize.colour.choose(None)
    project = window.projects.snapshot()
    window.may_close = lambda: True
    window.close()
    return project


PROJECTS = {
    "edits": make_edits,
    "evaluations": make_evaluations,
    "results": make_other_results,
    "settings": make_settings,
    "messages": make_messages,
    "roles": make_roles,
}


def list_new_models() -> dict[str, tuple[object, ...]]:
    """An entry at its defaults for each classifier that MODELS does not name."""
    named = {scheme.split()[0] for scheme, *_ in MODELS.values()}
    new = (each for each in saracura.Classifier.available() if each.name not in named)
    return {each.name: (each.name, *(() if Handles.NOMINAL_CLASS in each.handles else NUMERIC_CLASS)) for each in new}


def record_schema() -> None:
    """Add new versions to the record. One that is there already is never changed."""
    path = FOLDER.with_name("schema.json")
    old = json.loads(path.read_text("utf-8")) if path.exists() else {}
    parts = []
    for part, found in {"types": schema.describe_types(), "options": schema.describe_options()}.items():
        lines = (
            f"{json.dumps(name)}: {json.dumps(each)}" for name, each in sorted((found | old.get(part, {})).items())
        )
        parts.append(f'"{part}": {{\n' + ",\n".join(lines) + "\n}")
    path.write_text("{\n" + ",\n".join(parts) + "\n}\n", "utf-8")


def main() -> None:
    record_schema()
    FOLDER.mkdir(exist_ok=True)
    if not (FOLDER / "rows.arff").exists():
        saracura.write(random_table(1, rows=5, missing=0.1), FOLDER / "rows.arff")
    for name, (scheme, *steps) in (MODELS | list_new_models()).items():
        if not (path := FOLDER / f"{name}.model").exists():
            save_model(saracura.train(scheme, apply_all(random_table(0, rows=40, missing=0.1), *steps)), path, scheme)
    if not (path := FOLDER / "sparse_rows.model").exists():
        with patch.multiple("saracura.data.matrix", MIN_SPARSE_CELLS=0, MAX_DENSITY=1):
            save_model(saracura.train("IBk", random_table(0, rows=40, missing=0.1)), path, "IBk")
    for name, make in PROJECTS.items():
        if not (path := FOLDER / f"{name}.saracura").exists():
            save_project(make(), path)
    listed = FOLDER / "answers.json"
    answers = json.loads(listed.read_text("utf-8")) if listed.exists() else {}
    for path in (*FOLDER.glob("*.model"), *FOLDER.glob("*.saracura")):
        answers[path.name] = answers.get(path.name) or read_answers(path)
    lines = (f"{json.dumps(name)}: {json.dumps(each, ensure_ascii=False)}" for name, each in sorted(answers.items()))
    listed.write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")


if __name__ == "__main__":
    main()
